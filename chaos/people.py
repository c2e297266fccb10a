"""People who try again on any replica, as behind a proxy, and write down what they are told."""

import asyncio
import itertools
from contextlib import suppress

from pydantic_core import from_json

from agents import BROKEN
from escalations import reached_the_end
from kinds import ALLOW, DENY, answer_to, words_of
from ledger import ending, ending_of
from wire import Caller, Unexpected

_PATIENCE_SECONDS, _POLL_SECONDS = 10, 4
_BULK_ENDINGS = {
    "allow": ("allowed", ending("answered", ALLOW)),
    "deny": ("denied", ending("answered", DENY)),
    "decline": ("declined", ending("declined")),
}
_attempts = itertools.count()


class Person(Caller):
    def __init__(self, realtime, cookie, ledger):
        super().__init__(realtime, {"Cookie": cookie}, _PATIENCE_SECONDS)
        self.ledger = ledger

    async def pending(self):
        return [card async for card in self.listed("questions")]

    async def settle(self, question_id, answer, **more):
        """Answers, or with None declines. Returns the reply, whose status is 200, 404 or 409."""
        action, meant = ("decline", ending("declined")) if answer is None else ("answer", ending("answered", answer))
        self.ledger.sent.add((question_id, meant))
        body = {"answer": answer, "answerId": str(next(_attempts)), **more}
        reply = await self.request("POST", f"/api/questions/{question_id}/{action}", body)
        if reply.status == 200:
            self.ledger.saw(reply.body, "answerer")
            # One yes among several is not the ending.
            is_shared = reply.body.get("approvers")
            if told := ending_of(reply.body) if is_shared else meant:
                self.ledger.acknowledged.add((question_id, told))
        elif reply.status == 409:
            self.ledger.saw(reply.body["question"], "refused answerer")
        elif reply.status != 404:
            raise Unexpected(f"{action} {question_id}: {reply}")
        return reply


class Desk:
    """A person who settles each card as its words say, and has a socket on each replica.

    With `always_races`, two devices race for every card, and otherwise only for those that say so.
    """

    def __init__(self, person, deployment, *, always_races=False):
        self.person, self.deployment, self.ledger = person, deployment, person.ledger
        self.always_races, self._busy, self._for_bulk = always_races, set(), []

    async def run(self):
        async with asyncio.TaskGroup() as self._jobs:
            for replica in self.deployment.services["realtime"]:
                self._jobs.create_task(self._listen(replica))
            self._jobs.create_task(self._settle_in_bulk())
            while True:
                with self.ledger.noting_the_unexpected():
                    for card in await self.person.pending():
                        self.ledger.saw(card, "list")
                        self._take(card)
                await asyncio.sleep(_POLL_SECONDS)

    def fate_of(self, card):
        return words_of(card).split()[0]

    async def _listen(self, replica):
        """Speaks Socket.IO itself. The library's client can swallow a cancel, and this loop would then never end."""
        url = f"{replica.url}/socket.io/?EIO=4&transport=websocket"
        while True:
            with suppress(*BROKEN):
                async with self.deployment.http.ws_connect(url, headers=self.person.headers) as socket:
                    async for message in socket:
                        if not isinstance(packet := message.data, str) or packet.startswith(("41", "44")):
                            break
                        if packet.startswith('42["question"'):
                            self._hear(from_json(packet[2:])[1])
                        # The greeting is answered by joining, and a ping by a pong.
                        elif response := {"0": "40", "2": "3"}.get(packet[0]):
                            await socket.send_str(response)
            await asyncio.sleep(0.2)

    def _hear(self, card):
        self.ledger.saw(card, "socket")
        # The other socket may be far behind.
        if card["status"] == "pending" and not self.ledger.endings(card["id"]):
            self._take(card)

    def _take(self, card):
        fate = self.fate_of(card)
        is_mine = fate in ("answer", "race", "bulk", "decline") or (fate == "escalate" and reached_the_end(card))
        if is_mine and card["id"] not in self._busy:
            self._busy.add(card["id"])
            if fate == "bulk":
                self._for_bulk.append(card)
            else:
                self._jobs.create_task(self._settle(card, fate))

    async def _settle(self, card, fate):
        with self.ledger.noting_the_unexpected():
            first = self._one_device(card, None if fate == "decline" else answer_to(card, next(_attempts)))
            if fate == "race" or self.always_races:
                await asyncio.gather(first, self._one_device(card, answer_to(card, next(_attempts))))
            else:
                await first
        self._busy.discard(card["id"])

    async def _one_device(self, card, answer):
        if (await self.person.settle(card["id"], answer)).status == 404:
            self.ledger.vanished.add(card["id"])

    async def _settle_in_bulk(self):
        for decision in itertools.cycle(("allow", "deny")):
            await asyncio.sleep(0.3)
            cards, self._for_bulk = self._for_bulk[:200], self._for_bulk[200:]
            for action, are_approvals in ((decision, True), ("decline", False)):
                if ids := [card["id"] for card in cards if (card["type"] == "permission") == are_approvals]:
                    self._jobs.create_task(self._bulk(ids, action))

    async def _bulk(self, ids, action):
        outcome, meant = _BULK_ENDINGS[action]
        self.ledger.sent.update((id_, meant) for id_ in ids)
        with self.ledger.noting_the_unexpected():
            body = {"ids": ids, "action": action, "answerId": str(next(_attempts))}
            for result in (await self.person.expect(200, "POST", "/api/questions/bulk", body)).body["results"]:
                if result["outcome"] == outcome:
                    self.ledger.acknowledged.add((result["id"], meant))
                elif result["outcome"] != "already_ended":
                    self.ledger.unexpected.append(f"{action} in bulk: {result}")
        self._busy.difference_update(ids)
