"""Serves several messages in one POST, which revision 2025-03-26 allows and the SDK does not."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from typing import Any

from mcp.server.streamable_http import REQUEST_CANCELLED
from mcp_types.version import is_version_at_least
from starlette.responses import Response
from starlette.types import Message, Send

from askrelay_core.errors import BadRequest
from askrelay_gateway.holding.disconnect import watch_for_disconnect
from askrelay_gateway.holding.hold_policy import HEARTBEAT_SECONDS
from askrelay_gateway.protocol.accept import data_event
from askrelay_gateway.protocol.call_stream import KEEP_ALIVE, STREAM_HEADERS
from askrelay_gateway.protocol.messages import PostedMessage
from askrelay_gateway.protocol.refusals import error_message
from askrelay_gateway.protocol.request import McpRequest

_MAX_MESSAGES = 100

# Serves one message as if it had come alone. The future is done once the client has gone.
ServeOne = Callable[[PostedMessage, Send, asyncio.Future[None]], Awaitable[None]]


def read_batch(messages: list[Any], request: McpRequest, revision: str) -> list[PostedMessage]:
    if request.is_sessionless or is_version_at_least(revision, "2025-06-18"):
        raise BadRequest("MCP has had no batches since revision 2025-06-18. Send each message in its own POST.")
    if not 1 <= len(messages) <= _MAX_MESSAGES:
        raise BadRequest(f"A batch must hold 1 to {_MAX_MESSAGES} messages.")
    return [PostedMessage(message) for message in messages]


async def serve_batch(batch: list[PostedMessage], serve_one: ServeOne, request: McpRequest, send: Send) -> None:
    """Serves all the messages at once. If one is a tool call, which may be held, each reply is streamed when ready."""
    with watch_for_disconnect(request.receive) as disconnected:
        tasks = [asyncio.create_task(_reply_to(posted, serve_one, disconnected)) for posted in batch]
        if request.takes_json and request.takes_stream and any(posted.method == "tools/call" for posted in batch):
            return await _stream(set(tasks), send)
        replies = [reply for reply in await asyncio.gather(*tasks) if reply]
    response = Response(json.dumps(replies), media_type="application/json") if replies else Response(status_code=202)
    await response(request.scope, request.receive, send)


async def _reply_to(
    posted: PostedMessage, serve_one: ServeOne, disconnected: asyncio.Future[None]
) -> dict[str, Any] | None:
    """Returns the reply to one message, or None for a notification and for a call that was cancelled."""
    if posted.method == "initialize":
        return error_message(BadRequest("`initialize` cannot be part of a batch. Send it alone."), posted.request_id)
    body = bytearray()

    async def keep(message: Message) -> None:
        body.extend(message.get("body", b""))

    await serve_one(posted, keep, disconnected)
    reply: dict[str, Any] | None = json.loads(body) if body else None
    return None if reply and reply.get("error", {}).get("code") == REQUEST_CANCELLED else reply


async def _stream(waiting: set[asyncio.Task[dict[str, Any] | None]], send: Send) -> None:
    await send({"type": "http.response.start", "status": 200, "headers": STREAM_HEADERS})
    while waiting:
        done, waiting = await asyncio.wait(waiting, timeout=HEARTBEAT_SECONDS, return_when=asyncio.FIRST_COMPLETED)
        events = "".join(data_event(reply) for task in done if (reply := task.result())) or KEEP_ALIVE
        await send({"type": "http.response.body", "body": events.encode(), "more_body": bool(waiting)})
