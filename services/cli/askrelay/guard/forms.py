"""Turns a server's elicitation into a question, and that question's ending into the elicitation's result."""

from askrelay.guard import exact_json
from askrelay.guard.exact_json import Json
from askrelay.guard.messages import at


def question_for(elicitation: object) -> Json:
    """Returns the ask for an elicitation's params. askrelay checks it."""
    message = at(elicitation, "message")
    ask: Json = {
        "question": message if isinstance(message, str) and message.strip() else "The server needs your reply."
    }
    if _mode(elicitation) == "url":
        link = f"The server asks you to open this address. Confirm if you agree to.\n\n{at(elicitation, 'url')}"
        return ask | {"type": "confirm", "context": link}
    schema = at(elicitation, "requestedSchema")
    if not at(schema, "properties"):
        return ask | {"type": "yesno"}
    return ask | {"type": "fields", "schema": exact_json.as_shown(schema)}


def result_of(elicitation: object, ending: Json) -> Json:
    answer = ending["answer"]
    if ending["status"] in ("expired", "cancelled"):
        return {"action": "cancel"}
    if ending["status"] != "answered" or answer is False:
        return {"action": "decline"}
    if _mode(elicitation) == "url":
        return {"action": "accept"}
    return {"action": "accept", "content": answer if isinstance(answer, dict) else {}}


def host_can_show(elicitation: object, capability: object) -> bool:
    """`capability` is the host's own `elicitation`. An empty one stands for forms."""
    return isinstance(capability, dict) and _mode(elicitation) in (capability or ["form"])


def not_shown(cause: str) -> str:
    return f"The server's question could not be put to a person. {cause}"


def _mode(elicitation: object) -> str:
    return "url" if at(elicitation, "mode") == "url" else "form"
