"""The worker in this process, on a real store, with a stand-in for each chat service in turn."""

import asyncio
import uuid
from contextlib import asynccontextmanager

import pytest

from askrelay_core.identity import COMMAND, Agent, Person
from askrelay_core.push import policy
from askrelay_core.questions.model import Ask
from askrelay_core.questions.validate import read_ask
from askrelay_core.settings import Settings
from askrelay_push import app
from askrelay_push.chat import listener, outbox
from harness.slack import Slack
from harness.stores import RawStore
from harness.telegram import Telegram
from harness.waiting import eventually


class Scene:
    def __init__(self, raw_store, store, service, agent):
        self.raw_store, self.redis, self.store, self.service, self.agent = (
            raw_store,
            raw_store.redis,
            store,
            service,
            agent,
        )

    @asynccontextmanager
    async def worker(self, **settings):
        worker = app.PushWorker(self.store, Settings(data_dir=".", **self.service.settings | settings))
        running = asyncio.create_task(worker.run())
        try:
            yield worker
            assert not running.done(), running.exception()
        finally:
            running.cancel()
            await asyncio.wait([running])

    async def device(self, name="owner"):
        cookie = await self.store.devices.sign_in((await self.store.devices.pair(name)).short_code, "Laptop")
        return await self.store.devices.authenticate(cookie)

    async def code(self, name="owner", **options):
        return await self.store.chats.new_code(self.service.NAME, name, **options)

    async def linked(self, name="owner", *groups, language="en", **options):
        """Returns a user of the chat service who is linked to this person."""
        if name != "owner":
            await self.store.people.add(name, groups=groups)
        await eventually(lambda: self.service.listeners)
        user = await self.service.user(name, language).link(await self.code(name, **options))
        # The code ended Telegram's long poll, and the bot's reply can overtake its next one.
        await eventually(lambda: self.service.listeners)
        return user

    async def ask(self, question="Ship it?", *, content=None, to=None, **arguments):
        question_id = str(uuid.uuid4())
        content = content or read_ask({"question": question, **arguments}, 600_000).content
        await self.store.asking.ask(question_id, Ask(content, 600_000, to=to, wait=False), self.agent, None)
        return question_id

    async def asked(self, user, question="Ship it?", **arguments):
        """Asks, and returns the question's id with the user's message."""
        count = len(user.messages)
        question_id = await self.ask(question, **arguments)
        # The bot's reply to something earlier may still be on its way, and has no buttons.
        return question_id, (await eventually(lambda: [each for each in user.messages[count:] if each.buttons]))[0]

    async def question(self, question_id):
        return await self.store.inbox.read(question_id, Person("owner", "owner", admin=True))

    async def status(self, question_id):
        return (await self.question(question_id)).status

    async def destinations(self):
        return await self.store.destinations.all()

    async def unlink(self):
        for destination in await self.destinations():
            await self.store.destinations.remove(destination.id, COMMAND)

    def trail(self, event):
        return [entry for _, entry in self.redis.xrange(self.raw_store.key("audit")) if entry["event"] == event]


@pytest.fixture(params=[Telegram, Slack], ids=lambda service: service.NAME)
async def service(request):
    async with request.param() as service:
        yield service


@pytest.fixture
async def idle_scene(shared_server, service, monkeypatch):
    """Gives a scene with no worker running, under a prefix of its own in the shared server's Redis."""
    # These tests are about what is sent, so nothing waits.
    monkeypatch.setattr(policy, "SHOW_WINDOW_MS", 0)
    monkeypatch.setattr(policy, "LONGEST_BACK_OFF_SECONDS", 0.01)
    for module in (app, outbox):
        monkeypatch.setattr(module, "_LINGER_SECONDS", 0)
        monkeypatch.setattr(module, "_POLL_SECONDS", 0.02)
    monkeypatch.setattr(listener, "_RENEW_SECONDS", 0.05)
    raw_store = RawStore(shared_server.store_url, "chat-tests")
    try:
        async with raw_store.store() as store:
            await store.prepare()
            agent = Agent(await store.tokens.authenticate(await store.tokens.create("ci")), "ci")
            yield Scene(raw_store, store, service, agent)
        lasting = [
            name for name, entry in raw_store.check_keys().items() if entry.family == "chat" and not entry.permanent
        ]
        assert [name for name in lasting if raw_store.redis.ttl(raw_store.key(name)) == -1] == []
    finally:
        raw_store.redis.delete(*raw_store.redis.keys(raw_store.key("*")))


@pytest.fixture
async def scene(idle_scene):
    async with idle_scene.worker():
        yield idle_scene
