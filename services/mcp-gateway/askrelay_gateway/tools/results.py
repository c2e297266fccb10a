"""What a tool returns. Hosts show a model either the text or `structuredContent`, so each is enough alone."""

from typing import Any

from askrelay_core.clock import rfc3339
from askrelay_core.questions.answers import answer_text
from askrelay_core.questions.model import Question

Result = dict[str, Any]

_NO_APPROVAL = (
    "Nobody answered, and this is not approval. Do not ask again in a loop: "
    "go on only with what is safe without an answer, or stop and say what you need."
)


def plain(text: str, *, is_error: bool = False) -> Result:
    return {"content": [{"type": "text", "text": text}], "isError": is_error}


def failure(message: str) -> Result:
    return _result([message], is_error=True)


def pending(question_id: str, expires_at: int | None) -> Result:
    deadline = rfc3339(expires_at) if expires_at else None
    text = (
        f"[no answer yet] The question is still open{f', until {deadline}' if deadline else ''}. "
        f'Do not guess and do not ask it again: call wait_for_answer with the id "{question_id}".'
    )
    return _result([text], is_error=False, id=question_id, status="pending", expiresAt=deadline)


def of_question(question: Question, *, replayed: bool = False) -> Result:
    if question.pending:
        return pending(question.id, question.expires_at)
    texts = [_ending(question)]
    if question.note:
        texts.append(f"Note: {question.note}")
    if replayed and question.settled_at:
        texts.append(
            f"[replayed] This is an old reply, given at {rfc3339(question.settled_at)} to the same key. "
            "Nobody was asked again. For a new decision, use a new key."
        )
    return _result(
        texts,
        is_error=question.status in ("expired", "cancelled"),
        id=question.id,
        status=question.status,
        answer=question.answer,
        note=question.note,
        answeredBy=question.answered_by,
        expiresAt=rfc3339(question.expires_at),
        **({"replayed": True} if replayed else {}),
    )


def _ending(question: Question) -> str:
    match question.status:
        case "answered":
            return answer_text(question.content, question.answer)
        case "declined":
            return "[cancelled by user]" if question.content.type == "form" else "[declined by user]"
        case "expired":
            return f"[expired] The question expired at {rfc3339(question.expires_at)}. {_NO_APPROVAL}"
        case _:
            return f"[cancelled] The question was cancelled. {question.reason} {_NO_APPROVAL}"


def _result(texts: list[str], *, is_error: bool, **fields: Any) -> Result:
    blank = dict.fromkeys(("id", "status", "answer", "note", "answeredBy", "expiresAt"))
    return {
        "content": [{"type": "text", "text": text} for text in texts],
        "structuredContent": blank | fields | {"message": "\n\n".join(texts)},
        "isError": is_error,
    }
