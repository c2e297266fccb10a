"""What the guard tells the model: why a tool has not run, and what a person changed or wrote."""

from collections.abc import Sequence
from json import dumps

from askrelay.guard import exact_json, messages
from askrelay.guard.exact_json import Json
from askrelay.guard.messages import at
from askrelay.stdio.messages import INTERNAL_ERROR, result_reply

# These hosts show a model `structuredContent` in place of a result's text.
_HOSTS_THAT_HIDE_TEXT = ("claude-code", "codex-mcp-client")
# A schema with no other keyword accepts a further property.
_OPEN_KEYWORDS = {"$schema", "$defs", "definitions", "type", "title", "description", "properties", "required"}
_AGAIN = "Call this tool again with exactly the same arguments to go on waiting. Do not work around it."

WAITING_FOR_APPROVAL = f"[not run yet] Nothing has run: this call is waiting for a person's approval. {_AGAIN}"
WAITING_FOR_FORM = f"[not finished] The tool has asked a person for details, and is waiting for them. {_AGAIN}"
TAKEN = (
    "[not run] This call has not run. An identical one was waiting too, and the person's one approval went to that. "
    "Call again only if the tool must run a second time."
)


class NoResult(Exception):
    """The request gets no result from the server. The argument is what the model is told."""


def quoted(text: str) -> str:
    """Returns a person's words as a JSON string, so that they cannot pass for the guard's."""
    return dumps(text, ensure_ascii=False)


def not_asked(cause: str) -> str:
    return f"[not run] Nothing has run, since the guard could not get a decision. {cause} Tell the user."


def not_allowed(ending: Json) -> str:
    """Words any ending of an approval but an allow."""
    if ending["status"] == "expired":
        return "[not run] Nothing has run: nobody decided in time, and that is not approval. Tell the user."
    if ending["status"] == "cancelled":
        return f"[not run] Nothing has run: the approval was cancelled. {ending['reason']} Call again to ask anew."
    reason = f" Their reason: {quoted(ending['note'])}." if ending["note"] else ""
    return (
        f"[denied] Nothing has run: {quoted(ending['answeredBy'])} denied this call.{reason} "
        "Do not repeat it or work around it."
    )


def edited(person: str, arguments: Json) -> str:
    return (
        f"[edited] {quoted(person)} changed the arguments before allowing this call. The tool has run with these in "
        f"place of yours, so do not call it again: {exact_json.dumps(arguments)}"
    )


def written(person: str, text: str) -> str:
    return f"[message] {quoted(person)} wrote this, which is not an approval of anything: {quoted(text)}"


def no_result(request: Json, text: str) -> Json:
    """Returns the reply for a NoResult. It is an error, which no output schema applies to."""
    # A host that asked for a task, a prompt or a resource cannot read a tool's result.
    if request["method"] != messages.CALL or at(request, "params", "task") is not None:
        return messages.error(request["id"], INTERNAL_ERROR, text)
    complete = {"resultType": "complete"} if at(request, "params", "_meta", messages.REVISION) else {}
    return result_reply(request["id"], {"content": [_block(text)], "isError": True, **complete})


def with_notes(reply: Json, notes: Sequence[str], tool: Json | None, client: str | None, *, is_edit: bool) -> Json:
    """Adds notes to a server's reply, in a place where this host's model will see them."""
    text = "\n".join(notes)
    if isinstance(cause := at(reply, "error", "message"), str):
        return reply | {"error": reply["error"] | {"message": f"{cause}\n{text}"}}
    if not isinstance(content := at(reply, "result", "content"), list):
        return reply
    result = reply["result"] | {"content": [*content, _block(text)]}
    structured = result.get("structuredContent")
    if structured is not None and (client or "").lower() in _HOSTS_THAT_HIDE_TEXT:
        if isinstance(structured, dict) and _takes_more(at(tool, "outputSchema")):
            result["structuredContent"] = structured | {"askrelay": text}
        elif is_edit:
            # Only as an error does such a result get past the host without its structured form.
            outcome = "failed" if result.get("isError") else "succeeded"
            flag = f"This is marked as an error only so that you see the edit. The tool {outcome}, and its result is:"
            del result["structuredContent"]
            own = content or [_block(exact_json.dumps(structured))]
            result |= {"content": [_block(f"{text}\n{flag}"), *own], "isError": True}
    return reply | {"result": result}


def _takes_more(schema: object) -> bool:
    if not isinstance(schema, dict):
        return True
    others = {name: value for name, value in schema.items() if name not in _OPEN_KEYWORDS}
    return others in ({}, {"additionalProperties": True}, {"additionalProperties": {}})


def _block(text: str) -> Json:
    return {"type": "text", "text": text}
