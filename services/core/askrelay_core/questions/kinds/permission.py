"""An approval: an agent's host asks whether a tool may run with a given input."""

import base64
import hashlib
import json
import re
from collections.abc import Callable
from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict

from askrelay_core import limits
from askrelay_core.questions import fields, names
from askrelay_core.questions.fields import refusal
from askrelay_core.questions.gist import gist_of
from askrelay_core.questions.kinds.base import Kind
from askrelay_core.questions.model import Content
from askrelay_core.questions.names import Arguments

_INPUT_EXAMPLE = '{"command": "ls"}'
PERMISSION_EXAMPLE = f'{{"toolName": "Bash", "input": {_INPUT_EXAMPLE}}}'
_RULES_EXAMPLE = '["Any call of refund"]'
_DECISION_EXAMPLE = '{"behavior": "allow"}'
# Too long for an agent to find two requests that share a digest, and short enough to stay with a packed question.
_DIGEST_BYTES = 24

# The words that the app shows for an approval, in English and in Portuguese.
_APPROVAL_WORDS = "allow permitir approval aprovação"
_PLAN_WORDS = "go ahead with this plan? seguir com este plano?"
_DECISION_WORDS = {"allow": "allowed permitido", "deny": "denied negado"}
_DETAIL_WORDS = {"updatedInput": "with edits com edições", "forSession": "for the session nesta sessão"}


class Permission(TypedDict):
    """The tool call that is to be approved."""

    toolName: str
    input: dict[str, Any] | None
    """Null where a list or an event leaves out a large input."""
    toolUseId: str | None
    gist: NotRequired[str]
    """The start of the command, the path or the plan. It is sent in place of a large input."""
    digest: NotRequired[str]
    """Sent where a list or an event leaves something out. It is equal for the same tool, whole input and context."""


class ApprovalPayload(TypedDict):
    permission: Permission
    sessionRules: list[str] | None
    """What an approval's "allow for this session" would grant."""


class Decision(TypedDict):
    """The answer to an approval."""

    behavior: Literal["allow", "deny"]
    updatedInput: NotRequired[dict[str, Any]]
    forSession: NotRequired[Literal[True]]


class Approval(Kind[ApprovalPayload]):
    name = "permission"
    payload_type = ApprovalPayload
    answer_type = Decision

    def shortened(self, payload: ApprovalPayload, is_large: Callable[[object], bool]) -> dict[str, Any]:
        permission = payload["permission"]
        if not is_large(permission["input"]):
            return {}
        return {"permission": {**permission, "input": None, "gist": gist_of(permission["input"] or {})}}

    def digest_fields(self, listed: ApprovalPayload, whole: Content) -> dict[str, Any]:
        permission = whole.payload["permission"]
        request = json.dumps([permission["toolName"], permission["input"], whole.context], sort_keys=True)
        digest = base64.urlsafe_b64encode(hashlib.sha256(request.encode()).digest()[:_DIGEST_BYTES]).decode()
        return {"permission": {**listed["permission"], "digest": digest}}

    def check_answer(self, payload: ApprovalPayload, answer: object) -> dict[str, Any]:
        if not isinstance(answer, dict) or answer.get("behavior") not in ("allow", "deny"):
            raise refusal("answer", "must be an object whose `behavior` is allow or deny", _DECISION_EXAMPLE)
        decision = {name: value for name, value in answer.items() if value is not None}
        # If unknown keys were ignored, a misspelt `updatedInput` would allow the original input.
        known = {"behavior", "updatedInput", "forSession"} if answer["behavior"] == "allow" else {"behavior"}
        if decision.keys() - known:
            rule = f"may hold only {', '.join(sorted(known))}; a reason goes in `note`"
            raise refusal("answer", rule, _DECISION_EXAMPLE)
        if "updatedInput" in decision:
            fields.whole_object(decision["updatedInput"], "answer.updatedInput", limits.ANSWER_LENGTH, _INPUT_EXAMPLE)
        if decision.get("forSession") is False:
            del decision["forSession"]
        elif "forSession" in decision and not (decision["forSession"] is True and payload.get("sessionRules")):
            rule = "can only be true, and only where there are `sessionRules`"
            raise refusal("answer.forSession", rule, _DECISION_EXAMPLE)
        return decision

    def question_words(self, payload: ApprovalPayload) -> object:
        tool = payload["permission"]["toolName"]
        title = _PLAN_WORDS if tool == "ExitPlanMode" else f"{tool}?"
        return [_APPROVAL_WORDS, title, {**payload["permission"], "toolUseId": None, "digest": None}]

    def answer_words(self, answer: Decision) -> object:
        details = [words for name, words in _DETAIL_WORDS.items() if name in answer]
        return [_DECISION_WORDS[answer["behavior"]], details, answer]


def read_approval(arguments: Arguments, input_field: str = "input", session_rules: list[str] | None = None) -> Content:
    """Reads an approval from arguments that have their exact names, as in a hook's event. Raises Invalid."""
    return _content_of(_permission(arguments, "tool_name", input_field, "tool_use_id"), session_rules)


def read_posted_approval(value: object, session_rules: object = None) -> Content:
    """Reads the `permission` and the `sessionRules` of an ask on /v1. Raises Invalid."""
    given = fields.decoded(value)
    if not isinstance(given, dict):
        raise refusal("permission", "must be an object", PERMISSION_EXAMPLE)
    found = names.find(given, names.POSTED_PERMISSION)
    # The person would decide without seeing such a field, which may be a part of the input.
    if found.ignored:
        rule = "may hold only toolName, input and toolUseId: the tool's arguments go in `input`"
        raise refusal("permission", rule, PERMISSION_EXAMPLE)
    by_path = {f"permission.{name}": each for name, each in found.arguments.items()}
    permission = _permission(by_path, "permission.toolName", "permission.input", "permission.toolUseId")
    return _content_of(permission, _session_rules(session_rules))


def _session_rules(value: object) -> list[str] | None:
    rules = fields.array(value, "sessionRules", _RULES_EXAMPLE)
    if len(rules) > limits.OPTIONS:
        raise refusal("sessionRules", f"may have at most {limits.OPTIONS} rules", _RULES_EXAMPLE)
    return [fields.text(rule, "sessionRules", limits.KEY_LENGTH, _RULES_EXAMPLE) for rule in rules] or None


def _permission(arguments: Arguments, name_field: str, input_field: str, use_id_field: str) -> Permission:
    name = fields.text(arguments.get(name_field), name_field, limits.KEY_LENGTH, '"Bash"')
    # This input goes back to a tool, so its decimals must stay numbers. `fields.unquoted` would make them text.
    given = fields.decoded(arguments.get(input_field))
    use_id = fields.filled(arguments.get(use_id_field))
    return Permission(
        toolName=name,
        input=fields.whole_object(given, input_field, limits.BODY_BYTES, _INPUT_EXAMPLE),
        toolUseId=fields.optional_text(use_id, use_id_field, limits.KEY_LENGTH, '"toolu_01"'),
    )


def _content_of(permission: Permission, session_rules: list[str] | None = None) -> Content:
    as_markdown = re.sub(r"[\\`*\[\]<>&~|]|(?<!\w)_", r"\\\g<0>", " ".join(permission["toolName"].split()))
    payload = ApprovalPayload(permission=permission, sessionRules=session_rules)
    return Content(Approval.name, f"Allow {as_markdown}?", payload=payload)
