"""Puts a question or an approval to a person, through an askrelay server. Only the names in `__all__` are public."""

__version__ = "0.1.0"
__all__ = ["Answer", "AsyncClient", "Client", "Error", "NoAnswer", "Refused", "Unreachable", "__version__"]

# askrelay's server and commands use small modules of this package. So the HTTP library is loaded only once a client is
# wanted, and `typing` not at all.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from askrelay_client.clients import AsyncClient, Client
    from askrelay_client.outcomes import Answer, Error, NoAnswer, Refused, Unreachable
else:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from askrelay_client import clients, outcomes

        return getattr(clients if name.endswith("Client") else outcomes, name)

    def __dir__():
        return sorted({*globals(), *__all__})
