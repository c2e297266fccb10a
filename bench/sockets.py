"""What connected browsers cost."""

from collections import Counter
from contextlib import AsyncExitStack

from clients import browser_socket, each, http_session, new_agent
from figures import GROWTH_LIMIT
from harness.people import Person
from harness.waiting import eventually
from servers import growth, running
from texts import words

_GROUP = "everyone"
_CARDS = 20


async def browsers(run):
    """Memory for each browser, and CPU for each card that one receives, with 100 and with 1,000 connected.

    A browser is a person of their own, signed in, with a socket that offers compression. All are in one group, which
    is asked 20 questions, and each must receive them all. Both count `serve` and the store, net of what they cost with
    10 connected, so that a fixed cost does not pass for a saving. Memory is resident memory, read after the cards.
    Each repeat has a new server.
    """
    for _ in range(run.repeats):
        async with running() as server, http_session() as http, AsyncExitStack() as stack:
            audience = _Audience(server, http, stack, await new_agent(server, http))
            await audience.grow_to(run.scaled(10, least=1))
            await audience.show_cards()
            warm, base, before = len(audience), await audience.cpu_ms_per_card(), await server.memory()
            memory, cpu = [], []
            for size in (100, 1000):
                await audience.grow_to(run.scaled(size, least=len(audience) + 1))
                added = len(audience) - warm
                parts = [grown / added for grown in growth(base, await audience.cpu_ms_per_card())]
                cpu.append(run.cost(f"CPU per card and browser, {size:,} browsers", parts, "ms"))
                parts = [grown / added / 1000 for grown in growth(before, await server.memory())]
                memory.append(run.cost(f"memory per browser, {size:,} browsers", parts, "KB"))
            run.ratio("memory per browser, 1,000 browsers to 100", memory[1], memory[0], GROWTH_LIMIT)
            run.ratio("CPU per card and browser, 1,000 browsers to 100", cpu[1], cpu[0], GROWTH_LIMIT)


class _Audience:
    def __init__(self, server, http, stack, agent):
        self._server, self._http, self._stack, self._agent = server, http, stack, agent
        self._sockets, self._seen = [], Counter()

    def __len__(self):
        return len(self._sockets)

    async def grow_to(self, size):
        await each(range(len(self), size), self._join)

    async def _join(self, number):
        store, name = self._server.store, f"person-{number}"
        await store.people.add(name, groups=[_GROUP])
        code = (await store.devices.pair(name)).long_code
        reply = await Person(self._server.url, self._http).request("POST", "/api/session", {"code": code})
        person = Person(self._server.url, self._http, reply.headers["Set-Cookie"].partition(";")[0])
        socket = browser_socket(person, lambda card: self._seen.update([card["id"]]))
        self._sockets.append(await self._stack.enter_async_context(socket))

    async def cpu_ms_per_card(self):
        await self._server.quiet()
        return await self._server.cpu_ms_each(_CARDS, self.show_cards())

    async def show_cards(self):
        for number in range(_CARDS):
            card = await self._agent.submit(words(number), to=_GROUP)
            await eventually(lambda card=card: self._seen[card] == len(self), timeout=60, pause=0.005)
