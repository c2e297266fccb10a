"""A gateway with more waiters than it looks at one by one, and with more than it has room for."""

import asyncio
import json
import sys

from harness.agents import MODERN, WireAgent, texts
from harness.people import sign_in
from harness.processes import ASKRELAY, Askrelay
from harness.rest import RestAgent
from harness.stores import RawStore
from harness.waiting import eventually


async def test_a_crowd_keeps_its_leases_and_can_still_cancel(start, own_redis, http, token):
    gateway, realtime = await start("gateway", "realtime")
    person, raw_store = await sign_in(realtime, http), RawStore(own_redis.url)
    agents = [await WireAgent(gateway, http, "?hold=deadline", token=token).connect()]
    agents.append(await WireAgent(gateway, http, "?hold=deadline", token=token, revision=MODERN).connect())
    calls = await asyncio.gather(*(agents[n % 2].start(question=str(n)) for n in range(700)))
    cards = {card["question"]: card["id"] for card in await person.questions()}
    leases, ties = raw_store.key("leases"), raw_store.redis.keys(raw_store.key("call", "*"))
    first_expiries = {tie: raw_store.redis.pexpiretime(tie) for tie in ties}

    def soonest_lease():
        return raw_store.redis.zrange(leases, 0, 0, withscores=True)[0][1]

    # Two whole lifetimes of a lease would take 30 s. That each has moved on twice shows the same.
    for _ in range(2):
        latest = raw_store.redis.zrange(leases, -1, -1, withscores=True)[0][1]
        await eventually(lambda latest=latest: soonest_lease() > latest + 1000)
    assert raw_store.redis.zcard(leases) == 700
    assert len(ties) == 350
    assert min(map(raw_store.redis.pttl, ties)) > 3000

    # A call's record lasts 25 s, and is renewed less often than its lease.
    def renewed_calls():
        return all(raw_store.redis.pexpiretime(tie) > expiry + 1000 for tie, expiry in first_expiries.items())

    await eventually(renewed_calls, timeout=25)

    # As after an outage that the subscription did not notice.
    raw_store.redis.delete(leases, *ties)
    await eventually(lambda: raw_store.redis.zcard(leases) == 700)
    await asyncio.gather(*(agents[0].cancel(call.request_id) for call in calls[::2]))
    assert [await call.message() for call in calls[::2]] == [None] * 350
    assert len(await person.questions()) == 350
    await person.answer(cards["1"], "one")
    assert (await calls[1].outcome())["answer"] == "one"


async def test_with_no_room_a_call_returns_pending_early_and_loses_nothing(start, http, token):
    gateway, realtime = await start("gateway", "realtime", max_waiters=2)
    person, program = await sign_in(realtime, http), RestAgent(gateway, http, token)
    agent = await WireAgent(gateway, http, "?hold=3600", token=token).connect()
    held = [await agent.start(question=f"held {n}") for n in range(2)]
    for call in held:
        await call.event()

    turned_away = await agent.start(question="no room")
    assert turned_away.response.headers["Connection"] == "close"
    outcome = await turned_away.outcome()
    assert outcome["status"] == "pending"
    assert (await program.request("GET", f"questions/{outcome['id']}?wait=3600")).body["status"] == "pending"
    await person.answer(outcome["id"], "kept")
    assert (await agent.outcome("wait_for_answer", id=outcome["id"]))["answer"] == "kept"

    # A caller that was promised an ending is sent round to resume, and an approval is held regardless.
    blocking = await WireAgent(gateway, http, "?hold=deadline", token=token).connect()
    call = await blocking.start(question="blocks")
    approval = await agent.start("permission_prompt", tool_name="Bash", input={})
    assert await call.message() is None
    await person.answer((await person.card("blocks"))["id"], "resumed")
    assert (await (await blocking.resume(call.last_event_id)).outcome())["answer"] == "resumed"
    await person.answer((await person.card("Allow Bash?"))["id"], {"behavior": "allow"})
    assert json.loads(texts(await approval.result())[0])["behavior"] == "allow"

    await person.answer((await person.card("held 0"))["id"], "undisturbed")
    assert (await held[0].outcome())["answer"] == "undisturbed"


async def test_a_low_limit_on_open_files_lowers_the_room(tmp_path, own_redis, http, token):
    gateway = Askrelay(tmp_path, "gateway", redis_url=own_redis.url, bootstrap_token=token)
    limited = "import os, resource, sys; resource.setrlimit(resource.RLIMIT_NOFILE, (200, 200)); "
    gateway.command = [sys.executable, "-c", f"{limited}os.execv({ASKRELAY!r}, sys.argv[1:])", *gateway.command]
    async with gateway:
        agent = await WireAgent(gateway, http, "?hold=3600", token=token).connect()
        held = [await agent.start(question="held") for _ in range(150)]
        for _ in range(4):
            outcomes = await asyncio.gather(*(agent.outcome(question="no room") for _ in range(20)))
            assert {outcome["status"] for outcome in outcomes} == {"pending"}
        assert await gateway.is_ready()
        await agent.cancel(held[0].request_id)
        assert await held[0].message() is None
