"""The scripts for destinations and their queues of pushes. An item is written `KIND:ID`, and times are milliseconds."""

from typing import Any, NamedTuple

from askrelay_core.push.policy import ItemKind
from askrelay_core.store.connection import Connection
from askrelay_core.store.scripts.declare import script
from askrelay_core.views import Priority


class Subscribed(NamedTuple):
    # The device's row, or None if it has been signed out.
    device: list[Any] | None


@script
async def subscribe(connection: Connection, *, id: str, person: str, endpoint: str, subscription: str) -> Subscribed:
    """Sets a device's subscription, which is JSON that Lua never opens. `endpoint` is a digest."""


@script
async def unsubscribe(connection: Connection, *, person: str, endpoint: str) -> None:
    """Ends one of a person's subscriptions. `endpoint` is a digest."""


class VapidKeys(NamedTuple):
    # None if the store is empty.
    private_key: str | None
    in_use: str | None


@script
async def vapid_keys(connection: Connection, *, fresh: str, in_use: str | None) -> VapidKeys:
    """Keeps `fresh` as the private key if there is none. A worker announces its public key as `in_use`."""


class TestsQueued(NamedTuple):
    destinations: int


@script
async def test_push(connection: Connection, *, person: str, only: str | None) -> TestsQueued:
    """Queues a test push for a person's destinations, or only for the one with that id."""


@script
async def mark_shown(connection: Connection, *, id: str, device: str, window: int) -> None:
    """Records that a device showed a card, if it says so within `window` of its person getting the card."""


class PushablePage(NamedTuple):
    ids: list[str]
    # "0" on the last page.
    cursor: str


@script
async def list_pushable(connection: Connection, *, kind: str, cursor: str) -> PushablePage:
    """Lists one page of all pending questions, or of all notices. The first cursor is "0"."""


class Planned(NamedTuple):
    # How many of the items, from the first. It is at least one.
    done: int


@script
async def plan_pushes(
    connection: Connection, *, items: str, delay: int, reminder_delay: int, notice_lifetime: int
) -> Planned:
    """Queues items, given as a JSON array, for the destinations that lack them."""


class ItemRow(NamedTuple):
    kind: ItemKind
    id: str
    created_at: int
    expires_at: int
    is_reminder: bool
    priority: Priority
    received_at: int
    due_at: int
    was_held: bool


class ClaimRow(NamedTuple):
    id: str
    channel: str
    address: str
    hide_text: bool
    failures: int
    items: list[ItemRow]
    person_is_away: bool
    sent_this_minute: int
    pending_count: int
    is_group: bool
    after: int
    quiet_hours: str | None
    notices_read_until: int
    # The row of the first item's question or notice, unless the push could not show its text.
    first_subject: list[Any] | None


class Claimed(NamedTuple):
    # If so, nothing was claimed, and `epoch` is the only other result.
    must_reload: bool
    epoch: str | None
    claims: list[ClaimRow]
    now: int
    # The time until another destination is due.
    wait: int
    # The same for callbacks, or None if no token has one. So a worker needs no poll of its own for them.
    callback_wait: int | None


@script
async def claim_pushes(
    connection: Connection, *, channels: str, claim: str, lease: int, epoch: str, summary_above: int, look_ahead: int
) -> Claimed:
    """Leases the due destinations of `channels`, a JSON array. `claim` is random, and is needed to end the lease.

    A claim has the items that are due, or will be within `look_ahead`.
    """


class Lease(NamedTuple):
    id: str
    channel: str
    claim: str


class Released(NamedTuple):
    # Whether anything is still queued for the destination.
    has_more: bool


@script
async def finish_push(
    connection: Connection,
    *,
    lease: Lease,
    claimed_at: int,
    items: str,
    result: str,
    status: int | None,
    reason: str | None,
    pause: int,
) -> Released:
    """Records the result of a push that covered `items`, a JSON array. Nothing more is sent there for `pause`."""


@script
async def postpone_pushes(
    connection: Connection, *, lease: Lease, due_times: str, held_until: int | None, quiet_hours: str | None, after: int
) -> Released:
    """Gives items new times, from a JSON object, if `quiet_hours` and `after` are still what the claim said."""


@script
async def drop_pushes(connection: Connection, *, lease: Lease, items: str, person_was_away: bool) -> Released:
    """Takes `items`, a JSON array, out of a queue unsent."""
