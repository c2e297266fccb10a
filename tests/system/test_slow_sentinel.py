"""A Sentinel that does not reply, while only one replica confirms."""

import asyncio
import uuid
from contextlib import aclosing, suppress

import pytest

from askrelay_core.errors import StoreAway
from askrelay_core.identity import SAMPLE_TOKEN, Agent
from askrelay_core.questions.model import Ask, Content
from harness.processes import frozen
from harness.sentinel import ReplicatedRedis
from harness.stores import open_store
from harness.waiting import eventually


@pytest.fixture
async def group(tmp_path):
    async with ReplicatedRedis(tmp_path) as group:
        yield group


async def ask(store):
    """The key of a question that was accepted, else None."""
    question_id, question = str(uuid.uuid4()), Ask(Content("text", "Q"), 600_000)
    with suppress(StoreAway):
        await store.asking.ask(question_id, question, Agent(SAMPLE_TOKEN, "agent"), None)
        return f"askrelay:question:{question_id}"


async def test_a_sentinel_and_a_replica_that_are_lost_together_stop_nothing_for_long(group):
    async with open_store(group.url, redis_url=group.url) as store:
        await store.prepare()
        with frozen(group.replicas[0].pid, group.sentinels[-1].pid):
            await eventually(lambda: ask(store))
            assert all([await ask(store) for _ in range(5)])


async def test_a_sentinel_that_several_connections_passed_over_at_once_is_not_forgotten(group):
    passed_over, *others = group.sentinels
    primary = group.primary
    async with open_store(group.url, redis_url=group.url) as store, aclosing(store.events.wake_ups()) as wake_ups:
        with frozen(passed_over.pid):
            await asyncio.gather(store.prepare(), anext(wake_ups))
        for sentinel in others:
            sentinel.kill()
        primary.client.client_kill_filter(_type="normal")
        assert await eventually(lambda: ask(store))
