"""When an ending counts as received by its agent, and that a result waits for no write to disk."""

import math

import pytest

from askrelay_core.store.asking import HoldRequest
from harness.tenants import Tenants


@pytest.fixture
async def tenants(own_redis):
    """Has a Redis to itself, so that every write there is the test's."""
    async with Tenants(own_redis.url, "askrelay") as tenants:
        yield tenants


def writes(tenants):
    return tenants.redis.info("persistence")["rdb_changes_since_last_save"]


async def collected_at(tenants, question_id):
    return (await tenants.store.inbox.read(question_id, tenants.device.person)).collected_at


@pytest.mark.parametrize("key", [None, "deploy"])
async def test_reading_an_answer_writes_only_if_a_key_leads_to_it(tenants, key):
    agent, asking = await tenants.agent("ci"), tenants.store.asking
    question_id = await tenants.ask(agent, key=key)
    await tenants.answer(question_id)

    before = writes(tenants)
    watched = await asking.watch([(question_id, HoldRequest(agent.token.id, math.inf))])
    assert (watched.finished[0].answer, watched.to_collect) == ("Yes", [question_id])
    assert (writes(tenants) > before, bool(await collected_at(tenants, question_id))) == (bool(key), bool(key))

    await asking.collect(watched.to_collect)
    assert await collected_at(tenants, question_id)


async def test_a_late_collect_leaves_a_pending_question_and_an_erased_one_alone(tenants):
    question_id = await tenants.ask(await tenants.agent("ci"))
    before = writes(tenants)
    await tenants.store.asking.collect([question_id, "erased"])
    assert writes(tenants) == before
