"""Work on many questions, or on large ones, is done a batch at a time, and is finished even if its caller dies."""

import asyncio
import math
import uuid
from dataclasses import replace

import pytest
from structlog.testing import capture_logs

from askrelay_core.errors import AskrelayError, NotFound, StoreAway
from askrelay_core.identity import COMMAND
from askrelay_core.push import policy
from askrelay_core.questions.model import Reason
from askrelay_core.store import tokens
from askrelay_core.store.asking import HoldRequest
from askrelay_core.store.scripts import asking as asking_scripts
from askrelay_core.store.scripts import pushes as push_scripts
from askrelay_core.store.scripts.shared import ActorArguments
from askrelay_core.store.scripts.tokens import revoke_token
from harness.tenants import DAY, Tenants

# More than one batch of each.
MANY_SMALL, FEW_LARGE = (130, None), (6, "漢" * 200_000)
both_sizes = pytest.mark.parametrize(("count", "context"), [MANY_SMALL, FEW_LARGE], ids=["many", "large"])


@pytest.fixture
async def tenants(shared_server):
    async with Tenants(shared_server.store_url, uuid.uuid4().hex) as tenants:
        yield tenants
    tenants.raw_store.check_keys()
    tenants.redis.delete(*tenants.redis.keys(tenants.key("*")))


async def ask_many(tenants, agent, count, context, **options):
    return await asyncio.gather(*(tenants.ask(agent, context, **options) for _ in range(count)))


async def first_batch_of_revoke(tenants, change_id="one"):
    return await revoke_token(
        tenants.store._connection,
        name_key="ci",
        reason=Reason.TOKEN_REVOKED,
        change_id=change_id,
        actor=ActorArguments.of(COMMAND),
    )


async def events(tenants, name):
    return [record async for page in tenants.store.audit.pages() for record in page if record["event"] == name]


@both_sizes
async def test_a_killed_revoke_leaves_nothing_to_answer_and_the_sweep_finishes_it(tenants, count, context):
    agent = await tenants.agent("ci")
    ids = await ask_many(tenants, agent, count, context)
    reply = await first_batch_of_revoke(tenants)
    assert 2 < reply.left == tenants.pending() < reply.pending == count
    assert await first_batch_of_revoke(tenants) == reply

    answered, waited_for, *_ = tenants.redis.zrange(tenants.key("asked"), 0, -1)
    with pytest.raises(AskrelayError):
        await tenants.answer(answered)
    held = await tenants.store.asking.hold(waited_for, HoldRequest(agent.token.id, math.inf))
    assert (held.question.status, held.question.reason) == ("cancelled", Reason.TOKEN_REVOKED)

    await tenants.sweep_all()
    assert sorted(record["id"] for record in await events(tenants, "cancelled")) == sorted(ids)
    assert not tenants.redis.exists(tenants.key("cancelling"), tenants.key("asked"))


async def test_a_revoke_that_loses_the_store_says_what_is_left_and_can_be_run_again(tenants, monkeypatch):
    await ask_many(tenants, await tenants.agent("ci"), *FEW_LARGE)

    async def away(*_, **__):
        raise StoreAway

    with monkeypatch.context() as outage:
        outage.setattr(tokens, "continue_cancelling", away)
        assert 0 < (await tenants.store.tokens.revoke("ci")).left == tenants.pending()
    revoked = await tenants.store.tokens.revoke(" CI ")
    assert (revoked.name, revoked.pending, revoked.left, tenants.pending()) == ("ci", 6, 0, 0)
    assert len(await events(tenants, "token_revoked")) == 1
    with pytest.raises(NotFound):
        await tenants.store.tokens.revoke("ci")


@both_sizes
async def test_a_session_ends_in_batches(tenants, count, context):
    first = await tenants.agent("ci", "first")
    for agent in (first, replace(first, session="second")):
        await ask_many(tenants, agent, count, context)
    await tenants.store.asking.end_session("first")
    assert tenants.pending() == count

    connection = tenants.store._connection
    reply = await asking_scripts.end_session(connection, session="second", reason=Reason.SESSION_ENDED, patience=None)
    assert 0 < reply.left == tenants.pending() < count
    await tenants.sweep_all()
    assert tenants.pending() == 0


async def test_every_question_of_an_unknown_clients_session_gets_its_time_to_be_collected(tenants):
    await ask_many(tenants, await tenants.agent("ci", "session"), *MANY_SMALL)
    await tenants.store.asking.end_session("session", 300_000)
    assert tenants.redis.zcard(tenants.key("unattended")) == tenants.pending() == 130


@both_sizes
async def test_a_host_that_moves_on_withdraws_all_of_its_cards_and_no_later_one(tenants, count, context):
    agent, connection = await tenants.agent("ci", "session"), tenants.store._connection
    await ask_many(tenants, agent, count, context, mark="turn:1")
    other = await tenants.ask(agent, mark="other")
    step = {"session": "session", "mark": "turn", "reason": Reason.HOST_MOVED_ON}
    cursor, last_order = await asking_scripts.move_on(connection, **step, cursor="0", last_order=None)
    assert 1 < tenants.pending() <= count

    later = await tenants.ask(agent, mark="turn:2")
    while cursor is not None:
        cursor, _ = await asking_scripts.move_on(connection, **step, cursor=cursor, last_order=last_order)
    assert set(tenants.redis.zrange(tenants.key("asked"), 0, -1)) == {other, later}


async def test_large_questions_expire_and_are_erased_a_few_at_a_time(tenants):
    ids = await ask_many(tenants, await tenants.agent("ci"), *FEW_LARGE)
    for index, days in (("asked", 2), ("ended", 31)):
        for question_id in ids:
            tenants.raw_store.age(question_id, days * DAY)
        assert await tenants.store.sweep() == 0
        assert 0 < tenants.redis.zcard(tenants.key(index)) < len(ids)
        await tenants.sweep_all()
        assert tenants.redis.zcard(tenants.key(index)) == 0


async def test_a_watch_over_large_expired_questions_reports_every_one(tenants):
    agent = await tenants.agent("ci")
    ids = await ask_many(tenants, agent, *FEW_LARGE)
    for question_id in ids[1:]:
        tenants.raw_store.age(question_id, 2 * DAY)
    finished, _ = await tenants.store.asking.watch([(each, HoldRequest(agent.token.id, math.inf)) for each in ids])
    assert {index: question.id for index, question in finished.items()} == dict(enumerate(ids[1:], 1))


async def test_a_removed_persons_questions_all_reach_the_admin_over_several_sweeps(tenants):
    await tenants.store.people.add("Ana")
    await ask_many(tenants, await tenants.agent("ci"), *MANY_SMALL, to="Ana")
    await tenants.store.people.remove("Ana")
    assert await tenants.store.sweep() == 0
    assert 0 < tenants.redis.zcard(tenants.key("pending", "owner")) < 130
    await tenants.sweep_all()
    assert tenants.redis.zcard(tenants.key("pending", "owner")) == 130


async def flood_for_pagers(tenants, pagers, questions):
    """Asks a person who has this many destinations. Returns those destinations' ids, and the items to plan."""
    add = tenants.store.destinations.add
    ids = [(await add("pager", f"desk {number}", "a pager", person="owner")).id for number in range(pagers)]
    asked = await ask_many(tenants, await tenants.agent("ci"), questions, None)
    return ids, [("question", question_id) for question_id in asked]


async def test_pushes_for_many_destinations_are_planned_in_several_scripts(tenants, monkeypatch):
    pagers, items = await flood_for_pagers(tenants, 9, 100)
    plan, batches = push_scripts.plan_pushes, []

    async def recorded(*arguments, **named):
        batches.append(await plan(*arguments, **named))
        return batches[-1]

    monkeypatch.setattr(push_scripts, "plan_pushes", recorded)
    await tenants.store.pushes.plan(items)
    assert [batch.done for batch in batches] == [40, 40, 20]
    assert [tenants.redis.zcard(tenants.key("push", pager)) for pager in pagers] == [100] * 9


async def test_flooded_destinations_are_claimed_a_few_at_a_time_and_each_with_its_whole_queue(tenants, monkeypatch):
    monkeypatch.setattr(policy, "SHOW_WINDOW_MS", 0)
    pagers, items = await flood_for_pagers(tenants, 6, 100)
    await tenants.store.pushes.plan(items)
    await tenants.store.destinations.announce_vapid_key()
    epoch = tenants.redis.hget(tenants.key("meta"), "epoch")

    first, second = [await tenants.store.pushes.claim(["pager"], epoch) for _ in range(2)]
    assert (len(first.claims), first.wait) == (4, 0)
    claimed = {claim.destination.id: len(claim.backlog.items) for claim in first.claims + second.claims}
    assert claimed == dict.fromkeys(pagers, 100)


async def test_a_crowd_of_agents_that_has_lapsed_is_forgotten_a_batch_at_a_time_and_never_listed(tenants):
    agent, index = await tenants.agent("ci", session="new"), tenants.key("agents")
    tenants.redis.zadd(index, {f"lapsed {number}": number for number in range(2500)})
    for left in (1501, 501, 1, 1):
        await tenants.store.agents.note([agent])
        assert tenants.redis.zcard(index) == left
        assert [each["id"] for each in await tenants.store.agents.connected(tenants.device.person)] == ["new"]


@pytest.mark.parametrize("index", ["deadlines", "routing", "leases", "ended"])
async def test_a_damaged_record_is_named_and_does_not_hold_up_the_sweep(tenants, index):
    agent, redis = await tenants.agent("ci"), tenants.redis
    overdue, old = await ask_many(tenants, agent, 2, None)
    await tenants.answer(old)
    await tenants.sweep_all()
    tenants.raw_store.age(overdue, 2 * DAY)
    tenants.raw_store.age(old, 31 * DAY)
    redis.set(tenants.key("question", "damaged"), "not a hash")
    redis.zadd(tenants.key(index), {"damaged": 1})

    with capture_logs() as logged:
        pauses = [await tenants.store.sweep() for _ in range(2)]
    assert redis.hget(tenants.key("question", overdue), "status") == "expired"
    assert not redis.exists(tenants.key("question", old))
    assert min(pauses) > 1
    [line] = logged
    assert line["event"] == "the script sweep.lua failed"
    assert ("WRONGTYPE" in line["cause"], f"damaged in {tenants.key(index)}" in line["cause"]) == (True, True)
    redis.delete(tenants.key("question", "damaged"))
