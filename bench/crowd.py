"""Many agents that wait, each with its own session, connection and question."""

import asyncio
import time

from clients import Call, each, new_agent
from harness.agents import LEGACY
from servers import ASKRELAY
from texts import HOUR_MS, words


class Waiter(Call):
    def __init__(self, agent, question):
        self.agent, self.question, self.holds = agent, question, 0

    async def follow(self, stream):
        response = stream.response
        assert response.content_type == "text/event-stream", f"a call was not held: {await response.text()}"
        self.stream = stream
        self.ending = asyncio.create_task(self._wait())

    async def _wait(self):
        while (result := await self.result(self.stream)) and result["structuredContent"]["status"] == "pending":
            self.holds += 1
            self.stream = await self.agent.start("wait_for_answer", id=result["structuredContent"]["id"], progress=1)
        return result


class Crowd:
    def __init__(self, server, http, revision=LEGACY, hold="deadline"):
        self._server, self._http, self._revision, self._hold = server, http, revision, hold
        self.waiters = []

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        for waiter in self.waiters:
            waiter.ending.cancel()
            waiter.stream.close()
        await asyncio.gather(*(waiter.ending for waiter in self.waiters), return_exceptions=True)

    def __len__(self):
        return len(self.waiters)

    async def grow_to(self, size, over_seconds=0):
        """Agents that arrive evenly over a period are evenly spread over it afterwards, as independent ones are."""
        first, began = len(self), time.perf_counter()
        tool = "ask_user" if self._server.subject == ASKRELAY else "sleep"

        async def arrive(number):
            await asyncio.sleep(began + over_seconds * (number - first) / (size - first) - time.perf_counter())
            agent = await new_agent(self._server, self._http, self._revision, f"?hold={self._hold}")
            waiter = Waiter(agent, words(number))
            await waiter.follow(await agent.start(tool, question=waiter.question, timeoutMs=HOUR_MS, progress=1))
            self.waiters.append(waiter)

        await each(range(first, size), arrive)

    async def check(self):
        """Fails unless every agent still waits and, on askrelay, the store holds every question."""
        over = [waiter.ending for waiter in self.waiters if waiter.ending.done()]
        assert not over, f"{len(over)} of {len(self)} calls are no longer held, such as {over[0]}"
        if self._hold == "deadline":
            assert not any(waiter.holds for waiter in self.waiters), "a call returned `pending` early"
        if self._server.subject == ASKRELAY:
            pending = (await self._server.store.figures()).pending
            assert pending == len(self), f"{pending} questions are pending for {len(self)} agents"
