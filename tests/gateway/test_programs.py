"""What /v1 has for a program that does not stay connected: approvals, metadata and a list of its questions."""

import json
import uuid

import pytest

from browser.samples import FORM
from harness.packing import pack_now
from harness.rest import RestAgent

REFUND = {"toolName": "refund", "input": {"order": 7, "amount": 120.5}}
METADATA = {"thread": "run-42", "secret": "zebra", "empty": [], "nested": {"ç": [1.5, None, {}]}}


@pytest.mark.parametrize(
    "decision",
    [{"behavior": "allow"}, {"behavior": "allow", "updatedInput": {"order": 7, "amount": 12}}, {"behavior": "deny"}],
)
async def test_an_approval_is_kept_and_comes_back_as_decided(program, person, raw_store, decision):
    asked = await program.ask(permission=REFUND, context="The parcel came broken.")
    assert (asked["type"], asked["permission"]) == ("permission", REFUND | {"toolUseId": None})
    assert (asked["context"], asked["extendable"], asked["sessionRules"]) == ("The parcel came broken.", True, None)

    await program.request("GET", f"questions/{asked['id']}?wait=0.05")
    raw_store.age(asked["id"], 23 * 3600)
    await raw_store.sweep_past_observation()
    assert (await person.answer(asked["id"], decision, note="Why")).status == 200

    ended = (await program.request("GET", f"questions/{asked['id']}")).body
    assert (ended["status"], ended["answer"], ended["note"]) == ("answered", decision, "Why")


@pytest.mark.parametrize(
    "body",
    [
        {"permission": {"tool_name": "refund", "tool_input": REFUND["input"]}},
        {"permission": {"name": "refund", "arguments": json.dumps(REFUND["input"])}},
        {"permission": json.dumps(REFUND)},
        {"permission": REFUND, "type": "permission", "question": None, "options": [], "metadata": None},
    ],
)
async def test_an_approval_is_read_as_programs_write_it(program, body):
    asked = await program.ask(**body)
    assert asked["permission"] == REFUND | {"toolUseId": None}
    assert asked.keys().isdisjoint({"ignored", "metadata"})


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"permission": {"input": {}}}, "`permission.toolName`"),
        ({"permission": {"toolName": "refund"}}, "`permission.input` must be an object"),
        ({"permission": REFUND | {"amount": 5}}, "the tool's arguments go in `input`"),
        ({"permission": "refund"}, "`permission` must be an object"),
        ({"permission": REFUND, "question": "Refund?"}, "give any further words as `context`"),
        ({"permission": REFUND, "type": "yesno"}, "`type` must be left out of an approval"),
        ({"question": "Q", "metadata": "run-42"}, "`metadata` must be an object"),
        ({"question": "Q", "metadata": {"k": "é" * 2045}}, "has 4,098 bytes as JSON, and the limit is 4,096"),
    ],
)
async def test_a_mistake_is_refused_with_its_cause(program, person, body, cause):
    reply = await program.request("POST", "questions", body)
    assert (reply.status, await person.questions()) == (422, [])
    assert cause in reply.body["error"]["message"]


async def test_a_key_never_gives_an_allow_to_another_input(program, person):
    asked = await program.ask(permission=REFUND, key="k")
    await person.answer(asked["id"], {"behavior": "allow"})
    assert (await program.ask(permission=REFUND, key="k"))["answer"] == {"behavior": "allow"}
    other = {"permission": REFUND | {"input": {"order": 8}}, "key": "k"}
    assert (await program.request("POST", "questions", other)).status == 409


@pytest.mark.parametrize("ask", [{"question": "Q"}, {"permission": REFUND}, {"questions": FORM}])
async def test_metadata_goes_back_to_the_token_and_to_no_person(program, person, raw_store, ask):
    async with person.socket() as feed:
        asked = await program.ask(**ask, metadata=METADATA)
        shown = [await feed.next("question", id=asked["id"]), await person.questions()]
    path = f"questions/{asked['id']}"
    given = [asked, (await program.request("GET", "questions")).body["questions"][0]]
    shown += [await person.admin("GET", "questions"), (await person.decline(asked["id"])).body]
    given += [(await program.request(method, path)).body for method in ("GET", "DELETE")]
    async with raw_store.store() as store:
        await pack_now(raw_store, store, asked["id"])
    given += [(await program.request("GET", path)).body]
    shown += [await person.question(asked["id"]), await person.audit(), await person.questions("settled")]

    assert [each["metadata"] for each in given] == [METADATA] * 5
    assert "zebra" not in json.dumps(shown)
    assert (await person.get("/api/questions?status=settled&q=zebra"))["questions"] == []


async def test_metadata_of_exactly_the_limit_is_taken(program):
    metadata = {"k": "é" * 2044}
    assert (await program.ask(question="Q", metadata=metadata))["metadata"] == metadata


async def test_a_key_leads_back_only_with_the_same_metadata(program):
    asked = await program.ask(question="Q", key="k", metadata={"a": 1, "b": 2})
    assert (await program.ask(question="Q", key="k", metadata={"b": 2, "a": 1}))["id"] == asked["id"]
    reply = await program.request("POST", "questions", {"question": "Q", "key": "k", "metadata": {"a": 2}})
    assert reply.status == 409


async def test_a_token_lists_its_own_questions_newest_first(server, http, program, person, agent):
    secret = (await person.admin("POST", "tokens", {"name": f"lister-{uuid.uuid4()}"}))["token"]
    other = RestAgent(server, http, secret)
    theirs = (await other.ask(question="Theirs"))["id"]
    ids = [(await program.ask(question=f"Q{n}"))["id"] for n in range(4)] + [await agent.submit("Over MCP")]
    assert await program.listed(limit=2) == await program.listed(limit=5) == ids[::-1]

    await person.answer(ids[3], "Yes")
    await program.request("DELETE", f"questions/{ids[0]}")
    assert await program.listed("pending") == [ids[4], ids[2], ids[1]]
    assert await program.listed("settled", limit=1) == [ids[0], ids[3]]
    assert (await other.listed(), await other.listed("settled")) == ([theirs], [])
    assert (await person.question(ids[3]))["collectedAt"] is None


async def test_retention_takes_a_question_off_its_tokens_list(program, person, raw_store):
    asked = (await program.ask(question="Q"))["id"]
    await person.decline(asked)
    raw_store.age(asked, 31 * 24 * 3600)
    await raw_store.sweep()
    assert await program.listed("settled") == []
    assert raw_store.redis.keys(raw_store.key("token", "*", "ended")) == []


@pytest.mark.parametrize("query", ["status=answered", "limit=0", "limit=201", "cursor=next"])
async def test_a_bad_parameter_of_the_list_is_named(program, query):
    reply = await program.request("GET", f"questions?{query}")
    assert reply.status == 422
    assert f"`{query.partition('=')[0]}`" in reply.body["error"]["message"]


async def test_session_rules_let_a_person_allow_for_the_session(program, person):
    asked = await program.ask(permission={"toolName": "refund", "input": {}}, sessionRules=["Any refund"])
    assert (await person.question(asked["id"]))["sessionRules"] == ["Any refund"]

    reply = await person.answer(asked["id"], {"behavior": "allow", "forSession": True})

    assert reply.body["answer"] == {"behavior": "allow", "forSession": True}


@pytest.mark.parametrize(
    "wrong", [{"sessionRules": "any"}, {"sessionRules": [" "]}, {"sessionRules": ["a"] * 51}, {"patienceMs": 20}]
)
async def test_wrong_session_rules_or_patience_are_refused_by_name(program, wrong):
    reply = await program.request("POST", "questions", {"permission": {"toolName": "refund", "input": {}}, **wrong})

    assert reply.status == 422
    assert reply.body["error"]["message"].startswith(f"`{next(iter(wrong))}`")


async def test_patience_ends_a_question_only_once_nobody_waits(program, person, raw_store):
    left, waited_for = [(await program.ask(question="Ship it?", patienceMs=20_000))["id"] for _ in range(2)]
    usual = (await program.ask(question="Ship it?"))["id"]
    for question_id in (left, waited_for, usual):
        raw_store.age(question_id, 60)
    await program.request("GET", f"questions/{waited_for}?wait=0.01")

    await raw_store.sweep_past_observation()

    assert {card["id"] for card in await person.questions()} == {waited_for, usual}
    raw_store.age(waited_for, 60)
    await raw_store.sweep_past_observation()
    assert (await person.question(waited_for))["reason"] == "The agent did not come back for the answer."
