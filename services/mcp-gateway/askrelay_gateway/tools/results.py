"""Builds tools' results. Hosts show a model either the text or `structuredContent`, so each is enough alone."""

import json
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from askrelay_core import views
from askrelay_core.clock import rfc3339
from askrelay_core.messages import Message, as_text
from askrelay_core.questions.answers import answer_text
from askrelay_core.questions.approvers import note_for_agent
from askrelay_core.questions.kinds import kind_of
from askrelay_core.questions.model import Question
from askrelay_core.sizes import format_size
from askrelay_gateway.tools.schemas import Schema, object_of

Result = dict[str, Any]

_NO_APPROVAL = (
    "Nobody answered, and this is not approval. Do not ask again in a loop: "
    "go on only with what is safe without an answer, or stop and say what you need."
)

# The TypeScript SDK checks errors against this schema too, so every field admits null.
# Five tools list it, so it describes only what `message` does not put in words.
_NULLABLE = {"type": ["string", "null"]}
_STATUS_SCHEMA = object_of(
    ["id", "status", "answer", "note", "answeredBy", "expiresAt", "message"],
    id=_NULLABLE,
    status=_NULLABLE | {"enum": ["pending", "answered", "declined", "expired", "cancelled", None]},
    answer={"description": "Null unless answered."},
    note=_NULLABLE,
    answeredBy=_NULLABLE,
    expiresAt=_NULLABLE,
    message={"type": "string"},
    answerAttachments={},
    replayed={"type": "boolean"},
    ignored={"type": "array", "items": {"type": "string"}},
    messages={"type": "array"},
)


class Failure(NamedTuple):
    """Why a call failed. `may_retry` says that the cause may pass, so that the same call could work later."""

    message: str
    may_retry: bool = False


class ResultFormat(NamedTuple):
    """The form of a tool's results: their output schema if they have one, and how a failure is put."""

    schema: Schema | None
    refuse: Callable[[Failure], Result]
    # Whether a result names the arguments that had no effect.
    names_ignored: bool = True


class Ignored(NamedTuple):
    """The arguments of a call that were not used. `in_text` is false where a program takes all text as the answer."""

    names: list[str]
    in_text: bool


# A question's status and answer, as text and as `structuredContent`.
STATUS = ResultFormat(_STATUS_SCHEMA, lambda failure: _status_result([failure.message], is_error=True))
# One block of text.
TEXT = ResultFormat(None, lambda failure: plain(failure.message, is_error=True))


def with_ignored(ignored: Ignored | None, result: Result) -> Result:
    """Adds the names of the ignored arguments to a result. Its first text block stays as it is."""
    if ignored is None:
        return result
    content = result["content"]
    if ignored.in_text:
        names = ", ".join(f"`{name}`" for name in ignored.names)
        remark = f"[ignored] These arguments had no effect, and the person does not see them: {names}."
        content = [*content, {"type": "text", "text": remark}]
    if "structuredContent" not in result:
        return result | {"content": content}
    added = {"ignored": ignored.names, "message": "\n\n".join(block["text"] for block in content)}
    return result | {"content": content, "structuredContent": result["structuredContent"] | added}


def with_attachments(question: Question, result: Result, *, in_text: bool) -> Result:
    """Says which files the person attached. Where a program takes all text as the answer, no block is added."""
    if not question.answer_attachments:
        return result
    listed = "".join(f'\n- id "{file["id"]}": {file_in_words(file)}' for file in question.answer_attachments)
    remark = (
        f"[attachments] The person attached these files. Call read_attachment with each id before you go on:{listed}"
    )
    structured = result["structuredContent"]
    added = {"answerAttachments": list(question.answer_attachments), "message": f"{structured['message']}\n\n{remark}"}
    blocks = [{"type": "text", "text": remark}] if in_text else []
    return result | {"content": [*result["content"], *blocks], "structuredContent": structured | added}


def file_in_words(file: views.Attachment) -> str:
    return f"{json.dumps(file['name'], ensure_ascii=False)} ({file['type']}, {format_size(file['size'])})"


def with_messages(result: Result, messages: Sequence[Message], *, more: bool = False) -> Result:
    """Adds people's messages to a result, after the text that it has."""
    if not messages:
        return result
    content = [*result["content"], {"type": "text", "text": as_text(messages, more=more)}]
    text = "\n\n".join(block["text"] for block in content if block["type"] == "text")
    added = {"message": text, "messages": [message.view() for message in messages]}
    return result | {"content": content, "structuredContent": result.get("structuredContent", {}) | added}


def plain(text: str, *, is_error: bool = False) -> Result:
    return {"content": [{"type": "text", "text": text}], "isError": is_error}


def pending(question_id: str, expires_at: int | None) -> Result:
    deadline = rfc3339(expires_at) if expires_at else None
    text = (
        f"[no answer yet] The question is still open{f', until {deadline}' if deadline else ''}. "
        f'Do not guess and do not ask it again: call wait_for_answer with the id "{question_id}".'
    )
    return _status_result([text], is_error=False, id=question_id, status="pending", expiresAt=deadline)


def from_question(question: Question, *, replayed: bool = False) -> Result:
    if question.pending:
        return pending(question.id, question.expires_at)
    texts, note = [_ending_text(question)], note_for_agent(question)
    if note:
        texts.append(f"Note: {note}")
    if replayed and question.settled_at:
        texts.append(
            f"[replayed] This is an old reply, given at {rfc3339(question.settled_at)} to the same key. "
            "Nobody was asked again. For a new decision, use a new key."
        )
    return _status_result(
        texts,
        is_error=question.status in ("expired", "cancelled"),
        id=question.id,
        status=question.status,
        answer=question.answer,
        note=note,
        answeredBy=question.answered_by,
        expiresAt=rfc3339(question.expires_at),
        **({"replayed": True} if replayed else {}),
    )


def _ending_text(question: Question) -> str:
    match question.status:
        case "answered":
            # A model's API refuses an empty block of text.
            return answer_text(question.content, question.answer) or "[no text] The answer is in the attached files."
        case "declined":
            return kind_of(question.content.type).declined_text
        case "expired":
            return f"[expired] The question expired at {rfc3339(question.expires_at)}. {_NO_APPROVAL}"
        case _:
            return f"[cancelled] The question was cancelled. {question.reason} {_NO_APPROVAL}"


def _status_result(texts: list[str], *, is_error: bool, **fields: Any) -> Result:
    blank = dict.fromkeys(("id", "status", "answer", "note", "answeredBy", "expiresAt"))
    return {
        "content": [{"type": "text", "text": text} for text in texts],
        "structuredContent": blank | fields | {"message": "\n\n".join(texts)},
        "isError": is_error,
    }
