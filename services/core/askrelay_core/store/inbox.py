"""What people do to questions: read, answer, decline."""

import secrets
from typing import Any, Literal

from askrelay_core.errors import Conflict, NotFound
from askrelay_core.identity import Device, Person, digest
from askrelay_core.questions.model import Question
from askrelay_core.store.connection import Connection
from askrelay_core.store.rows import encode, question_from


class AlreadyEnded(Conflict):
    code = "already_ended"

    def __init__(self, question: Question) -> None:
        by = f" by {question.answered_by}" if question.answered_by else ""
        super().__init__(f"This question has already ended: {question.status}{by}.")
        self.question = question


class Inbox:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def read(self, question_id: str, person: Person, *, whole: bool = True) -> Question:
        reply = await self._connection.run("read_question", id=question_id, person=person.key, whole=whole)
        return _found(reply)

    async def page(
        self, person: Person, index: Literal["pending", "settled"], limit: int, cursor: str | None = None
    ) -> tuple[list[Question], str | None]:
        _, rows, next_cursor = await self._connection.run(
            "list_questions", index=index, person=person.key, limit=limit, cursor=cursor
        )
        return [question_from(row) for row in rows], next_cursor

    async def settle(
        self,
        question_id: str,
        device: Device,
        status: Literal["answered", "declined"],
        answer: Any = None,
        note: str | None = None,
        answer_id: str | None = None,
    ) -> Question:
        """Ends a question with a checked answer. The same `answer_id` again is no conflict."""
        reply = await self._connection.run(
            "settle",
            id=question_id,
            person=device.person.key,
            device=device.id,
            status=status,
            reply=encode({"answer": answer, "note": note}),
            answer_id=digest(answer_id or secrets.token_hex())[:32],
        )
        question = _found(reply)
        if reply[0] == "lost":
            raise AlreadyEnded(question)
        return question


def _found(reply: list[Any]) -> Question:
    if reply == ["missing"]:
        raise NotFound("You have no question with that id.")
    return question_from(reply[1], reply[2])
