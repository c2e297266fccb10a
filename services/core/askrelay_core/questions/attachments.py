"""Reads the argument `attachments`. An item is an uploaded file's id or the file itself, and never a place to look."""

import base64
import binascii
import re
from typing import NamedTuple
from urllib.parse import unquote, unquote_to_bytes

from askrelay_client.rules import UUID_PATTERN
from askrelay_client.rules import file_id_in as file_id_in
from askrelay_core import limits
from askrelay_core.errors import Cause, Invalid
from askrelay_core.questions import fields
from askrelay_core.questions.fields import refusal

_EXAMPLE = '["3f2b8c1e-5d4a-4e7b-9c60-1a2b3c4d5e6f", "data:text/plain;name=note.txt,Hello"]'
_SEVERAL_IDS = re.compile(rf"(?i)\s*{UUID_PATTERN}(?:[\s,;]+{UUID_PATTERN})+[\s,;]*")
_DATA = re.compile(r"(?is)data:([^,]{0,2000}),(.*)")
_BASE64_URI = re.compile(r"(?i)data:[^,\n]*;base64,")
# How PNG, JPEG, GIF, WebP and PDF start in base64. Models often leave out the `data:` before them.
_BARE_BASE64 = re.compile(r"(?:iVBORw0KGg|/9j/|R0lGOD|UklGR|JVBERi0)[\w+/=\s-]{40,}")
# The keys under which an object has its file, the likeliest first.
_REFERENCES = ("id", "fileId", "file_id", "path", "filePath", "file_path", "file", "url", "uri", "image_url")
_NAMES = ("name", "filename", "fileName")
_BASE64_CONTENTS = ("data", "base64", "blob")


class Inline(NamedTuple):
    """A file that came inside the request."""

    name: str | None
    data: bytes


# An uploaded file's id, or a file.
Given = str | Inline


def read_attachments(value: object) -> tuple[Given, ...]:
    """Returns each file once, in order. Raises Invalid."""
    items = items_of(value)
    if len(items) > limits.FILES:
        rule = f"has {len(items):,} files, and the limit is {limits.FILES}"
        raise refusal("attachments", rule, _EXAMPLE, Cause.TOO_MANY_FILES, limits.FILES)
    return tuple(dict.fromkeys(map(_given, items)))


def meant_as_files(value: object) -> list[object] | None:
    """Returns the argument's items, or None if all are plainly something else, such as `true` or Slack's kind."""
    items = items_of(value)
    return items if not items or any(map(_may_be_a_file, items)) else None


def _may_be_a_file(item: object) -> bool:
    if isinstance(item, dict):
        return any(item.get(key) for key in (*_REFERENCES, *_NAMES, *_BASE64_CONTENTS, "content"))
    return isinstance(item, list) or (isinstance(item, str) and fields.truth(item) is None)


def items_of(value: object) -> list[object]:
    """Returns the argument's items, however an agent has wrapped them, without the blank ones."""
    items = value if _is_data(value) else fields.listed(value)
    if isinstance(items, str) and _SEVERAL_IDS.fullmatch(items):
        items = re.findall(f"(?i){UUID_PATTERN}", items)
    found = (
        each if _is_data(each) else fields.stated(each) for each in (items if isinstance(items, list) else [items])
    )
    return [item for item in found if item and not (isinstance(item, dict) and not any(item.values()))]


def reference_in(item: object) -> str | None:
    """Returns the id, URI or path that an item is, or that it has as an object."""
    # OpenAI's format has an object inside the object.
    for _ in range(2):
        if isinstance(item, dict):
            item = next((item[key] for key in _REFERENCES if item.get(key)), None)
    if not isinstance(item, str):
        return None
    return item.lstrip() if _is_data(item) else item.strip().strip("\"'`<>")


def _is_data(value: object) -> bool:
    """Tells a data: URI, from whose end nothing may be trimmed."""
    return isinstance(value, str) and value.lstrip()[:5].lower() == "data:"


def _given(item: object) -> Given:
    reference, about = reference_in(item), item if isinstance(item, dict) else {}
    name = next((about[key] for key in _NAMES if isinstance(about.get(key), str)), None)
    if reference and (found := file_id_in(reference) or _inline(reference, name)):
        return found
    for key in (*_BASE64_CONTENTS, "content", "text"):
        if isinstance(content := about.get(key), str) and content:
            is_base64 = key in _BASE64_CONTENTS or about.get("encoding") == "base64"
            name = name or reference
            found = _inline(content, name) if is_base64 or _BASE64_URI.match(content) else None
            return found or Inline(name, _from_base64(content) if is_base64 else _bytes_of(content))
    raise _not_a_file(reference or name)


def _inline(text: str, name: str | None) -> Inline | None:
    if _BARE_BASE64.fullmatch(text):
        return Inline(name, _from_base64(text))
    if not (found := _DATA.fullmatch(text)):
        return None
    parameters = [parameter.strip() for parameter in found[1].split(";")]
    named = (re.fullmatch(r'(?is)(?:file)?name="?(.*?)"?', parameter) for parameter in parameters)
    name = name or next((unquote(each[1]) for each in named if each), None)
    data = unquote_to_bytes(_bytes_of(found[2]))
    return Inline(name, _from_base64(data.decode("latin-1")) if "base64" in map(str.lower, parameters) else data)


def _bytes_of(text: str) -> bytes:
    return fields.whole_text(text, "attachments", limits.BODY_BYTES, _EXAMPLE).encode()


def _from_base64(text: str) -> bytes:
    """Decodes either alphabet, with or without line breaks and padding."""
    bare = "".join(text.replace("\\n", "").split()).rstrip("=").replace("-", "+").replace("_", "/")
    try:
        return base64.b64decode(bare + "=" * (-len(bare) % 4), validate=True)
    except (binascii.Error, ValueError):
        raise refusal("attachments", "has base64 that is cut short or holds other characters", _EXAMPLE) from None


def _not_a_file(reference: str | None) -> Invalid:
    if reference is None:
        return refusal("attachments", "must be an array of strings, each a file's id or a data: URI", _EXAMPLE)
    rule = (
        f"has {reference[:80]!a}, but this server reads no path and fetches no URL. Upload the file with "
        "`curl --data-binary @FILE 'SERVER/v1/files?name=NAME'` and your token, and give the `id` that it returns. "
        "Or give a data: URI, or connect through `askrelay stdio`, which takes paths"
    )
    return refusal("attachments", rule, _EXAMPLE)
