"""Many at once: identical approvals in one row, selecting rows, and the view that decides on several."""

import asyncio

import pytest
from playwright.async_api import expect

from browser.axe import assert_accessible, each_layout
from browser.driver import button, card, connection, dialog, rows, stop_time, wait_for_service_worker, wait_until_saved
from browser.test_double_taps import SCREENS, double_tap
from browser.test_fates import go_offline, go_online, receipts, second_tab
from harness.approvers import ALLOW, CANARY, DENY, DEPLOY, edited, who_said_yes
from harness.rest import RestAgent
from harness.waiting import eventually

LONG = "echo " + "x" * 5000


@pytest.fixture
def approve(server, http):
    """Asks for `count` approvals of one command, and returns their ids."""
    program = RestAgent(server, http)

    async def approve(count=1, command="npm test", name="builder", given=None, **more):
        permission = {"toolName": "Bash", "input": given or {"command": command}}
        return [(await program.ask(f"?agent={name}", permission=permission, **more))["id"] for _ in range(count)]

    return approve


async def answers(person):
    return {each["id"]: each["answer"] or each["status"] for each in await person.questions("settled")}


def bulk_requests(page):
    sent = []
    page.on("request", lambda request: request.url.endswith("/bulk") and sent.append(request.post_data_json))
    return sent


def box(page, name):
    return page.get_by_role("checkbox", name=name)


@pytest.mark.quick
async def test_forty_identical_approvals_are_cleared_in_three_taps_without_a_newcomer(open_page, host, person):
    phone = await open_page(**SCREENS["small phone"], script="addEventListener('click', () => self.taps = -~self.taps)")
    # The first to arrive opens its card, which is the longest way round.
    decisions = [host.request(query=f"?hold=600&agent=worker-{number % 4}") for number in range(40)]
    await expect(button(phone, "See all 40 identical approvals")).to_be_visible()

    await phone.get_by_role("link", name="Back to Inbox").tap()
    await expect(rows(phone)).to_have_count(1)
    await expect(rows(phone)).to_contain_text("40 identical approvals")
    await rows(phone).tap()
    await expect(dialog(phone)).to_contain_text("npm test -- --coverage && git push origin main")
    await expect(dialog(phone)).to_contain_text("worker-3 \N{MULTIPLICATION SIGN}10")
    newcomer = host.request()
    await expect(dialog(phone)).to_contain_text("1 more arrived after you opened this, and is not included.")
    await button(phone, "Allow 40").tap()

    assert [decision["behavior"] for decision in await asyncio.gather(*decisions)] == ["allow"] * 40
    await expect(dialog(phone)).to_have_count(0)
    await expect(rows(phone)).to_have_count(1)
    assert await phone.evaluate("taps") == 3
    assert not newcomer.done()
    assert len(await person.questions()) == 1


async def test_only_what_is_the_same_to_the_end_shares_a_row(open_page, approve, person):
    same = await approve(2, LONG) + await approve(1, LONG, name="other")
    await approve(1, LONG + "; rm -r ~")
    await approve(1, LONG, context="On production")
    await approve(given={"command": "ls", "timeout": 1})
    await approve(given={"timeout": 1, "command": "ls"})
    await approve(given={"command": "ls", "timeout": 1}, context="y" * 5000)
    await approve(given={"command": "ls", "timeout": 1}, context="y" * 5000 + "!")
    await approve(given={"command": "ls", "timeout": 1}, attachments=["data:,one"])
    await approve(given={"command": "ls", "timeout": 1}, attachments=["data:,two"])
    page = await open_page()
    # The first card is open, and so is loaded whole. It stays in its row.
    await expect(card(page)).to_contain_text(LONG)
    await expect(rows(page)).to_have_count(8)
    await expect(rows(page).filter(has_text="identical")).to_contain_text(["3 identical", "2 identical"])
    await expect(rows(page).first).to_contain_text("builder, other")

    await rows(page).first.click()
    await button(page, "Allow 3").click()

    await expect(dialog(page)).to_have_count(0)
    assert await answers(person) == dict.fromkeys(same, ALLOW)
    await expect(card(page)).to_contain_text("rm -r ~")


async def test_allow_waits_until_each_request_is_loaded_whole_and_scrolled_to(phone, approve, person):
    await approve(1, "ls")
    await approve(2, LONG + "; rm -r ~")
    await phone.route("**/api/questions/*-*", lambda route: route.abort())
    await phone.get_by_role("link", name="Back to Inbox").tap()
    await button(phone, "Select several").tap()
    await box(phone, "All shown").tap()
    await button(phone, "Allow…").tap()
    await expect(dialog(phone)).to_contain_text("Allow waits until every request has loaded whole.")
    await expect(dialog(phone)).to_contain_text("Cannot reach the server")
    await button(phone, "Allow 3").tap(force=True)

    await phone.unroute("**/api/questions/*-*")
    await expect(dialog(phone)).to_contain_text(LONG + "; rm -r ~")
    await expect(dialog(phone)).to_contain_text("Scroll through every request")
    await expect(button(phone, "Deny…").last).to_be_enabled()
    await expect(button(phone, "Allow 3")).to_be_disabled()
    assert await answers(person) == {}

    await dialog(phone).get_by_text("Open one by itself").scroll_into_view_if_needed()
    await button(phone, "Allow 3").tap()
    await expect(dialog(phone)).to_have_count(0)
    assert list((await answers(person)).values()) == [ALLOW] * 3


async def test_a_keyboard_selects_rows_and_refuses_them_with_one_note(open_page, approve, agent, person):
    approvals, kept = await approve(2), await agent.ask("Keep me?")
    plain = await agent.ask("Ship it?", type="yesno")
    page = await open_page()
    await expect(button(page, "Allow")).to_be_enabled()
    await page.keyboard.press("j")
    await expect(card(page)).to_contain_text("Keep me?")

    await page.keyboard.press("x")
    await expect(box(page, "All shown")).to_be_focused()
    for key in ("Space", "Tab", "Tab", "Space"):
        await page.keyboard.press(key)
    late = await approve()
    await expect(box(page, "3 identical approvals")).to_be_checked(indeterminate=True)
    await expect(page.get_by_text("3 selected")).to_be_visible()
    for key in ("Tab", "Tab", "Enter"):
        await page.keyboard.press(key)
    await expect(dialog(page).get_by_role("textbox", name="Note")).to_be_focused()
    await page.keyboard.type("Not before Monday")
    await expect(button(page, "Deny 2 and decline 1")).to_be_enabled()
    await page.keyboard.press("Control+Enter")

    await expect(dialog(page)).to_have_count(0)
    assert await answers(person) == {**dict.fromkeys(approvals, DENY), plain: "declined"}
    assert {each["note"] for each in await person.questions("settled")} == {"Not before Monday"}
    assert {each["id"] for each in await person.questions()} == {kept, *late}
    await expect(page.get_by_role("checkbox")).to_have_count(0)


async def test_more_than_one_request_takes_are_sent_in_parts_and_a_search_narrows_all(open_page, agent, person):
    await agent.ask_many([f"Stale {number}" for number in range(205)] + ["Fresh"])
    page = await open_page()
    sent = bulk_requests(page)
    await button(page, "Select several").click()
    await rows(page).nth(1).click()
    await rows(page).nth(4).click(modifiers=["Shift"])
    await expect(page.get_by_text("4 selected")).to_be_visible()
    await page.get_by_role("searchbox").fill("stale")
    await box(page, "All shown").click()
    await button(page, "Decline…").click()
    await button(page, "Decline 205").click()

    await expect(dialog(page)).to_have_count(0, timeout=60_000)
    assert sorted(len(each["ids"]) for each in sent) == [5, 200]
    assert [each["question"] for each in await person.questions()] == ["Fresh"]


async def test_one_of_a_row_can_be_edited_and_is_then_never_allowed_with_the_rest(phone, approve, person):
    first, second, third = await approve(3)
    await button(phone, "See all 3 identical approvals").tap()
    await dialog(phone).get_by_text("Open one by itself").tap()
    await dialog(phone).get_by_role("button", name="Open: builder").nth(1).tap()
    await expect(card(phone)).to_have_attribute("data-question-id", second)
    await button(phone, "Edit").tap()
    await card(phone).get_by_role("textbox", name="command").fill("")
    await phone.get_by_role("link", name="Back to Inbox").tap()
    await expect(rows(phone)).to_have_count(2)

    await button(phone, "Select several").tap()
    await box(phone, "All shown").tap()
    await button(phone, "Allow…").tap()
    await expect(dialog(phone)).to_contain_text("Allow leaves out 1")
    await dialog(phone).get_by_role("button", name="Open: builder").scroll_into_view_if_needed()
    await button(phone, "Allow 2").tap()
    await expect(dialog(phone)).to_have_count(0)
    assert await answers(person) == {first: ALLOW, third: ALLOW}


async def test_those_that_end_elsewhere_are_left_out_or_reported(phone, approve, person, raw_store):
    before, during, expiring, good = await approve(4, timeoutMs=600_000)
    await button(phone, "See all 4 identical approvals").tap()
    place = await button(phone, "Allow 4").bounding_box()
    await person.answer(before, DENY)
    await expect(dialog(phone)).to_contain_text("1 no longer needs your answer.")
    assert await button(phone, "Allow 3").bounding_box() == place

    async def end_two_first(route):
        await person.answer(during, DENY)
        raw_store.age(expiring, 600)
        await route.continue_()

    await phone.route("**/bulk", end_two_first)
    await button(phone, "Allow 3").tap()

    await expect(dialog(phone).get_by_role("status")).to_have_text("2 of 3 did not go through1 allowed")
    await expect(dialog(phone).get_by_role("listitem")).to_contain_text(["ended: Denied by owner.", "ended: Expired."])
    await assert_accessible(phone)
    assert await answers(person) == {before: DENY, during: DENY, expiring: "expired", good: ALLOW}
    # They stay marked until the person says that they have seen this.
    await phone.goto(phone.url.partition("#")[0])
    await expect(receipts(phone).get_by_text("Reply not used")).to_have_count(2)


async def test_offline_answers_wait_in_the_outbox_where_another_tab_can_take_them_back(open_page, approve, person):
    ids = await approve(3)
    first = await open_page(worker=True)
    await wait_for_service_worker(first)
    await wait_until_saved(first, *ids)
    second = await second_tab(first)
    await go_offline(first)
    await first.reload()

    await rows(first).click()
    await button(first, "Allow 3").click()
    await expect(dialog(first)).to_contain_text("Not sent yet: your yes to 3")
    await expect(rows(second)).to_contain_text(["Not sent yet"])
    await rows(second).click()
    await button(second, "Change answers").click()
    await expect(dialog(first)).to_contain_text("You took this reply back.")
    await go_online(first, second)
    await button(first, "Got it").click()
    assert await answers(person) == {}

    await go_offline(second)
    await button(second, "Deny…").click()
    await button(second, "Deny 3").click()
    await button(second, "OK").click()
    await second.close()
    # A tab gives a receipt only for a reply that it has failed to send.
    await expect(button(first, "Change answer")).to_be_visible()
    await first.context.set_offline(False)
    await expect(connection(first)).to_have_text("Live")
    # The third is the open card, which says so itself.
    await expect(receipts(first).get_by_text("Sent", exact=True)).to_have_count(2)
    await expect(card(first)).to_contain_text("Denied by owner")
    assert await answers(person) == dict.fromkeys(ids, DENY)


async def test_a_reply_that_is_lost_on_its_way_back_is_still_a_success(phone, approve, person):
    ids = await approve(3)

    async def lose_the_reply(route):
        await route.fetch()
        await route.abort()

    await phone.route("**/bulk", lose_the_reply)
    await button(phone, "See all 3 identical approvals").tap()
    await button(phone, "Allow 3").tap()
    await expect(dialog(phone)).to_have_count(0)
    await expect(phone.get_by_text("3 allowed")).to_be_visible()
    await expect(receipts(phone)).to_have_count(0)
    assert await answers(person) == dict.fromkeys(ids, ALLOW)


async def test_with_two_approvers_a_yes_is_counted_once_and_never_on_an_edit(open_page, ops):
    ids = [await ops.ask(permission=DEPLOY) for _ in range(6)]
    plain, second, edited_before, edited_while_open, edited_on_the_way = ids[:2], *ids[2:]
    await ops.bo.answer(second, ALLOW, note="Checked the logs")
    await ops.bo.answer(edited_before, edited(CANARY))
    page = await open_page(name="Ana")
    await expect(rows(page)).to_have_count(3)
    await button(page, "Select several").click()
    await box(page, "All shown").click()
    await button(page, "Allow…").click()
    await expect(dialog(page)).to_contain_text("Checked the logs")
    await dialog(page).get_by_text("Its input has been edited.").scroll_into_view_if_needed()
    await dialog(page).get_by_role("button", name="Open:").last.scroll_into_view_if_needed()
    await expect(button(page, "Allow 5")).to_be_enabled()
    await ops.bo.answer(edited_while_open, edited(CANARY))

    async def edit_first(route):
        await ops.bo.answer(edited_on_the_way, edited(CANARY))
        await route.continue_()

    await page.route("**/bulk", edit_first)
    await button(page, "Allow 4").click()
    await expect(dialog(page)).to_contain_text("1 of 4 did not go through1 allowed, your yes was counted on 2")
    await expect(dialog(page).get_by_role("listitem")).to_contain_text("edited")
    said_yes = [who_said_yes(await ops.cy.question(each)) for each in ids]
    assert said_yes == [["Ana"], ["Ana"], ["Bo", "Ana"], ["Bo"], ["Bo"], ["Bo"]]

    await button(page, "Got it").click()
    await expect(rows(page)).to_have_count(4)
    await page.locator(f"[data-row-id='{plain[0]}']").click()
    await expect(dialog(page)).to_contain_text("You have already said yes.")
    await expect(dialog(page).get_by_role("button", name="Deny…")).to_be_enabled()
    await expect(dialog(page).get_by_role("button", name="Allow")).to_be_disabled()


@pytest.mark.parametrize("screen", ["small phone", "laptop"])
async def test_a_double_tap_on_the_way_never_answers(open_page, approve, person, screen):
    ids = await approve(2)
    page = await open_page(**SCREENS[screen])
    sent = bulk_requests(page)
    await button(page, "Select several").click()
    await box(page, "All shown").click()
    await stop_time(page)

    async def twice(control):
        spot = await control.bounding_box()
        await double_tap(page, spot["x"] + spot["width"] / 2, spot["y"] + spot["height"] / 2)

    for opener in ("Allow…", "Deny…"):
        await twice(button(page, opener))
        await twice(dialog(page).get_by_role("button", name="Deny…" if opener == "Allow…" else "Go back"))
        await page.keyboard.press("Escape")
        await eventually(lambda: page.evaluate("!history.state"))
        await page.clock.run_for(700)
    assert sent == []

    await twice(button(page, "Allow…"))
    await twice(button(page, "Allow 2"))
    await page.clock.resume()
    await expect(dialog(page)).to_have_count(0)
    assert len(sent) == 1
    assert await answers(person) == dict.fromkeys(ids, ALLOW)


async def test_someone_with_one_question_sees_and_loads_none_of_it(open_page, approve):
    await approve()
    page = await open_page()
    await expect(button(page, "Allow")).to_be_enabled()
    await expect(page.locator(".select-many, .review-all, .stack")).to_have_count(0)
    assert await page.evaluate("performance.getEntriesByType('resource').filter(e => /bulk-/.test(e.name))") == []
    await approve()
    await expect(page.locator(".select-many, .review-all, .stack")).to_have_count(3)
    await eventually(lambda: page.evaluate("performance.getEntriesByType('resource').some(e => /bulk-/.test(e.name))"))


@each_layout
async def test_it_is_accessible_and_in_portuguese(open_page, approve, agent, layout):
    await approve(2)
    await approve(2, "make deploy", context="For the release")
    await agent.ask("Ship it?")
    page = await open_page(locale="pt-BR", **layout)
    await expect(rows(page).first).to_contain_text("2 aprovações idênticas")
    await assert_accessible(page)
    await button(page, "Selecionar várias").click()
    await box(page, "Todas à vista").click()
    await assert_accessible(page)
    await button(page, "Permitir…").click()
    await dialog(page).get_by_text("Abrir uma só").first.click()
    await expect(dialog(page).get_by_role("button", name="Negar, recusar…")).to_be_enabled()
    await assert_accessible(page)
    await dialog(page).get_by_role("button", name="Negar, recusar…").click()
    await expect(button(page, "Negar 4 e recusar 1")).to_be_enabled()
    await assert_accessible(page)
