"""A question of each kind, and answers to it. A question's words say what is to become of it, and are never reused."""

_CHOICES = ["Red", "Green", "Blue"]
_OPTIONS = [{"label": label, "description": f"Paint it {label}"} for label in _CHOICES]
_SCHEMA = {"type": "object", "properties": {"amount": {"type": "integer", "minimum": 0}, "why": {"type": "string"}}}
ALLOW, DENY = {"behavior": "allow"}, {"behavior": "deny"}
# A form is too large to stay in Redis, and each costs a write to the object store, so they are few.
TOOL_KINDS = (*["text"] * 14, *["yesno"] * 4, *["multiple_choice"] * 3, "scale", "confirm", "fields", "form")


def ask_of(kind, words):
    """The body of an ask on /v1. For all but an approval, it is a tool's arguments too."""
    if kind == "permission":
        return {"permission": {"toolName": words, "input": {"command": f"run {words}"}}}
    if kind == "form":
        return {"questions": [{"question": text, "header": "Paint", "options": _OPTIONS} for text in (words, "Why?")]}
    more = {"multiple_choice": {"options": _CHOICES}, "fields": {"schema": _SCHEMA}}.get(kind, {})
    return {"question": words, "type": kind, **more}


def words_of(question):
    return question["permission"]["toolName"] if question["type"] == "permission" else question["question"]


def answer_to(card, attempt):
    """Two attempts in a row give different answers, where the kind has more than one."""
    text = f"{words_of(card)}: attempt {attempt}"
    match card["type"]:
        case "text":
            return text
        case "yesno":
            return attempt % 2 == 0
        case "multiple_choice":
            return _CHOICES[attempt % 3]
        case "scale":
            return 1 + attempt % 5
        case "confirm":
            return True
        case "fields":
            return {"amount": attempt, "why": text}
        case "form":
            return [{"selected": [_CHOICES[attempt % 3]], "other": None}, {"selected": [], "other": text}]
        case "permission":
            return (ALLOW, DENY, ALLOW | {"updatedInput": {"command": text}})[attempt % 3]
