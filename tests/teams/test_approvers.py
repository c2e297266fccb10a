"""Questions that need a yes from several people: the count, edits, and a token's floor."""

import json

import pytest

from harness.approvers import ALLOW, CANARY, DENY, DEPLOY, edited, who_said_yes
from harness.files import upload
from harness.packing import pack_now, text_in_redis
from harness.people import sign_in
from harness.rest import RestAgent


async def test_the_agent_hears_nothing_until_all_have_said_yes(ops, connect, server, http):
    agent = await connect(token=ops.secret)
    call = await agent.start(question="Deploy?", type="yesno")
    question_id = (await ops.ana.card())["id"]

    async with ops.bo.socket() as feed:
        first = (await ops.ana.answer(question_id, True, note="After five", answerId="a")).body
        assert who_said_yes(await feed.next("question", version=2)) == ["Ana"]
    assert (first["status"], first["approvers"], first["answer"], first["answeredBy"]) == ("pending", 2, None, None)
    assert (await (await sign_in(server, http, "Ana")).answer(question_id, True)).body["version"] == 2
    [listed] = (await ops.program.request("GET", "questions")).body["questions"]
    for seen in (await ops.as_its_token_sees(question_id), listed):
        assert (seen["status"], seen["approvers"], seen["approvals"]) == ("pending", 2, [])
        assert "Ana" not in json.dumps(seen)

    await ops.bo.answer(question_id, True, answerId="a")
    outcome = await call.outcome()
    assert (outcome["answer"], outcome["answeredBy"], outcome["note"]) == (True, "Bo", "Ana: After five")
    ended = await ops.as_its_token_sees(question_id)
    assert [(yes["person"], yes["note"]) for yes in ended["approvals"]] == [("Ana", "After five"), ("Bo", None)]
    assert [(await each.answer(question_id, True, answerId="a")).status for each in (ops.ana, ops.bo, ops.cy)] == [
        *(200, 200, 409)
    ]


@pytest.mark.parametrize(
    ("asked", "yes", "no"),
    [({}, True, False), ({}, True, None), ({"type": "confirm"}, True, None), ({"permission": DEPLOY}, ALLOW, DENY)],
)
async def test_one_no_ends_it_even_from_someone_who_has_said_yes(ops, asked, yes, no):
    question_id = await ops.ask(**asked, approvers=3)
    for each in (ops.ana, ops.bo):
        await each.answer(question_id, yes, answerId="same")

    await (ops.ana.decline(question_id) if no is None else ops.ana.answer(question_id, no, answerId="same"))
    ended = await ops.as_its_token_sees(question_id)
    assert (ended["status"], ended["answer"]) == ("declined" if no is None else "answered", no)
    assert (await ops.cy.answer(question_id, yes)).body["error"]["code"] == "already_ended"


async def test_a_question_that_is_cancelled_with_one_yes_tells_its_agent_of_none(ops):
    question_id = await ops.ask(permission=DEPLOY)
    await ops.ana.answer(question_id, edited(CANARY))

    cancelled = (await ops.program.request("DELETE", f"questions/{question_id}")).body
    assert (cancelled["answer"], cancelled["approvals"], "edit" in cancelled) == (None, [], False)
    card = await ops.bo.question(question_id)
    assert (card["status"], who_said_yes(card), card["edit"]["input"]) == ("cancelled", ["Ana"], CANARY)


async def test_an_edit_starts_the_count_again_and_a_yes_must_name_a_version_that_has_it(ops):
    question_id = await ops.ask(permission=DEPLOY, approvers=3)
    await ops.ana.answer(question_id, ALLOW, answerId="before")
    card = (await ops.bo.answer(question_id, edited(CANARY))).body
    assert (who_said_yes(card), card["permission"]["input"]) == (["Bo"], DEPLOY["input"])
    assert card["edit"] | {"at": None} == {"person": "Bo", "at": None, "version": 3, "input": CANARY}

    for stale in ({}, {"version": 2}, {"version": 4}, {"version": "soon"}):
        for answer in (ALLOW, edited({"command": "ls"})):
            refused = await ops.cy.answer(question_id, answer, **stale)
            assert (refused.status, refused.body["error"]["cause"]) == (409, "edited")
            assert refused.body["question"]["version"] == 3
    assert who_said_yes((await ops.ana.answer(question_id, ALLOW, answerId="before")).body) == ["Bo"]

    # Neither more time nor another yes is an edit, and nor is the same input in another order.
    await ops.bo.request("POST", f"/api/questions/{question_id}/extend", {"expiresAt": "2100-01-01T00:00:00Z"})
    await ops.cy.answer(question_id, edited(dict(reversed(CANARY.items()))), version=3)
    await ops.ana.answer(question_id, ALLOW, version=3)
    ended = await ops.as_its_token_sees(question_id)
    assert (ended["answer"], who_said_yes(ended)) == (edited(CANARY), ["Bo", "Cy", "Ana"])

    trail = await ops.trail_of(question_id)
    assert [(record["event"], record["person"]) for record in trail] == [
        *[("asked", None), ("approved", "Ana"), ("edited", "Bo"), ("approved", "Bo")],
        *[("approved", "Cy"), ("approved", "Ana"), ("answered", "Ana")],
    ]
    assert (trail[2]["answer"], trail[2]["token"]) == (edited(CANARY), "deploys")
    assert trail[-1]["details"] == {"approvers": 3, "approvals": ended["approvals"]}


async def test_a_no_needs_no_version_and_a_large_input_sent_back_unchanged_is_no_edit(ops):
    large = {"toolName": "Write", "input": {"content": "x" * 5000}}
    question_id = await ops.ask(permission=large, approvers=3)
    await ops.ana.answer(question_id, ALLOW)
    assert who_said_yes((await ops.bo.answer(question_id, edited(large["input"]))).body) == ["Ana", "Bo"]
    await ops.bo.answer(question_id, edited({"content": "y"}))
    assert (await ops.cy.answer(question_id, DENY)).body["answer"] == DENY


async def test_allowing_many_at_once_counts_one_yes_each_and_none_for_an_edit(ops):
    ids = plain, second, changed = [await ops.ask(permission=DEPLOY) for _ in range(3)]
    await ops.bo.answer(second, ALLOW)
    await ops.bo.answer(changed, edited(CANARY))
    for _ in range(2):
        reply = await ops.ana.request("POST", "/api/questions/bulk", {"ids": ids, "action": "allow", "answerId": "a"})
        assert [each["outcome"] for each in reply.body["results"]] == ["counted", "allowed", "edited"]
    assert [who_said_yes(await ops.cy.question(each)) for each in (plain, changed)] == [["Ana"], ["Bo"]]


async def test_the_floor_holds_for_a_hosts_prompt_and_its_hook_with_no_rule_for_the_session(ops, connect):
    agent = await connect(token=ops.secret)
    prompt = await agent.start("permission_prompt", tool_name="Read", input={"path": "a"})
    rule = {"type": "addRules", "behavior": "allow", "rules": [{"toolName": "Bash"}]}
    hook = ops.program.start_hook(permission_suggestions=[rule])

    for text in ("Allow Read?", "Allow Bash?"):
        card = await ops.ana.card(text)
        assert (card["approvers"], card["sessionRules"]) == (2, None)
        assert (await ops.ana.answer(card["id"], ALLOW | {"forSession": True})).status == 422
        assert (await ops.ana.answer(card["id"], edited(CANARY))).body["status"] == "pending"
        await ops.bo.answer(card["id"], ALLOW, version=2)
    assert json.loads((await prompt.result())["content"][0]["text"]) == edited(CANARY)
    assert (await hook)["hookSpecificOutput"]["decision"] == edited(CANARY)


async def test_an_agent_can_raise_its_floor_and_cannot_lower_it_or_ask_another_kind(ops, connect):
    for given, needed in [(None, 2), (1, 2), (" 3", 3), (3.0, 3)]:
        assert (await ops.program.ask(question="Go?", type="confirm", approvers=given))["approvers"] == needed

    refused = await ops.program.request("POST", "questions", {"question": "Which?", "options": ["a", "b"]})
    assert refused.status == 422
    assert "needs a yes from 2 people, so it can ask only a yesno" in refused.body["error"]["message"]
    agent = await connect(token=ops.secret)
    for tool in ("ask_user", "ask_human"):
        result = await agent.call(tool, question="Why?")
        assert result["isError"]
        assert "type is text" in result["content"][0]["text"]
    assert (await ops.program.request("POST", "notices", {"message": "Built."})).status == 201
    assert [
        each.get("approvers")
        for each in (await ops.owner.admin("GET", "tokens"))["tokens"]
        if each["name"] == "deploys"
    ] == [2]


async def test_a_bad_number_is_refused_and_one_approver_changes_nothing(ops, server, http):
    anyone, asked = RestAgent(server, http), {"question": "Go?", "type": "yesno", "to": "ops"}
    for bad in (0, -1, 1.5, 21, True, "", "two", ["Ana", "Bo"], {}):
        refused = await anyone.request("POST", "questions", asked | {"approvers": bad})
        assert (refused.status, "from 1 to 20" in refused.body["error"]["message"]) == (422, True), bad
        await ops.owner.admin("POST", "tokens", {"name": "bad", "approvers": bad}, 422)
    refused = await anyone.request("POST", "questions", asked | {"type": "scale", "approvers": 2})
    assert "only for a yesno, a confirm or an approval" in refused.body["error"]["message"]
    assert not {"approvers", "approvals", "ignored"} & (await anyone.ask(question="Why?", approvers=1)).keys()


@pytest.mark.parametrize(("key", "headers"), [("v1", {}), (None, {"Idempotency-Key": "v1"})])
async def test_a_key_never_gives_one_persons_yes_to_an_ask_for_two(ops, server, http, key, headers):
    anyone, asked = RestAgent(server, http), {"question": "Go?", "type": "yesno", "to": "ops", "key": key}
    await ops.ana.answer((await anyone.request("POST", "questions", asked, headers)).body["id"], True)
    assert (await anyone.request("POST", "questions", asked | {"approvers": 2}, headers)).status == 409

    first, again = [(await ops.program.request("POST", "questions", asked, headers)).body for _ in range(2)]
    assert (again["id"], again["approvers"]) == (first["id"], 2)


async def test_a_yes_with_files_or_a_very_long_note_is_refused_whole(ops):
    question_id, file = await ops.ask(), await upload(ops.ana, b"log", "log.txt")
    for more, cause in [({"attachments": [file["id"]]}, "takes_no_files"), ({"note": "x" * 2001}, "too_long")]:
        assert (await ops.ana.answer(question_id, True, **more)).body["error"]["cause"] == cause
    assert (await ops.ana.question(question_id))["approvals"] == []
    assert (await ops.ana.answer(question_id, False, attachments=[file["id"]])).status == 200


async def test_the_yeses_and_the_edit_outlast_packing_and_go_with_a_purge(ops, raw_store):
    question_id, long_edit = await ops.ask(permission=DEPLOY), {"command": "secret " * 2000}
    await ops.ana.answer(question_id, edited(long_edit), note="secret " * 200, answerId="a")
    await ops.bo.answer(question_id, ALLOW, version=2)
    ended = await ops.as_its_token_sees(question_id)

    async with raw_store.store() as store:
        await store.prepare()
        await pack_now(raw_store, store, question_id)
        assert len(text_in_redis(raw_store, question_id)) < 2000
        assert await ops.as_its_token_sees(question_id) == ended
        assert (await ops.ana.answer(question_id, edited(long_edit), answerId="a")).status == 200
        await store.purging.run(await store.purging.plan("deploys"))
    trail = await ops.trail_of(question_id)
    assert "secret" not in json.dumps(trail)
    assert [record["person"] for record in trail if record["event"] == "approved"] == ["Ana", "Bo"]


@pytest.mark.slow
async def test_the_command_makes_a_token_with_a_floor(ops, server, http):
    secret = (await server.cli("token", "create", "release", "--to", "ops", "--approvers", "3")).stdout.strip()
    assert "ops (3 approvers)" in (await server.cli("token", "list")).stdout
    rotated = (await ops.owner.admin("POST", "tokens/rotate", {"graceMs": 60_000}, name="release"))["token"]
    for each in (secret, rotated):
        assert (await RestAgent(server, http, each).ask(question="Go?", type="yesno"))["approvers"] == 3
