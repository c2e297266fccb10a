"""The scripts with which agents ask, wait and cancel."""

from typing import Literal, NamedTuple

from askrelay_core.messages import Reader
from askrelay_core.store.connection import Connection
from askrelay_core.store.scripts.declare import script
from askrelay_core.store.scripts.shared import (
    ActorArguments,
    AdmissionArguments,
    QuestionsLeft,
    Refusal,
    Row,
    WholeQuestion,
)


class AskReply(NamedTuple):
    """`question` is set for the first four outcomes, which are those of `check_hold` in lua/lib/waiting.lua."""

    outcome: Literal[
        "held",
        "ended",
        "released",
        "call_cancelled",
        "refused",
        "key_conflict",
        "broken_duplicate",
        "session_ended",
        "too_many",
        "below_floor",
        "too_few",
    ]
    question: Row
    # The agent's `key` led to an answer that it had already received.
    replayed: bool
    refusal: Refusal | None
    # For `key_conflict`: the question that the key already names.
    earlier_id: str
    has_mail: bool
    # For `below_floor`: how many people the token needs. For `too_few`: how many could answer for `names`.
    people: int
    names: list[str]


@script
async def ask(
    connection: Connection,
    *,
    admission: AdmissionArguments,
    id: str,
    body: str,
    bulk: str | None,
    files: str | None,
    metadata: str | None,
    approvers: int | None,
    gist: str,
    timeout: int,
    is_default_timeout: bool,
    fixed: bool,
    priority: str | None,
    remind_before: int | None,
    mark: str | None,
    max_pending: int,
    key: str | None,
    kept: bool,
    session: str | None,
    hold: bool,
    call: str | None,
    held_until: int | None,
    holder: str | None,
    patience: int | None,
    asker: str | None,
    rejoin: bool,
    reader: Reader,
) -> AskReply:
    """Stores a question, or finds the one that this request has already asked.

    `gist` is the short form of `body` for the audit trail. An escalation chain lengthens the timeout only if
    `is_default_timeout`. `asker` identifies the agent, and is given if this ask may take over an identical question
    whose call has broken. The script then reports `broken_duplicate`, and takes it over only when run with `rejoin`.
    """


class HoldReply(NamedTuple):
    outcome: Literal["held", "ended", "released", "call_cancelled", "missing"]
    # For `held`.
    expires_at: int
    # For `ended`, `released` and `call_cancelled`.
    question: Row
    has_mail: bool


class HoldReplies(NamedTuple):
    # One for each of the first waiters. The others need another run.
    replies: list[HoldReply]


@script
async def hold(connection: Connection, *, waiters: str) -> HoldReplies:
    """Starts holds on questions that were asked earlier.

    `waiters` is a JSON array of {id, token, secret?, call?, session?, holder?, held_until?}, each with the fields of
    its Reader.
    """


class FinishedWait(NamedTuple):
    waiter_index: int
    outcome: Literal["ended", "released", "call_cancelled", "missing"]
    # Set for `ended` and `released`.
    question: Row
    has_mail: bool


class WatchReply(NamedTuple):
    finished: list[FinishedWait]
    # How many of the waiters were checked. The others need another run.
    checked: int


@script
async def watch(connection: Connection, *, waiters: str) -> WatchReply:
    """Checks many held calls. `waiters` is as for `hold`."""


@script
async def collect(connection: Connection, *, ids: str) -> None:
    """Marks ended questions as received by their agents. `ids` is a JSON array."""


class RenewReply(NamedTuple):
    lapsed: list[int]


@script
async def renew(connection: Connection, *, ids: str, calls: str | None) -> RenewReply:
    """Renews many leases. `ids` and `calls` are JSON arrays of the same length, and a call may be null."""


class ReleaseReply(NamedTuple):
    # None if the token has no such question.
    expires_at: int | None
    has_mail: bool


class ReleaseReplies(NamedTuple):
    # One for each of the first waiters. The others need another run.
    replies: list[ReleaseReply]


@script
async def release(connection: Connection, *, waiters: str) -> ReleaseReplies:
    """Ends holds whose questions are still pending. `waiters` is as for `hold`."""


@script
async def read_own_question(connection: Connection, *, id: str, token: str, secret: str | None) -> WholeQuestion:
    """Reads an agent's question, which counts as receiving its ending."""


class OwnPage(NamedTuple):
    outcome: Literal["ok", "unauthorized", "token_expired"]
    rows: list[Row]
    next_cursor: str | None


@script
async def list_own_questions(
    connection: Connection, *, token: str, secret: str | None, index: str, limit: int, cursor: str | None
) -> OwnPage:
    """Reads a page of a token's `pending` or `settled` questions, newest first."""


class CancelReply(NamedTuple):
    outcome: Literal["ok", "missing"]
    question: Row
    has_mail: bool


@script
async def cancel(
    connection: Connection, *, id: str, token: str, secret: str | None, reason: str, reader: Reader
) -> CancelReply:
    """Cancels an agent's question, even a kept one."""


@script
async def withdraw(connection: Connection, *, id: str, token: str, reason: str, actor: ActorArguments) -> None:
    """Cancels a question unless it is kept."""


@script
async def drop_call(connection: Connection, *, id: str, holder: str) -> None:
    """Records that the call which asked has lost its connection."""


@script
async def cancel_call(connection: Connection, *, call: str, at: int, reason: str) -> None:
    """Withdraws a cancelled call's question. `at` is when the cancel reached the gateway."""


@script
async def end_session(connection: Connection, *, session: str, reason: str, patience: int | None) -> QuestionsLeft:
    """Ends an MCP session, and the first batch of the questions that it did not keep."""


@script
async def continue_cancelling(connection: Connection, *, job: str) -> QuestionsLeft:
    """Ends the next batch of questions. `job` is `token:ID` or `session:ID`."""


class MoveOnReply(NamedTuple):
    # None once all are done. Otherwise, run it again with these two.
    cursor: str | None
    last_order: int


@script
async def move_on(
    connection: Connection, *, session: str, mark: str, reason: str, cursor: str, last_order: int | None
) -> MoveOnReply:
    """Cancels a batch of a session's questions whose mark starts with `mark`. The first `cursor` is 0."""


class StopCount(NamedTuple):
    times: int


@script
async def count_stop(connection: Connection, *, session: str, was_carried_on: bool) -> StopCount:
    """Records that a session's turn has stopped. Returns how many times in a row hooks have carried it on."""


class SessionFlag(NamedTuple):
    is_set: bool


@script
async def has_marked(connection: Connection, *, session: str) -> SessionFlag:
    """Says whether a session's hooks have recently asked a question with a mark."""


@script
async def set_quiet(connection: Connection, *, session: str, quiet: bool) -> None:
    """Turns a session's debug log messages off or on."""


@script
async def is_quiet(connection: Connection, *, session: str) -> SessionFlag:
    """Says whether a session has turned its debug log messages off."""
