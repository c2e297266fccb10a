"""Writes the audit trail as JSON Lines or CSV, so that no terminal or spreadsheet acts on what an agent wrote."""

import csv
import io
import json
import re
import time
import unicodedata
from collections.abc import AsyncIterable, AsyncIterator, Iterable
from datetime import UTC, datetime
from typing import Literal

from askrelay_core.audit.records import FIELDS, Record
from askrelay_core.clock import parse_span
from askrelay_core.errors import Invalid
from askrelay_core.visible import made_visible

Format = Literal["jsonl", "csv"]

# A spreadsheet that splits at semicolons or tabs ignores our quotes, so it may start a new cell after any of these.
_AFTER_A_SEPARATOR = re.compile(r"(?<=[;\t\r\n])")
# A spreadsheet converts such text to a value and shows it changed: 1.1 for 1.10, 7 for 007, a date for 1/2.
_LIKE_A_VALUE = re.compile(r"(?i)(?=\D*\d)[\d\s.,:/%$€£()+-]+(?:[et][\d.:+-]+)?|\s*(?:true|false)\s*")
# From twelve digits on, Excel shows an exponent, and from sixteen on digits are lost.
_SHOWN_AS_WRITTEN = re.compile(r"0|[1-9][0-9]{0,10}")


def read_since(text: str) -> int:
    """Reads a time, a date or a duration ago, and returns milliseconds since the epoch. A time with no zone is UTC."""
    if not text.strip():
        return 0
    try:
        # In a query, the + of a zone arrives as a space.
        moment = datetime.fromisoformat(re.sub(r"(:\d\d(?:\.\d+)?) (\d\d:?\d\d)$", r"\1+\2", text.strip().upper()))
        return max(round(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1000), 0)
    except ValueError:
        pass
    try:
        return max(round(time.time() * 1000) - parse_span(text.lower().strip().removesuffix("ago")), 0)
    except ValueError:
        raise Invalid(
            f"`since` is {text!r}. Give a date (2027-01-31), a time (2027-01-31T09:00:00Z) or a duration (7d)."
        ) from None


async def export(pages: AsyncIterable[list[Record]], form: Format) -> AsyncIterator[str]:
    """Yields the text of each page. There is always a first piece, and it comes only once the store has replied."""
    header = _csv([FIELDS]) if form == "csv" else ""
    async for page in pages:
        if form == "csv":
            yield header + _csv(map(_cell, record.values()) for record in page)
        else:
            yield "".join(f"{_json(record)}\n" for record in page)
        header = ""


def _json(value: object) -> str:
    return made_visible(json.dumps(value, ensure_ascii=False, separators=(",", ":")))


def _cell(value: object) -> str:
    text = "" if value is None else value if isinstance(value, str) else _json(value)
    cell = "".join(f"'{part}" if _is_formula(part) else part for part in _AFTER_A_SEPARATOR.split(text))
    is_misread = isinstance(value, str) and _LIKE_A_VALUE.fullmatch(cell) and not _SHOWN_AS_WRITTEN.fullmatch(cell)
    return f"'{cell}" if is_misread else cell


def _is_formula(text: str) -> bool:
    # A spreadsheet may skip blanks and quotes before a formula, and take a full-width sign for the plain one.
    first = next((character for character in text if character.isprintable() and character not in ' "'), "")
    return unicodedata.normalize("NFKC", first) in ("=", "+", "-", "@")


def _csv(rows: Iterable[Iterable[str]]) -> str:
    written = io.StringIO()
    csv.writer(written, quoting=csv.QUOTE_ALL).writerows(rows)
    return written.getvalue()
