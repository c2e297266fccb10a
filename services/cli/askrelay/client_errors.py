"""Turns the Python client's refusals into askrelay's own errors, for the commands that use parts of the client."""

from collections.abc import Iterator
from contextlib import contextmanager

from askrelay_client.outcomes import Refused
from askrelay_core.errors import Invalid, SetupError


@contextmanager
def as_own_errors() -> Iterator[None]:
    try:
        yield
    except Refused as refused:
        raise (Invalid if refused.code == "invalid" else SetupError)(str(refused)) from None
