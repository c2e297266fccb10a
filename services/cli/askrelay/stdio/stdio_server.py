"""The MCP server that the host talks to. It runs until stdin ends, a signal comes, or the pipes break."""

import asyncio
import logging
import os
import sys
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, NoReturn

from askrelay.quick_start import importing
from askrelay.stdio.host_connection import HostConnection
from askrelay.stdio.host_roots import ASK_FOR_ROOTS, RootsNeeded, host_roots
from askrelay.stdio.lines import LineWriter, claim_stdio, read_lines
from askrelay.stdio.messages import INTERNAL_ERROR, Json, Request, RpcError, is_id
from askrelay.stdio.options import BridgeOptions
from askrelay.stdio.revisions import Caller
from askrelay_core.errors import AskrelayError
from askrelay_core.signals import on_stop_signals

if TYPE_CHECKING:
    from askrelay.stdio.bridge import Bridge

log = logging.getLogger(__name__)

# A dying process's pipes close a moment before its children are orphaned.
_ORPHAN_DELAY_SECONDS = 0.03
# How long to go on serving requests that came with the end of stdin, as from `printf … | askrelay stdio`.
_LAST_REPLIES_SECONDS = 20
_POLL_SECONDS = 0.05


async def serve(options: BridgeOptions, parent: int) -> NoReturn:
    await _StdioServer(options, parent).run()


class _StdioServer:
    def __init__(self, options: BridgeOptions, parent: int) -> None:
        self._options = options
        self._parent = parent
        self._bridge: Bridge | None = None
        self._stdin, stdout = claim_stdio()
        self._writer = LineWriter(stdout)
        self._host = HostConnection(self._writer, self._serve_tools)

    async def run(self) -> NoReturn:
        loop, signalled = asyncio.get_running_loop(), asyncio.Event()
        on_stop_signals(lambda *_: loop.call_soon_threadsafe(signalled.set))
        reading = asyncio.create_task(self._host.read(read_lines(self._stdin)))
        told_to_stop = asyncio.create_task(signalled.wait())
        broken = self._writer.broken
        endings: list[asyncio.Future[Any]] = [reading, broken, told_to_stop]
        await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
        try:
            if cause := broken.result() if broken.done() else reading.done() and reading.exception():
                log.error("The host can no longer be reached on stdin and stdout.", extra={"cause": repr(cause)})
            await self._shut_down(told_to_stop)
        except Exception as error:
            log.error("The bridge could not end its session.", extra={"cause": repr(error)})
        finally:
            with suppress(OSError, AttributeError):
                sys.stderr.flush()
            # A normal exit would cancel the held calls as if the host had.
            os._exit(0)

    async def _shut_down(self, told_to_stop: asyncio.Task[Any]) -> None:
        await asyncio.sleep(_ORPHAN_DELAY_SECONDS)
        # A host that was killed ends stdin too, but it has not given its questions up, so its session is not ended.
        if told_to_stop.done() or os.getppid() == self._parent:
            last_replies = asyncio.create_task(self._last_replies())
            await asyncio.wait(
                [last_replies, told_to_stop], timeout=_LAST_REPLIES_SECONDS, return_when=asyncio.FIRST_COMPLETED
            )
            if self._bridge:
                # This goes first, since a host may kill a bridge that is slow to end.
                self._bridge.remove_files()
                await self._bridge.end_session()
        if self._bridge:
            self._bridge.remove_files()
            await self._bridge.finish_withdrawals()

    async def _last_replies(self) -> None:
        while self._host.open_requests > (self._bridge.waiting_calls if self._bridge else 0):  # noqa: ASYNC110
            await asyncio.sleep(_POLL_SECONDS)
        # A reply is queued a moment after its request has ended.
        await asyncio.sleep(_POLL_SECONDS)
        await self._writer.drain()

    async def _serve_tools(self, request: Request, caller: Caller) -> Json:
        try:
            if self._bridge is None:
                # It is imported only now, so that `initialize` does not wait for it.
                with importing():
                    from askrelay.stdio.bridge import Bridge

                self._bridge = Bridge(self._options, {"name": caller.name, "version": caller.version})
            if request.method == "tools/list":
                return await self._bridge.list_tools()
            return await self._call_tool(self._bridge, request.params, caller)
        except (AskrelayError, OSError) as error:
            log.error(str(error))
            raise RpcError(INTERNAL_ERROR, str(error)) from None

    async def _call_tool(self, bridge: "Bridge", params: Json, caller: Caller) -> Json:
        token = (params.get("_meta") or {}).get("progressToken")

        def progress(count: int) -> None:
            note = {"progressToken": token, "progress": count, "message": "Waiting for a person to answer"}
            self._host.notify("notifications/progress", note)

        arguments, roots = params.get("arguments") or {}, partial(host_roots, self._host, caller, params)
        try:
            return await bridge.calls.call(params["name"], arguments, progress if is_id(token) else None, roots)
        except RootsNeeded:
            return ASK_FOR_ROOTS
