"""Agents and people that try again on any replica, as behind a proxy, and write down what they are told."""

import asyncio
import itertools
import random
import time
from contextlib import suppress

import aiohttp
import socketio

from harness.agents import LEGACY, MODERN, WireAgent
from ledger import ending_of

BROKEN = (aiohttp.ClientError, TimeoutError, ValueError)
FATES = {"answer": 80, "decline": 10, "cancel": 5, "expire": 5}


class Agent:
    def __init__(self, gateways, http, token, number, seed, ledger):
        self.gateways, self.ledger, self.random = gateways, ledger, random.Random(f"{seed} agent {number}")
        revision = (LEGACY, MODERN)[number % 2]
        # Half come back for each new hold. Half never do, so that a call which is stuck stays stuck.
        query = f"?agent=agent-{number}&hold={(3, 'deadline')[number // 2 % 2]}"
        self.wire = WireAgent(gateways[0], http, query, revision=revision, token=token)

    async def run(self, more_wanted):
        while more_wanted():
            self.ledger.started += 1
            [fate] = self.random.choices(list(FATES), list(FATES.values()))
            await self._see_through(f"{fate} {self.ledger.started}", fate)
            self.ledger.finished += 1

    async def leave_questions(self):
        """Now and then, one that nobody answers, and which must therefore be pushed."""
        for number in itertools.count():
            asked_at, words = time.time(), f"leave {number}"
            outcome = await self._call("ask_user", question=words, key=words, timeoutMs=3_600_000, wait=False)
            self.ledger.saw(outcome)
            self.ledger.owed_a_push[outcome["id"]] = asked_at
            await asyncio.sleep(7)

    async def _see_through(self, words, fate):
        timeout = 1000 if fate == "expire" else 3_600_000
        outcome = await self._call("ask_user", question=words, key=words, timeoutMs=timeout, wait=fate != "cancel")
        question_id = outcome["id"]
        self.ledger.saw(outcome)
        while outcome["status"] == "pending":
            outcome = await self._call("cancel_question" if fate == "cancel" else "wait_for_answer", id=question_id)
        if outcome["status"] is None:
            self.ledger.vanished.add(question_id or words)
        elif outcome["id"] != question_id or not (outcome["answer"] or f"{words}:").startswith(f"{words}:"):
            self.ledger.misdelivered += 1
        else:
            self.ledger.saw(outcome)

    async def _call(self, tool, **arguments):
        """The outcome, which has no status only if the question is said not to exist."""
        resume_from = None
        while True:
            self.wire.move_to(random.choice(self.gateways))
            stream = None
            with suppress(*BROKEN):
                stream = await (self.wire.resume(resume_from) if resume_from else self.wire.start(tool, **arguments))
                outcome = ((await stream.message()) or {}).get("result", {}).get("structuredContent")
                if outcome and (outcome["status"] or "no question with the id" in outcome["message"]):
                    return outcome
            if stream:
                resume_from = stream.last_event_id
                stream.close()
            await asyncio.sleep(0.1)


class People:
    """Two devices that race to settle each card, and a socket on each replica."""

    def __init__(self, person, replicas, ledger):
        self.at, self.ledger = [person.at(replica) for replica in replicas], ledger
        self._attempts, self._busy = itertools.count(), set()

    async def run(self):
        async with asyncio.TaskGroup() as self._jobs:
            for person in self.at:
                self._jobs.create_task(self._listen(person))
            while True:
                for card in (await self.request("GET", "/api/questions?limit=200")).body["questions"]:
                    self._take(card)
                await asyncio.sleep(1)

    async def request(self, *arguments):
        while True:
            with suppress(*BROKEN):
                reply = await asyncio.wait_for(random.choice(self.at).request(*arguments), 10)
                if reply.status != 503:
                    return reply
            await asyncio.sleep(0.1)

    async def _listen(self, person):
        while True:
            with suppress(socketio.exceptions.ConnectionError, *BROKEN):
                async with person.socket() as feed:
                    feed.client.on("question", self._take)
                    while feed.client.connected:  # noqa: ASYNC110  # The client's own wait() outlasts a refusal.
                        await asyncio.sleep(0.2)
            await asyncio.sleep(0.2)

    def _take(self, card):
        self.ledger.saw(card)
        mine = card["question"].startswith(("answer", "decline"))
        if mine and card["status"] == "pending" and card["id"] not in self._busy:
            self._busy.add(card["id"])
            self._jobs.create_task(self._race(card))

    async def _race(self, card):
        await asyncio.gather(self._settle(card, card["question"].split()[0]), self._settle(card, "answer"))
        self._busy.discard(card["id"])

    async def _settle(self, card, action):
        attempt = str(next(self._attempts))
        body = {"answer": f"{card['question']}: attempt {attempt}", "answerId": attempt}
        reply = await self.request("POST", f"/api/questions/{card['id']}/{action}", body)
        if reply.status == 200:
            self.ledger.saw(reply.body)
            self.ledger.acknowledged_replies.append((card["id"], ending_of(reply.body)))
        elif reply.status == 404:
            self.ledger.vanished.add(card["id"])
        else:
            assert reply.status == 409, reply
            self.ledger.saw(reply.body["question"])
