"""A store with no service running on it, so that a test decides when it is swept, and tokens that fill it."""

import uuid

from askrelay_core.identity import Agent
from askrelay_core.questions.model import Ask, Content
from harness.stores import RawStore
from harness.trail import drain

DAY = 86_400


class Tenants:
    def __init__(self, url, prefix="askrelay", files_url="", **settings):
        self.raw_store = RawStore(url, prefix, files_url)
        self.store, self.redis, self.key = self.raw_store.store(**settings), self.raw_store.redis, self.raw_store.key

    async def __aenter__(self):
        await self.store.prepare()
        devices = self.store.devices
        self.device = await devices.authenticate(await devices.sign_in((await devices.pair("owner")).long_code, "Test"))
        return self

    async def __aexit__(self, *_):
        await self.store.__aexit__()

    async def agent(self, name, session=None):
        return Agent(await self.store.tokens.authenticate(await self.store.tokens.create(name)), "bot", None, session)

    async def ask(self, agent, context=None, question="Ship it?", question_id=None, **options):
        ask = Ask(Content("text", question, context), DAY * 1000, **options)
        return (await self.store.asking.ask(question_id or str(uuid.uuid4()), ask, agent, None)).question.id

    async def answer(self, question_id, answer="Yes"):
        return await self.store.inbox.settle(question_id, self.device, "answered", answer)

    async def sweep_all(self):
        while not (pause := await self.store.sweep()):
            if pause is None:
                await self.store.prepare()

    async def archive_now(self):
        """Does what an archiver would do within a minute."""
        await drain(self.store)
        while await self.store.packing.step(delay_ms=0):
            pass

    async def held(self):
        """Returns each token's bytes, by its name."""
        return {record.token.name: record.stored_bytes for record in await self.store.tokens.all()}

    async def held_by_a_new_count(self):
        self.redis.delete(*self.redis.keys(self.key("usage*")), "nothing")
        await self.store.tokens.count_usage()
        return await self.held()

    def pending(self):
        return self.redis.zcard(self.key("asked"))

    def all_text(self):
        """Returns every key's name and value in one text."""
        redis = self.redis
        read = {
            "string": redis.get,
            "hash": redis.hgetall,
            "set": redis.smembers,
            "zset": lambda key: redis.zrange(key, 0, -1),
            "stream": redis.xrange,
            "none": lambda _: None,
        }
        return repr({key: read[redis.type(key)](key) for key in redis.scan_iter(self.key("*"), count=1000)})
