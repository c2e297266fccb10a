"""The card of a question that needs a yes from several people."""

from playwright.async_api import expect

from browser.axe import assert_accessible
from browser.driver import PHONE, button, card, dialog, rows, tab
from harness.approvers import ALLOW, CANARY, DEPLOY, edited, who_said_yes


def count(page):
    return page.get_by_role("region", name="Approvals")


async def test_each_sees_who_has_said_yes_and_the_first_can_still_say_no(ops, open_page):
    ana, bo = await open_page(name="Ana", **PHONE), await open_page(name="Bo")
    question_id = await ops.ask()
    await expect(count(ana)).to_contain_text("0 of 2 approvals")
    await button(ana, "Add a note").tap()
    await ana.get_by_role("textbox", name="Note").fill("<b>After</b> five")
    await button(ana, "Yes").dblclick()

    await expect(card(ana)).to_contain_text("Your part is done")
    await expect(count(bo)).to_contain_text("1 of 2 approvals")
    await expect(count(bo)).to_contain_text("Yes from Ana.")
    await expect(card(bo)).to_contain_text("<b>After</b> five")
    await assert_accessible(ana)

    await button(ana, "Change answer").tap()
    await button(ana, "No").tap()
    await expect(card(bo)).to_contain_text("Answered by Ana")
    assert (await ops.as_its_token_sees(question_id))["answer"] is False


async def test_after_a_yes_the_next_question_opens_and_the_first_goes_to_the_end(ops, open_page):
    first, second = await ops.ask(question="First?"), await ops.ask(question="Second?")
    ana = await open_page(name="Ana")
    await button(ana, "Yes").click()
    await expect(card(ana)).to_contain_text("Second?")
    await expect(ana.locator(".toast")).to_have_text("You said yes")
    assert [await row.get_attribute("data-row-id") for row in await rows(ana).all()] == [second, first]
    await expect(rows(ana)).to_contain_text(["0/2", "You said yes · 1/2"])


async def test_an_edit_is_what_the_others_decide_on_and_a_yes_from_before_it_is_not_used(ops, open_page):
    ana, bo = await open_page(name="Ana", **PHONE), await open_page(name="Bo")
    question_id = await ops.ask(permission=DEPLOY)
    await expect(button(ana, "Allow")).to_be_enabled()
    await ana.route("**/answer", lambda route: route.abort())
    await button(ana, "Allow").tap()
    await expect(button(ana, "Change answer")).to_be_visible()

    await button(bo, "Edit").click()
    await bo.get_by_role("textbox", name="command").fill(CANARY["command"])
    await button(bo, "Allow edited").click()
    await expect(count(bo)).to_contain_text("An edit started the count again. Yes from you.")
    await expect(rows(bo)).to_contain_text(CANARY["command"])

    await ana.unroute("**/answer")
    await expect(card(ana).get_by_role("alert")).to_contain_text("It was edited meanwhile")
    changes = ana.get_by_role("region", name="Changed from what the agent asked")
    for command in (DEPLOY["input"]["command"], CANARY["command"]):
        await expect(changes).to_contain_text(command)
    assert who_said_yes(await ops.cy.question(question_id)) == ["Bo"]

    await button(ana, "Allow").tap()
    await expect(card(bo)).to_contain_text("Allowed with edits by Bo and Ana")
    assert (await ops.as_its_token_sees(question_id))["answer"] == edited(CANARY)


async def test_a_card_that_shows_an_undone_edit_allows_nothing_and_catches_up(ops, open_page, raw_store):
    question_id = await ops.ask(permission=DEPLOY)
    await ops.bo.answer(question_id, edited(CANARY))
    ana = await open_page(name="Ana")
    await expect(card(ana)).to_contain_text("Edited by Bo")
    # This is the question as a backup from before the edit has it.
    record = raw_store.key("question", question_id)
    raw_store.redis.hdel(record, "edit", "editVersion", "editedAt", "approvals", "countVersion")
    raw_store.redis.hset(record, "version", 1)

    await button(ana, "Allow").click()
    await expect(card(ana).get_by_role("alert")).to_contain_text("decide again")
    await expect(card(ana)).not_to_contain_text(CANARY["command"])
    assert who_said_yes(await ops.cy.question(question_id)) == []
    await button(ana, "Allow").click()
    await expect(count(ana)).to_contain_text("1 of 2 approvals")


async def test_a_second_edit_builds_on_the_first_and_asks_its_editor_again(ops, open_page):
    question_id = await ops.ask(permission=DEPLOY)
    await ops.bo.answer(question_id, edited(CANARY))
    ana, bo = await open_page(name="Ana"), await open_page(name="Bo")
    await expect(card(bo)).to_contain_text("Your part is done")

    await button(ana, "Edit").click()
    await ana.get_by_role("textbox", name="timeout").fill("5")
    await button(ana, "Allow edited").click()
    await expect(card(bo)).to_contain_text("Edited by Ana")
    await button(bo, "Allow").click()
    await expect(card(ana)).to_contain_text("Allowed with edits")
    assert (await ops.as_its_token_sees(question_id))["answer"] == ALLOW | {"updatedInput": CANARY | {"timeout": 5}}


async def test_a_yes_from_a_notification_says_that_it_waits_for_others(hidden_device, ops):
    await ops.owner.admin("PATCH", "people", {"groups": ["ops"]}, name="owner")
    question_id = await ops.ask()
    assert (await hidden_device.receive(question_id))["title"] == "deploys asks (0 of 2 approvals)"
    await hidden_device.tap(question_id, "Yes")
    assert who_said_yes(await ops.ana.until(question_id, version=2)) == ["owner"]
    shown = await hidden_device.notification(question_id)
    assert (shown["title"], shown["buttons"]) == ("You said yes. It waits for others", [])


async def test_an_admin_issues_a_token_that_needs_two(ops, page):
    await tab(page, "Admin").click()
    await button(page, "Issue a token").click()
    await dialog(page).get_by_label("Name", exact=True).fill("release")
    await dialog(page).get_by_label("Needs a yes from").select_option("3")
    await button(page, "Issue").click()
    await button(page, "Done").click()
    await expect(page.get_by_role("button").filter(has_text="release")).to_contain_text("3 approvers")
