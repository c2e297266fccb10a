"""Reads the `metadata` of an ask on /v1: a program's own data, which askrelay only gives back to it."""

import json
from typing import Any

from askrelay_core import limits
from askrelay_core.questions import fields

_EXAMPLE = '{"thread": "run-42"}'


def read_metadata(value: object) -> dict[str, Any] | None:
    """Returns the object unchanged, or None if there is none. Raises Invalid."""
    if value in (None, ""):
        return None
    metadata = fields.whole_object(fields.decoded(value), "metadata", limits.BODY_BYTES, _EXAMPLE)
    size = len(json.dumps(metadata, ensure_ascii=False, separators=(",", ":")).encode())
    if size > limits.METADATA_BYTES:
        rule = f"has {size:,} bytes as JSON, and the limit is {limits.METADATA_BYTES:,}"
        raise fields.refusal("metadata", rule, _EXAMPLE)
    return metadata
