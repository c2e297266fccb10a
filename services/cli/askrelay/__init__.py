"""askrelay lets any MCP agent put a question to a person. Only the names in `__all__` are public."""

from askrelay_core import __version__

__all__ = ["Answer", "AsyncClient", "Client", "Error", "NoAnswer", "Refused", "Unreachable", "__version__"]

# Every command starts by importing this module, so the client is loaded on first use, and `typing` not at all.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from askrelay_client import Answer, AsyncClient, Client, Error, NoAnswer, Refused, Unreachable
else:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        import askrelay_client

        return getattr(askrelay_client, name)

    def __dir__():
        return sorted({*globals(), *__all__})
