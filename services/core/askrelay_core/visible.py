"""Makes users' text safe to print on a terminal."""

import re

# Control characters that JSON does not escape, line separators, and the marks that hide or reorder text.
_UNSEEN = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200b-\u200f\u2028-\u202e\u2060-\u2069\ufeff]")


def made_visible(text: str) -> str:
    """Replaces each character that a terminal would obey or hide with its JSON escape."""
    return _UNSEEN.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
