"""The scripts with which people read, settle and hand over questions. `person` is always a person's key."""

from typing import Literal, NamedTuple

from askrelay_core.store.connection import Connection
from askrelay_core.store.scripts.declare import script
from askrelay_core.store.scripts.shared import ActorArguments, Row, RowPage, ValidNames, WholeQuestion


@script
async def read_question(connection: Connection, *, id: str, person: str, admin: bool) -> WholeQuestion:
    """Reads one of a person's questions, or any question for an admin."""


@script
async def list_questions(
    connection: Connection, *, index: Literal["pending", "settled"], person: str, limit: int, cursor: str | None
) -> RowPage:
    """Returns one page of a person's questions, newest first."""


class AllPending(NamedTuple):
    questions: list[Row]
    has_more: bool


@script
async def list_all_pending(connection: Connection, *, limit: int, before_at: str | None, before_id: str) -> AllPending:
    """Returns one page of everyone's pending questions, after the one created at `before_at` with that id."""


class Teammates(NamedTuple):
    outcome: Literal["ok", "missing"]
    person_name: str
    others: list[str]


@script
async def list_teammates(connection: Connection, *, id: str, device: str) -> Teammates:
    """Lists the keys of the other people who may answer a question that this device's person has."""


class SettleReply(NamedTuple):
    outcome: Literal["ok", "already_ended", "missing", "signed_out", "takes_no_files", "file_gone", "must_count"]
    question: Row
    bulk: str | None


@script
async def settle(
    connection: Connection,
    *,
    id: str,
    person: str,
    actor: ActorArguments,
    status: Literal["answered", "declined"],
    reply: str,
    answer_id: str,
    files: str | None,
    is_no: bool,
) -> SettleReply:
    """Ends a question with `reply`, which is JSON that Lua never opens. The same `answer_id` again gives `ok`.

    If the question needs several people, only a no ends it here. Any other reply gives `must_count`.
    """


class CountYesReply(NamedTuple):
    outcome: Literal["ok", "already_ended", "missing", "signed_out", "edited"]
    question: Row
    bulk: str | None


@script
async def count_yes(
    connection: Connection,
    *,
    id: str,
    person: str,
    actor: ActorArguments,
    answer_id: str,
    seen_version: int | None,
    saw_other_edit: bool,
    note: str | None,
    edit: str | None,
    gist: str,
    said: str,
    reply: str,
) -> CountYesReply:
    """Counts a yes, unless the input has been edited since `seen_version`. The same `answer_id` again gives `ok`.

    `edit` is the input that this yes puts in place of the one being decided. `gist` and `said` are the question and
    the yes for the audit trail, and `reply` ends the question if this yes is the last. Lua opens none of the four.
    """


class ExtendReply(NamedTuple):
    outcome: Literal["ok", "already_ended", "missing", "fixed"]
    question: Row
    bulk: str | None


@script
async def extend(connection: Connection, *, id: str, person: str, expires_at: int) -> ExtendReply:
    """Moves a question's deadline later."""


class HandOverReply(NamedTuple):
    outcome: Literal["ok", "already_ended", "missing", "bad_recipient", "follow_up", "not_listed", "too_few"]
    question: Row
    bulk: str | None
    valid: ValidNames
    # For `too_few`: how many people could answer after the hand-over, and how many must say yes.
    people: int
    approvers: int


@script
async def hand_over(
    connection: Connection, *, id: str, person: str, actor: ActorArguments, to: str, note: str | None, attempt: str
) -> HandOverReply:
    """Makes the name key `to` a question's only recipient. The same `attempt` again changes nothing."""
