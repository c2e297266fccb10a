"""The headers of a request to a guarded server: the user's own, and those that revision 2026-07-28 derives from it."""

import base64
import re
from collections.abc import Iterator

from askrelay.guard import exact_json, messages
from askrelay.guard.exact_json import Json
from askrelay.guard.messages import at
from askrelay_core.errors import SetupError

VARIABLE = "ASKRELAY_GUARD_HEADERS"

_HEADER_NAME = r"[\w!#$%&'*+.^`|~-]+"
_NAMED_BY = {messages.CALL: "name", "prompts/get": "name", "resources/read": "uri"}


def read_headers(text: str) -> dict[str, str]:
    """Reads lines of `Name: value`. Raises SetupError, whose message has nothing of the text."""
    headers = {}
    for number, line in enumerate(text.splitlines(), 1):
        if found := re.fullmatch(rf"\s*({_HEADER_NAME})\s*:\s*([!-~][ -~]*?)\s*", line, re.ASCII):
            headers[found[1]] = found[2]
        elif line.strip():
            raise SetupError(f"Line {number} of {VARIABLE} is not a header, such as `Authorization: Bearer SECRET`.")
    return headers


def routing_headers(message: Json, revision: str, tool: Json | None) -> dict[str, str]:
    """Returns the headers that repeat parts of a message, for proxies that do not read its body."""
    headers = {"MCP-Protocol-Version": revision}
    if method := message.get("method"):
        headers["Mcp-Method"] = method
        if isinstance(name := at(message, "params", _NAMED_BY.get(method, "")), str):
            headers["Mcp-Name"] = name
        headers |= _parameters(at(tool, "inputSchema"), at(message, "params", "arguments"))
    return {name: _encoded(value) for name, value in headers.items()}


def _parameters(schema: object, value: object) -> Iterator[tuple[str, str]]:
    name, properties = at(schema, "x-mcp-header"), at(schema, "properties")
    if isinstance(value, dict):
        for key in value:
            if inner := at(properties, key):
                yield from _parameters(inner, value[key])
    elif isinstance(name, str) and re.fullmatch(_HEADER_NAME, name, re.ASCII) and not isinstance(value, list | None):
        yield f"Mcp-Param-{name}", value if isinstance(value, str) else exact_json.dumps(value)


def _encoded(value: str) -> str:
    if re.fullmatch("[ -~]*", value) and value == value.strip() and not re.fullmatch(r"=\?base64\?.*\?=", value):
        return value
    return f"=?base64?{base64.b64encode(value.encode(errors='replace')).decode()}?="
