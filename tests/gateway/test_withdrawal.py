"""What becomes of a question when its agent goes."""

import time

import pytest

from harness.agents import LEGACY, MODERN, official_client, start_call
from harness.waiting import eventually


async def statuses(person):
    return {q["question"]: q["status"] for q in await person.questions() + await person.questions("settled")}


@pytest.mark.parametrize(
    ("revision", "reason"), [(LEGACY, "The agent's call was cancelled."), (MODERN, "The agent closed its call.")]
)
async def test_stopping_the_official_clients_call_withdraws_the_card(server, person, revision, reason):
    async with official_client(server, revision=revision) as client, person.socket() as feed:
        call = start_call(client, question="Never mind?")
        card = await person.card()
        call.cancel()
        assert (await feed.next("question", id=card["id"], status="cancelled"))["reason"] == reason


async def test_a_cancel_also_withdraws_through_a_held_wait_for_answer(connect, person):
    agent = await connect("?hold=0")
    question_id = (await agent.outcome(question="Q"))["id"]
    agent.url = agent.url.replace("hold=0", "hold=50")
    call = await agent.start("wait_for_answer", id=question_id)
    await agent.cancel(call.request_id)
    assert await call.message() is None
    assert await statuses(person) == {"Q": "cancelled"}


async def test_a_cancel_that_overtakes_its_ask_still_cancels(agent, person):
    await agent.cancel("early")
    assert (await agent.outcome(question="Q", request_id="early"))["status"] == "cancelled"
    assert await statuses(person) == {"Q": "cancelled"}


async def test_a_cancel_after_the_stream_was_closed_still_cancels(agent, person):
    call = await agent.start(question="Q")
    call.close()
    await agent.cancel(call.request_id)
    assert await statuses(person) == {"Q": "cancelled"}


async def test_a_cancel_after_pending_leaves_the_question(connect, person):
    agent = await connect("?hold=0.1")
    question_id = (await agent.outcome(question="Q", request_id=5))["id"]
    await agent.cancel(5)
    assert (await agent.outcome("wait_for_answer", id=question_id))["status"] == "pending"
    assert await statuses(person) == {"Q": "pending"}


async def test_a_cancel_ends_only_its_own_sessions_question(connect, person):
    one, two = await connect(), await connect()
    await one.start(question="one", request_id=1)
    await one.start(question="one, by a string id", request_id="1")
    await two.start(question="two", request_id=1)
    await one.cancel(1)
    assert await statuses(person) == {"one": "cancelled", "one, by a string id": "pending", "two": "pending"}


async def test_a_cancel_lets_go_of_a_kept_question_and_does_not_collect_it(agent, person):
    call = await agent.start(question="Q", key="k")
    await agent.cancel(call.request_id)
    assert await call.message() is None
    card = await person.card()
    await person.answer(card["id"], "A")
    assert (await person.question(card["id"]))["collectedAt"] is None


async def test_ending_a_known_hosts_session_cancels_what_it_did_not_keep(connect, person):
    agent, other = await connect("?hold=0", name="claude-code"), await connect()
    await agent.call(question="returned pending")
    await agent.call(question="has a key", key="k")
    await agent.submit("did not wait")
    await other.start(question="another session's")

    assert await agent.end_session() == 200
    assert await statuses(person) == {
        "returned pending": "cancelled",
        "has a key": "pending",
        "did not wait": "pending",
        "another session's": "pending",
    }
    assert (await agent.request("tools/list")).response.status == 404
    assert await agent.end_session() == 404


async def test_quitting_a_known_host_withdraws_its_card(server, person):
    async with official_client(server, "?hold=0", name="opencode") as client:
        question_id = (await client.call_tool("ask_human", {"question": "Q"})).structured_content["id"]
    assert (await person.question(question_id))["reason"] == "The agent's session ended."


async def test_any_other_dropped_connection_leaves_the_card_with_nobody_waiting(connect, person, raw_store):
    legacy, modern, brief = await connect(), await connect(revision=MODERN), await connect("?hold=0", revision=MODERN)
    calls = [
        await legacy.start(question="a killed host"),
        await modern.start(question="kept by its key", key="k"),
        await modern.start("wait_for_answer", id=(await brief.outcome(question="its id is known"))["id"]),
    ]
    for call in calls:
        call.close()
    # By the time that this one is withdrawn, the server has seen the three before it close.
    (await modern.start(question="marker")).close()
    await eventually(lambda: person.questions("settled"))

    cards = await person.questions()
    assert len(cards) == 3
    for card in cards:
        raw_store.age(card["id"], 75)
    for card in cards:
        idle = await person.until(card["id"], waiting=False)
        assert idle["status"] == "pending"
        assert idle["idleSince"] is not None


@pytest.mark.parametrize("lapsed", ["the calls' records", "only the leases"])
async def test_a_host_that_times_out_on_a_call_long_dead_withdraws_nothing(connect, person, raw_store, lapsed):
    agent = await connect("?hold=deadline")
    dead, live = await agent.start(question="dead"), await agent.start(question="live")
    dead.close()
    ids = {card["id"] for card in await person.questions()}
    ties = [
        key for key in raw_store.redis.keys(raw_store.key("call", "*")) if raw_store.redis.hget(key, "question") in ids
    ]
    assert [0 < raw_store.redis.ttl(key) <= 25 for key in ties] == [True, True]
    # As they lapse in an outage. Only the call that is still held finds the cancel's mark.
    if lapsed == "only the leases":
        raw_store.redis.zadd(raw_store.key("leases"), dict.fromkeys(ids, int(time.time() * 1000) - 1000))
    else:
        raw_store.redis.delete(*ties)

    for call in (dead, live):
        await agent.cancel(call.request_id)
    assert await live.message() is None
    assert await statuses(person) == {"dead": "pending", "live": "cancelled"}
