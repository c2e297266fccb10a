"""The first release had the Python client here, so programs may still import it by this name."""

from askrelay_client import Answer, AsyncClient, Client, Error, NoAnswer, Refused, Unreachable

__all__ = ["Answer", "AsyncClient", "Client", "Error", "NoAnswer", "Refused", "Unreachable"]
