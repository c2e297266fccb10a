"""What the store lets a worker send, and when. No worker runs here: each test claims, and moves time on, by itself."""

import uuid

import pytest

from askrelay_core.callbacks import GIVE_UP_MS, Try
from askrelay_core.identity import Agent
from askrelay_core.questions.validate import read_posted_ask
from harness.stores import RawStore

DOWN, TAKEN = Try(fault="unreachable"), Try(204)


class Queue:
    def __init__(self, raw_store, store):
        self.raw_store, self.redis, self.store, self.tokens = raw_store, raw_store.redis, store, {}

    async def end(self, count=1, name="app"):
        if name not in self.tokens:
            self.tokens[name] = await self.store.tokens.authenticate(await self.store.tokens.create(name))
            await self.store.callbacks.set(name, "http://127.0.0.1/")
        ids = [str(uuid.uuid4()) for _ in range(count)]
        for each in ids:
            await self.store.asking.ask(each, read_posted_ask({"question": "Q"}), Agent(self.tokens[name], name), None)
            await self.store.asking.cancel(each, self.tokens[name], "Done.")
        return ids

    async def claim(self):
        return (await self.store.callbacks.claim())[0]

    async def send(self, tried):
        """Gives each ending that is due this result, and returns their ids."""
        claims = await self.claim()
        for claim in claims:
            await self.store.callbacks.finish(claim, tried)
        return [claim.id for claim in claims]

    async def drain(self, tried=TAKEN):
        sent = []
        while more := await self.send(tried):
            sent += more
        return sent

    def pass_time(self, seconds):
        for token in self.tokens.values():
            record = self.raw_store.key("callback", token.id)
            for field in {"failedAt", "notBefore", "hurriedAt"} & set(self.redis.hkeys(record)):
                self.redis.hincrby(record, field, -seconds * 1000)
            for index in (f"{record}:queue", f"{record}:sending", self.raw_store.key("callbacks")):
                for member in self.redis.zrangebyscore(index, 1e12, "+inf"):
                    self.redis.zincrby(index, -seconds * 1000, member)

    async def counts(self):
        record = await self.store.callbacks.named("app")
        return record and (record.waiting, record.failed)


@pytest.fixture
async def queue(shared_server):
    raw_store = RawStore(shared_server.store_url, uuid.uuid4().hex)
    async with raw_store.store() as store:
        await store.prepare()
        yield Queue(raw_store, store)
    await raw_store.clear()
    raw_store.redis.delete(*raw_store.redis.keys(raw_store.key("*")))


async def test_a_token_has_eight_in_flight_at_most_and_a_claim_lapses(queue):
    ids, [other] = await queue.end(10), await queue.end(name="other")
    first = await queue.claim()
    assert {claim.id for claim in first} == {*ids[:8], other}
    assert await queue.claim() == []

    queue.pass_time(20)
    assert sorted(await queue.drain()) == sorted([*ids, other])
    await queue.store.callbacks.finish(first[0], DOWN)
    assert await queue.counts() == (0, 0)


async def test_a_receiver_that_is_down_gets_two_tries_a_minute_and_then_the_whole_backlog(queue):
    ids = await queue.end(45)
    for _ in range(10):
        await queue.drain(DOWN)
        queue.pass_time(30)
    tries = 0
    for _ in range(30):
        tries += len(await queue.drain(DOWN))
        queue.pass_time(10)
    assert tries == 10

    queue.pass_time(30)
    assert sorted(await queue.drain()) == sorted(ids)


async def test_endings_that_the_receiver_refuses_hold_up_no_new_one(queue):
    await queue.end(5)
    for _ in range(8):
        queue.pass_time(300)
        assert await queue.drain(Try(500))

    new = await queue.end(2)
    assert await queue.send(TAKEN) == new


async def test_retry_after_pauses_the_whole_callback(queue):
    await queue.end()
    await queue.send(Try(429, retry_after_seconds=600))
    await queue.end()
    queue.pass_time(500)
    assert await queue.claim() == []
    queue.pass_time(100)
    assert len(await queue.drain()) == 2


async def test_an_ending_fails_after_three_days_and_gets_three_more_when_it_is_sent_again(queue):
    [question_id] = await queue.end()
    queue.raw_store.age(question_id, GIVE_UP_MS / 1000)
    await queue.send(DOWN)
    queue.pass_time(3600)
    assert (await queue.claim(), await queue.counts()) == ([], (0, 1))

    await queue.store.callbacks.resend("app")
    assert (await queue.send(DOWN), await queue.counts()) == ([question_id], (1, 0))
    await queue.store.callbacks.resend("app")
    assert (await queue.send(TAKEN), await queue.counts()) == ([question_id], (0, 0))


async def test_a_new_address_gets_what_waits_and_what_was_in_flight_at_once(queue):
    ids = await queue.end(2)
    paused, in_flight = await queue.claim()
    await queue.store.callbacks.finish(paused, Try(503, retry_after_seconds=3000))
    await queue.store.tokens.rotate("app")

    secret = await queue.store.callbacks.set("app", "http://127.0.0.1/new")

    claims = await queue.claim()
    assert {(each.id, each.url, each.secret) for each in claims} == {(i, "http://127.0.0.1/new", secret) for i in ids}
    assert secret != in_flight.secret


@pytest.mark.slow
async def test_what_waits_counts_in_the_tokens_share_until_the_callback_is_removed(queue):
    async def held():
        return int(queue.redis.hget(queue.raw_store.key("usage"), queue.tokens["app"].id))

    await queue.end(450)
    await queue.claim()
    before = await held()
    await queue.store.callbacks.remove("app")
    assert before - await held() == 450 * 200
    assert queue.redis.keys(queue.raw_store.key("callback*")) == []


async def test_a_revoked_tokens_callback_goes_once_it_has_had_everything(queue):
    [ended] = await queue.end()
    await queue.store.tokens.revoke("app")
    await queue.send(DOWN)
    assert (await queue.store.callbacks.named("app")).is_revoked
    await queue.store.callbacks.resend("app")
    assert await queue.drain() == [ended]
    assert queue.redis.keys(queue.raw_store.key("callback*")) == []


async def test_retention_takes_an_ending_that_waits_and_counts_it(queue):
    in_flight, kept = await queue.end(2)
    claim, _ = await queue.claim()
    queue.raw_store.age(in_flight, 31 * 86_400)
    await queue.raw_store.sweep()
    await queue.store.callbacks.finish(claim, DOWN)

    assert not queue.redis.exists(queue.raw_store.key("question", in_flight))
    assert (await queue.store.figures()).callback_results["erased"] == 1
    queue.pass_time(20)
    assert await queue.drain() == [kept]
