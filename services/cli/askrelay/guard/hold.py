"""How long one request of the host may wait for people, and the wait itself."""

import asyncio
import math
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from askrelay.guard import results
from askrelay.guard.cards import Cards
from askrelay.guard.results import NoResult
from askrelay_gateway.holding.hold_policy import HoldPolicy

if TYPE_CHECKING:
    from askrelay.guard.card import Card

# A decision that no call has taken for this long is forgotten, and the next call asks again.
KEEP_SECONDS = 600.0
# A host cancels a call when it times out, and its model may then repeat it. So the card stays for this long.
AFTER_CANCEL_SECONDS = 60.0
# A call stops waiting when askrelay has been out of reach for this long.
_OUTAGE_SECONDS = 20
# Of the time for which a host is known to wait, this much is for the person, and the rest is left for the tool.
_SHARE_OF_HOST_LIMIT = 0.6


def seconds_to_wait(policy: HoldPolicy) -> float:
    is_chosen = policy.requested is not None or policy.configured is not None
    return policy.seconds(asking=False) * (1 if is_chosen else _SHARE_OF_HOST_LIMIT)


class Hold:
    def __init__(self, cards: Cards, requested: float | None, *, has_progress: bool) -> None:
        self._cards, self._requested, self._has_progress = cards, requested, has_progress
        self._began = time.monotonic()
        self.is_waiting = False
        # What people have written meanwhile, worded for the model.
        self.notes: list[str] = []

    async def wait(self, cards: Sequence["Card"], if_pending: str) -> None:
        """Returns once the cards have ended. Raises NoResult if the model must hear from the guard before that."""
        changed, joined = asyncio.Event(), time.monotonic()
        policy = HoldPolicy(self._requested, self._cards.inbox.configured_hold, self._cards.client, self._has_progress)
        ends = self._began + seconds_to_wait(policy)
        self.is_waiting = True
        for card in cards:
            card.watchers.add(changed.set)
        try:
            while True:
                changed.clear()
                has_news = not policy.until_deadline and await self._take_replies(cards)
                if self._cards.is_closed:
                    raise NoResult(results.not_asked("The guard is stopping."))
                if all(card.following.done() for card in cards):
                    return
                cause, since = next((card.outage for card in cards if card.outage), ("", math.inf))
                is_away = not policy.until_deadline and time.monotonic() - max(since, joined) > _OUTAGE_SECONDS
                if has_news or is_away or time.monotonic() >= ends:
                    raise NoResult(f"{if_pending} If this goes on, tell the user: {cause}" if cause else if_pending)
                with suppress(TimeoutError):
                    async with asyncio.timeout(None if ends == math.inf else ends - time.monotonic()):
                        await changed.wait()
        finally:
            self.is_waiting = False
            for card in cards:
                card.watchers.discard(changed.set)

    async def _take_replies(self, cards: Sequence["Card"]) -> bool:
        replies = [reply for card in cards if card.has_replies for reply in await card.take_replies()]
        self.notes += [results.written(reply["from"], reply["text"]) for reply in replies]
        return bool(replies)
