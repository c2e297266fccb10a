"""The held calls of this process, each waiting for its question to end. They all share one store subscription."""

import asyncio
import enum
import random
import secrets
import time
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any

from askrelay_core.errors import StoreAway, StoreError, StoreRefused
from askrelay_core.questions.model import Question
from askrelay_core.store import Store
from askrelay_core.store.asking import LEASE_RENEWAL_SECONDS, ROUNDS_PER_CALL_RENEWAL, HoldRequest
from askrelay_gateway.holding.alarms import Alarms
from askrelay_gateway.holding.background_writes import BackgroundWrites
from askrelay_gateway.holding.hold_policy import HEARTBEAT_GRID_SECONDS, HEARTBEAT_SECONDS
from askrelay_gateway.holding.wake_ups import RecentWakeUps

# A call that finds the gateway full is still held this long, or its agent would come back in a tight loop.
_NO_ROOM_SECONDS = 1.0
# How long a new hold waits for others to share its script with: 1 ms for every 200 held calls, and 50 ms at most.
_CALLS_PER_MS_OF_LINGER, _MOST_LINGER_MS = 200, 50
# Half a round early, so that a timer's error cannot put it off by a whole one.
_CALL_RENEWAL_SECONDS = (ROUNDS_PER_CALL_RENEWAL - 0.5) * LEASE_RENEWAL_SECONDS
_CHECKS_PER_BATCH, _RENEWALS_PER_BATCH = 100, 500


class StopReason(enum.Enum):
    """Why a wait stopped before its question had ended."""

    HOLD_OVER = enum.auto()
    CALLER_GONE = enum.auto()
    CALL_CANCELLED = enum.auto()
    DRAINING = enum.auto()
    NO_ROOM = enum.auto()
    UNKNOWN_QUESTION = enum.auto()


_NOTHING_TO_SEND = {"missing": StopReason.UNKNOWN_QUESTION, "call_cancelled": StopReason.CALL_CANCELLED}


@dataclass(slots=True, eq=False)
class _Waiter:
    question_id: str
    hold: HoldRequest
    outcome: Question | StopReason | None = None
    woken: asyncio.Future[None] | None = None

    def wake(self, _: object = None) -> None:
        if self.woken and not self.woken.done():
            self.woken.set_result(None)

    def resolve(self, outcome: Question | StopReason) -> None:
        self.outcome = self.outcome or outcome
        self.wake()


class Waiters:
    def __init__(self, store: Store, limit: int) -> None:
        self._store = store
        self.limit = limit
        # Identifies this run of this process in the store.
        self.gateway = secrets.token_hex(6)
        self._count = 0
        self._by_question: dict[str, list[_Waiter]] = {}
        # The calls that wait for a message, by the mailboxes that they read.
        self._listeners: dict[str, set[asyncio.Future[None]]] = {}
        self._alarms = Alarms()
        self._writes = BackgroundWrites()
        self._recent = RecentWakeUps()
        self._to_check: set[_Waiter] = set()
        # Waiters whose check made the script fail. They are checked again at the next renewal.
        self._check_failed: set[_Waiter] = set()
        self._work = asyncio.Event()
        self._draining = False

    async def wait(
        self,
        question_id: str,
        hold: HoldRequest,
        seen_at: float,
        disconnected: asyncio.Future[Any],
        heartbeat: Callable[[], Awaitable[None]] | None,
        *,
        needs_room: bool,
    ) -> Question | StopReason:
        """Waits, and returns the question once it or its session has ended or it has a reply, or else why it stopped.

        The store confirmed the hold at some time after `seen_at`, a `time.monotonic()` value that is 0 if unknown.
        """
        if self._draining:
            return StopReason.DRAINING
        if needs_room and self.full:
            await asyncio.sleep(min(_NO_ROOM_SECONDS, hold.until - time.time()))
            return StopReason.NO_ROOM
        waiter, loop = _Waiter(question_id, hold), asyncio.get_running_loop()
        self._by_question.setdefault(question_id, []).append(waiter)
        self._count += 1
        if self._recent.may_include(question_id, seen_at):
            self._check_soon([waiter])
        disconnected.add_done_callback(waiter.wake)
        try:
            while not (waiter.outcome or disconnected.done()) and (now := time.time()) < hold.until:
                wake_at = min(hold.until, (now + HEARTBEAT_SECONDS) // HEARTBEAT_GRID_SECONDS * HEARTBEAT_GRID_SECONDS)
                waiter.woken = loop.create_future()
                self._alarms.add(wake_at, waiter.woken)
                try:
                    await waiter.woken
                finally:
                    self._alarms.discard(wake_at, waiter.woken)
                if heartbeat and wake_at < hold.until and not (waiter.outcome or disconnected.done()):
                    await heartbeat()
            return StopReason.CALLER_GONE if disconnected.done() else waiter.outcome or StopReason.HOLD_OVER
        finally:
            disconnected.remove_done_callback(waiter.wake)
            waiter.resolve(StopReason.CALLER_GONE)
            self._count -= 1
            self._to_check.discard(waiter)
            self._by_question[question_id].remove(waiter)
            if not self._by_question[question_id]:
                del self._by_question[question_id]

    @contextmanager
    def listening_for(self, *mailboxes: str | None) -> Iterator[asyncio.Future[None]]:
        """Yields a future that is done when one of the mailboxes may have a new message. It counts as a held call."""
        woken: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        names = set(filter(None, mailboxes))
        for name in names:
            self._listeners.setdefault(name, set()).add(woken)
        self._count += 1
        try:
            yield woken
        finally:
            self._count -= 1
            for name in names:
                self._listeners[name].remove(woken)
                if not self._listeners[name]:
                    del self._listeners[name]

    def __len__(self) -> int:
        return self._count

    @property
    def full(self) -> bool:
        return self._count >= self.limit

    @property
    def linger(self) -> float:
        """The seconds for which a write may wait to be batched. It is 0 unless there is a crowd to batch it with."""
        return min(self._count // _CALLS_PER_MS_OF_LINGER, _MOST_LINGER_MS) / 1000

    @property
    def is_over_limit(self) -> bool:
        return self._count > self.limit

    @property
    def is_draining(self) -> bool:
        return self._draining

    def drain(self) -> None:
        self._draining = True
        self._wake_listeners(None)
        for waiter in self._all_waiters():
            waiter.resolve(StopReason.DRAINING)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as jobs:
            jobs.create_task(self._listen())
            jobs.create_task(self._store.asking.stay_connected(self.gateway))
            jobs.create_task(self._check_when_woken())
            jobs.create_task(self._renew_leases())

    def _all_waiters(self) -> list[_Waiter]:
        return [waiter for waiters in self._by_question.values() for waiter in waiters]

    def _check_soon(self, waiters: Iterable[_Waiter]) -> None:
        self._to_check.update(waiters)
        if self._to_check:
            self._work.set()

    def _wake_listeners(self, mailbox: str | None) -> None:
        for listeners in self._listeners.values() if mailbox is None else [self._listeners.get(mailbox, set())]:
            for woken in listeners:
                if not woken.done():
                    woken.set_result(None)

    async def _listen(self) -> None:
        async for question_id in self._store.events.wake_ups():
            self._recent.add(question_id)
            self._wake_listeners(question_id)
            self._check_soon(self._all_waiters() if question_id is None else self._by_question.get(question_id, ()))

    async def _check_when_woken(self) -> None:
        while await self._work.wait():
            self._work.clear()
            while batch := list(islice(self._to_check, _CHECKS_PER_BATCH)):
                self._to_check.difference_update(batch)
                await self._check(_still_waiting(batch))

    async def _check(self, batch: list[_Waiter]) -> None:
        try:
            watched = await self._store.asking.watch([(waiter.question_id, waiter.hold) for waiter in batch])
        except StoreAway:
            self._to_check.update(batch)
        except StoreRefused:
            if len(batch) > 1:
                # One damaged question must not keep the others from their answers.
                await asyncio.gather(*(self._check([waiter]) for waiter in batch))
            else:
                self._check_failed.update(batch)
        else:
            if watched.to_collect:
                self._writes.start(lambda: self._store.asking.collect(watched.to_collect))
            for position, found in watched.finished.items():
                batch[position].resolve(found if isinstance(found, Question) else _NOTHING_TO_SEND[found])

    async def _renew_leases(self) -> None:
        """Renews the waiters' leases, in batches spread over the period so that no answer queues behind all of them."""
        calls_renewed_at = 0.0
        while True:
            waiters, began = self._all_waiters(), time.monotonic()
            # This goes by the wall clock, so that the first round after a laptop's sleep has the calls too.
            if with_calls := abs(time.time() - calls_renewed_at) > _CALL_RENEWAL_SECONDS:
                calls_renewed_at = time.time()
            self._check_soon(self._check_failed)
            self._check_failed.clear()
            # Check a sample of the waiters, as a safety net in case a wake-up is ever lost unnoticed.
            self._check_soon(random.sample(waiters, min(len(waiters), _CHECKS_PER_BATCH)))
            for first in range(0, len(waiters) if len(waiters) > _CHECKS_PER_BATCH else 0, _RENEWALS_PER_BATCH):
                await asyncio.sleep(began + LEASE_RENEWAL_SECONDS * first / len(waiters) - time.monotonic())
                batch = _still_waiting(waiters[first : first + _RENEWALS_PER_BATCH])
                waits = [(waiter.question_id, waiter.hold) for waiter in batch]
                try:
                    lapsed = await self._store.asking.renew(waits, with_calls=with_calls)
                except StoreError:
                    calls_renewed_at = 0
                else:
                    self._check_soon(batch[position] for position in lapsed)
            await asyncio.sleep(began + LEASE_RENEWAL_SECONDS - time.monotonic())


def _still_waiting(waiters: list[_Waiter]) -> list[_Waiter]:
    """Drops waiters that have left. Checking one marks its answer as received, and renewing says that it waits."""
    return [waiter for waiter in waiters if not waiter.outcome]
