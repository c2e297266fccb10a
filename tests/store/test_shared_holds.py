"""Holds that start or end at the same time share a script, and each still gets its own reply."""

import asyncio
import math
import uuid

import pytest

from askrelay_core.errors import NotFound, StoreRefused
from askrelay_core.store.asking import Held, HoldRequest
from askrelay_core.store.scripts import asking as scripts
from harness.tenants import DAY, Tenants


@pytest.fixture
async def tenants(shared_server):
    async with Tenants(shared_server.store_url, uuid.uuid4().hex) as tenants:
        yield tenants
    tenants.redis.delete(*tenants.redis.keys(tenants.key("*")))


@pytest.fixture
def runs(monkeypatch):
    """The replies of each run of hold.lua."""
    hold, seen = scripts.hold, []

    async def recorded(*arguments, **named):
        reply = await hold(*arguments, **named)
        seen.append(reply.replies)
        return reply

    monkeypatch.setattr(scripts, "hold", recorded)
    return seen


async def asked(tenants, count, context=None):
    agent = await tenants.agent("ci")
    ids = await asyncio.gather(*(tenants.ask(agent, context) for _ in range(count)))
    return ids, HoldRequest(agent.token.id, math.inf)


async def hold_all(tenants, ids, hold):
    return await asyncio.gather(*(tenants.store.asking.hold(each, hold) for each in ids), return_exceptions=True)


def deadlines(tenants, ids):
    return [int(tenants.redis.hget(tenants.key("question", each), "expiresAt")) for each in ids]


async def test_a_crowds_holds_take_few_scripts_and_each_gets_its_own_reply(tenants, runs):
    (answered, *ids), hold = await asked(tenants, 130)
    for seconds, each in enumerate(ids[:10]):
        tenants.raw_store.age(each, seconds)
    await tenants.answer(answered)

    unknown, ended, *held = await hold_all(tenants, [str(uuid.uuid4()), answered, *ids], hold)
    assert isinstance(unknown, NotFound)
    assert (ended.question.id, ended.question.status) == (answered, "answered")
    assert held == [Held(deadline) for deadline in deadlines(tenants, ids)]
    assert [len(run) for run in runs] == [100, 31]

    released = await tenants.store.asking.release([(each, hold) for each in (*ids, str(uuid.uuid4()))])
    assert [reply.expires_at for reply in released] == [*deadlines(tenants, ids), None]


async def test_holds_on_large_expired_questions_are_all_answered_over_several_scripts(tenants, runs):
    ids, hold = await asked(tenants, 6, "漢" * 200_000)
    for each in ids:
        tenants.raw_store.age(each, 2 * DAY)
    results = await hold_all(tenants, ids, hold)
    assert [(result.question.id, result.question.status) for result in results] == [(each, "expired") for each in ids]
    assert len(runs) > 1


async def test_a_damaged_question_fails_only_its_own_hold(tenants):
    ids, hold = await asked(tenants, 3)
    tenants.redis.hset(tenants.key("question", ids[1]), "expiresAt", "soon")
    assert [type(result) for result in await hold_all(tenants, ids, hold)] == [Held, StoreRefused, Held]


async def test_a_hold_that_lingers_is_joined_by_a_later_one_which_outlives_it(tenants, runs):
    ids, hold = await asked(tenants, 2)
    first = asyncio.create_task(tenants.store.asking.hold(ids[0], hold, linger=0.05))
    for _ in range(5):
        await asyncio.sleep(0)
    first.cancel()
    assert isinstance(await tenants.store.asking.hold(ids[1], hold), Held)
    assert [len(run) for run in runs] == [2]
