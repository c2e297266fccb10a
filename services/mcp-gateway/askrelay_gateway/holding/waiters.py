"""The one place where calls wait. A process has one subscription, however many it holds."""

import asyncio
import enum
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from askrelay_core.errors import StoreAway
from askrelay_core.questions.model import Question
from askrelay_core.store import Store
from askrelay_core.store.asking import LEASE_RENEWAL_SECONDS, Hold

# Well inside the 60 s after which hosts and proxies give up on a silent stream.
BEAT_SECONDS = 15.0
_BATCH = 200


class Unanswered(enum.Enum):
    HOLD_OVER = enum.auto()
    CALLER_GONE = enum.auto()
    DRAINING = enum.auto()
    UNKNOWN_QUESTION = enum.auto()


@dataclass(frozen=True, slots=True, eq=False)
class _Waiter:
    question_id: str
    hold: Hold
    outcome: asyncio.Future[Question | Unanswered]

    def resolve(self, outcome: Question | Unanswered) -> None:
        if not self.outcome.done():
            self.outcome.set_result(outcome)


class Waiters:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._by_question: dict[str, set[_Waiter]] = {}
        self._to_look: set[_Waiter] = set()
        self._work = asyncio.Event()
        self._draining = False

    async def wait(
        self,
        question_id: str,
        hold: Hold,
        gone: asyncio.Future[Any],
        beat: Callable[[], Awaitable[None]] | None,
    ) -> Question | Unanswered:
        """The question once it has ended, or its call has been cancelled; else why the wait stopped."""
        if self._draining:
            return Unanswered.DRAINING
        waiter = _Waiter(question_id, hold, asyncio.get_running_loop().create_future())
        # Register first and read afterwards, so that no ending falls between the two.
        self._by_question.setdefault(question_id, set()).add(waiter)
        self._look_soon({waiter})
        try:
            while (left := hold.until - time.time()) > 0:
                await asyncio.wait(
                    [waiter.outcome, gone],
                    timeout=min(left, BEAT_SECONDS),
                    return_when=asyncio.FIRST_COMPLETED,
                )
                if gone.done():
                    return Unanswered.CALLER_GONE
                if waiter.outcome.done():
                    return waiter.outcome.result()
                if beat and left > BEAT_SECONDS:
                    await beat()
            return Unanswered.HOLD_OVER
        finally:
            waiter.outcome.cancel()
            self._to_look.discard(waiter)
            self._by_question[question_id].discard(waiter)
            if not self._by_question[question_id]:
                del self._by_question[question_id]

    def __len__(self) -> int:
        return sum(map(len, self._by_question.values()))

    def drain(self) -> None:
        self._draining = True
        for waiter in self._everyone():
            waiter.resolve(Unanswered.DRAINING)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as jobs:
            jobs.create_task(self._listen())
            jobs.create_task(self._look_when_woken())
            jobs.create_task(self._renew_leases())

    def _everyone(self) -> set[_Waiter]:
        return {waiter for waiters in self._by_question.values() for waiter in waiters}

    def _look_soon(self, waiters: set[_Waiter]) -> None:
        self._to_look |= waiters
        self._work.set()

    async def _listen(self) -> None:
        async for question_id in self._store.events.wake_ups():
            self._look_soon(self._everyone() if question_id is None else self._by_question.get(question_id, set()))

    async def _look_when_woken(self) -> None:
        while await self._work.wait():
            self._work.clear()
            while batch := list(islice(self._to_look, _BATCH)):
                self._to_look.difference_update(batch)
                try:
                    await self._look(batch)
                except StoreAway:
                    self._to_look.update(batch)

    async def _renew_leases(self) -> None:
        """This also finds any ending whose wake-up was lost."""
        while True:
            await asyncio.sleep(LEASE_RENEWAL_SECONDS)
            waiters = iter(self._everyone())
            with suppress(StoreAway):
                while batch := list(islice(waiters, _BATCH)):
                    await self._look(batch)

    async def _look(self, batch: list[_Waiter]) -> None:
        # A look collects an ending, so it must not be made for a waiter that has left.
        present = [waiter for waiter in batch if not waiter.outcome.done()]
        over = await self._store.asking.watch([(waiter.question_id, waiter.hold) for waiter in present])
        for position, question in over.items():
            present[position].resolve(question or Unanswered.UNKNOWN_QUESTION)
