"""Shortens the start of a process that a person or a host waits for."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager


def leave_trio_out() -> None:
    """The HTTP library imports trio if it is installed, which doubles the time of its imports. Nothing here runs it."""
    sys.modules.setdefault("trio", None)  # type: ignore[arg-type]


@contextmanager
def importing() -> Iterator[None]:
    """Keeps the garbage collector off what the block imports, now and later. It would free nothing of that."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
