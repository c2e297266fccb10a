"""One question of the guard's, from its ask to its ending. It is followed even while no call waits for it."""

import asyncio
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from typing import Any

from askrelay.guard.exact_json import Json
from askrelay.guard.inbox import Inbox
from askrelay_client.asking import WAIT_SECONDS, lacks_approvals
from askrelay_client.outcomes import Error, Refused, Unreachable

# askrelay cancels a card for which the guard has not waited for this long, as when it was killed.
_PATIENCE_MS = 20_000
# The guard gives a new card up if askrelay is out of reach for this long.
ASK_SECONDS = 20
# askrelay gives a waiter 10 s to come back after an outage.
_FIRST_PAUSE, _LONGEST_PAUSE = 0.25, 2.0


class Card:
    """Once `following` is done, `ending` is the question as it ended, or else `failure` says why there is none."""

    def __init__(self, inbox: Inbox, agent: str, ask: Json) -> None:
        self.ending: Json | None = None
        self.failure = "The guard withdrew its question."
        self.has_replies = False
        # Why askrelay cannot be reached, and since which `time.monotonic()`.
        self.outage: tuple[str, float] | None = None
        self.watchers: set[Callable[[], object]] = set()
        self._inbox, self._agent = inbox, agent
        self._api = inbox.connect(agent)
        self._withdrawn: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._asked: Json = {}
        self._asked_at = (time.monotonic(), time.time())
        self.following = asyncio.create_task(self._follow(ask | {"patienceMs": _PATIENCE_MS}))
        self.following.add_done_callback(lambda _: self._changed())

    @property
    def seconds_since_ending(self) -> float:
        """Counts from the person's decision, however late the guard heard of it and however its clock is set."""
        if self.ending is None:
            return 0
        # The first clock stops while a laptop sleeps, and the second can be set back.
        since_ask = max(time.monotonic() - self._asked_at[0], time.time() - self._asked_at[1])
        decided, asked = map(datetime.fromisoformat, (self.ending["settledAt"], self._asked["createdAt"]))
        return since_ask - (decided - asked).total_seconds()

    def withdraw(self) -> None:
        """Cancels the question. If a person has just ended it, `ending` is theirs."""
        if not self._withdrawn.done():
            self._withdrawn.set_result(None)

    async def take_replies(self) -> list[Json]:
        """Collects what people have written on the card, or to this agent."""
        self.has_replies = False
        with suppress(Error):
            async with self._inbox.connect(self._agent) as api:
                about, key = {"about": self._asked["id"]}, str(uuid.uuid4())
                taken = await self._inbox.request(api, "GET", "/v1/messages", query=about, idempotency_key=key)
                return list(taken["messages"])
        return []

    async def _follow(self, ask: Json) -> None:
        try:
            async with self._api:
                await self._ask(ask)
                waiting = asyncio.create_task(self._wait())
                either: list[asyncio.Future[Any]] = [waiting, self._withdrawn]
                await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
                if waiting.cancel():
                    await asyncio.wait([waiting])
                    self.ending = await self._inbox.request(self._api, "DELETE", self._api.question_path)
                else:
                    self.ending = waiting.result()
        except Error as error:
            self.failure = str(error)

    async def _ask(self, ask: Json) -> None:
        key = str(uuid.uuid4())
        while not self._asked:
            try:
                self._asked = await self._inbox.request(
                    self._api, "POST", "/v1/questions", body=ask, idempotency_key=key
                )
            except Unreachable as error:
                if await self._pause_after(error) > ASK_SECONDS or self._withdrawn.done():
                    raise
            except Refused as error:
                if lacks_approvals(ask, error):
                    raise Refused("This askrelay server is too old for the guard. Upgrade it.") from None
                raise
        self._asked_at, self.outage = (time.monotonic(), time.time()), None
        self._api.question_id = self._asked["id"]
        self._inbox.show(self._asked["id"])

    async def _wait(self) -> Json:
        while True:
            began = time.monotonic()
            try:
                # After an outage, a request that does not wait shows at once that askrelay is back.
                question = await self._inbox.request(
                    self._api, "GET", self._api.question_path, wait=0 if self.outage else WAIT_SECONDS
                )
            except Unreachable as error:
                await self._pause_after(error)
                continue
            self.outage, self.has_replies = None, bool(question.get("messages"))
            if question["status"] != "pending":
                return question
            self._changed()
            # A replica that is stopping replies at once.
            await asyncio.sleep(began + _FIRST_PAUSE - time.monotonic())

    async def _pause_after(self, error: Unreachable) -> float:
        """Returns how long the outage has lasted."""
        since = self.outage[1] if self.outage else time.monotonic()
        self.outage = (str(error), since)
        self._changed()
        await asyncio.sleep(min(max(time.monotonic() - since, _FIRST_PAUSE), _LONGEST_PAUSE))
        return time.monotonic() - since

    def _changed(self) -> None:
        for watcher in self.watchers:
            watcher()
