"""What a server process needs from the operating system."""

import asyncio
import errno
import socket
import sys
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from askrelay_core.errors import SetupError

_BACKLOG = 4096


def listen(host: str | None, port: int) -> list[socket.socket]:
    """With no host, both loopback addresses, since `localhost` is one to some clients and the other to others."""
    sockets = []
    for address in ["127.0.0.1", "::1"] if host in (None, "localhost") else [str(host).strip("[]")]:
        family = socket.AF_INET6 if ":" in address else socket.AF_INET
        try:
            sockets.append(
                socket.create_server((address, port), family=family, backlog=_BACKLOG, dualstack_ipv6=address == "::")
            )
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                raise SetupError(f"Port {port} is taken by another program. Choose another with --port.") from None
            # A machine may have no IPv6.
            if not sockets:
                raise SetupError(f"Cannot listen on {address}: {error.strerror}. Check --host and --port.") from None
    return sockets


def run(main: Coroutine[Any, Any, None]) -> None:
    allow_many_open_files()
    if sys.platform == "win32":
        asyncio.run(main)
    else:
        import uvloop

        uvloop.run(main)


def allow_many_open_files() -> None:
    """Each held call is an open file, and macOS starts a process with 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        # macOS reports no hard limit, but refuses more than this.
        wanted = max(soft, 10_240) if hard == resource.RLIM_INFINITY else hard
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
