"""Turns a call's arguments into the body of a request. Each function raises Refused for a mistake that it can see."""

import json
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any, Literal, Protocol, Self, runtime_checkable

from askrelay_client import rules
from askrelay_client.outcomes import Json, Refused

Kind = Literal["yesno", "confirm", "multiple_choice", "text", "scale", "fields"]
Seconds = float | timedelta


@runtime_checkable
class Model(Protocol):
    """What the client uses of a pydantic model. It never imports pydantic."""

    @classmethod
    def model_json_schema(cls) -> Json: ...

    @classmethod
    def model_validate_json(cls, json_data: str, /) -> Self: ...


Schema = Json | type[Model]


def question_fields(
    question: str | None,
    kind: Kind | None,
    options: Sequence[str],
    schema: Schema | None,
    questions: Sequence[Mapping[str, Any]] | None,
) -> Json:
    if isinstance(options, str):
        raise Refused("`options` must be a list of strings, not one string.", "invalid")
    if questions is not None:
        if question is not None or kind or options or schema is not None:
            raise Refused("`questions` is a whole form: leave out `question`, `type`, `options`, `schema`.", "invalid")
        return {"questions": _as_json(questions, "`questions` must be a list of dicts")}
    if (model := model_in(schema)) is not None:
        schema = model.model_json_schema()
    schema = _as_json(schema, "`schema` must be a JSON Schema as a dict, or a pydantic model's class")
    if schema is not None and not schema:
        raise Refused("`schema` is empty. Give it `properties`, or leave it out.", "invalid")
    return without_none(
        question=question,
        type=kind or ("fields" if schema else "multiple_choice" if options else "yesno"),
        options=list(options) or None,
        schema=schema,
    )


def approval_fields(tool: str, tool_input: Mapping[str, Any]) -> Json:
    return {"permission": {"toolName": tool, "input": _as_json(tool_input, "The tool's input must be a dict of JSON")}}


def common_fields(
    context: str | None,
    timeout: Seconds | None,
    key: str | None,
    to: str | None,
    priority: rules.Priority | None,
    metadata: Mapping[str, Any] | None,
    approvers: int | None,
) -> Json:
    seconds = None if timeout is None else in_seconds(timeout)
    if seconds is not None and not rules.MIN_TIMEOUT_MS <= seconds * 1000 <= rules.MAX_TIMEOUT_MS:
        raise Refused(f"The timeout must be from 1 second to 7 days, not {seconds:,g} seconds.", "invalid")
    if approvers is not None and (type(approvers) is not int or approvers < 1):
        raise Refused(f"`approvers` must be a whole number of people, from 1, not {approvers!r}.", "invalid")
    return without_none(
        approvers=approvers,
        context=context,
        timeoutMs=seconds and round(seconds * 1000),
        # The server takes these words for no key too, which is what a script sends for a variable that is not set.
        key=None if str(key).strip() in ("", "null", "None", "undefined") else key,
        to=to,
        priority=checked_priority(priority),
        metadata=_as_json(metadata, "`metadata` must be a dict of JSON"),
    )


def checked_priority(given: object) -> rules.Priority | None:
    """Returns the priority to send, or None if it is normal. The server would only ignore a misspelt one."""
    if given is False or str(given).strip().lower() in ("", "none", "null", "undefined"):
        return None
    priority = rules.priority_named(given if isinstance(given, str) else str(given))
    if priority is None:
        raise Refused(f"The priority must be low, normal or urgent, not {given!r}.", "invalid")
    return None if priority == "normal" else priority


def model_in(schema: object) -> type[Model] | None:
    return schema if isinstance(schema, type) and issubclass(schema, Model) else None


def in_seconds(span: Seconds) -> float:
    return span.total_seconds() if isinstance(span, timedelta) else span


def without_none(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value is not None}


def _as_json(value: object, rule: str) -> Any:
    """Returns a copy that is plain JSON, so that a retry sends the same although the caller has changed its own."""
    try:
        return json.loads(json.dumps(value, allow_nan=False, default=_as_dict))
    except (TypeError, ValueError) as error:
        raise Refused(f"{rule} ({error}).", "invalid") from None


def _as_dict(value: object) -> Json:
    if not isinstance(value, Mapping):
        raise TypeError(f"JSON has no {type(value).__name__}")
    return dict(value)
