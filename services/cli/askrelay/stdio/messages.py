"""Reads the JSON-RPC messages in a line from the host, and builds the replies.

The bridge does without the MCP SDK, which would triple its start and double its memory.
tests/system/test_stdio_protocol.py holds its replies to the SDK's.
"""

import json
from typing import Any, NamedTuple, TypeGuard

from askrelay.stdio.lines import decode

Json = dict[str, Any]
RequestId = int | str

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603
UNSUPPORTED_REVISION = -32022

# The SDK's parser has this limit too. Python's own depends on how deep the stack is at the time.
_MAX_DEPTH = 200


class RpcError(Exception):
    """A request's failure, which the host gets as a JSON-RPC error."""

    def __init__(self, code: int, message: str, data: object = None) -> None:
        super().__init__(message)
        self._error = {"code": code, "message": message} | ({} if data is None else {"data": data})

    def reply_to(self, request_id: RequestId | None) -> Json:
        return {"jsonrpc": "2.0", "id": request_id, "error": self._error}


class Request(NamedTuple):
    id: RequestId
    method: str
    params: Json


class Notification(NamedTuple):
    method: str
    params: Json


class Response(NamedTuple):
    """The host's reply to a request of the bridge. `result` is None if that failed."""

    id: RequestId
    result: Json | None


class Malformed(NamedTuple):
    """Something that is no message. It has a reply only if it was meant as a request, or is part of a batch."""

    reply: Json | None


Message = Request | Notification | Response | Malformed

_BAD_PART = Malformed(RpcError(INVALID_REQUEST, "A part of this batch is not a JSON-RPC message.").reply_to(None))


def read_line(line: bytes) -> Message | list[Message]:
    """Returns the line's message, or a list for a batch, which revision 2025-03-26 allows."""
    try:
        value = decode(line)
    except json.JSONDecodeError:
        return Malformed(None)
    except ValueError:
        # It is JSON, but too deep or with too long a number, so its sender may be waiting for a reply.
        return Malformed(RpcError(PARSE_ERROR, "Parse error").reply_to(None))
    if not isinstance(value, list):
        return _message(value)
    return [_BAD_PART if isinstance(part, Malformed) else part for part in map(_message, value or [None])]


def is_id(value: object) -> TypeGuard[RequestId]:
    return type(value) in (int, str)


def result_reply(request_id: RequestId, result: Json) -> Json:
    return {"jsonrpc": "2.0", "id": request_id, "result": result}


def _message(value: object) -> Message:
    if not isinstance(value, dict):
        return Malformed(None)
    given_id, method, params = value.get("id"), value.get("method"), value.get("params")
    # Some hosts give a notification the id null.
    is_notification = "id" not in value or (str(method).startswith("notifications/") and not is_id(given_id))
    error = RpcError(INVALID_REQUEST, "Invalid request")
    if is_too_deep(value) or _has_half_a_character(_without_arguments(value)):
        error = RpcError(PARSE_ERROR, "Parse error")
    elif value.get("jsonrpc") == "2.0":
        if "method" not in value and is_id(given_id):
            return Response(given_id, value["result"] if isinstance(value.get("result"), dict) else None)
        if isinstance(method, str) and isinstance(params, dict | None):
            if is_notification:
                return Notification(method, params or {})
            if is_id(given_id):
                return Request(given_id, method, params or {})
    if is_notification or "method" not in value:
        return Malformed(None)
    return Malformed(error.reply_to(given_id if is_id(given_id) and not _has_half_a_character(given_id) else None))


def _without_arguments(message: Json) -> Json:
    """Leaves out a tool's arguments. The gateway checks those, and its refusal names the field."""
    match message:
        case {"method": "tools/call", "params": dict(params)}:
            return message | {"params": params | {"arguments": None}}
    return message


def _has_half_a_character(value: object) -> bool:
    """Looks for a lone surrogate. A reply may repeat any part of a request, and some hosts cannot parse one."""
    try:
        json.dumps(value, ensure_ascii=False).encode()
    except UnicodeEncodeError:
        return True
    return False


def is_too_deep(message: Json) -> bool:
    level: list[Any] = [message]
    for _ in range(_MAX_DEPTH):
        inner = (part for each in level for part in (each.values() if isinstance(each, dict) else each))
        if not (level := [part for part in inner if isinstance(part, dict | list)]):
            return False
    return True
