"""A refusal on /mcp is a JSON-RPC error, since that is the only body whose message hosts show."""

import json
from typing import Any

from mcp_types import INTERNAL_ERROR, INVALID_REQUEST, PARSE_ERROR
from starlette.responses import Response

from askrelay_core import errors


class NotJson(errors.BadRequest):
    """A body that could not be parsed, for which JSON-RPC has a code of its own."""


class WrongMethod(errors.AskrelayError):
    code, status = "method_not_allowed", 405


def error_message(error: errors.AskrelayError, request_id: str | int | None) -> dict[str, Any]:
    code = INTERNAL_ERROR if error.status >= 500 else PARSE_ERROR if isinstance(error, NotJson) else INVALID_REQUEST
    return {
        "jsonrpc": "2.0",
        "id": request_id,
        "error": {"code": code, "message": error.message, "data": {"code": error.code}},
    }


def refusal(
    error: errors.AskrelayError, request_id: str | int | None, challenge: dict[str, str], *, sessionless: bool
) -> Response:
    message = error_message(error, request_id)
    # Revision 2026-07-28 forbids a null id, which JSON-RPC and the earlier revisions' clients expect.
    if request_id is None and sessionless:
        del message["id"]
    headers = {401: challenge, 405: {"Allow": "POST"}}.get(error.status)
    return Response(json.dumps(message), error.status, headers, "application/json")
