"""What a chat shows of a question, and which answers it may offer. These rules do no I/O.

A chat offers a decision only if it shows all that is being decided, as it was sent. So it renders no Markdown, and
writes invisible characters as their codes.
"""

import json
import re
import unicodedata
from dataclasses import dataclass
from typing import Any, NamedTuple

from askrelay_core.identity import digest
from askrelay_core.questions.approvers import as_decided
from askrelay_core.questions.kinds.permission import Permission
from askrelay_core.questions.model import Content, Question
from askrelay_core.store.rows import encode
from askrelay_push.approval import reveal
from askrelay_push.chat.transport import Line, Part, plain_text, utf16_length
from askrelay_push.chat.words import CHAT_WORDS, ChatWords
from askrelay_push.terminal import code_of, from_terminal
from askrelay_push.wording import WORDING

# Telegram takes 4,096 characters, which must also hold the title and, later, the ending.
LONGEST_TEXT = 3_000
# Telegram drops the styles after a message's hundredth, and a Slack message has 50 blocks.
_MOST_LINES = 40
# Both services cut off a wider label on a phone.
_WIDEST_LABEL = 24
# Prose uses other spaces than ASCII's, and joiners within emoji and in scripts such as Persian.
_PART_OF_PROSE = re.compile(r"([\xa0\u202f\u3000]|(?<=[^\x00-\u05ff])[\u200c\u200d](?=[^\x00-\u05ff]))")


class Choice(NamedTuple):
    label: str
    answer: Any


@dataclass(frozen=True, slots=True)
class Offer:
    """A question shown whole. One with no `choices` is answered by a reply."""

    lines: list[Line]
    choices: list[Choice]
    # A digest of what is shown. An answer counts only if the question still has the seal that its message had.
    seal: str


def offer_for(question: Question, language: str) -> Offer | None:
    """Return None if a chat cannot show all of this question, or cannot take its kind of answer."""
    content, words = as_decided(question), CHAT_WORDS[language]
    if question.truncated or content.attachments or _has_unknown_fields(content):
        return None
    if (choices := _choices(content, words)) is None:
        return None
    if permission := content.payload.get("permission"):
        lines = _approval(permission, language)
        if question.edit:
            lines.insert(1, phrase(words.edited_by, person=question.edit["person"]))
    else:
        lines = [block(prose(content.question))]
    if content.context:
        lines += [[Part(words.context, "bold")], block(prose(content.context))]
    notes = notes_of(question)
    for person, note in notes:
        lines += [phrase(words.note_from, bold=True, person=person), block(prose(note))]
    if content.type == "multiple_choice" and not all(_fits_a_button(choice.label, words) for choice in choices):
        listed = (f"{number}. {_on_one_line(choice.label)}" for number, choice in enumerate(choices, 1))
        lines += [[Part(words.choose_a_number, "bold")], block("\n".join(listed))]
        choices = [Choice(str(number), choice.answer) for number, choice in enumerate(choices, 1)]
    if len(lines) > _MOST_LINES or utf16_length(plain_text(lines)) > LONGEST_TEXT:
        return None
    # An input that was edited and then changed back is still a new decision.
    edits = [question.edit["version"]] if question.edit else []
    return Offer(
        lines, choices, digest(encode([content.question, content.context, content.payload, notes, *edits]))[:8]
    )


def notes_of(question: Question) -> list[tuple[str, str]]:
    """Return each hand-over note, after its writer's name."""
    return [(move["by"] or "", move["note"]) for move in question.route if move["note"]]


def answer_in_words(question: Question, language: str) -> str | None:
    """Return an answered question's answer as a person would say it, if it is of a kind that a chat takes."""
    answer = question.answer
    if answer is None or question.unavailable:
        return None
    if question.content.type == "permission":
        answer = {"behavior": answer["behavior"]}
    labels = [
        choice.label for choice in _choices(question.content, CHAT_WORDS[language]) or () if choice.answer == answer
    ]
    return labels[0] if labels else prose(answer) if isinstance(answer, str) else None


def prose(text: str) -> str:
    """Return running text as the card's plain view has it, with nothing invisible left."""
    return _revealed_prose(from_terminal(text)).strip("\n")


def block(text: str) -> Line:
    return [Part(text if text.strip() else "…", "block")]


def phrase(template: str, *, bold: bool = False, **values: str) -> Line:
    """Fill in a template of askrelay's own words. The values are somebody else's, so they are quoted."""
    pieces = re.split(r"\{(\w+)\}", template)
    parts = (
        Part(_on_one_line(values[piece]), "quoted") if index % 2 else Part(piece, "bold" if bold else "plain")
        for index, piece in enumerate(pieces)
    )
    return [part for part in parts if part.text]


def _choices(content: Content, words: ChatWords) -> list[Choice] | None:
    match content.type:
        case "text":
            return []
        case "yesno":
            return [Choice(words.yes, True), Choice(words.no, False)]
        case "confirm":
            return [Choice(words.confirm, True)]
        case "scale":
            return [Choice(str(rating), rating) for rating in range(1, 6)]
        case "multiple_choice":
            return [Choice(option, option) for option in content.payload["options"]]
        case "permission":
            return [Choice(words.allow, {"behavior": "allow"}), Choice(words.deny, {"behavior": "deny"})]
    return None


def _has_unknown_fields(content: Content) -> bool:
    """Tell whether the payload has something that this file does not show, as a newer version's may."""
    # A chat does not offer the rules for a session, so it need not show them.
    return any(
        value for name, value in content.payload.items() if name not in ("options", "permission", "sessionRules")
    )


def _approval(permission: Permission, language: str) -> list[Line]:
    wording, tool = WORDING[language], permission["toolName"]
    title = wording.allow_plan if tool == "ExitPlanMode" else wording.allow_tool.format("{tool}")
    lines = [phrase(title, bold=True, tool=tool)]
    for name, value in (permission["input"] or {}).items():
        lines += [[Part(_exact(name).replace("\n", "↵"), "quoted")], block(_exact(value))]
    return lines


def _exact(value: object) -> str:
    """Write a value of a tool's input so that no other value looks the same. A chat trims a text's ends."""
    if not isinstance(value, str) or not value or _reads_as_json(value):
        return reveal(json.dumps(value, ensure_ascii=False, indent=2))
    return re.sub(
        r"\A[ \t\n]+|[ \t\n]+\Z", lambda edge: "".join("↵" if c == "\n" else code_of(c) for c in edge[0]), reveal(value)
    )


def _reads_as_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def _revealed_prose(text: str) -> str:
    return "".join(piece if index % 2 else reveal(piece) for index, piece in enumerate(_PART_OF_PROSE.split(text)))


def _on_one_line(text: str) -> str:
    return _revealed_prose(text).replace("\n", " ↵ ")


def _fits_a_button(label: str, words: ChatWords) -> bool:
    width = sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in label)
    # Slack reads these three characters as markup, even on a button.
    is_literal = _revealed_prose(label) == label == " ".join(label.split()) and not set(label) & set("&<>")
    return width <= _WIDEST_LABEL and is_literal and label.casefold() != words.decline.casefold()
