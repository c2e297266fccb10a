"""The scripts for tokens' callbacks. Times are in milliseconds."""

from typing import Literal, NamedTuple

from askrelay_core.store.connection import Connection
from askrelay_core.store.scripts.declare import script
from askrelay_core.store.scripts.shared import ActorArguments, Found, Row


@script
async def set_callback(
    connection: Connection, *, name_key: str, url: str, label: str, secret: str, change_id: str, actor: ActorArguments
) -> Found:
    """Gives a token a callback, in place of any that it has."""


class Progress(NamedTuple):
    """With `more`, the script must be run again."""

    outcome: Literal["ok", "more", "missing", "no_callback"]


@script
async def remove_callback(connection: Connection, *, name_key: str, change_id: str, actor: ActorArguments) -> Progress:
    """Removes a token's callback, with all that waits for it."""


@script
async def resend_callbacks(connection: Connection, *, name_key: str, change_id: str, actor: ActorArguments) -> Progress:
    """Makes all that waits for a token's callback, or has failed, due at once."""


class CallbackRow(NamedTuple):
    token: str
    name: str
    label: str
    last: str | None
    is_revoked: bool
    waiting: int
    failed: int
    # For how long it has been due with no worker looking at it.
    overdue: int


class CallbackList(NamedTuple):
    callbacks: list[CallbackRow]


@script
async def list_callbacks(connection: Connection) -> CallbackList:
    """Lists every callback."""


class ClaimedEnding(NamedTuple):
    """An ended question that one worker may post to its token's callback, until `lapses_at`."""

    token: str
    name: str
    url: str
    secret: str
    id: str
    question: Row
    bulk: str | None
    # How many tries have failed, and the time since the question ended or was last sent again by an admin.
    tries: int
    waited: int
    claimed_at: int
    lapses_at: int


class ClaimedEndings(NamedTuple):
    claims: list[ClaimedEnding]
    # The time until more is due, or None if no token has a callback.
    wait: int | None


@script
async def claim_callbacks(connection: Connection, *, lease: int) -> ClaimedEndings:
    """Leases the endings that are due."""


class Finished(NamedTuple):
    has_more: bool


@script
async def finish_callback(
    connection: Connection,
    *,
    token: str,
    id: str,
    claimed_at: int,
    lapses_at: int,
    result: str,
    status: int | None,
    reason: str | None,
    was_sent: bool,
    retry_in: int,
    pause: int | None,
) -> Finished:
    """Records a try. `retry_in` is this ending's wait, and `pause` one that the receiver asked for, for them all."""
