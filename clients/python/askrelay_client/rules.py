"""The server's rules that a client applies before it sends anything. The server takes them from here."""

import re
from typing import Literal

MIN_TIMEOUT_MS = 1_000
MAX_TIMEOUT_MS = 7 * 24 * 3600 * 1000
FILE_BYTES = 25 * 1024 * 1024
# How many files one ask, notice or answer may have.
FILES = 10

UUID_PATTERN = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
SECRET_PATTERN = r"[!-~]{16,}"

Priority = Literal["low", "normal", "urgent"]

# There are no numbers here, because 1 is the highest priority in some tools and the lowest in others.
_SPELLINGS: dict[Priority, str] = {
    "low": "low lowest verylow min minor silent",
    "normal": "normal default medium med moderate standard regular",
    "urgent": "urgent high highest veryhigh max critical emergency",
}
_MEANINGS = {word: priority for priority, words in _SPELLINGS.items() for word in words.split()}


def priority_named(word: str) -> Priority | None:
    return _MEANINGS.get(re.sub(r"[\W_]|priority", "", word.lower()))


def file_id_in(text: str) -> str | None:
    """Returns the id that a text is, in any case or quotes, or at the end of the file's own address."""
    pattern = rf"(?i)(?:\S*/(?:v1|api)/files/)?({UUID_PATTERN})"
    found = re.fullmatch(pattern, text.strip().strip("\"'`")) if len(text) < 1000 else None
    return found[1].lower() if found else None


def checked_secret(value: str) -> str:
    """Returns a token's secret, which may be empty. Raises ValueError, without the value, for what cannot be one."""
    if value and not re.fullmatch(SECRET_PATTERN, value):
        raise ValueError("it must be 16 or more ASCII characters, with no space")
    return value
