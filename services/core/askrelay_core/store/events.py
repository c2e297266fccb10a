"""The event stream, which logs every change, and the pub/sub channels, which only tell a process to read again."""

from collections.abc import AsyncIterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from askrelay_core.questions.model import Lacks, Notice, Presence, Question
from askrelay_core.store.bodies import Bodies
from askrelay_core.store.connection import Connection
from askrelay_core.store.group_member import GroupMember, Handler
from askrelay_core.store.rows import encode, notice_from, presence_from, question_from
from askrelay_core.store.scripts import events as scripts
from askrelay_core.store.scripts.events import Event as Event

# How many entries one request for changes looks at.
_CHANGES_AT_ONCE = 200
# What is read for each kind of event. Any other kind needs its question.
_READ_AS = {"notice": "notice", "waiting": "presence"}

CURSOR_PATTERN = r"^([0-9]{1,16}-[0-9]{1,16}_[0-9]{1,16})?$"


class Subject(NamedTuple):
    """What an event is about, as it is now (None if it is gone), and the people to tell."""

    record: Question | Presence | Notice | None
    people: list[str]
    # The version at which the question ended, or None if it has not.
    ended_version: int | None = None


class Changes(NamedTuple):
    """What has happened to a person's questions and notices since a cursor, and the cursor to ask with next."""

    events: list[tuple[Event, Subject]]
    needs_resync: bool
    cursor: str
    more: bool


class Events:
    def __init__(self, connection: Connection, bodies: Bodies) -> None:
        self._connection = connection
        self._bodies = bodies

    def wake_ups(self) -> AsyncIterator[str | None]:
        """Yields the ids of questions whose waiters should read them again, and None when all waiters should."""
        return self._connection.listen("wake")

    def access_changes(self) -> AsyncIterator[str | None]:
        """Yields people whose sessions should be checked again, and None or "" when everyone's should."""
        return self._connection.listen("access")

    def socket_messages(self) -> AsyncIterator[str | None]:
        """Yields what the realtime replicas publish to each other, and None when messages may have been missed."""
        return self._connection.listen("sockets")

    async def publish_socket_message(self, message: str) -> None:
        await self._connection.command("PUBLISH", self._connection.names.channel("sockets"), message)

    async def handle(self, group: str, handler: Handler, linger_seconds: float = 0) -> None:
        """Gives this process's share of the stream to `handler`, for ever. Lingering makes for larger batches.

        An entry is acknowledged once it has been handled. If the store fails, some member claims it again later.
        """
        await GroupMember(self._connection, group).run(handler, linger_seconds)

    async def changes(self, person: str, cursor: str) -> Changes:
        """Reads the stream outside any group. With no cursor, or one that is too old, it starts at the end."""
        after, _, read_at = cursor.partition("_")
        reply = await scripts.read_changes(
            self._connection, person=person, after=after or None, read_at=read_at or None, limit=_CHANGES_AT_ONCE
        )
        events = [event for event in reply.events if event.kind not in ("resync", "gap")]
        needs_resync = reply.outcome == "stale" or len(events) < len(reply.events)
        found = await self.with_subjects(events) if events else []
        if len(found) < len(events):
            last = events[len(found) - 1].entry
            return Changes(found, needs_resync, f"{last}_{last.partition('-')[0]}", more=True)
        return Changes(found, needs_resync, f"{reply.after}_{reply.read_at}", reply.outcome == "more")

    async def with_subjects(self, events: Sequence[Event]) -> list[tuple[Event, Subject]]:
        """Returns the first events, each with its subject: as many as fit in a page's bytes, and at least one.

        A subject with several events is read once.
        """
        wanted = [(_READ_AS.get(event.kind, "question"), event.id, event.lost) for event in events]
        distinct = list(dict.fromkeys(wanted))
        reply = await scripts.read_subjects(self._connection, events=encode(distinct))
        subjects = {about: _subject(about, row) for about, row in zip(distinct, reply.subjects, strict=False)}
        read = takewhile(subjects.__contains__, wanted)
        return [
            (event, await self._as_listed(event, subjects[about])) for event, about in zip(events, read, strict=False)
        ]

    async def _as_listed(self, event: Event, subject: Subject) -> Subject:
        """Adds what has moved to the object store, which it can have only if the event is read late."""
        match event.kind, subject.record:
            case "question", Question() as question if question.archived:
                return subject._replace(record=await self._bodies.wanting(question, Lacks.WORDING))
            case "notice", Notice() as notice if notice.object_name:
                return subject._replace(record=await self._bodies.notice(notice))
        return subject


def _subject(about: tuple[str, str, str], found: scripts.SubjectRow) -> Subject:
    kind, subject_id, _ = about
    if found.row is None:
        return Subject(None, found.people)
    if kind == "presence":
        return Subject(presence_from(subject_id, found.row), found.people)
    if kind == "notice":
        return Subject(notice_from(found.row), found.people)
    question = question_from(found.row)
    # An older askrelay does not store the version of the ending, and it never changes a question after that.
    return Subject(question, found.people, None if question.pending else found.ended_version or question.version)
