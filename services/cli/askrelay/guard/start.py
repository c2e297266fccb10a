"""Runs the guard until stdin ends, a signal comes, or the guarded server exits."""

import asyncio
import logging
import os
import sys
from contextlib import suppress
from typing import IO, Any, NoReturn

from askrelay.guard.child_server import ChildServer
from askrelay.guard.http_headers import VARIABLE, read_headers
from askrelay.guard.options import GuardOptions
from askrelay.guard.proxy import Proxy
from askrelay.guard.upstream import Transport, Upstream
from askrelay.stdio.lines import LineWriter, claim_stdio, read_lines
from askrelay_core.signals import on_stop_signals

log = logging.getLogger(__name__)

# How long to go on serving requests that came with the end of stdin, as from `printf … | askrelay guard`.
_LAST_REPLIES_SECONDS = 20
_LAST_LINES_SECONDS = 2


def run_guard(options: GuardOptions) -> NoReturn:
    asyncio.run(_serve(options))


async def _serve(options: GuardOptions) -> NoReturn:
    loop, signalled = asyncio.get_running_loop(), asyncio.Event()
    on_stop_signals(lambda *_: loop.call_soon_threadsafe(signalled.set))
    stdin, stdout = claim_stdio()
    transport = _connect(options)
    upstream, host = Upstream(transport), LineWriter(stdout)
    proxy = Proxy(options, upstream, host)
    progress = asyncio.create_task(proxy.send_progress())
    from_server = asyncio.create_task(upstream.read(proxy.from_server))
    from_host = asyncio.create_task(_read_host(stdin, proxy))
    interruptions: list[asyncio.Future[Any]] = [from_server, asyncio.create_task(signalled.wait()), host.broken]
    await asyncio.wait([from_host, progress, *interruptions], return_when=asyncio.FIRST_COMPLETED)
    failure = next(
        (error for task in (from_host, from_server, progress) if task.done() and (error := task.exception())), None
    )
    has_server_gone = from_server.done()
    from_host.cancel()

    withdrawing, replying = asyncio.create_task(proxy.cards.close()), asyncio.create_task(proxy.finish_replies())
    await asyncio.wait([replying, *interruptions], timeout=_LAST_REPLIES_SECONDS, return_when=asyncio.FIRST_COMPLETED)
    status, _ = await asyncio.gather(transport.close(), withdrawing)
    with suppress(TimeoutError):
        async with asyncio.timeout(_LAST_LINES_SECONDS):
            await replying
            await host.drain()
    if failure:
        log.error("The guard has failed.", exc_info=failure)
    elif has_server_gone:
        log.error("The server %s has exited with status %s, so the guard does too.", transport.label, status)
    with suppress(OSError, AttributeError):
        sys.stderr.flush()
    # A normal exit would wait for the threads that read the pipes.
    os._exit(1 if failure or (has_server_gone and status < 0) else status if has_server_gone else 0)


def _connect(options: GuardOptions) -> Transport:
    # This leaves the environment, since a local askrelay that the guard starts would inherit it.
    headers = os.environ.pop(VARIABLE, "")
    if options.server is None:
        return ChildServer(options.command, os.environ)
    from askrelay.guard.http_server import HttpServer

    return HttpServer(options.server, read_headers(headers))


async def _read_host(stdin: IO[bytes], proxy: Proxy) -> None:
    async for line in read_lines(stdin):
        proxy.from_host(line)
