"""Finding a question by the words that the app shows for it."""

import unicodedata
from collections.abc import Iterator

from askrelay_core.questions.kinds import kind_of
from askrelay_core.questions.model import Question

# The app shows these in place of a stored value. Each is given in English and in Portuguese, and a browser
# test holds them to the app's own words.
_STATUSES = {
    "pending": "pending pendente",
    "answered": "answered respondida",
    "declined": "declined recusada",
    "expired": "expired expirada",
    "cancelled": "cancelled cancelada",
}


def words_of(query: str) -> list[str]:
    return _folded(query).split()


def has_words(question: Question, words: list[str]) -> bool:
    """Tells whether the question has every one of the words, which come from `words_of`."""
    content, kind = question.content, kind_of(question.content.type)
    asked = [content.question, content.context, kind.question_words(content.payload)]
    answer = None if question.answer is None else kind.answer_words(question.answer)
    who = [question.agent["name"], question.agent["client"], question.agent_tag, question.to, question.answered_by]
    notes = [question.note, question.reason, *(move["note"] for move in question.route)]
    approvals = [[yes["person"], yes["note"]] for yes in question.approvals]
    files = [file["name"] for file in (*content.attachments, *question.answer_attachments)]
    text = _folded("\n".join(_strings([asked, files, who, notes, approvals, _STATUSES[question.status], answer])))
    return all(word in text for word in words)


def _strings(value: object) -> Iterator[str]:
    """Yields each text and number in a JSON value, as it is shown and not as JSON would escape it."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        for each in value:
            yield from _strings(each)
    elif isinstance(value, str | int | float) and not isinstance(value, bool):
        yield str(value)


def _folded(text: str) -> str:
    """Returns the text in lower case and without accents."""
    if text.isascii():
        return text.lower()
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
