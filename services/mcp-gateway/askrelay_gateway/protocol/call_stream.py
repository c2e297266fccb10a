"""Our own reply to `tools/call`, which is a stream of server-sent events while the call is held.

In stateless mode the SDK can neither resume nor cancel a call, and each one that it holds costs several times the
memory. tests/gateway/test_exchange.py checks that these replies equal the SDK's.
"""

import asyncio
import json
from typing import Any

from mcp_types import SERVER_INFO_META_KEY
from mcp_types.version import MODERN_PROTOCOL_VERSIONS
from starlette.types import Send

from askrelay_gateway.holding.ask_service import HeldCall
from askrelay_gateway.holding.delivery import Delivery
from askrelay_gateway.protocol.resume import CallRequest
from askrelay_gateway.protocol.sdk import SERVER_INFO
from askrelay_gateway.tools.results import Result
from askrelay_gateway.tools.toolbox import Toolbox

# Clients try to resume twice, this far apart, which covers a restart of the process.
RETRY_MS = 3000

STREAM_HEADERS = [
    (b"content-type", b"text/event-stream"),
    (b"cache-control", b"no-cache, no-transform"),
    (b"x-accel-buffering", b"no"),
]
KEEP_ALIVE = ": waiting\n\n"
_WAITING = "Waiting for a person to answer"
# ASCII only: some SSE parsers also break lines at U+2028 and U+0085.
_to_json = json.JSONEncoder(separators=(",", ":")).encode


def response_json(call_request: CallRequest, result: Result) -> str:
    if call_request.revision in MODERN_PROTOCOL_VERSIONS:
        result = result | {"resultType": "complete", "_meta": {SERVER_INFO_META_KEY: SERVER_INFO}}
    return _message(id=call_request.request_id, result=result)


class CallStream:
    """The SSE stream of one call. `ticket` is None where it cannot be resumed. `quiet` forbids debug messages."""

    __slots__ = ("_call_request", "_count", "_quiet", "_send", "_ticket")

    def __init__(
        self, send: Send, call_request: CallRequest, ticket: str | None, events_sent: int = 0, *, quiet: bool
    ) -> None:
        self._quiet = quiet
        self._send = send
        self._call_request = call_request
        self._ticket = ticket
        self._count = events_sent

    async def serve(
        self, toolbox: Toolbox, started: Result | HeldCall, delivery: Delivery, disconnected: asyncio.Future[None]
    ) -> None:
        await self._send({"type": "http.response.start", "status": 200, "headers": STREAM_HEADERS})
        if isinstance(started, HeldCall):
            await self._write(self._event(first=True))
            result = await toolbox.finish(started, delivery, disconnected, self._heartbeat)
        else:
            result = started
        await self._write(f"data: {response_json(self._call_request, result)}\n\n" if result else "", last=True)

    async def _heartbeat(self) -> None:
        await self._write(self._event(first=False))

    def _event(self, *, first: bool) -> str:
        progress_token = self._call_request.progress_token
        if progress_token is None and not (first and self._ticket):
            return KEEP_ALIVE
        # The count goes on across a resume, which keeps progress rising.
        self._count += 1
        if progress_token is not None:
            params = {"progressToken": progress_token, "progress": self._count, "message": _WAITING}
            data = _message(method="notifications/progress", params=params)
        elif not self._call_request.needs_a_message:
            data = ""
        elif self._quiet:
            # Clients ignore a notification that they do not know, though some log a warning.
            data = _message(method="notifications/askrelay/waiting")
        else:
            data = _message(method="notifications/message", params={"level": "debug", "data": _WAITING})
        resumption = f"id: {self._count}.{self._ticket}\nretry: {RETRY_MS}\n" if self._ticket else ""
        return f"{resumption}data: {data}\n\n"

    async def _write(self, text: str, *, last: bool = False) -> None:
        await self._send({"type": "http.response.body", "body": text.encode(), "more_body": not last})


def _message(**fields: Any) -> str:
    return _to_json({"jsonrpc": "2.0", **fields})
