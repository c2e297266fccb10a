"""Whom a question with several approvers may go to, and whose yes still counts when people come and go."""

from harness.approvers import who_said_yes


async def test_a_question_that_too_few_could_answer_is_refused(ops):
    await ops.let_it_ask()
    for asked, needed, could in [({"to": "ops", "approvers": 4}, 4, 3), ({"to": "Ana"}, 2, 1), ({}, 2, 1)]:
        refused = await ops.program.request("POST", "questions", {"question": "Go?", "type": "yesno", **asked})
        assert refused.status == 422
        assert f"from {needed} different people, and only {could} could" in refused.body["error"]["message"]
    assert await ops.ana.questions() == []

    await ops.ana.away()
    await ops.ask(to="ops", approvers=3)


async def test_a_default_recipient_who_is_too_few_is_joined_by_the_rest_of_the_list(ops):
    await ops.let_it_ask("Ana", "Bo")
    question_id = await ops.ask()
    assert (await ops.bo.card())["to"] == ["Ana", "Bo"]
    await ops.bo.answer(question_id, True)
    assert (await ops.ana.answer(question_id, True)).body["answer"] is True

    # Ana is on this list twice, and is one person.
    await ops.let_it_ask("Ana", "ops")
    assert (
        await ops.program.request("POST", "questions", {"question": "Go?", "type": "yesno", "approvers": 4})
    ).status == 422


async def test_it_is_handed_only_within_the_list_and_to_enough_people(ops):
    await ops.owner.admin("PATCH", "people", {"groups": ["ops", "leads"]}, name="Bo")
    dee = await ops.owner.add("Dee", "leads")
    question_id = await ops.ask(approvers=2)
    await ops.ana.answer(question_id, True)

    for each in (ops.ana, ops.owner):
        assert (await each.hand_over(question_id, "leads")).body["error"]["cause"] == "not_listed"
    await ops.let_it_ask("ops", "leads", "Dee")
    error = (await ops.ana.hand_over(question_id, "Dee")).body["error"]
    assert (error["cause"], error["facts"]) == ("too_few_people", {"limit": 2})

    # Ana could no longer say no, so her yes goes too.
    assert (await ops.ana.hand_over(question_id, "leads")).body["approvals"] == []
    assert (await dee.answer(question_id, True)).body["status"] == "pending"
    assert who_said_yes((await ops.bo.answer(question_id, True)).body) == ["Dee", "Bo"]


async def test_a_yes_lapses_when_its_person_is_removed_or_leaves_the_group(ops):
    question_id = await ops.ask(approvers=3)
    await ops.ana.answer(question_id, True)
    await ops.bo.answer(question_id, True)

    await ops.owner.admin("DELETE", "people", name="Ana")
    await ops.owner.add("Ana", "ops")
    await ops.owner.admin("PATCH", "people", {"groups": []}, name="Bo")
    assert (await ops.cy.until(question_id, approvals=[]))["status"] == "pending"
    lapsed = [each["name"] for each in await ops.trail_of(question_id) if each["event"] == "approval_lapsed"]
    assert lapsed == ["Ana", "Bo"]


async def test_with_too_few_it_escalates_at_once_and_skips_whom_the_token_may_not_ask(ops):
    await ops.let_it_ask("Ana", "Cy")
    await ops.owner.chain("Ana", "Bo", "Cy")
    question_id = await ops.ask(to="Ana")
    await ops.ana.until(question_id, to=["Ana", "Cy"])
    assert (await ops.bo.answer(question_id, True)).status == 404


async def test_when_too_few_are_left_it_goes_to_the_tokens_list_and_not_to_the_admins(ops, raw_store):
    await ops.let_it_ask("ops", "Cy")
    await ops.owner.admin("PATCH", "people", {"groups": []}, name="Cy")
    question_id = await ops.ask()
    await ops.ana.answer(question_id, True)

    await ops.owner.admin("DELETE", "people", name="Bo")
    card = await ops.ana.until(question_id, to=["ops", "Cy"])
    assert (card["route"][-1]["kind"], who_said_yes(card)) == ("orphaned", ["Ana"])

    for name in ("Cy", "ops"):
        await ops.owner.admin("DELETE", "people", name=name)
    await raw_store.sweep()
    assert (await ops.owner.until(question_id, approvals=[]))["status"] == "pending"
    assert (await ops.owner.answer(question_id, True)).status == 404

    await ops.owner.add("Dee", "leads")
    await ops.owner.add("Eve", "leads")
    await ops.let_it_ask("leads")
    assert (await ops.owner.hand_over(question_id, "leads")).body["to"] == ["leads"]


async def test_when_too_few_are_left_for_a_token_with_no_list_the_admins_join(ops):
    await ops.let_it_ask()
    question_id = await ops.ask(to="ops", approvers=3)
    await ops.owner.admin("DELETE", "people", name="Cy")
    await ops.ana.until(question_id, to=["ops", "owner"])
