"""One field of a form, and the check of its value."""

import json
import operator
import re
from typing import TYPE_CHECKING, Any, Literal, NotRequired, TypeGuard

from typing_extensions import TypedDict

from askrelay_core import limits
from askrelay_core.errors import Cause
from askrelay_core.questions.fields import refusal, whole_text
from askrelay_core.questions.typed.formats import FORMATS, FormatName

if TYPE_CHECKING:
    from fractions import Fraction

Scalar = str | int | float | bool
Value = Scalar | list[Scalar] | None

_BOUNDS = {
    "minimum": (operator.ge, "at least"),
    "maximum": (operator.le, "at most"),
    "exclusiveMinimum": (operator.gt, "more than"),
    "exclusiveMaximum": (operator.lt, "less than"),
}


class FieldOption(TypedDict):
    value: Scalar
    title: NotRequired[str]
    description: NotRequired[str]


class Field(TypedDict):
    """One property of a `schema`. Its constraints have the names and the meanings that they have in JSON Schema."""

    name: str
    title: str
    type: Literal["string", "number", "integer", "boolean", "choice", "choices"]
    required: bool
    description: NotRequired[str]
    nullable: NotRequired[bool]
    default: NotRequired[Scalar | list[Scalar]]
    format: NotRequired[FormatName]
    pattern: NotRequired[str]
    minLength: NotRequired[int]
    maxLength: NotRequired[int]
    minimum: NotRequired[float]
    maximum: NotRequired[float]
    exclusiveMinimum: NotRequired[float]
    exclusiveMaximum: NotRequired[float]
    multipleOf: NotRequired[float]
    options: NotRequired[list[FieldOption]]
    minItems: NotRequired[int]
    maxItems: NotRequired[int]


def is_number(value: object) -> TypeGuard[int | float]:
    # `isinstance` would let True pass for 1.
    return type(value) in (int, float)


def tidy(number: float) -> float:
    """Returns 3 for 3.0. JSON Schema takes them for the same number, and a program that wants an integer does not."""
    return int(number) if number % 1 == 0 else number


def exactly(number: float) -> "Fraction":
    """Returns the number as it is written, so that 0.07 is a multiple of 0.01."""
    # It is imported here, since it loads `decimal`, which every stdio bridge would hold and never use.
    from fractions import Fraction

    return Fraction(str(number))


def check_value(field: Field, value: object, path: str) -> Value:
    """Returns the value as it is to be stored. Raises Invalid, which names `path`, if the field does not accept it."""
    if value is None and field.get("nullable"):
        return None
    match field["type"]:
        case "string":
            return _text(field, value, path)
        case "number" | "integer":
            return _number(field, value, path)
        case "choice":
            return _option(field, value, path)
        case "choices":
            return _options(field, value, path)
        case "boolean":
            if not isinstance(value, bool):
                raise refusal(path, "must be true or false", "false")
            return value


def _text(field: Field, value: object, path: str) -> str:
    shape = FORMATS.get(field.get("format", ""))
    example = json.dumps(shape.example if shape else "Some text")
    text = whole_text(value, path, min(field.get("maxLength", limits.ANSWER_LENGTH), limits.ANSWER_LENGTH), example)
    if len(text) < field.get("minLength", 0):
        raise refusal(path, f"has {len(text):,} characters, and needs at least {field['minLength']:,}", example)
    if shape and not (shape.accepts(text) and re.search(field.get("pattern", ""), text)):
        raise refusal(path, f"must be {shape.called}", example)
    return text


def _number(field: Field, value: object, path: str) -> float:
    if not is_number(value):
        raise refusal(path, "must be a number", "3")
    # NaN fails this too.
    if not abs(value) <= limits.FIELD_NUMBER:
        raise refusal(path, f"must be a number within ±{limits.FIELD_NUMBER}", "3", Cause.BAD_NUMBER)
    if field["type"] == "integer" and value % 1:
        raise refusal(path, "must be a whole number", "3")
    bounds: dict[str, Any] = dict(field)
    for keyword, (holds, words) in _BOUNDS.items():
        if keyword in bounds and not holds(value, bounds[keyword]):
            raise refusal(path, f"must be {words} {bounds[keyword]}", "3")
    if "multipleOf" in field and exactly(value) % exactly(field["multipleOf"]):
        raise refusal(path, f"must be a multiple of {field['multipleOf']}", str(field["multipleOf"]))
    return tidy(value)


def _option(field: Field, value: object, path: str) -> Scalar:
    for option in field["options"]:
        if option["value"] == value and is_number(option["value"]) == is_number(value):
            return option["value"]
    raise refusal(path, "must be the value of an option", json.dumps(field["options"][0]["value"]))


def _options(field: Field, value: object, path: str) -> list[Scalar]:
    count = len(field["options"])
    least, most = field.get("minItems", 0), min(field.get("maxItems", count), count)
    example = json.dumps([option["value"] for option in field["options"][: least or 1]])
    if not isinstance(value, list) or not least <= len(value) <= most:
        raise refusal(path, f"must be an array of {least} to {most} options", example)
    chosen = [_option(field, each, f"{path}[{index}]") for index, each in enumerate(value)]
    if len(set(map(repr, chosen))) < len(chosen):
        raise refusal(path, "has an option twice", example)
    return chosen
