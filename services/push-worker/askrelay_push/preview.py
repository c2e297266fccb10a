"""An agent's Markdown as the plain text of a notification."""

import unicodedata
from dataclasses import dataclass

from markdown_it import MarkdownIt

# What two lines of a notification hold on the narrowest platform.
_WHOLE_LENGTH = 100
_MOST_BYTES = 600
_TEXT = ("text", "code_inline", "fence", "code_block")
_ONLY_STYLE = ("strong_open", "strong_close", "em_open", "em_close")

_markdown = MarkdownIt("commonmark", {"html": False})


@dataclass(frozen=True, slots=True)
class Preview:
    text: str
    # Nothing was cut, hidden or flattened, so the person may decide from this alone.
    whole: bool


def preview(markdown: str) -> Preview:
    blocks = _markdown.parse(markdown[:2000])
    pieces = [piece for block in blocks for piece in (*(block.children or []), block)]
    flat = " ".join("".join(_text_of(piece.type, piece.content) for piece in pieces).split())
    # Controls and bidi overrides could make the text read as something else. A joiner only shapes emoji.
    text = "".join(c for c in flat if unicodedata.category(c) not in ("Cc", "Cf") or c == "\u200d")
    one_plain_paragraph = [block.type for block in blocks] == ["paragraph_open", "inline", "paragraph_close"] and all(
        piece.type in (*_TEXT, *_ONLY_STYLE) for piece in blocks[1].children or []
    )
    whole = one_plain_paragraph and text == flat and len(markdown) <= _WHOLE_LENGTH and "]:" not in markdown
    cut = text.encode()[:_MOST_BYTES].decode(errors="ignore")
    return Preview(text if cut == text else f"{cut}…", whole)


def _text_of(kind: str, content: str) -> str:
    if kind in _TEXT or kind == "image":
        return content
    return "" if kind in (*_ONLY_STYLE, "link_open", "link_close") else " "
