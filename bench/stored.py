"""What the past costs: while it is kept, and once it has been cleared."""

import asyncio
import time
import uuid
from contextlib import AsyncExitStack

import redis

from askrelay.local.private_store import PrivateStore
from askrelay_core.identity import Agent
from askrelay_core.questions.validate import read_ask
from askrelay_core.store.asking import HoldRequest
from clients import AGENTS, desk_of, each, http_session, keep_busy, new_agent
from figures import GROWTH_LIMIT
from harness.agents import LEGACY, MODERN
from harness.people import sign_in
from harness.trail import drain
from harness.waiting import eventually
from servers import growth, running
from texts import HOUR_MS, answer_to, words

_CARDS = 20
_WARM_UP = 20
_RETENTION_SECONDS = 5
# Resident memory is never quite still. This allows about 30 bytes for each round trip.
_NO_GROWTH = 1.02


async def history(run):
    """An ask and an inbox load with 1,000 people and 100,000 ended questions, with 10,000, and with one person alone.

    The stores are filled through the real scripts (ask, answer, collect) while `serve` is stopped, and half of the
    questions are the measured person's. An ask is `ask_user` with `wait: false`, and its card on a socket. An inbox
    load is the session and a list of 20 pending cards. A history page is the 50 latest that ended. The cost is CPU of
    `serve` and the store, for 200 of each. The servers take turns request by request, so that the machine's drift
    falls on all alike. The one with no past is new for each repeat, and has only the measure's own questions.
    Memory is the store's `used_memory`, once all is archived, without the event stream (see `soak`).
    """
    async with running() as some, running() as many, http_session() as http:
        sizes = []
        for server, ended in ((some, 10_000), (many, 100_000)):
            size = await _fill(server, run.scaled(1000), run.scaled(ended, least=50))
            sizes.append(run.figure(f"memory per ended question, {ended:,} ended", size / 1000, "KB"))
        run.ratio("memory per ended question, 100,000 ended to 10,000", sizes[1], sizes[0], GROWTH_LIMIT)

        with_past = [await _User("10,000 ended", some).arrive(http), await _User("100,000 ended", many).arrive(http)]
        for _ in range(run.repeats):
            async with running() as new, AsyncExitStack() as sockets:
                users = [*with_past, await _User("no past", new).arrive(http)]
                for user in users:
                    user.desk = await sockets.enter_async_context(desk_of(user.person))
                await _compare(run, "ask", _User.ask, users)
                await asyncio.gather(*(user.cancel_asks() for user in users))
                await _compare(run, "inbox load", _User.load_inbox, users)
                await _compare(run, "history page", _User.load_history, with_past)


async def _compare(run, name, action, users):
    async def take_turns(count):
        for _ in range(count):
            for user in users:
                await action(user)
        await asyncio.gather(*(user.server.quiet() for user in users))
        return [sum(user.server.cpu()) for user in users]

    count = run.scaled(200)
    used = growth(await take_turns(_WARM_UP), await take_turns(count))
    some, many, *none = [
        run.figure(f"CPU per {name}, {user.past}", seconds * 1000 / count, "ms")
        for user, seconds in zip(users, used, strict=True)
    ]
    run.ratio(f"CPU per {name}, 100,000 ended to 10,000", many, some, GROWTH_LIMIT)
    if none:
        run.ratio(f"CPU per {name}, 1,000 people and 100,000 ended to none", many, none[0], 1.2)


async def _fill(server, people, ended):
    """Returns the bytes that the store uses for each question."""
    store = server.store
    agent = Agent(await store.tokens.authenticate(server.token), "filler")

    async def device_of(name):
        cookie = await store.devices.sign_in((await store.devices.pair(name)).long_code, "Filler")
        return await store.devices.authenticate(cookie)

    owner, others = await device_of("owner"), []

    async def add(number):
        await store.people.add(name := f"person-{number}", groups=[f"team-{number % 50}"])
        others.append(await device_of(name))

    async def ask_and_answer(number):
        device = owner if number % 2 else others[number // 2 % len(others)]
        question_id, question = str(uuid.uuid4()), words(number)
        await store.asking.ask(
            question_id, read_ask({"question": question, "to": device.person.name}, HOUR_MS), agent, None
        )
        await store.inbox.settle(question_id, device, "answered", answer_to(question))
        await store.asking.hold(question_id, HoldRequest(agent.token.id, time.time()))

    await each(range(people - 1), add)
    before = await _used_without_events(server)
    # A running server would spend longer on the events than the filling takes.
    with PrivateStore(server.data_dir).in_use(), redis.Redis.from_url(server.store_url) as client:
        await server.terminate()
        await each(range(ended), ask_and_answer, at_once=200)
        for stream in _event_streams(client):
            for group in client.xinfo_groups(stream):
                client.xgroup_setid(stream, group["name"], "$", client.xinfo_stream(stream)["entries-added"])
            client.xtrim(stream, maxlen=0, approximate=False)
        await server.start()
    assert (await store.figures()).settled["answered"] == ended
    await archive_now(server)
    return (await _used_without_events(server) - before) / ended


async def archive_now(server):
    """Does now what the archiver does within a minute."""

    async def is_packed():
        while await server.store.packing.step(delay_ms=0):
            pass
        return (await server.store.packing.backlog()).size == 0

    async def is_drained():
        await drain(server.store)
        return (await server.store.segments.backlog()).size == 0

    await eventually(is_packed, timeout=300, pause=0.1)
    await eventually(is_drained, timeout=300, pause=0.1)
    await server.store.archive.empty_trash(at_once=True)


class _User:
    def __init__(self, past, server):
        self.past, self.server, self._asked = past, server, []

    async def arrive(self, http):
        self.person, self._agent = await sign_in(self.server, http), await new_agent(self.server, http)
        for number in range(_CARDS):
            await self._agent.submit(words(f"standing {number}"), timeoutMs=HOUR_MS)
        return self

    async def ask(self):
        question = words(len(self._asked))
        self._asked.append(await self._agent.submit(question))
        assert await self.desk.card(question) == self._asked[-1]

    async def cancel_asks(self):
        while self._asked:
            assert (await self._agent.outcome("cancel_question", id=self._asked.pop()))["status"] == "cancelled"

    async def load_inbox(self):
        await self.person.get("/api/session")
        assert len(await self.person.questions()) == _CARDS

    async def load_history(self):
        assert (await self.person.get("/api/questions?status=settled&limit=50"))["questions"]


async def soak(run):
    """Memory after 100,000 whole round trips, against that after the first 10,000, each once retention has cleared.

    There are 16 agents, half on each revision. It runs once. Questions and the audit trail are kept for 5 s, and a
    reading waits a further 20 s for keys that expire. Memory is the resident memory of `serve` and the store's
    `used_memory`; the store's resident memory, which its allocator keeps, is given beside it. The event stream keeps
    handled entries for 10 minutes, which no setting shortens. So this checks that all are handled, and drops them.
    """
    days = _RETENTION_SECONDS / 86_400
    async with running(retention_days=days, audit_retention_days=days) as server, http_session() as http:
        person, total = await sign_in(server, http), run.scaled(100_000, least=10 * AGENTS)
        agents = [await new_agent(server, http, revision) for revision in (LEGACY, MODERN) * (AGENTS // 2)]
        readings = []
        async with desk_of(person) as desk:
            for name, count in (("10,000", total // 10), ("100,000", total - total // 10)):
                began = time.perf_counter()
                cpu = await server.cpu_ms_each(count, keep_busy(agents, count, desk.round_trip))
                run.figure(f"round trips up to {name}", count / (time.perf_counter() - began), "a second")
                run.cost(f"CPU per round trip up to {name}, erasing included", cpu, "ms")
                readings.append(await _cleared(run, server, person, name))
        assert (await server.store.figures()).settled["answered"] == total
    (memory_before, keys_before), (memory, keys) = readings
    run.ratio("memory after 100,000 round trips to that after 10,000", memory, memory_before, _NO_GROWTH)
    run.target("keys added for good by those round trips", keys - keys_before, 0, "keys")


async def _cleared(run, server, person, name):
    async def is_empty():
        return not (await person.get("/api/questions?status=settled&limit=1"))["questions"]

    await eventually(is_empty, timeout=120, pause=0.5)
    await asyncio.sleep(run.window * 2 / 3)
    with_events = (await server.store.figures()).used_bytes
    used = await _used_without_events(server)
    process, store = await server.memory()
    for what, size in {
        "resident memory of serve": process,
        "used by the store": used,
        "dropped from the event stream": with_events - used,
        "resident memory of the store": store,
    }.items():
        run.figure(f"after {name}: {what}", size / 1e6, "MB")
    with redis.Redis.from_url(server.store_url) as client:
        keys = client.info("keyspace")["db0"]
    run.figure(f"after {name}: keys that will expire", keys["expires"], "keys")
    return process + used, run.figure(f"after {name}: keys that will stay", keys["keys"] - keys["expires"], "keys")


async def _used_without_events(server):
    """Does now what the sweep does after 10 minutes."""
    with redis.Redis.from_url(server.store_url) as client:

        def is_handled(stream):
            last = client.xinfo_stream(stream)["last-generated-id"]
            return all(
                (group["last-delivered-id"], group["pending"]) == (last, 0) for group in client.xinfo_groups(stream)
            )

        await server.quiet()
        for stream in _event_streams(client):
            await eventually(lambda stream=stream: is_handled(stream), timeout=120)
            client.xtrim(stream, maxlen=0, approximate=False)
    await server.memory()
    return (await server.store.figures()).used_bytes


def _event_streams(client):
    """A stream with no consumer group is a record, which retention must clear."""
    return [stream for stream in client.scan_iter(count=10_000, _type="stream") if client.xinfo_groups(stream)]
