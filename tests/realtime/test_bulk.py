"""Allowing, denying and declining many questions in one request, and the digest by which a list groups them."""

import asyncio
import uuid

import pytest

from harness.approvers import DEPLOY
from harness.people import sign_in
from harness.rest import RestAgent
from harness.waiting import eventually

LARGE = "x" * 5000


async def bulk(person, ids, action, answer_id="first", **more):
    body = {"ids": ids, "action": action, "answerId": answer_id, **more}
    reply = await person.request("POST", "/api/questions/bulk", body)
    assert reply.status == 200, reply
    assert [result["id"] for result in reply.body["results"]] == ids
    return [result["outcome"] for result in reply.body["results"]]


@pytest.fixture
async def approvals(server, http, person):
    """Starts a hook's approval for each input, in order. Returns their ids, and the calls that wait for them."""
    program, started = RestAgent(server, http), []

    async def start(*inputs, **more):
        ids, calls = [], []
        for tool_input in inputs:
            known = {question["id"] for question in await person.questions()}

            async def new_ids(known=known):
                return {question["id"] for question in await person.questions()} - known

            calls.append(program.start_hook(query="?hold=600", tool_input=tool_input, **more))
            ids.extend(await eventually(new_ids))
        started.extend(calls)
        return ids, calls

    yield start
    for call in started:
        call.cancel()
    await asyncio.gather(*started, return_exceptions=True)


async def decisions(calls):
    return [reply["hookSpecificOutput"]["decision"] for reply in await asyncio.gather(*calls)]


async def test_each_ends_by_itself_with_its_own_record(approvals, person):
    ids, calls = await approvals({"command": "ls"}, {"command": "ls"}, {"command": "pwd"}, {"command": "id"})

    assert await bulk(person, ids[:2], "allow") == ["allowed"] * 2
    assert await bulk(person, ids[2:3], "deny", note="Not today") == ["denied"]

    allowed, again, denied = await decisions(calls[:3])
    assert allowed["behavior"] == again["behavior"] == "allow"
    assert denied == {"behavior": "deny", "message": "Denied by owner: Not today"}
    assert [question["id"] for question in await person.questions()] == ids[3:]
    records = [each for each in await person.audit() if each["id"] in ids and each["event"] == "answered"]
    assert sorted((each["id"], each["answer"]["behavior"], each["note"]) for each in records) == sorted(
        [(ids[0], "allow", None), (ids[1], "allow", None), (ids[2], "deny", "Not today")]
    )
    assert {(each["via"], each["person"]) for each in records} == {("device", "owner")}


async def test_a_bad_id_spoils_nothing_and_a_retry_gives_the_same_outcomes(approvals, person, agent, raw_store):
    (good, answered, damaged), _ = await approvals(*[{"command": "ls"}] * 3)
    plain, expired = await agent.submit("Ship it?", type="yesno"), await agent.submit(timeoutMs=600_000)
    await person.answer(answered, {"behavior": "deny"})
    raw_store.age(expired, 600)
    body = raw_store.redis.hget(raw_store.key("question", damaged), "body")
    raw_store.redis.hset(raw_store.key("question", damaged), "body", "{")
    expected = {
        str(uuid.uuid4()): "not_found",
        "": "not_found",
        f"{good}:*": "not_found",
        answered: "already_ended",
        plain: "not_approval",
        damaged: "failed",
        good: "allowed",
    }

    try:
        for _ in range(2):
            assert await bulk(person, [*expected, good], "allow") == [*expected.values(), "allowed"]
    finally:
        raw_store.redis.hset(raw_store.key("question", damaged), "body", body)
    assert await bulk(person, [good], "allow", "second") == ["already_ended"]
    assert await bulk(person, [good, plain], "deny") == ["allowed", "not_approval"]
    assert await bulk(person, [expired], "decline") == ["already_ended"]
    assert {question["id"] for question in await person.questions()} == {plain, damaged}
    assert (await person.question(answered))["answer"] == {"behavior": "deny"}


async def test_a_questions_own_route_takes_the_same_answer_id_as_a_retry(approvals, person, agent):
    (approval,), _ = await approvals({"command": "ls"})
    plain = await agent.submit()
    await bulk(person, [approval], "allow")
    assert (await person.answer(approval, {"behavior": "allow"}, answerId="first")).status == 200
    await person.answer(plain, "Yes", answerId="first")
    assert await bulk(person, [plain], "decline") == ["already_ended"]


async def test_the_most_that_one_request_takes_are_declined_whatever_their_kind(approvals, person, agent):
    ids, calls = await approvals({"command": "ls"})
    ids += await asyncio.gather(*(agent.submit(f"Q{number}") for number in range(24)))
    unknown = [str(uuid.uuid4()) for _ in range(175)]

    assert await bulk(person, ids + unknown, "decline", note="Later") == ["declined"] * 25 + ["not_found"] * 175

    assert {(each["status"], each["note"]) for each in await person.questions("settled")} == {("declined", "Later")}
    assert (await decisions(calls))[0]["behavior"] == "deny"


async def test_only_a_questions_own_people_can_end_it(person, agent):
    ana, outsider = await person.add("ana"), await person.add("outsider")
    question_id = await agent.submit(to="ana")
    for other in (outsider, person):
        assert await bulk(other, [question_id], "decline") == ["not_found"]
        assert await bulk(other, [question_id], "allow") == ["not_found"]
    assert await bulk(ana, [question_id], "decline") == ["declined"]


async def test_a_device_that_was_signed_out_ends_nothing(server, http, person, agent):
    other, question_id = await sign_in(server, http), await agent.submit()
    await other.request("DELETE", "/api/session")
    body = {"ids": [question_id], "action": "decline", "answerId": "a"}
    assert (await other.request("POST", "/api/questions/bulk", body)).status == 401
    assert (await person.question(question_id))["status"] == "pending"


async def test_a_wrong_request_names_its_field_and_ends_nothing(person, agent):
    question_id = await agent.submit()
    for change, words in [
        ({"ids": None}, "`ids` must be an array"),
        ({"ids": question_id}, "`ids` must be an array"),
        ({"ids": [question_id, 7]}, "`ids[1]` must be a string"),
        ({"ids": [question_id] * 201}, "`ids` has 201 items, and the limit is 200"),
        ({"action": "yes"}, "`action` must be allow, deny or decline"),
        ({"action": ["decline"]}, "`action` must be"),
        ({"note": 7}, "`note` must be a string"),
        ({"answerId": " "}, "`answerId` is required"),
    ]:
        body = {"ids": [question_id], "action": "decline", "answerId": "a"} | change
        reply = await person.request("POST", "/api/questions/bulk", body)
        assert (reply.status, words in reply.body["error"]["message"]) == (422, True), reply
    assert await bulk(person, [], "decline") == []
    assert (await person.question(question_id))["status"] == "pending"


async def test_large_requests_share_a_digest_only_if_they_are_the_same_to_the_end(approvals, person):
    ids, _ = await approvals(
        {"command": LARGE, "timeout": 1},
        {"timeout": 1, "command": LARGE},
        {"command": LARGE + "; rm -r ~", "timeout": 1},
        {"command": LARGE, "timeout": 1.0},
        {"command": "ls"},
    )
    ids += (await approvals({"command": LARGE, "timeout": 1}, tool_name="Remote"))[0]
    listed = {question["id"]: question["permission"] for question in await person.questions()}
    first, reordered, longer, decimal, small, other_tool = (listed[each].get("digest") for each in ids)

    assert first == reordered
    assert len({first, longer, decimal, other_tool}) == 4
    assert small is None
    assert "digest" not in (await person.question(ids[0]))["permission"]
    assert (await person.get(f"/api/questions?q={first}"))["questions"] == []


async def test_a_yes_that_was_only_counted_is_still_that_once_others_have_ended_the_question(ops):
    ids = allowed, denied, withdrawn = [await ops.ask(permission=DEPLOY) for _ in range(3)]
    assert await bulk(ops.ana, ids, "allow") == ["counted"] * 3
    assert await bulk(ops.bo, [allowed], "allow") == ["allowed"]
    assert await bulk(ops.bo, [denied], "deny", "second") == ["denied"]
    await ops.program.request("DELETE", f"questions/{withdrawn}")
    assert await bulk(ops.ana, ids, "allow") == ["counted"] * 3
    assert await bulk(ops.cy, ids, "allow") == ["already_ended"] * 3
