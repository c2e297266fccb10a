"""Agents that ask over HTTP, over stdio and through the Python client, and write down what they are told."""

import asyncio
import itertools
import math
import random
import time
from contextlib import suppress

import aiohttp

import askrelay
from harness.agents import LEGACY, MODERN, WireAgent

BROKEN = (aiohttp.ClientError, TimeoutError, ValueError)
_FATES = {"answer": 77, "escalate": 3, "decline": 10, "cancel": 5, "expire": 5}


class Agent:
    """Asks one question after another. Its words say what is to become of it, and are never used twice."""

    fates = _FATES

    def __init__(self, number, seed, ledger):
        self.ledger, self.random = ledger, random.Random(f"{seed} agent {number}")

    async def run(self, more_wanted):
        while more_wanted():
            [fate] = self.random.choices(list(self.fates), list(self.fates.values()))
            with self.ledger.following(fate, self.path) as words:
                await self._see_through(words, fate, 1 if fate == "expire" else 3600)

    def _ended(self, words, question_id, outcome):
        """Takes the last outcome of a tool, whose status is None if the question does not exist."""
        if outcome["status"] is None:
            self.ledger.vanished.add(question_id or words)
        else:
            self.ledger.received(words, question_id, outcome)


class RestAgent(Agent):
    """It gives no key and never tries again, so each retry is the client's own."""

    path = "rest"

    def __init__(self, url, token, folder, number, seed, ledger):
        super().__init__(number, seed, ledger)
        self.client = askrelay.AsyncClient(url, token, name=f"agent-{number}", data_dir=folder, patience=math.inf)

    async def _see_through(self, words, fate, seconds):
        try:
            if fate == "cancel":
                question_id = await self.client.submit(words, type="text", timeout=seconds)
                self.ledger.saw({"id": question_id, "status": "pending"})
                await self.client.cancel(question_id)
                question = (await self.client.wait(question_id)).question
            else:
                question = (await self.client.ask(words, type="text", timeout=seconds)).question
        except askrelay.NoAnswer as ending:
            question = ending.question
        except askrelay.Refused as refusal:
            if refusal.code != "not_found":
                raise
            return self.ledger.vanished.add(refusal.question_id or words)
        self.ledger.received(words, question["id"], question)


class McpAgent(Agent):
    keyed = True

    async def _see_through(self, words, fate, seconds):
        key = {"key": words} if self.keyed else {}
        if key and fate == "expire":
            # Expiring frees the key, so a retry may rightly ask again.
            self.ledger.may_repeat.add(words)
        outcome = await self._call("ask_user", question=words, timeoutMs=seconds * 1000, wait=fate != "cancel", **key)
        question_id = outcome["id"]
        while outcome["status"] == "pending":
            self.ledger.saw(outcome)
            outcome = await self._call("cancel_question" if fate == "cancel" else "wait_for_answer", id=question_id)
        self._ended(words, question_id, outcome)


class HttpAgent(McpAgent):
    """Tries again on any replica, as behind a proxy."""

    path = "http"

    def __init__(self, gateways, http, token, number, seed, ledger):
        super().__init__(number, seed, ledger)
        self.gateways = gateways
        revision = (LEGACY, MODERN)[number % 2]
        # Half come back for each new hold. Half never do, so that a call which is stuck stays stuck.
        query = f"?agent=agent-{number}&hold={(3, 'deadline')[number // 2 % 2]}"
        self.wire = WireAgent(gateways[0], http, query, revision=revision, token=token)

    async def leave_questions(self):
        """Now and then, one that nobody answers, and which must therefore be pushed."""
        for number in itertools.count():
            asked_at, words = time.time(), f"leave {number}"
            outcome = await self._call("ask_user", question=words, key=words, timeoutMs=3_600_000, wait=False)
            self.ledger.saw(outcome)
            self.ledger.owed_a_push[outcome["id"]] = asked_at
            await asyncio.sleep(7)

    def is_verdict(self, outcome):
        return is_verdict(outcome)

    async def _call(self, tool, **arguments):
        resume_from = None
        while True:
            self.wire.move_to(random.choice(self.gateways))
            stream = None
            with suppress(*BROKEN):
                stream = await (self.wire.resume(resume_from) if resume_from else self.wire.start(tool, **arguments))
                outcome = ((await stream.message()) or {}).get("result", {}).get("structuredContent")
                if outcome and self.is_verdict(outcome):
                    return outcome
            if stream:
                resume_from = stream.last_event_id
                stream.close()
            await asyncio.sleep(0.1)


class StdioAgent(McpAgent):
    """Several share one `askrelay stdio`. Like a model, it calls again only when it is told of a failure."""

    path = "stdio"

    def __init__(self, host, number, seed, ledger, *, keyed):
        super().__init__(number, seed, ledger)
        self.host, self.keyed = host, keyed

    async def _call(self, tool, **arguments):
        while not is_verdict(outcome := await self.host.outcome(tool, **arguments)):
            if tool == "ask_user" and not self.keyed:
                self.ledger.may_repeat.add(arguments["question"])
            await asyncio.sleep(0.1)
        return outcome


def is_verdict(outcome):
    """It has a status, or says that the question does not exist."""
    return outcome["status"] or "no question with the id" in outcome["message"]
