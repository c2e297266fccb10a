"""A browser's tabs share their drafts and unsent answers, and the person learns what became of each answer."""

import pytest
from playwright.async_api import expect

from browser.chromium import PLAIN_HOST
from browser.driver import (
    answer_box,
    button,
    card,
    connection,
    replies_sent,
    rows,
    tab,
    wait_until_dropped,
    wait_until_saved,
)
from browser.samples import FORM
from harness.people import sign_in_link
from harness.waiting import eventually


def receipts(page):
    return page.get_by_role("region", name="Your replies")


async def second_tab(page):
    second = await page.context.new_page()
    await second.goto(page.url)
    await expect(connection(second)).to_have_text("Live")
    return second


async def go_offline(page):
    await page.context.set_offline(True)
    await expect(connection(page)).to_have_text("Offline")


async def go_online(*pages):
    await pages[0].context.set_offline(False)
    for page in pages:
        await expect(connection(page)).to_have_text("Live")


@pytest.mark.parametrize("address", ["localhost", PLAIN_HOST])
async def test_an_allow_that_is_taken_back_in_another_tab_is_never_sent(open_page, server, host, address):
    first = await open_page(signed_in=False)
    await first.goto((await sign_in_link(server)).replace("localhost", address))
    assert await first.evaluate("isSecureContext") == (address == "localhost")
    decision = host.request()
    await expect(button(first, "Allow")).to_be_visible()
    second = await second_tab(first)
    await expect(button(second, "Allow")).to_be_visible()
    await go_offline(first)

    await button(first, "Allow").click()
    await button(second, "Change answer").click()
    await expect(button(first, "Allow")).to_be_visible()
    await go_online(first, second)

    await button(first, "Deny").click()
    await button(first, "Deny request").click()
    assert (await decision)["behavior"] == "deny"
    await expect(receipts(second)).to_have_count(0)


async def test_an_answer_is_sent_by_another_tab_when_its_own_is_closed(page, agent):
    asked = await agent.ask("Ship it?", type="yesno")
    await expect(card(page)).to_be_visible()
    second = await second_tab(page)
    await page.route("**/answer", lambda route: None)
    await button(page, "No").click()
    await page.close()

    assert (await agent.collect(asked))["answer"] is False
    await expect(card(second)).to_contain_text("Answered by owner")


async def test_taking_back_an_answer_that_had_arrived_says_that_it_counts(open_page, agent):
    page = await open_page()
    asked = await agent.ask("Ship it?", type="yesno")
    await expect(button(page, "Yes")).to_be_enabled()
    sent = replies_sent(page)
    await go_offline(page)
    await button(page, "Yes").click()
    await expect(card(page)).to_contain_text("Not sent yet")
    # The request got through, and only its reply was lost.
    reply = await page.request.post(f"{agent.server.url}/api/questions/{asked}/answer", data=sent[0])
    assert reply.ok
    await button(page, "Change answer").click()
    await go_online(page)

    await expect(card(page)).to_contain_text("had already reached the server when you took it back")
    await expect(receipts(page)).to_contain_text("Already sent")


async def test_a_draft_in_one_tab_outlasts_a_note_in_another(page, agent):
    await agent.ask("Which region?")
    await expect(card(page)).to_be_visible()
    second = await second_tab(page)
    await expect(answer_box(second)).to_be_visible()

    await answer_box(page).fill("eu-west, because")
    await expect(answer_box(second)).to_have_value("eu-west, because")
    await button(second, "Add a note").click()
    await second.keyboard.type("Only for now")
    await page.reload()

    await expect(answer_box(page)).to_have_value("eu-west, because")
    await expect(page.get_by_role("textbox", name="Note")).to_have_value("Only for now")


@pytest.mark.parametrize("app", ["open", "closed"])
async def test_an_allow_from_before_a_sign_out_waits_to_be_given_again(open_page, host, person, server, app):
    page = await open_page()
    decision = host.request()
    await expect(button(page, "Allow")).to_be_enabled()
    device = (await (await page.request.get(f"{server.url}/api/session")).json())["device"]["id"]
    await go_offline(page)
    await button(page, "Allow").click()
    await expect(card(page)).to_contain_text("Not sent yet")
    await person.request("DELETE", f"/api/devices/{device}")

    if app == "closed":
        await page.goto("about:blank")
    await page.context.set_offline(False)
    if app == "open":
        await expect(button(page, "Sign in")).to_be_visible()
    await page.goto(await sign_in_link(server))

    await expect(card(page)).to_contain_text("You gave “Allow” before this device signed in again")
    await expect(rows(page)).to_contain_text(["Confirm again"])
    assert not decision.done()
    await button(page, "Allow").click()
    assert (await decision)["behavior"] == "allow"


async def test_the_fields_are_locked_while_their_answer_is_on_its_way(page, agent):
    asked = await agent.ask("Which region?")
    held = []
    await page.route("**/answer", lambda route: held.append(route))
    await answer_box(page).fill("eu-west")
    await expect(button(page, "Send")).to_be_enabled()

    await page.keyboard.type("\n but not today")

    await expect(answer_box(page)).not_to_be_editable()
    await expect(answer_box(page)).to_have_value("eu-west")
    await (await eventually(lambda: held))[0].continue_()
    assert (await agent.collect(asked))["answer"] == "eu-west"


async def test_answers_given_offline_each_keep_a_mark_until_it_is_dismissed(page, agent, person, raw_store):
    await person.add("Ana")
    form = agent.hold("AskUserQuestion", {"questions": FORM})
    expired = (await person.card())["id"]
    handed = await agent.ask("Which region?")
    sent = await agent.ask("Ship it?", type="yesno")
    await agent.ask("Still to do?")
    await expect(rows(page)).to_have_count(4)
    await expect(button(page, "Hand over")).to_be_visible()
    await go_offline(page)

    await page.get_by_role("radio", name="Passkeys").check()
    await button(page, "Send").click()
    await rows(page).nth(1).click()
    await answer_box(page).fill("eu-west")
    await button(page, "Send").click()
    await rows(page).nth(2).click()
    await button(page, "Yes").click()
    await rows(page).nth(3).click()
    raw_store.age(expired, 8 * 86_400)
    await form
    await person.hand_over(handed, "Ana")
    await go_online(page)
    assert (await agent.collect(sent))["answer"] is True
    await expect(receipts(page).get_by_role("link").filter(has_text="Not sent yet")).to_have_count(0)
    await expect(receipts(page).get_by_role("link")).to_have_count(3)
    await page.reload()

    def receipt(question_id):
        return receipts(page).locator(f"[data-row-id='{question_id}']")

    await expect(receipt(sent)).to_contain_text("Sent")
    await expect(receipt(handed)).to_contain_text("Reply not used")
    await receipt(handed).click()
    for words in ("Which region?", "no longer yours", "eu-west"):
        await expect(page.locator(".detail")).to_contain_text(words)
    await receipt(expired).click()
    for words in ("your reply was not used", "Passkeys"):
        await expect(card(page).locator(".outcome")).to_contain_text(words)
    await button(page, "Got it").click()
    await expect(receipts(page).get_by_role("link")).to_have_count(2)
    await button(page, "Dismiss").click()
    await expect(receipts(page)).to_have_count(0)

    await tab(page, "History").click()
    await expect(page.locator(f"[data-row-id='{expired}']")).to_contain_text("Reply not used")


@pytest.mark.parametrize("allowed", [False, True], ids=["undecided", "allowed in time"])
async def test_offline_a_card_that_passes_its_deadline_says_that_it_has_expired(page, host, allowed):
    await page.clock.install()
    await page.reload()
    host.request()
    await expect(button(page, "Allow")).to_be_enabled()
    await go_offline(page)
    if allowed:
        await button(page, "Allow").click()
        await expect(card(page)).to_contain_text("Not sent yet")

    await page.clock.fast_forward("11:00")

    await expect(card(page)).to_have_attribute("data-status", "expired")
    await expect(card(page).get_by_role("heading", name="Expired")).to_be_visible()
    await expect(button(page, "Allow")).to_have_count(0)
    await expect(card(page)).not_to_contain_text("Allowed")
    await expect(receipts(page)).to_have_count(int(allowed))


async def test_a_rating_stays_as_it_was_sent_while_it_is_on_its_way(page, agent):
    await agent.ask("How good?", type="scale")
    await page.route("**/answer", lambda route: None)
    await button(page, "2").click()
    await page.keyboard.press("Enter")
    await expect(card(page)).to_contain_text("Sending…")

    await page.keyboard.press("End")

    await expect(page.get_by_role("slider")).to_have_value("2")
    await expect(button(page, "2")).to_have_attribute("aria-pressed", "true")


async def test_an_answer_that_got_through_between_two_outages_is_not_asked_for_again(page, agent):
    sent = await agent.ask("Ship it?", type="yesno")
    await wait_until_saved(page, sent, await agent.ask("Still to do?"))
    await page.route("**/api/**", lambda route: route.abort())
    await page.route_web_socket("**/socket.io/**", lambda socket: socket.close())
    await page.reload()
    await button(page, "Yes").click()
    await expect(card(page)).to_contain_text("Not sent yet")
    await rows(page).nth(1).click()

    await page.route("**/answer", lambda route: route.continue_())
    await expect(receipts(page)).to_contain_text("Sent")
    await wait_until_dropped(page, sent)
    await page.reload()

    await expect(page).to_have_title("(1) askrelay")
    await expect(receipts(page).locator(f"[data-row-id='{sent}']")).to_contain_text("Yes")
