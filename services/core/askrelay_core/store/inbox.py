"""What people do to questions: read, answer, decline, hand over."""

import secrets
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, Literal, NamedTuple

from pydantic_core import from_json, to_json

from askrelay_core import limits, views
from askrelay_core.errors import Cause, Conflict, Forbidden, Invalid, NotFound, SignedOut
from askrelay_core.identity import Actor, Device, Person, digest, name_key
from askrelay_core.questions import fields
from askrelay_core.questions.approvers import agreed_answer, edit_in, is_no
from askrelay_core.questions.model import Content, Lacks, Question, unavailable_field
from askrelay_core.questions.search import has_words
from askrelay_core.store.bodies import Bodies
from askrelay_core.store.connection import Connection
from askrelay_core.store.devices import authenticate
from askrelay_core.store.files import NO_FILES, Attached, unknown_file
from askrelay_core.store.rows import audit_gist, content_from, encode, question_from
from askrelay_core.store.scripts import inbox as scripts
from askrelay_core.store.scripts.shared import ActorArguments

Index = Literal["pending", "settled"]
Page = tuple[list[Question], str | None]
_Change = scripts.SettleReply | scripts.CountYesReply | scripts.ExtendReply | scripts.HandOverReply

_SEARCH_STEPS = 10
_NOT_THEIRS = "You have no question with that id."


class Found(NamedTuple):
    """What a search found, and why it could not look in all of some questions, if it could not."""

    questions: list[Question]
    cursor: str | None
    unavailable: views.Unavailable | None = None

    def view(self) -> views.QuestionPage:
        listed = [question.listed_view() for question in self.questions]
        return {"questions": listed, "next": self.cursor, **unavailable_field(self.unavailable)}


class AlreadyEnded(Conflict):
    code = "already_ended"

    def __init__(self, question: Question) -> None:
        by = f" by {question.answered_by}" if question.answered_by else ""
        super().__init__(f"This question has already ended: {question.status}{by}.")
        self.question = question


class Edited(Conflict):
    """A yes was for another input than the one that is being decided."""

    def __init__(self, question: Question) -> None:
        super().__init__(
            "This approval's input has changed, so your yes was not counted. "
            f"Read `{'edit' if question.edit else 'permission'}.input`, "
            f"and answer again with the `version` that you read, which is now {question.version}.",
            Cause.EDITED,
        )
        self.question = question


class Inbox:
    def __init__(self, connection: Connection, bodies: Bodies) -> None:
        self._connection = connection
        self._bodies = bodies

    async def read(self, question_id: str, person: Person, needed: Lacks = Lacks.BULK) -> Question:
        """Returns a question, whole unless less is `needed`. Raises Unreadable if its object cannot be read."""
        reply = await scripts.read_question(self._connection, id=question_id, person=person.key, admin=person.admin)
        if reply.outcome == "missing":
            raise NotFound(_NOT_THEIRS, Cause.UNKNOWN_QUESTION)
        return await self._bodies.needing(question_from(reply.question, reply.bulk), needed)

    async def content(self, question_id: str, cookie: str) -> tuple[Device, Content]:
        """Returns the device that is answering and what its answer is checked against, in one trip to the store."""
        device, body = await authenticate(self._connection, cookie, question_id)
        if body is None:
            raise NotFound(_NOT_THEIRS, Cause.UNKNOWN_QUESTION)
        if not body:
            return device, (await self.read(question_id, device.person, Lacks.WORDING)).content
        return device, content_from(from_json(body))

    async def page(
        self, person: Person, index: Index, limit: int, cursor: str | None = None, wanted: Lacks = Lacks.WORDING
    ) -> Page:
        page = await scripts.list_questions(
            self._connection, index=index, person=person.key, limit=limit, cursor=cursor
        )
        return await self._bodies.listed([question_from(row) for row in page.rows], wanted), page.next_cursor

    async def all_pending(self, limit: int, cursor: str | None = None) -> tuple[list[Question], str | None]:
        """Returns a page of everyone's pending questions, for an admin."""
        before_at, _, before_id = (cursor or "").partition("_")
        page = await scripts.list_all_pending(
            self._connection, limit=limit, before_at=before_at or None, before_id=before_id
        )
        questions = [question_from(row) for row in page.questions]
        return questions, f"{questions[-1].created_at}_{questions[-1].id}" if page.has_more else None

    async def teammates(self, question_id: str, device_id: str) -> tuple[str, list[str]]:
        """Returns the name of a device's person, and the keys of the others who may answer this question."""
        reply = await scripts.list_teammates(self._connection, id=question_id, device=device_id)
        if reply.outcome == "missing":
            raise NotFound(_NOT_THEIRS, Cause.UNKNOWN_QUESTION)
        return reply.person_name, reply.others

    async def search(self, person: Person, index: Index, words: list[str], limit: int, cursor: str | None) -> Found:
        return await _search(partial(self.page, person, index, wanted=Lacks.INPUT), words, limit, cursor)

    async def search_all_pending(self, words: list[str], limit: int, cursor: str | None) -> Found:
        return await _search(self.all_pending, words, limit, cursor)

    async def settle(
        self,
        question_id: str,
        by: Actor,
        status: Literal["answered", "declined"],
        answer: Any = None,
        note: str | None = None,
        answer_id: str | None = None,
        files: Attached = NO_FILES,
        *,
        version: int | None = None,
        edit_at: str | None = None,
    ) -> Question:
        """Ends a question with a checked answer. Raises AlreadyEnded, unless this same `answer_id` ended it.

        A question that needs several people stays pending until the last yes. A yes raises Edited if the input has
        been edited, and `version` is not one that has that edit. It also does if `edit_at` is not that edit's time.
        """
        attempt = digest(answer_id or secrets.token_hex())[:32]
        reply = await scripts.settle(
            self._connection,
            id=question_id,
            person=_person_of(by).key,
            actor=ActorArguments.of(by),
            status=status,
            reply=encode({"answer": answer, "note": note} | ({"answerAttachments": files.views} if files.ids else {})),
            files=files.ids,
            answer_id=attempt,
            is_no=is_no(answer),
        )
        if reply.outcome == "must_count":
            if files.ids:
                raise Invalid("A yes that others must join cannot have files. Leave them out.", Cause.TAKES_NO_FILES)
            question = question_from(reply.question, reply.bulk)
            return await self._count_yes(question, by, answer, note, attempt, version, edit_at)
        if reply.outcome == "signed_out":
            raise SignedOut
        if reply.outcome == "takes_no_files":
            raise Invalid("This agent's host cannot take files with an answer. Leave them out.", Cause.TAKES_NO_FILES)
        if reply.outcome == "file_gone":
            raise unknown_file()
        return await self._changed(reply)

    async def _count_yes(
        self,
        question: Question,
        by: Actor,
        yes: Any,
        note: str | None,
        attempt: str,
        version: int | None,
        edit_at: str | None,
    ) -> Question:
        if note:
            fields.whole_text(note, "note", limits.APPROVAL_NOTE_LENGTH, '"Only on staging."')
        edit = edit_in(question, yes)
        reply = await scripts.count_yes(
            self._connection,
            id=question.id,
            person=_person_of(by).key,
            actor=ActorArguments.of(by),
            answer_id=attempt,
            # Nobody has seen a version that is still to come. So if the input is edited after it was read here, the
            # script refuses this yes, and with it the `edit` and the `reply` that were made from the older input.
            seen_version=version if version and version <= question.version else None,
            # A restore or a failover can undo an edit, and its version is then used again for something else.
            saw_other_edit=edit_at is not None and edit_at != (question.edit["at"] if question.edit else None),
            note=note,
            edit=None if edit is None else encode(edit),
            gist=audit_gist(question.content, question.agent),
            said=encode({"answer": yes if yes is True else {"behavior": "allow"}, "note": note}),
            reply=encode({"answer": agreed_answer(question), "note": note}),
        )
        if reply.outcome == "signed_out":
            raise SignedOut
        if reply.outcome == "edited":
            raise Edited(question_from(reply.question, reply.bulk))
        return await self._changed(reply)

    async def extend(self, question_id: str, person: Person, expires_at: int) -> Question:
        reply = await scripts.extend(self._connection, id=question_id, person=person.key, expires_at=expires_at)
        if reply.outcome == "fixed":
            raise Conflict(
                "This deadline cannot be extended: the agent's host stops listening soon after it.",
                Cause.FIXED_DEADLINE,
            )
        return await self._changed(reply)

    async def hand_over(
        self, question_id: str, by: Actor, to: str, note: str | None = None, handover_id: str | None = None
    ) -> Question:
        """Makes `to` the only recipient. The same `handover_id` again changes nothing."""
        reply = await scripts.hand_over(
            self._connection,
            id=question_id,
            person=_person_of(by).key,
            actor=ActorArguments.of(by),
            to=name_key(to),
            note=note,
            attempt=digest(encode(["handover", question_id, _person_of(by).key, handover_id or secrets.token_hex()])),
        )
        if reply.outcome == "follow_up":
            raise Conflict(
                "A follow-up cannot be handed over: only the default recipient of an agent's token may steer it.",
                Cause.FOLLOW_UP_STAYS,
            )
        if reply.outcome == "bad_recipient":
            raise Invalid(
                f"`to` names {to!r}, who is unknown or an empty group. Valid names: {reply.valid.in_words()}.",
                Cause.BAD_RECIPIENT,
                name=to,
            )
        if reply.outcome == "not_listed":
            raise Invalid(
                f"This question needs several approvers, so it stays among those whom its token may ask, and {to!r} "
                f"is not one of them. Valid names: {reply.valid.in_words() or 'none'}.",
                Cause.NOT_LISTED,
                name=to,
            )
        if reply.outcome == "too_few":
            raise Invalid(
                f"This question needs a yes from {reply.approvers} different people, and only {reply.people} "
                f"could answer it, as {to}. Hand it to a large enough group.",
                Cause.TOO_FEW_PEOPLE,
                limit=reply.approvers,
            )
        return await self._changed(reply)

    async def _changed(self, reply: _Change) -> Question:
        if reply.outcome == "missing":
            raise NotFound(_NOT_THEIRS, Cause.UNKNOWN_QUESTION)
        question = await self._bodies.wanting(question_from(reply.question, reply.bulk), Lacks.BULK)
        if reply.outcome == "already_ended":
            raise AlreadyEnded(question)
        return question


async def _search(
    read_page: Callable[[int, str | None], Awaitable[Page]], words: list[str], limit: int, cursor: str | None
) -> Found:
    """Searches a limited number of pages, so the result may be short even though more matches follow."""
    found: list[Question] = []
    room, unavailable = limits.PAGE_BYTES, None
    for _ in range(_SEARCH_STEPS):
        # Read only as many as there is room for, so that the cursor never skips a match.
        questions, next_cursor = await read_page(limit - len(found), cursor)
        matches = [question for question in questions if has_words(question, words)]
        unavailable = next((question.unavailable for question in questions if question.unavailable), unavailable)
        room -= sum(len(to_json(question.listed_view())) for question in matches)
        if room < 0 and found:
            # The next request starts with this page.
            break
        found, cursor = found + matches, next_cursor
        if cursor is None or len(found) == limit or room < 0:
            break
    return Found(found, cursor, unavailable)


def _person_of(actor: Actor) -> Person:
    if actor.person is None:
        raise Forbidden("Only a person may answer, decline or hand over a question.")
    return actor.person
