"""The rules of a question that needs a yes from several people. lua/lib/approvers.lua does the counting."""

import json
from dataclasses import replace
from typing import Any

from askrelay_core import limits, views
from askrelay_core.clock import rfc3339
from askrelay_core.errors import Invalid
from askrelay_core.questions import fields
from askrelay_core.questions.model import Content, Question

# Only these kinds have an answer that several people can agree on.
_KINDS = ("yesno", "confirm", "permission")


def read_approvers(value: object) -> int:
    """Reads how many people must say yes. Nothing is rounded or guessed, since a lower number is a weaker check."""
    if value is None:
        return 1
    number = value.strip() if isinstance(value, str) else value
    for count in range(1, limits.APPROVERS + 1):
        if number in (count, str(count)) and number is not True:
            return count
    raise fields.refusal("approvers", f"must be a whole number of people, from 1 to {limits.APPROVERS}", "2")


def with_approvers(content: Content, approvers: int) -> Content:
    """Returns the question as one that needs this many people. Raises Invalid if its kind has no yes."""
    if approvers == 1:
        return content
    if content.type not in _KINDS:
        rule = f"is only for a yesno, a confirm or an approval, and this question's type is {content.type}"
        raise fields.refusal("approvers", rule, '{"question": "Deploy?", "type": "yesno", "approvers": 2}')
    # A rule for the session would let later calls run with nobody's yes.
    no_rules = {"sessionRules": None} if "sessionRules" in content.payload else {}
    return replace(content, approvers=approvers, payload={**content.payload, **no_rules})


def with_floor(content: Content, floor: int) -> Content:
    """Does the same for the number that the question's token needs."""
    if content.type not in _KINDS:
        raise Invalid(
            f"This token needs a yes from {floor} people, so it can ask only a yesno, a confirm or an approval, and "
            f"this question's type is {content.type}. Ask it as one of those, or send a notice."
        )
    return with_approvers(content, floor)


def is_no(answer: Any) -> bool:
    """Tells whether an answer is a no or a deny. A decline, whose answer is None, is one too."""
    return answer is None or answer is False or (isinstance(answer, dict) and answer.get("behavior") == "deny")


def approvals_in(reply: dict[str, Any]) -> tuple[views.Yes, ...]:
    """Returns the yeses in a stored reply."""
    if "approvals" not in reply:
        return ()
    return tuple(
        views.Yes(person=yes["person"], at=rfc3339(yes["at"]), note=yes.get("note")) for yes in reply["approvals"]
    )


def note_for_agent(question: Question) -> str | None:
    """Returns the note of whoever ended a question, or if several people said yes, each one's after their name."""
    if not question.approvals or is_no(question.answer):
        return question.note
    return "\n".join(f"{yes['person']}: {yes['note']}" for yes in question.approvals if yes["note"]) or None


def as_decided(question: Question) -> Content:
    """Returns what people are deciding on: what was asked, with the input of the latest edit if there is one."""
    content = question.content
    if not question.edit:
        return content
    permission = {**content.payload["permission"], "input": question.edit["input"], "gist": ""}
    return replace(content, payload={**content.payload, "permission": permission})


def edit_in(question: Question, yes: Any) -> dict[str, Any] | None:
    """Returns the input that a yes puts in place of the one being decided, or None if it changes nothing."""
    updated: dict[str, Any] | None = yes.get("updatedInput") if isinstance(yes, dict) else None
    if updated is None:
        return None
    decided = as_decided(question).payload["permission"]["input"]
    # Python's own comparison would take 1 for true.
    return None if json.dumps(updated, sort_keys=True) == json.dumps(decided, sort_keys=True) else updated


def agreed_answer(question: Question) -> Any:
    """Returns the answer that the agent gets if everyone says yes to the question as it is now."""
    if question.content.type != "permission":
        return True
    return {"behavior": "allow", **({"updatedInput": question.edit["input"]} if question.edit else {})}
