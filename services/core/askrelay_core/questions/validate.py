"""Reads an agent's arguments into a valid ask. Each `read_` function raises Invalid if it cannot."""

import json
import re
import uuid
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from askrelay_core import limits
from askrelay_core.errors import Invalid
from askrelay_core.limits import DAY_MS
from askrelay_core.questions import fields, names, options
from askrelay_core.questions.approvers import read_approvers, with_approvers
from askrelay_core.questions.attachments import Given, read_attachments, reference_in
from askrelay_core.questions.fields import refusal
from askrelay_core.questions.kinds import KINDS, askable_kinds, form, permission
from askrelay_core.questions.kinds.base import Kind
from askrelay_core.questions.metadata import read_metadata
from askrelay_core.questions.model import Ask, Content
from askrelay_core.questions.names import Arguments as Arguments
from askrelay_core.questions.priority import Priority, priority_from
from askrelay_core.questions.typed.schema import is_meant_as_schema

Shapes = tuple[names.Shape, ...]


_CONTEXT = '"The schema has 40 tables."'
_ID_AS_GIVEN = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_TIMEOUT = "600000 for 10 minutes"

# The shapes in which each reader takes its arguments. Models mix up the two tools that take options.
ASK = (names.ASK, names.ASK_AS_FORM)
FORM_ASK = (names.FORM, names.FORM_OF_ONE)
POSTED_ASK = (names.POSTED_ASK, names.POSTED_FORM, names.POSTED_APPROVAL)
TEXT_ASK = (names.TEXT_ASK,)
NOTICE = (names.NOTICE,)
CHECK = (names.CHECK,)
QUESTION_ID = (names.ID,)
FILE_ID = (names.FILE_ID,)
PERMISSION = (names.PERMISSION,)

# The ignored names are limited because they travel in a held call's event id, which a client sends back as a header.
_IGNORED_NAMES, _IGNORED_NAME_BYTES = 16, 48


def ignored_by(shapes: Shapes, arguments: Arguments) -> list[str]:
    """Returns the names of the arguments that fit none of the shapes. A long list or name ends in an ellipsis."""
    ignored = _find(shapes, arguments)[0].ignored
    return [_short_name(name) for name in ignored[:_IGNORED_NAMES]] + ["…"] * (len(ignored) > _IGNORED_NAMES)


def read_ask(arguments: Arguments, default_timeout_ms: int) -> Ask:
    """Reads the arguments of `ask_user`."""
    return _ask_from(_arguments_in(ASK, arguments), default_timeout_ms)


def read_posted_ask(arguments: Arguments) -> Ask:
    """Reads the body of `POST /v1/questions`. Its sender waits in later requests, so the ask does not wait."""
    if fields.listed(arguments.get("questions")) and _has_any(arguments, "question", "options"):
        rule = "stands in place of `question` and `options`: give one or the other"
        raise refusal("questions", rule, form.ITEMS_EXAMPLE)
    if isinstance(arguments.get("permission"), dict) and _has_any(
        arguments, "question", "questions", "options", "schema"
    ):
        rule = "stands in place of a question, its options and its schema: give any further words as `context`"
        raise refusal("permission", rule, permission.PERMISSION_EXAMPLE)
    return replace(_ask_from(_arguments_in(POSTED_ASK, arguments), DAY_MS), wait=False, usual_timeout=False)


def read_text_ask(arguments: Arguments) -> Ask:
    """Reads the arguments of `ask_human`."""
    given = _arguments_in(TEXT_ASK, arguments)
    return Ask(Content("text", _question(given), _context(given)), DAY_MS)


def read_form_ask(arguments: Arguments) -> Ask:
    """Reads the arguments of `AskUserQuestion`."""
    return Ask(_form_of_any_size(_arguments_in(FORM_ASK, arguments)), DAY_MS)


def read_permission_prompt(arguments: Arguments) -> Content:
    """Reads the arguments of `permission_prompt`."""
    return permission.read_approval(_arguments_in(PERMISSION, arguments))


def read_notice(arguments: Arguments) -> tuple[str, str | None, Priority]:
    """Reads the message, the recipient and the priority of `notify_human`."""
    given = _arguments_in(NOTICE, arguments)
    message = fields.text(given.get("message"), "message", limits.QUESTION_LENGTH, '"The build is done."')
    return message, _recipient(given), _priority(given)


def read_notice_attachments(arguments: Arguments) -> tuple[Given, ...]:
    return read_attachments(_arguments_in(NOTICE, arguments).get("attachments"))


def read_file_id(arguments: Arguments) -> str:
    """Reads the argument of `read_attachment`."""
    given = reference_in(fields.single(fields.unquoted(_find(FILE_ID, arguments)[0].arguments.get("id"))))
    return fields.text(given, "id", 1000, '"3f2b8c1e-5d4a-4e7b-9c60-1a2b3c4d5e6f"')


def read_about(arguments: Arguments, shapes: Shapes = NOTICE) -> str | None:
    """Reads the id of the question that a notice is about. Anything but an id counts as ignored."""
    return fields.id_in(_find(shapes, arguments)[0].arguments.get("about"))


def read_priority(shapes: Shapes, arguments: Arguments) -> Priority:
    """Reads only the priority of a call, and never raises."""
    return _priority(_find(shapes, arguments)[0].arguments)


def read_question_id(arguments: Arguments) -> str:
    """Reads the argument of `wait_for_answer` and `cancel_question`."""
    # An agent sends this every 50 s, and nearly always just as it was given.
    if len(arguments) == 1 and isinstance(given := arguments.get("id"), str) and _ID_AS_GIVEN.fullmatch(given):
        return given
    return read_id(fields.single(_find(QUESTION_ID, arguments)[0].arguments.get("id")))


def read_id(value: object) -> str:
    example = '"3f2b8c1e-5d4a-4e7b-9c60-1a2b3c4d5e6f"'
    try:
        return str(uuid.UUID(fields.text(value, "id", 100, example).strip().strip("\"'`")))
    except ValueError:
        raise refusal("id", "must be the id that the asking tool returned", example) from None


def _has_any(arguments: Arguments, *wanted: str) -> bool:
    return any(fields.listed(arguments.get(name)) for name in wanted)


def _arguments_in(shapes: Shapes, arguments: Arguments) -> Arguments:
    """Returns the arguments of something that a person will read. Raises Invalid rather than show only a part of it."""
    found, error = _find(shapes, arguments)
    if error:
        raise error
    if found.unseen:
        main = shapes[0][0].own
        rule = f"would not be shown to the person: leave it out, or put its text in `{main}`"
        example = form.ITEMS_EXAMPLE if main == "questions" else '"…"'
        raise refusal(_short_name(found.unseen[0]), rule, f'{{"{main}": {example}}}')
    return found.arguments


def _find(shapes: Shapes, arguments: Arguments) -> tuple[names.Found, Invalid | None]:
    """Finds the arguments, and takes back each guess that gets them refused, so that its key counts as ignored.

    If they are refused even so, the error is the first about that argument, from before it went missing.
    """
    doubted: frozenset[str] = frozenset()
    errors: list[Invalid] = []
    while (found := _find_with_kind(shapes, arguments, doubted)).guessed and shapes in _CHECKS:
        try:
            _CHECKS[shapes](found.arguments)
            return found, None
        except Invalid as error:
            errors.append(error)
        if not (suspects := [name for name in _suspects(errors[-1]) if name in found.guessed]):
            break
        doubted |= {suspects[0]}
    return found, _lasting_error(shapes, found, errors) if errors else None


def _lasting_error(shapes: Shapes, found: names.Found, earlier: list[Invalid]) -> Invalid | None:
    try:
        _CHECKS[shapes](found.arguments)
    except Invalid as last:
        path = _path_of(last)
        return next((error for error in earlier if _path_of(error)[: len(path)] == path), last)
    return None


def _path_of(error: Invalid) -> list[str]:
    return re.findall(r"[A-Za-z_]+", str(error.facts.get("field")))


def _suspects(error: Invalid) -> list[str]:
    """Returns the arguments that can have caused a refusal, the likeliest first. Options lengthen the context."""
    path = _path_of(error)
    return [*reversed(path), "options" if path == ["context"] else "type"]


def _find_with_kind(shapes: Shapes, arguments: Arguments, doubted: frozenset[str]) -> names.Found:
    """Finds the arguments of a shape, and those of the kind that `type` names. Another kind's count as ignored."""
    found = names.find(arguments, *shapes, doubted=doubted)
    stated = _stated_type(found.arguments)
    if kind := _kind_named(stated):
        return _find_own(kind, shapes[0], arguments, doubted) or found
    if stated is None and _may_imply_fields(shapes, found):
        with_schema = _find_own(KINDS["fields"], shapes[0], arguments, doubted)
        if with_schema and is_meant_as_schema(with_schema.arguments.get("schema")):
            return with_schema
    return found


def _find_own(kind: Kind[Any], shape: names.Shape, arguments: Arguments, doubted: frozenset[str]) -> names.Found | None:
    """Finds a shape's arguments together with the kind's own. Returns None if the kind adds none."""
    known = {name.own for name in shape}
    own = [names.Name(name) for name in kind.arguments if name not in known]
    # They go before the common ones, which could otherwise take one of them as another name for itself.
    return names.find(arguments, (shape[0], *own, *shape[1:]), doubted=doubted) if own else None


def _may_imply_fields(shapes: Shapes, found: names.Found) -> bool:
    """Tells whether a single question has a `schema`, and no options to make it a multiple choice."""
    if shapes not in (ASK, POSTED_ASK) or "schema" not in map(names.letters, found.ignored):
        return False
    offered = fields.listed(found.arguments.get("options"))
    return "questions" not in found.arguments and isinstance(offered, list) and options.is_filler(offered)


def _short_name(name: str) -> str:
    start = name.encode(errors="replace")[:_IGNORED_NAME_BYTES].decode(errors="ignore")
    return "".join(c if c.isprintable() else "?" for c in start) + "…" * (len(start) < len(name))


def _single_question(given: Arguments) -> Content:
    question, kind = _question(given), _stated_kind(given)
    offered = fields.array(given.get("options"), "options", options.OPTIONS_EXAMPLE)
    without_options = "fields" if "schema" in given else "text"
    kind = kind or KINDS[without_options if options.is_filler(offered) else "multiple_choice"]
    choices = kind.read_options(offered)
    context = "\n\n".join(filter(None, [_context(given), options.descriptions_of(choices)]))
    if len(context) > limits.CONTEXT_LENGTH:
        rule = f"and the descriptions of `options` are together over the limit of {limits.CONTEXT_LENGTH:,} characters"
        raise refusal("context", rule, _CONTEXT)
    return Content(kind.name, question, context or None, kind.read_payload(given, choices))


def _form(given: Arguments) -> Content:
    items = form.read_items(given.get("questions"))
    return Content(form.Form.name, items[0]["question"], _context(given), form.FormPayload(questions=items))


def _form_of_any_size(given: Arguments) -> Content:
    return _form({**given, "questions": [given]} if "question" in given else given)


def _approval(given: Arguments) -> Content:
    if _stated_type(given) not in (None, permission.Approval.name):
        raise refusal("type", "must be left out of an approval", f'{{"permission": {permission.PERMISSION_EXAMPLE}}}')
    content = permission.read_posted_approval(given["permission"], given.get("sessionRules"))
    return replace(content, context=_context(given))


def _ask_from(given: Arguments, default_timeout_ms: int) -> Ask:
    read_content = _approval if "permission" in given else _form if "questions" in given else _single_question
    content = read_content(given)
    if "priority" in given:
        content = replace(content, priority=_priority(given))
    if "approvers" in given:
        content = with_approvers(content, read_approvers(given["approvers"]))
    timeout_ms = _timeout(given.get("timeoutMs"))
    # The key 0 counts as given, since a loop's counter makes a good key.
    key = None if given.get("key") is False else fields.given(given.get("key"))
    return Ask(
        content,
        timeout_ms=timeout_ms or default_timeout_ms,
        to=_recipient(given),
        key=fields.optional_text(key, "key", limits.KEY_LENGTH, '"deploy-4f2a9c1"'),
        wait=fields.boolean(fields.stated(given.get("wait")), "wait", True),
        usual_timeout=timeout_ms is None,
        attachments=read_attachments(given["attachments"]) if "attachments" in given else (),
        metadata=read_metadata(given["metadata"]) if "metadata" in given else None,
        patience_ms=_timeout(given["patienceMs"], "patienceMs") if "patienceMs" in given else None,
    )


def _question(given: Arguments) -> str:
    return fields.text(given.get("question"), "question", limits.QUESTION_LENGTH, options.QUESTION_EXAMPLE)


def _context(given: Arguments) -> str | None:
    context = fields.filled(given.get("context"))
    if isinstance(context, list) and all(isinstance(paragraph, str) for paragraph in context):
        context = "\n\n".join(context)
    elif isinstance(context, list | dict) and not fields.is_too_deep(context):
        context = options.fenced(json.dumps(context, ensure_ascii=False, indent=2))
    return fields.optional_text(context, "context", limits.CONTEXT_LENGTH, _CONTEXT)


def _recipient(given: Arguments) -> str | None:
    return fields.optional_text(fields.filled(fields.single(given.get("to"))), "to", limits.KEY_LENGTH, '"owner"')


def _priority(given: Arguments) -> Priority:
    return priority_from(given.get("priority")) or "normal"


def _stated_kind(given: Arguments) -> Kind[Any] | None:
    """Returns the kind that `type` names, or None if it is left out. Raises Invalid for an unknown name."""
    stated = _stated_type(given)
    kind = _kind_named(stated)
    if kind is None and stated is not None:
        raise refusal("type", f"must be one of {', '.join(askable_kinds())}", '"yesno"')
    return kind


def _stated_type(given: Arguments) -> object:
    return fields.filled(fields.single(fields.stated(given["type"]))) if "type" in given else None


def _kind_named(stated: object) -> Kind[Any] | None:
    if not isinstance(stated, str):
        return None
    spelling = names.letters(stated)
    for kind in askable_kinds().values():
        if spelling in (kind.name.replace("_", ""), *kind.spellings.split()):
            return kind
    return None


def _timeout(value: object, field: str = "timeoutMs") -> int | None:
    ms = fields.milliseconds(value, field, _TIMEOUT)
    if ms is not None and ms < limits.MIN_TIMEOUT_MS:
        raise refusal(field, f"is in milliseconds and must be at least {limits.MIN_TIMEOUT_MS}", _TIMEOUT)
    if ms is not None and ms > limits.MAX_TIMEOUT_MS:
        raise refusal(field, f"must be at most {limits.MAX_TIMEOUT_MS} milliseconds (7 days)", _TIMEOUT)
    return ms


# How each reader's guesses are tried. A check raises Invalid for arguments that the reader would refuse.
_CHECKS: dict[Shapes, Callable[[Arguments], object]] = {
    ASK: lambda given: _ask_from(given, DAY_MS),
    POSTED_ASK: lambda given: _ask_from(given, DAY_MS),
    FORM_ASK: _form_of_any_size,
    TEXT_ASK: _context,
    NOTICE: lambda given: (_recipient(given), read_attachments(given.get("attachments"))),
    PERMISSION: permission.read_approval,
}
