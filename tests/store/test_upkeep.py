"""Retention, the stream, the format version, and a store that is full."""

import asyncio
import time
import uuid
from contextlib import aclosing

import pytest

from askrelay_core.errors import NotFound, StoreFull
from askrelay_core.identity import Agent
from askrelay_core.questions.model import Ask, Content
from harness.stores import RawStore
from harness.waiting import eventually

DAY = 86_400


class Scene:
    """A prepared store with no service running on it, an agent and a signed-in owner."""

    def __init__(self, url, prefix):
        self.raw_store = RawStore(url, prefix)
        self.store, self.redis, self.events = self.raw_store.store(), self.raw_store.redis, self.raw_store.key("events")

    async def __aenter__(self):
        await self.store.prepare()
        self.agent = Agent(await self.store.tokens.authenticate(await self.store.tokens.create("agent")), "agent")
        self.device = await self.sign_in()
        return self

    async def __aexit__(self, *_):
        await self.store.__aexit__()

    async def sign_in(self):
        devices = self.store.devices
        return await devices.authenticate(await devices.sign_in((await devices.pair("owner")).short_code, "Test"))

    async def ask(self, **options):
        ask = Ask(Content("text", "Q"), 7 * DAY * 1000, **options)
        return (await self.store.asking.ask(str(uuid.uuid4()), ask, self.agent, None)).question.id

    def add_entries(self, *ages):
        return [self.redis.xadd(self.events, {"kind": "x"}, id=f"{int((time.time() - age) * 1000)}-0") for age in ages]

    def entries(self):
        return [entry for entry, _ in self.redis.xrange(self.events)]


@pytest.fixture
async def scene(shared_server):
    # A prefix that would break out of a Lua string, if it were not kept as text.
    async with Scene(shared_server.store_url, f"it's-{uuid.uuid4().hex}\"") as scene:
        yield scene
    await scene.raw_store.clear()


async def test_ended_questions_and_notices_go_after_the_retention(scene):
    old, recent, pending = await scene.ask(key="k"), await scene.ask(), await scene.ask()
    for question_id, days in ((old, 30.01), (recent, 29.99)):
        await scene.store.inbox.settle(question_id, scene.device, "answered", "A")
        scene.raw_store.age(question_id, days * DAY)
    for message in ("old", "recent"):
        await scene.store.notices.send(message, None, scene.agent)
    owner = scene.device.person
    [_, old_notice], _ = await scene.store.notices.page(owner, 10)
    scene.redis.zincrby(scene.raw_store.key("notices"), -30.01 * DAY * 1000, old_notice.id)

    await scene.store.sweep()
    assert [q.id for q in (await scene.store.inbox.page(owner, "settled", 10))[0]] == [recent]
    assert [q.id for q in (await scene.store.inbox.page(owner, "pending", 10))[0]] == [pending]
    assert [n.message for n in (await scene.store.notices.page(owner, 10))[0]] == ["recent"]
    with pytest.raises(NotFound):
        await scene.store.inbox.read(old, owner)


async def test_the_stream_keeps_what_is_recent_or_unhandled_for_a_day_at_most(scene):
    ancient, handled, unacknowledged, unread, recent = scene.add_entries(DAY + 60, 3000, 2000, 1000, 500)
    scene.redis.xgroup_create(scene.events, "group", ancient)
    scene.redis.xgroup_create(scene.events, "a day behind", 0)
    await scene.store.sweep()
    assert [group["name"] for group in scene.redis.xinfo_groups(scene.events)] == ["group"]
    assert scene.entries() == [handled, unacknowledged, unread, recent]

    scene.redis.xreadgroup("group", "member", {scene.events: ">"}, count=2)
    scene.redis.xack(scene.events, "group", handled)
    await scene.store.sweep()
    assert scene.entries() == [unacknowledged, unread, recent]

    scene.redis.xreadgroup("group", "member", {scene.events: ">"})
    scene.redis.xack(scene.events, "group", unacknowledged, unread, recent)
    await scene.store.sweep()
    assert scene.entries() == [recent]


async def test_the_stream_holds_no_text(scene):
    question_id = await scene.ask()
    await scene.store.inbox.settle(question_id, scene.device, "answered", "secret")
    assert [fields for _, fields in scene.redis.xrange(scene.events)] == [
        {"kind": "question", "id": question_id, "version": version} for version in "12"
    ]


async def test_a_member_takes_over_what_a_dead_one_left_and_says_when_its_group_was_lost(scene):
    scene.redis.xgroup_create(scene.events, "group", "$", mkstream=True)
    question_id = await scene.ask()
    [[_, [(entry, _)]]] = scene.redis.xreadgroup("group", "dead", {scene.events: ">"})
    scene.redis.xclaim(scene.events, "group", "dead", 0, [entry], idle=60_000)

    batches = asyncio.Queue()
    member = asyncio.create_task(scene.store.events.handle("group", batches.put))
    try:
        [event] = await batches.get()
        [(_, subject)] = await scene.store.events.with_subjects([event])
        assert (subject.record.id, event.version, subject.people) == (question_id, 1, ["owner"])
        await eventually(lambda: scene.redis.xpending(scene.events, "group")["pending"] == 0)

        scene.redis.xgroup_destroy(scene.events, "group")
        assert [event.is_gap_of("group") for event in await batches.get()] == [True]
    finally:
        member.cancel()
        await asyncio.wait([member])


async def test_installations_on_one_server_do_not_hear_each_other(own_redis):
    places = [(f"{own_redis.url}/0", "a"), (f"{own_redis.url}/1", "a"), (f"{own_redis.url}/0", "b")]
    async with Scene(*places[0]) as one, Scene(*places[1]) as two, Scene(*places[2]) as three:
        assert len({scene.store.installation for scene in (one, two, three)}) == 3
        async with aclosing(one.store.events.socket_messages()) as messages:
            assert await anext(messages) is None
            for scene in (two, three, one):
                await scene.store.events.publish_socket_message("own" if scene is one else "foreign")
            assert await anext(messages) == "own"


async def test_a_filling_store_refuses_asks_first_and_answers_never(own_redis):
    async with Scene(own_redis.url, "askrelay") as scene:
        question_id = await scene.ask()
        scene.redis.set("ballast", "x" * 20_000_000)

        def used():
            return scene.redis.info("memory")["used_memory"]

        # Until the buffers that carried the ballast have been given back.
        await eventually(lambda: used() < 27_000_000)
        scene.redis.config_set("maxmemory", int(used() / 0.7))
        await scene.ask()
        scene.redis.config_set("maxmemory", int(used() / 0.9))
        with pytest.raises(StoreFull, match="80%"):
            await scene.ask()
        with pytest.raises(StoreFull):
            await scene.store.notices.send("M", None, scene.agent)

        scene.redis.config_set("maxmemory", used() // 2)
        scene.redis.script_flush()
        await scene.store.prepare()
        answered = await scene.store.inbox.settle(question_id, await scene.sign_in(), "answered", "A")
        assert answered.answer == "A"
