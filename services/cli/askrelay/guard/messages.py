"""The JSON-RPC messages that the guard looks into, and the check that each of the host's must pass."""

import re
import unicodedata
from typing import Any

from askrelay.guard.exact_json import Json
from askrelay.stdio.messages import is_id, is_too_deep

CALL = "tools/call"
CANCELLED = "notifications/cancelled"
ELICIT = "elicitation/create"

# On revision 2026-07-28 there is no `initialize`, and each request has these in its `_meta`.
REVISION = "io.modelcontextprotocol/protocolVersion"
CAPABILITIES = "io.modelcontextprotocol/clientCapabilities"
CLIENT = "io.modelcontextprotocol/clientInfo"
SERVER = "io.modelcontextprotocol/serverInfo"

_MESSAGE_KEYS = ("id", "method", "params")
_CALL_KEYS = ("name", "arguments", "inputResponses", "requestState")


def at(value: Any, *path: str) -> Any:
    """Returns what is at a path of keys, or None if there is nothing."""
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value


def is_request(message: Json) -> bool:
    return "method" in message and is_id(message.get("id"))


def error(request_id: object, code: int, text: str) -> Json:
    return {"jsonrpc": "2.0", "id": request_id, "error": {"code": code, "message": f"askrelay guard: {text}"}}


def notification(method: str, params: Json) -> Json:
    return {"jsonrpc": "2.0", "method": method, "params": params}


def fault_in(message: object) -> str | None:
    """Returns why a host's message may not go to the server, or None if it may.

    The guard must read a message as every server would. Some ignore the case of keys, as Go's parser does, and some
    turn any value into a string.
    """
    if not isinstance(message, dict):
        return "a message must be an object."
    if is_too_deep(message):
        return "the message is nested too deeply."
    if fault := _misspelt_key(message, _MESSAGE_KEYS):
        return fault
    if "method" not in message:
        return None if "result" in message or "error" in message else "a message needs a `method`."
    method, params = message["method"], message.get("params")
    if not isinstance(method, str):
        return "`method` must be a string."
    # Some hosts give a notification the id null.
    if "id" in message and not is_id(message["id"]) and not method.startswith("notifications/"):
        return "`id` must be a string or an integer."
    if method != CALL:
        return f"`method` must be spelt {CALL}." if _letters(method) == _letters(CALL) else None
    if "id" not in message:
        return f"{CALL} needs an `id`."
    if not isinstance(params, dict) or not isinstance(params.get("name"), str):
        return f"{CALL} needs `params.name`, a string."
    if not isinstance(params.get("arguments"), dict | None):
        return "`params.arguments` must be an object."
    return _misspelt_key(params, _CALL_KEYS)


def capabilities_in(request: Json) -> Json | None:
    """Returns what the host says that it can do, if this request says so."""
    path = ["capabilities"] if request["method"] == "initialize" else ["_meta", CAPABILITIES]
    found = at(request, "params", *path)
    return found if isinstance(found, dict) else None


def declare_elicitation(capabilities: Json) -> None:
    """Changes the host's capabilities to say that the server may elicit, which the guard then answers."""
    capabilities["elicitation"] = {"form": {}, "url": {}}
    # The guard replies to an elicitation itself, and never with a task.
    if isinstance(as_tasks := at(capabilities, "tasks", "requests"), dict):
        as_tasks.pop("elicitation", None)


def _misspelt_key(given: Json, names: tuple[str, ...]) -> str | None:
    spellings = {_letters(name): name for name in names}
    for key in given:
        if key not in names and (name := spellings.get(_letters(key))):
            return f"the key {key!r} must be spelt {name}."
    return None


def _letters(name: str) -> str:
    # A parser in C stops at a NUL. Going through upper case also turns a dotless i into an i.
    return re.sub("[^a-z]", "", unicodedata.normalize("NFKD", name.partition("\0")[0]).upper().lower())
