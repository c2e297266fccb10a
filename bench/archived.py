"""What ended questions cost once their large parts are in the object store, and what reading them back costs."""

import asyncio
import tempfile
import time
import uuid
from contextlib import AsyncExitStack
from functools import cache
from pathlib import Path

import redis

from askrelay_core.identity import Agent
from askrelay_core.questions.kinds.permission import read_approval
from askrelay_core.questions.model import Ask
from askrelay_core.questions.validate import read_ask
from askrelay_core.store.asking import HoldRequest
from clients import desk_of, each, http_session, new_agent
from harness.people import redeem
from harness.released import RELEASE, install_release
from harness.rest import RestAgent
from harness.stores import open_store
from servers import growth, running
from stored import archive_now
from texts import HOUR_MS, answer_to, words

_KEPT_BYTES = 2048
_COST_LIMIT = 1.2
# Asks are refused at 80% of maxmemory, and history is kept for 30 days.
_ROOM, _DAYS = 0.8 * 512 * 2**20, 30
_PAGE = 50


@cache
def _prose(length):
    return " ".join(uuid.uuid4().hex[: 2 + place % 7] for place in range(length // 5))[:length]


def _question(number, **arguments):
    return read_ask({"question": words(number), **arguments}, HOUR_MS)


# Each gives an ask and its answer.
_SHAPES = {
    "200 characters": lambda n: (_question(n), answer_to(words(n))),
    "the largest that needs no object": lambda n: (_question(n), _prose(390)),
    "with both kinds of key": lambda n: (_question(n, key=f"key-{n}"), answer_to(words(n))),
    "a context of 2 KB": lambda n: (_question(n, context=_prose(2000)), "Yes"),
    # With the rest of its text, this one is just over one of the allocator's sizes, which wastes the most.
    "a context of 3.8 KB": lambda n: (_question(n, context=_prose(3800)), "Yes"),
    "a context of 50 KB": lambda n: (_question(n, context=_prose(50_000)), "Yes"),
    "an answer of 5 KB": lambda n: (_question(n), _prose(5000)),
    "an approval of 3 KB": lambda n: (
        Ask(read_approval({"tool_name": "Bash", "input": {"command": _prose(3000)}}), HOUR_MS, fixed_deadline=True),
        {"behavior": "allow"},
    ),
}


async def archived(run):
    """Redis's memory for each ended question, for 1,000 of each shape, and what is left after history's retention.

    Each is asked in a session, shown on a device, answered and collected through the real scripts, and `serve`'s own
    archiver then moves it and its audit records to a folder. The figure is the growth of MEMORY USAGE over all keys
    but the event stream (see `soak`), so it has every index, and the references to the audit trail. A listed context
    is taken off before the target is checked. Questions a day are 80% of 512 MB, for 30 days of history and a year of
    what is left after that in keys that do not expire.
    """
    count, sizes = run.scaled(1000), {}
    async with running() as server:
        store = server.store
        agent = Agent(await store.tokens.authenticate(server.token), "shop", "claude-code", uuid.uuid4().hex)
        device = await store.devices.authenticate(
            await store.devices.sign_in((await store.devices.pair("owner")).long_code, "Filler")
        )

        async def add(shape, count):
            async def ask_and_answer(number):
                question_id, (ask, answer) = str(uuid.uuid4()), shape(number)
                await store.asking.ask(question_id, ask, agent, None, question_id if ask.key else None)
                await store.pushes.mark_shown(question_id, device.id)
                await store.inbox.settle(question_id, device, "answered", answer)
                await store.asking.hold(question_id, HoldRequest(agent.token.id, time.time()))

            await each(range(count), ask_and_answer, at_once=20)
            return await _used_once_archived(server)

        # This makes the keys that every installation has, so that none counts as growth.
        await add(_SHAPES["an answer of 5 KB"], 2)
        await _erase_history(server)
        empty = await _used_once_archived(server, with_expiring=False)
        for name, shape in _SHAPES.items():
            before = await _used_once_archived(server)
            size = sizes[name] = (await add(shape, count) - before) / count
            run.figure(f"kept per question, {name}", size, "B")
            context = len(shape(0)[0].content.context or "")
            run.target(f"kept beside a listed context, {name}", size - context * (context < 4096), _KEPT_BYTES, "B")
            await _erase_history(server)
        left = max(await _used_once_archived(server, with_expiring=False) - empty, 0) / (count * len(_SHAPES))
        run.figure("kept per question after retention", left, "B")
        with redis.Redis.from_url(server.store_url) as client:
            keys = client.keys("*:question:*") + client.keys("*:key:*")
        objects = await store.archive.list("bodies/")
        run.target("keys and objects of questions after retention", len(keys + objects), 0, "left")
    for name, size in sizes.items():
        run.figure(f"questions in 512 MB, {name}", _ROOM / max(size * _DAYS + left * (365 - _DAYS), 1), "a day")


async def _used_once_archived(server, *, with_expiring=True):
    await archive_now(server)
    with redis.Redis.from_url(server.store_url) as client, client.pipeline(transaction=False) as measuring:
        for name in set(client.scan_iter(count=10_000)):
            if not name.endswith(b":events") and (with_expiring or client.ttl(name) == -1):
                measuring.memory_usage(name, samples=0)
        return sum(filter(None, measuring.execute()))


async def _erase_history(server):
    async with open_store(server.store_url, retention_days=1e-12) as store:
        await store.prepare()
        while await store.sweep() == 0:
            pass


async def against_release(run):
    """The CPU of an ask and of a history page, against the last release's, which has everything in Redis.

    Both run `serve`, take the same questions over /v1, and then take turns request by request. The cost is CPU of
    `serve` and the store. An ask is `ask_user` with `wait: false`, and its card on a socket. A page has 50 ended
    questions, which this version has archived. Only a page of long answers reads objects, from a folder. That one is
    measured twice: read again and again, as the newest page is, and with each page read for the first time.
    """
    pages = run.scaled(10, least=1)
    with tempfile.TemporaryDirectory() as folder:
        release = install_release(Path(folder))
        async with (
            running() as new,
            running(program=release) as old,
            http_session() as http,
            AsyncExitStack() as sockets,
        ):
            users = [await _User().arrive(server, http) for server in (new, old)]

            async def fill(count, answer, **arguments):
                await asyncio.gather(*(user.add_history(count, answer, **arguments) for user in users))
                await archive_now(new)

            for name, answer, arguments in (
                ("200 characters", "Yes", {}),
                ("contexts of 50 KB", "Yes", {"context": _prose(50_000)}),
                ("answers of 5 KB, read again", _prose(5000), {}),
            ):
                await fill(_PAGE, answer, **arguments)
                await _take_turns(users, _User.load_newest_page, 5)
                for _ in range(run.repeats):
                    await _compare(run, f"history page, {name}", users, _User.load_newest_page, run.scaled(200))
            for _ in range(run.repeats):
                await fill(pages * _PAGE, _prose(5000))
                for user in users:
                    user.cursor = ""
                await _compare(run, "history page, answers of 5 KB, first read", users, _User.load_next_page, pages)

            for user in users:
                user.desk = await sockets.enter_async_context(desk_of(user.person))
            await _take_turns(users, _User.ask, 20)
            for _ in range(run.repeats):
                await _compare(run, "ask", users, _User.ask, run.scaled(300))


async def _take_turns(users, action, count):
    for _ in range(count):
        for user in users:
            await action(user)
    await asyncio.gather(*(user.server.quiet() for user in users))
    return [sum(user.server.cpu()) for user in users]


async def _compare(run, name, users, action, count):
    new, old = growth(await _take_turns(users, action, 0), await _take_turns(users, action, count))
    run.figure(f"CPU per {name}", new * 1000 / count, "ms")
    run.figure(f"CPU per {name}, at {RELEASE}", old * 1000 / count, "ms")
    run.ratio(f"CPU per {name}, to that at {RELEASE}", new, old, _COST_LIMIT)


class _User:
    async def arrive(self, server, http):
        self.server, self._asked = server, 0
        self.person = await redeem(server.url, http, (await server.pair())["code"])
        self._agent, self._program = await new_agent(server, http), RestAgent(server, http, server.token)
        return self

    async def add_history(self, count, answer, **arguments):
        async def ask_and_answer(number):
            asked = await self._program.ask(question=words(number), **arguments)
            await self.person.answer(asked["id"], answer)
            await self._program.request("GET", f"questions/{asked['id']}")

        await each(range(count), ask_and_answer, at_once=10)

    async def ask(self):
        self._asked += 1
        question = words(self._asked)
        assert await self._agent.submit(question) == await self.desk.card(question)

    async def load_newest_page(self):
        self.cursor = ""
        await self.load_next_page()

    async def load_next_page(self):
        page = await self.person.get(f"/api/questions?status=settled&limit={_PAGE}&cursor={self.cursor}")
        assert [question.get("unavailable") for question in page["questions"]] == [None] * _PAGE
        self.cursor = page["next"]
