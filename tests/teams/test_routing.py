"""Hand-overs, escalation and being away, with the pushes that follow from them."""

import asyncio
from datetime import datetime

import pytest

from harness.rest import RestAgent
from harness.waiting import eventually


def minutes_allowed(question):
    start, end = (datetime.fromisoformat(question[name]) for name in ("createdAt", "expiresAt"))
    return round((end - start).total_seconds() / 60)


def moves(question):
    return [(move["kind"], *move["to"]) for move in question["route"]]


async def test_a_hand_over_moves_the_card_with_its_note(person, agent):
    ana, bo, cy = await person.add("ana", "ops"), await person.add("bo", "ops", "db"), await person.add("cy", "db")
    call = await agent.start(question="Drop it?", to="ops")
    question_id = (await ana.card())["id"]
    async with ana.socket() as anas, bo.socket() as bos, cy.socket() as cys:
        reply = await ana.hand_over(question_id, " DB ", note='Yours: "[]" \x00 é', handoverId="h")
        [move] = reply.body["route"]
        assert move == {"kind": "handover", "at": move["at"], "by": "ana", "to": ["db"], "note": 'Yours: "[]" \x00 é'}
        assert await cys.next("question", to=["db"], version=2) == reply.body
        assert await anas.next("removed") == {"id": question_id}
        assert (await ana.questions(), (await ana.answer(question_id, "A")).status) == ([], 404)
        assert (await ana.hand_over(question_id, "ana")).status == 404

        await cy.answer(question_id, "secret")
        await bos.next("question", status="answered")
        assert (await call.outcome())["answeredBy"] == "cy"
    assert (bos.named("removed"), [q for q in anas.named("question") if q["version"] > 1]) == ([], [])

    again = await ana.hand_over(question_id, "db", handoverId="h")
    assert (again.status, again.body["answer"], len(again.body["route"])) == (200, None, 1)
    late = await bo.hand_over(question_id, "ana")
    assert (late.status, late.body["question"]["answeredBy"]) == (409, "cy")


async def test_an_admin_hands_over_any_question_and_answers_only_their_own(person, agent):
    await person.add("ana")
    question_id = await agent.submit(to="ana")
    assert (await person.answer(question_id, "A")).status == 404
    refused = await person.hand_over(question_id, "nobody")
    assert (refused.status, "Valid names: ana, owner." in refused.body["error"]["message"]) == (422, True)
    assert (await person.hand_over(question_id, "owner")).status == 200
    assert (await person.answer(question_id, "A")).status == 200


@pytest.mark.slow
async def test_a_question_goes_down_its_chain_step_by_step_with_a_push(person, agent, raw_store, push_service):
    ana, bo, cy = await person.add("ana", "ops"), await person.add("bo", "ops"), await person.add("cy")
    await person.chain("ana", "ops", "cy")
    loop = await person.admin("POST", "escalations", {"from": "cy", "to": "ana", "after": "1h"}, 409)
    assert "cy -> ana -> ops -> cy" in loop["error"]["message"]
    anas = await push_service.subscribe(ana)
    question_id = await agent.submit(to="ana")
    # They subscribe after the ask, and before the question is theirs.
    bos, cys = await push_service.subscribe(bo), await push_service.subscribe(cy)
    await anas.received()

    raw_store.age(question_id, 570)
    await raw_store.sweep()
    assert (await ana.question(question_id))["to"] == ["ana"]
    raw_store.age(question_id, 30)
    await ana.until(question_id, to=["ana", "ops"], version=2)
    assert (await bos.received()).notification["tag"] == question_id
    assert await cy.questions() == []

    raw_store.age(question_id, 600)
    await cys.received()
    assert moves(await cy.card()) == [("escalation", "ops"), ("escalation", "cy")]
    assert ([len(phone.pushes) for phone in (anas, bos, cys)], len(await ana.questions())) == ([1, 1, 1], 1)
    assert (await ana.answer(question_id, "still mine")).status == 200


async def test_only_a_default_deadline_grows_with_the_chain(server, http, person, agent):
    await person.add("ana")
    await person.add("bo")
    await person.add("cy")
    await person.chain("ana", "bo", "cy")
    asked = [await agent.submit(to="ana"), await agent.submit(to="ana", timeoutMs=120_000), await agent.submit()]
    assert [minutes_allowed(await person.question(each)) for each in asked] == [25, 2, 5]
    handed = [(await person.hand_over(each, "bo")).body for each in asked]
    assert [minutes_allowed(question) for question in handed] == [25, 2, 15]

    await person.chain("owner", "ana")
    assert minutes_allowed(await RestAgent(server, http).ask(question="Q")) == 24 * 60
    await agent.start("permission_prompt", tool_name="Bash", input={})
    await agent.start("ask_human", question="Open?")
    assert [minutes_allowed(await person.card(text)) for text in ("Allow Bash?", "Open?")] == [1, 24 * 60]


async def test_a_hand_over_starts_the_new_recipients_chain(person, agent, raw_store):
    for name in ("ana", "bo", "cy", "di"):
        await person.add(name)
    await person.chain("ana", "bo")
    await person.chain("cy", "di")
    question_id = await agent.submit(to="ana", timeoutMs=3_600_000)
    raw_store.age(question_id, 500)
    await person.hand_over(question_id, "cy")
    raw_store.age(question_id, 500)
    await raw_store.sweep()
    assert (await person.question(question_id))["to"] == ["cy"]
    raw_store.age(question_id, 100)
    await person.until(question_id, to=["cy", "di"])


async def test_a_chain_is_followed_as_it_stands_and_closes_over_a_removed_person(person, agent, raw_store):
    for name in ("ana", "bo", "cy"):
        await person.add(name)
    earlier = await agent.submit(to="ana", timeoutMs=3_600_000)
    raw_store.age(earlier, 600)
    await person.chain("ana", "bo", "cy")
    await person.until(earlier, to=["ana", "bo"])
    await person.admin("DELETE", "people", name="bo")
    await person.until(earlier, to=["ana", "cy"])
    assert (await person.admin("GET", "escalations"))["escalations"] == [
        {"from": "ana", "to": "cy", "afterMs": 600_000}
    ]

    later = await agent.submit(to="ana")
    await person.admin("DELETE", "escalations", **{"from": "ana"})
    raw_store.age(later, 601)
    await raw_store.sweep()
    assert (await person.question(later))["to"] == ["ana"]


async def test_escalation_skips_ahead_once_everyone_is_away(person, agent, raw_store):
    ana, bo, cy = await person.add("ana", "ops"), await person.add("bo", "ops"), await person.add("cy")
    await person.chain("ops", "cy", "owner")
    await ana.away(), await cy.away()
    before = await agent.submit(to="ops")
    await raw_store.sweep()
    assert (await ana.card())["to"] == ["ops"]
    await bo.away()
    for question_id in (before, await agent.submit(to="ops")):
        await person.until(question_id, to=["ops", "cy", "owner"])


@pytest.mark.slow
async def test_who_is_away_gets_cards_and_no_pushes_until_they_are_back(person, agent, push_service):
    ana, bo = await person.add("ana", "ops"), await person.add("bo", "ops")
    anas, bos = await push_service.subscribe(ana), await push_service.subscribe(bo)
    assert (await ana.away())["person"]["awayUntil"].endswith("Z")
    ended, waiting = await agent.submit(to="ops"), await agent.submit(to="ops")
    await agent.call("notify_human", message="M", to="ops")
    await bos.received(3)
    await ana.request("POST", "/api/push/test")
    await anas.received()
    assert (anas.tags, len(await ana.questions())) == (["test"], 2)

    await bo.answer(ended, "A")
    async with ana.socket() as feed:
        await ana.away(5)
        await anas.received(2)
        await eventually(lambda: len(feed.named("resync")) == 2)
    assert (anas.tags, len(bos.tags)) == (["test", waiting], 3)
    assert (await ana.get("/api/session"))["person"]["awayUntil"] is None
    for body in ({"until": "2020-01-01T00:00:00Z"}, {"until": "9999-12-31T23:59:59-23:00"}, {"until": "soon"}, {}):
        assert (await ana.request("PUT", "/api/away", body)).status == 422


@pytest.mark.slow
async def test_a_question_that_is_handed_back_is_pushed_again_unless_it_is_on_screen(person, agent, push_service):
    ana, bo = await person.add("ana"), await person.add("bo")
    anas, bos = await push_service.subscribe(ana), await push_service.subscribe(bo)
    question_id = await agent.submit(to="ana", type="yesno")
    assert (await anas.received()).notification["data"]["actions"] == "yesno"
    async with bo.socket() as feed:
        await ana.hand_over(question_id, "bo")
        await feed.client.call("shown", {"id": question_id})
    await asyncio.gather(agent.submit("A later one", to="bo"), bos.received())
    assert question_id not in bos.tags
    await bo.hand_over(question_id, "ana", note="Read this first")
    assert (await anas.received(2)).notification["data"] == {"kind": "question", "id": question_id, "actions": None}


async def test_a_repeated_hand_over_shows_nothing_that_came_after_it(person, agent):
    ana, bo, _ = await person.add("ana"), await person.add("bo"), await person.add("cy")
    question_id = await agent.submit(to="ana")
    first = await ana.hand_over(question_id, "bo", handoverId="h")
    await bo.hand_over(question_id, "cy", note="Between us")
    again = await ana.hand_over(question_id, "bo", handoverId="h")
    assert (again.status, again.body) == (200, first.body)


@pytest.mark.slow
async def test_a_chain_that_ended_at_a_removed_person_goes_on_from_who_is_left(person, agent, raw_store):
    for name in ("ana", "bo", "cy"):
        await person.add(name)
    await person.chain("ana", "bo")
    escalated, orphaned = [await agent.submit(to=to, timeoutMs=3_600_000) for to in ("ana", "bo")]
    raw_store.age(escalated, 600)
    await person.until(escalated, to=["ana", "bo"])
    await person.chain("owner", "cy")
    await person.admin("DELETE", "people", name="bo")
    await person.until(escalated, to=["ana"])
    await person.until(orphaned, to=["owner"])

    await person.chain("ana", "cy")
    await person.until(escalated, to=["ana", "cy"])
    assert (await person.question(orphaned))["to"] == ["owner"]
    await person.away()
    await person.until(orphaned, to=["owner", "cy"])


async def test_a_question_of_an_emptied_group_follows_an_admins_chain_once(person, agent, raw_store):
    await person.add("ana", "ops")
    await person.add("bo", "db")
    await person.chain("owner", "db")
    question_id = await agent.submit(to="ops", timeoutMs=3_600_000)
    for name in ("bo", "ana"):
        await person.admin("DELETE", "people", name=name)
    await person.until(question_id, to=["ops", "owner"])
    await person.away()
    question = await person.until(question_id, to=["ops", "owner", "db"])
    assert moves(question) == [("orphaned", "owner"), ("escalation", "db")]
    assert raw_store.redis.zscore(raw_store.key("routing"), question_id) is None
