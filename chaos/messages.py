"""A person writes to agents that share a token and a name, and each agent writes down what reaches it."""

import asyncio
import itertools
import random
from contextlib import suppress

from agents import BROKEN, HttpAgent
from harness.agents import LEGACY, WireAgent
from harness.rest import RestAgent
from harness.waiting import eventually


class Listener(HttpAgent):
    """An MCP session. It is written to unprompted, and on the cards for which it waits."""

    def __init__(self, gateways, http, token):
        self.gateways, self.received = gateways, set()
        self.wire = WireAgent(gateways[0], http, "?agent=listener&hold=3", revision=LEGACY, token=token)

    async def connect(self, person):
        await self.wire.connect()
        self.id = await person.agent_id(self.wire)

    async def call(self, tool, **arguments):
        outcome = await self._call(tool, **arguments)
        self.received.update(message["text"] for message in outcome.get("messages", []))
        return outcome

    async def check(self):
        await self.call("check_messages")

    def is_verdict(self, outcome):
        return "messages" in outcome or super().is_verdict(outcome)


class Poller:
    """A program on /v1. It sends no Idempotency-Key, so only the server can make up for a broken request."""

    def __init__(self, gateways, http, token, name):
        self.at, self.name, self.received = [RestAgent(each, http, token) for each in gateways], name, set()

    async def connect(self, person):
        await self.check(seconds=0)
        self.id = await person.agent_id(self.name)

    async def check(self, seconds=2):
        with suppress(*BROKEN):
            reply = await random.choice(self.at).request("GET", f"messages?agent={self.name}&wait={seconds}")
            self.received.update(message["text"] for message in reply.body.get("messages", []))


class Conversations:
    def __init__(self, gateways, http, token, owner):
        self.owner, self._numbers = owner, itertools.count()
        self.listeners = [Listener(gateways, http, token) for _ in range(3)]
        self.agents = [*self.listeners, *(Poller(gateways, http, token, f"poller-{number}") for number in range(2))]
        # The texts that the server has accepted for each agent.
        self.accepted = {agent: set() for agent in self.agents}

    async def connect(self, person):
        for agent in self.agents:
            await agent.connect(person)

    def writers(self, more_wanted):
        unprompted = [self._write_unprompted(agent, more_wanted) for agent in self.agents]
        return unprompted + [self._write_on_cards(listener, more_wanted) for listener in self.listeners]

    async def listen(self):
        async def keep_checking(agent):
            while True:
                await agent.check()
                await asyncio.sleep(0.3)

        await asyncio.gather(*map(keep_checking, self.agents))

    async def wait_for_the_last(self, seconds):
        with suppress(AssertionError):
            await eventually(lambda: not self.faults()["messages lost"], seconds)

    def faults(self):
        return {
            "messages lost": [text for agent, texts in self.accepted.items() for text in texts - agent.received],
            "messages to the wrong agent": [
                text for agent in self.agents for text in agent.received if text.split()[1] != agent.id
            ],
        }

    @property
    def count(self):
        return sum(map(len, self.accepted.values()))

    async def _write(self, agent, path):
        text = f"For {agent.id} {next(self._numbers)}"
        reply = await self.owner.request("POST", path, {"text": text, "replyId": text})
        # Without WAIT a question can vanish, and an agent that has not recovered yet can have a full mailbox.
        assert reply.status in (201, 404, 429), reply
        if reply.status == 201:
            self.accepted[agent].add(text)

    async def _write_unprompted(self, agent, more_wanted):
        while more_wanted():
            await self._write(agent, f"/api/agents/{agent.id}/messages")
            await asyncio.sleep(0.7)

    async def _write_on_cards(self, listener, more_wanted):
        while more_wanted():
            words = f"talk {next(self._numbers)}"
            asked = await listener.call("ask_user", question=words, key=words, timeoutMs=3_600_000, wait=False)
            await asyncio.gather(
                listener.call("wait_for_answer", id=asked["id"]),
                self._write(listener, f"/api/questions/{asked['id']}/reply"),
            )
            await listener.call("cancel_question", id=asked["id"])
            await asyncio.sleep(0.5)
