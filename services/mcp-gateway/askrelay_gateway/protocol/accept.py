"""Handles the Accept header. A client should accept both JSON and an event stream, but many name one or neither."""

import json

from starlette.types import Message, Scope, Send

from askrelay_gateway.protocol.request import McpRequest

JSON, JSON_OR_STREAM = b"application/json", b"application/json, text/event-stream"


def accepting(scope: Scope, media_types: bytes) -> Scope:
    others = [header for header in scope["headers"] if header[0] != b"accept"]
    return {**scope, "headers": [*others, (b"accept", media_types)]}


def negotiate(request: McpRequest, send: Send) -> tuple[McpRequest, Send]:
    """Makes a client that named no type, or only the event stream, look like one that accepts both."""
    if request.headers.get("accept"):
        if request.takes_json or not request.takes_stream:
            return request, send
        send = _json_as_stream(send)
    return McpRequest(accepting(request.scope, JSON_OR_STREAM), request.receive, request.delivery), send


def data_event(message: object) -> str:
    # ASCII only: some SSE parsers also break lines at U+2028 and U+0085.
    return f"data: {json.dumps(message, separators=(',', ':'))}\n\n"


def _json_as_stream(send: Send) -> Send:
    """Wraps `send` to turn a JSON reply, which always comes whole, into one event. An HTTP error stays JSON."""
    is_json = False

    async def send_as_stream(message: Message) -> None:
        nonlocal is_json
        if message["type"] == "http.response.start":
            is_json = message["status"] == 200 and (b"content-type", JSON) in message["headers"]
            if is_json:
                others = [header for header in message["headers"] if not header[0].startswith(b"content-")]
                message["headers"] = [*others, (b"content-type", b"text/event-stream")]
        elif is_json:
            message["body"] = data_event(json.loads(message["body"])).encode()
        await send(message)

    return send_as_stream
