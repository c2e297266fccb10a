"""Reading one field of untrusted JSON.

Models send arrays, numbers and booleans as strings, and null for "not given", so each reader takes
those as they were meant. A refusal names the field, the rule and a valid example.
"""

import json
import math
from datetime import datetime
from typing import Any

from askrelay_core.errors import Invalid


def refusal(field: str, rule: str, example: str) -> Invalid:
    return Invalid(f"`{field}` {rule}. Example: {example}")


def absent(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def whole_text(value: object, field: str, limit: int, example: str) -> str:
    """A string of valid Unicode within its limit, unchanged."""
    if not isinstance(value, str):
        raise refusal(field, "must be a string", example)
    if len(value) > limit:
        raise refusal(field, f"has {len(value):,} characters, and the limit is {limit:,}", example)
    try:
        value.encode()
    except UnicodeEncodeError as error:
        rule = f"has half of a Unicode character (a lone surrogate) at position {error.start}; remove it"
        raise refusal(field, rule, example) from None
    return value


def optional_text(value: object, field: str, limit: int, example: str) -> str | None:
    if absent(value):
        return None
    if isinstance(value, bool | int | float):
        return json.dumps(value)
    return whole_text(value, field, limit, example)


def text(value: object, field: str, limit: int, example: str) -> str:
    given = optional_text(value, field, limit, example)
    if given is None:
        raise refusal(field, "is required and must not be blank", example)
    return given


def unquoted(value: object) -> Any:
    """The value inside a string that holds JSON; any other value as it is."""
    if not isinstance(value, str):
        return value
    try:
        return json.loads(value)
    except (ValueError, RecursionError):
        return value if value.strip() else None


def array(value: object, field: str, example: str) -> list[Any]:
    items = unquoted(value)
    if items is None:
        return []
    if not isinstance(items, list):
        raise refusal(field, "must be an array", example)
    return items


def boolean(value: object, field: str, default: bool) -> bool:
    given = unquoted(value.lower() if isinstance(value, str) else value)
    if given is None:
        return default
    if given not in (True, False):
        raise refusal(field, "must be true or false", "true")
    return bool(given)


def integer(value: object, field: str, example: str) -> int | None:
    given = unquoted(value)
    if given is None:
        return None
    if type(given) is int or (type(given) is float and math.isfinite(given)):
        return round(given)
    raise refusal(field, "must be a number", example)


def moment(value: object, field: str) -> int:
    """An RFC 3339 time, as milliseconds since the epoch."""
    example = '"2027-01-31T09:00:00Z"'
    try:
        parsed = datetime.fromisoformat(text(value, field, 100, example).strip().upper())
    except ValueError:
        parsed = None
    if parsed is None or parsed.tzinfo is None:
        raise refusal(field, "must be an RFC 3339 time with its zone", example)
    return round(parsed.timestamp() * 1000)
