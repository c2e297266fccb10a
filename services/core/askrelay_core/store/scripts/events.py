"""The scripts that read the event stream."""

from typing import Literal, NamedTuple

from askrelay_core.store.connection import Connection
from askrelay_core.store.scripts.declare import script
from askrelay_core.store.scripts.shared import Row


class Event(NamedTuple):
    """One entry of the stream. `lost` is the JSON of the recipients who lost a question, or empty."""

    entry: str
    kind: str
    id: str
    version: int
    lost: str

    def is_gap_of(self, group: str) -> bool:
        """Says whether this group was created here, and so has missed all earlier entries."""
        return (self.kind, self.id) == ("gap", group)


@script
async def join_group(connection: Connection, *, group: str) -> None:
    """Creates a consumer group, unless it exists."""


class ClaimedEvents(NamedTuple):
    outcome: Literal["ok", "no_group"]
    events: list[Event]


@script
async def claim_events(connection: Connection, *, group: str, consumer: str, idle: int, count: int) -> ClaimedEvents:
    """Takes over up to `count` entries that have gone unacknowledged for `idle` milliseconds."""


class ChangesReply(NamedTuple):
    outcome: Literal["ok", "more", "stale"]
    events: list[Event]
    after: str
    read_at: str


@script
async def read_changes(
    connection: Connection, *, person: str, after: str | None, read_at: str | None, limit: int
) -> ChangesReply:
    """Reads up to `limit` entries after a cursor, and returns those that concern this person."""


class SubjectRow(NamedTuple):
    # None if the question or notice is gone, or if the event is about people who lost it.
    row: Row | None
    people: list[str]
    ended_version: int | None


class SubjectList(NamedTuple):
    subjects: list[SubjectRow]


@script
async def read_subjects(connection: Connection, *, events: str) -> SubjectList:
    """Reads what the first events are about, up to a page's bytes.

    `events` is a JSON array of [kind, id, lost]. The kind is "question", "notice", or "presence", whose row has only
    a question's `idleSince` and `collectedAt`.
    """
