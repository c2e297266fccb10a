"""Each destination's queue of pushes: planning what goes in, and claiming what is due."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from askrelay_core.identity import Person
from askrelay_core.push import policy
from askrelay_core.push.destination import Destination
from askrelay_core.push.policy import Backlog, Item, ItemKind
from askrelay_core.push.quiet_hours import QuietHours
from askrelay_core.questions.model import Notice, Question
from askrelay_core.store.connection import Connection
from askrelay_core.store.rows import encode, notice_from, question_from
from askrelay_core.store.scripts import pushes as scripts
from askrelay_core.views import PushResult as PushResult

# The workers' consumer group on the stream of changes.
PUSH_GROUP = "push"
# A worker that has not finished with a destination in this time is assumed dead, and another takes over.
LEASE_SECONDS = 20


@dataclass(frozen=True, slots=True)
class Claim:
    """A destination that one worker has leased, until it calls `finish`, `postpone` or `drop`."""

    lease: scripts.Lease
    destination: Destination
    backlog: Backlog
    # How many tries in a row have failed.
    failures: int
    pending_count: int
    first_subject_row: list[Any] | None
    stored_quiet_hours: str | None

    def subject(self, item: Item) -> Question | Notice | None:
        """Parse an item's question or notice. Only the first item has one, and only if its text may be shown."""
        if not self.first_subject_row or item != self.backlog.items[0]:
            return None
        return notice_from(self.first_subject_row) if item.kind == "notice" else question_from(self.first_subject_row)


class Claimed(NamedTuple):
    claims: list[Claim]
    # The seconds until another destination is due, and until a callback is, which is None if no token has one.
    wait: float
    callback_wait: float | None


class NewEpoch(NamedTuple):
    """The store has been emptied or restored, so what the channels read from it is out of date."""

    epoch: str


class Pushes:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def test(self, person: Person, destination_id: str | None) -> int:
        """Queue a test push for one of a person's destinations, or for all, and return how many will get one."""
        return (await scripts.test_push(self._connection, person=person.key, only=destination_id)).destinations

    async def mark_shown(self, subject_id: str, device_id: str) -> None:
        await scripts.mark_shown(self._connection, id=subject_id, device=device_id, window=policy.SHOW_WINDOW_MS)

    async def plan(self, subjects: Sequence[tuple[ItemKind, str]]) -> None:
        """Queue questions and notices, each given by its kind and id, for the destinations that lack them."""
        while subjects:
            planned = await scripts.plan_pushes(
                self._connection,
                items=encode([f"{kind}:{subject_id}" for kind, subject_id in subjects]),
                delay=policy.SHOW_WINDOW_MS,
                reminder_delay=policy.REMINDER_DELAY_MS,
                notice_lifetime=policy.NOTICE_LIFETIME_MS,
            )
            subjects = subjects[planned.done :]

    async def plan_everything(self) -> None:
        """Plan every pending question and every notice, for workers that have missed part of the stream."""
        for kind in ("question", "notice"):
            cursor = None
            while cursor != "0":
                ids, cursor = await scripts.list_pushable(self._connection, kind=kind, cursor=cursor or "0")
                await self.plan([(kind, subject_id) for subject_id in ids])

    async def claim(self, channels: Sequence[str], epoch: str) -> Claimed | NewEpoch:
        """Lease these channels' due destinations."""
        token = secrets.token_hex(8)
        found = await scripts.claim_pushes(
            self._connection,
            channels=encode(channels),
            claim=token,
            lease=LEASE_SECONDS * 1000,
            epoch=epoch,
            summary_above=policy.MOST_AT_ONCE,
            look_ahead=policy.SHOW_WINDOW_MS,
        )
        if found.must_reload:
            return NewEpoch(found.epoch or "")
        claims = [_claim_from(row, token, found.now) for row in found.claims]
        return Claimed(claims, found.wait / 1000, None if found.callback_wait is None else found.callback_wait / 1000)

    async def finish(
        self,
        claim: Claim,
        items: Sequence[Item],
        result: PushResult,
        status: int | None,
        pause_ms: int,
        reason: str | None = None,
    ) -> bool:
        """Record how the push for these items went, and return whether the destination has more queued."""
        released = await scripts.finish_push(
            self._connection,
            lease=claim.lease,
            claimed_at=claim.backlog.now,
            items=_encode_items(items),
            result=result,
            status=status,
            reason=reason,
            pause=pause_ms,
        )
        return released.has_more

    async def postpone(self, claim: Claim, decision: policy.Postpone) -> bool:
        """Make items due later, and return whether the destination has anything queued."""
        released = await scripts.postpone_pushes(
            self._connection,
            lease=claim.lease,
            due_times=encode({f"{item.kind}:{item.id}": due_at for item, due_at in decision.due_times.items()}),
            held_until=decision.held_until,
            quiet_hours=claim.stored_quiet_hours,
            after=claim.backlog.after_ms,
        )
        return released.has_more

    async def drop(self, claim: Claim, items: Sequence[Item]) -> bool:
        """Take these items out of the queue unsent, and return whether the destination has more queued."""
        released = await scripts.drop_pushes(
            self._connection,
            lease=claim.lease,
            items=_encode_items(items),
            person_was_away=claim.backlog.person_is_away,
        )
        return released.has_more


def _encode_items(items: Sequence[Item]) -> str:
    return encode([f"{item.kind}:{item.id}" for item in items])


def _claim_from(row: scripts.ClaimRow, token: str, now: int) -> Claim:
    backlog = Backlog(
        [Item(**item._asdict()) for item in row.items],
        now,
        row.person_is_away,
        row.sent_this_minute,
        is_group=row.is_group,
        after_ms=row.after,
        quiet_hours=QuietHours.from_stored(row.quiet_hours) if row.quiet_hours else None,
        notices_read_until=row.notices_read_until,
    )
    return Claim(
        scripts.Lease(row.id, row.channel, token),
        Destination(row.id, row.channel, row.address, row.hide_text),
        backlog,
        row.failures,
        row.pending_count,
        row.first_subject,
        row.quiet_hours,
    )
