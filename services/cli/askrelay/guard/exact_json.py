"""Reads and writes JSON without changing a number. Python's own would round 0.10000000000000000001 to 0.1."""

import json
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from typing import Any, NoReturn

Json = dict[str, Any]

# Python refuses to convert an integer of some thousands of digits.
_LONGEST_INTEGER = 1000


@dataclass(frozen=True, slots=True)
class Digits:
    """A number that Python would write differently, kept as it was written."""

    text: str


def loads(text: str, *, lenient: bool = False) -> Any:
    """Parses JSON. Of two equal keys the last counts. Only `lenient` takes NaN and Infinity. Raises ValueError."""
    try:
        return json.loads(text, parse_float=_decimal, parse_int=_integer, parse_constant=Digits if lenient else _refuse)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def dumps(value: object, *, sort_keys: bool = False) -> str:
    """Returns one line of ASCII, so that no reader can find a line break in it."""
    try:
        return json.dumps(value, sort_keys=sort_keys, separators=(",", ":"))
    except TypeError:
        return _with_digits(value, sort_keys)


def as_shown(value: Any) -> Any:
    """Returns a value for a card. A number that would arrive there rounded becomes a string of its digits."""
    match value:
        case Digits(text):
            try:
                return float(text) if Decimal(text) == Decimal(repr(float(text))) else text
            except InvalidOperation:
                return text
        case dict():
            return {name: as_shown(each) for name, each in value.items()}
        case list():
            return [as_shown(each) for each in value]
    return value


def with_edits(original: Any, edited: Any) -> Any:
    """Returns what a person made of `as_shown(original)`, with each number that they left alone as it was written."""
    match original, edited:
        case dict(), dict():
            return {name: with_edits(original.get(name), each) for name, each in edited.items()}
        case list(), list() if len(original) == len(edited):
            return list(map(with_edits, original, edited))
        case Digits() | float(), _ if not isinstance(edited, bool) and as_shown(original) == edited:
            return original
    return edited


def _decimal(text: str) -> float | Digits:
    return number if repr(number := float(text)) == text else Digits(text)


def _integer(text: str) -> int | Digits:
    return Digits(text) if text == "-0" or len(text) > _LONGEST_INTEGER else int(text)


def _refuse(word: str) -> NoReturn:
    raise ValueError(f"{word} is not JSON")


def _with_digits(value: object, sort_keys: bool) -> str:
    match value:
        case Digits(text):
            return text
        case dict():
            names = sorted(value) if sort_keys else value
            return "{" + ",".join(f"{json.dumps(name)}:{_with_digits(value[name], sort_keys)}" for name in names) + "}"
        case list():
            return "[" + ",".join(_with_digits(each, sort_keys) for each in value) + "]"
    return json.dumps(value)
