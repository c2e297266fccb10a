"""An inbox with many agents, a long history, or no network still shows a person what they look for."""

import re

import pytest
from playwright.async_api import expect

from browser.driver import PHONE, answer_box, button, card, connection, dialog, rows, tab, wait_until_saved
from harness.rest import RestAgent

LAPTOP = {"viewport": {"width": 1280, "height": 720}}
SMALL_PHONE = PHONE | {"viewport": {"width": 360, "height": 640}}


async def reopen_without_the_server(page, *saved_ids):
    await wait_until_saved(page, *saved_ids)
    address = page.url
    await page.goto("about:blank")
    await page.route("**/api/**", lambda route: route.abort())
    await page.route_web_socket("**/socket.io/**", lambda socket: socket.close())
    await page.goto(address)


async def test_many_sessions_of_one_name_can_be_searched_and_told_apart(open_page, connect):
    sessions = [await connect(name="claude-code") for _ in range(10)]
    for number in range(200):
        await sessions[number % 10].submit(f"Apply migration v{number} to the café's database?")
    page = await open_page(**LAPTOP)
    await button(page, "Not now").click()

    await expect(rows(page).nth(9)).to_be_in_viewport(ratio=1)
    await expect(rows(page).first.locator("time")).to_have_text(re.compile("just now|ago"))

    tag = await rows(page).nth(3).locator(".agent-tag").inner_text()
    await page.get_by_role("combobox", name="Filter by agent").select_option(label=f"claude-code · {tag} (20)")
    await expect(rows(page)).to_have_count(20)
    await expect(card(page)).to_contain_text("migration v3 ")

    # The search also looks in the session's random tag, which may hold any digits.
    await page.get_by_role("searchbox").fill("CAFE V193")
    await expect(rows(page)).to_have_text([re.compile("migration v193 ")])
    await expect(card(page)).to_contain_text("migration v193 ")
    await page.get_by_role("searchbox").fill("zeppelin")
    await expect(page.get_by_text("Nothing matches")).to_be_visible()
    await expect(card(page)).to_have_count(0)
    await button(page, "Show all (200 more)").click()
    await expect(rows(page).first).to_contain_text("migration v0 ")


async def test_the_open_card_is_always_in_the_list_and_the_filter_outlasts_its_last_answer(page, agent):
    other = await agent.ask("From the site?", name="site", type="yesno")
    wanted = await agent.ask("From the API?", name="api", type="yesno")
    agent_filter = page.get_by_role("combobox", name="Filter by agent")
    await expect(card(page)).to_have_attribute("data-question-id", other)

    await agent_filter.select_option("api")
    await expect(card(page)).to_have_attribute("data-question-id", wanted)
    await button(page, "Yes").click()
    await expect(page.get_by_text("Nothing more from this agent")).to_be_visible()
    await expect(agent_filter).to_have_value("api")
    await expect(card(page)).to_have_attribute("data-status", "answered")

    # As a notification does.
    await page.evaluate("id => location.hash = `#/q/${id}`", other)
    await expect(rows(page)).to_have_text([re.compile("From the site")])


@pytest.mark.parametrize("locale", ["en-US", "pt-BR"])
async def test_history_finds_each_ending_by_the_words_on_its_row(open_page, agent, host, person, raw_store, locale):
    for kind, answer in [("yesno", True), ("yesno", False), ("confirm", True), ("scale", 4)]:
        await person.answer(await agent.ask("?", type=kind), answer)
    await person.decline(await agent.ask("?"))
    await agent.cancel(await agent.ask("?"))
    raw_store.age(await agent.ask("?"), 8 * 86_400)
    await raw_store.sweep()
    for tool, tool_input, verdict in [
        ("ExitPlanMode", {"plan": "Move the invoices"}, {"behavior": "deny"}),
        ("Bash", {"command": r"type C:\work\.env"}, {"behavior": "allow", "updatedInput": {}}),
    ]:
        decision = host.request(tool, tool_input)
        await person.answer((await person.card())["id"], verdict)
        await decision
    page = await open_page(locale=locale)
    await page.evaluate("location.hash = '#/history'")
    await expect(rows(page)).to_have_count(9)

    for row in await rows(page).all():
        shown = " ".join(await row.locator(".agent, .row-text, .row-summary").all_inner_texts())
        found = await person.request("GET", "/api/questions", params={"status": "settled", "q": shown})
        assert await row.get_attribute("data-row-id") in [each["id"] for each in found.body["questions"]], shown


async def test_clearing_a_search_takes_its_old_hits_out_of_the_history(page, agent):
    await agent.cancel(*await agent.ask_many(["The needle?", *(f"Hay {number}?" for number in range(35))]))
    await tab(page, "History").click()
    await page.reload()
    await page.get_by_role("searchbox").fill("needle")
    await expect(rows(page)).to_have_text([re.compile("The needle")])

    await page.get_by_role("searchbox").clear()
    await expect(rows(page)).to_have_count(30)
    await button(page, "Show more").click()
    await expect(rows(page)).to_have_count(36)


async def test_the_offline_inbox_has_every_row_and_every_unsent_answer_and_says_what_it_lacks(page, agent):
    opened = await agent.ask("With a long plan?", context="A step of the plan. " * 1500 + "The last step.")
    await expect(card(page)).to_contain_text("The last step.")
    await page.route("**/answer", lambda route: route.abort())
    await answer_box(page).fill("Go ahead")
    await button(page, "Send").click()
    unopened = await agent.ask("Never opened?", context="More. " * 1500)
    others = await agent.ask_many([f"Question {number}?" for number in range(58)])
    await expect(page).to_have_title("(60) askrelay")

    await reopen_without_the_server(page, *others)

    await expect(rows(page)).to_have_count(60)
    await expect(page.get_by_text("1 question is saved only in part.")).to_be_visible()
    await expect(card(page)).to_have_attribute("data-question-id", opened)
    for words in ("The last step.", "Not sent yet", "Go ahead"):
        await expect(card(page)).to_contain_text(words)
    await page.locator(f"[data-row-id='{unopened}']").click()
    await expect(card(page)).to_contain_text("This part is not saved on this device.")


async def test_notices_are_counted_past_a_page_and_say_when_they_cannot_be_loaded(page, server, http):
    for number in range(45):
        await RestAgent(server, http).request("POST", "notices", {"message": f"Step {number} is done."})
    await page.reload()
    await expect(tab(page, "Notices")).to_have_text("Notices 45")

    await reopen_without_the_server(page)
    await tab(page, "Notices").click()
    await expect(page.get_by_role("main").get_by_role("status")).to_contain_text("Cannot reach the server")


async def test_back_works_just_after_an_answer(phone, agent):
    await agent.ask("First?", type="yesno")
    await expect(card(phone)).to_be_visible()
    await agent.ask("Second?")
    await expect(phone).to_have_title("(2) askrelay")
    back = await phone.get_by_role("link", name="Back to Inbox").bounding_box()
    await button(phone, "Yes").tap()
    await expect(phone.locator(".toast")).to_contain_text("Answered")

    await phone.touchscreen.tap(back["x"] + back["width"] - 4, back["y"] + back["height"] / 2)

    await expect(rows(phone)).to_have_text([re.compile("Second")])


async def test_a_program_that_asked_once_is_shown_with_when_it_was_last_heard_from(page, server, http, raw_store):
    await RestAgent(server, http).ask("?agent=cron", question="Rotate the logs?")
    await expect(card(page)).to_be_visible()
    for agent_id in raw_store.redis.zrange(raw_store.key("agents"), 0, -1):
        raw_store.redis.zincrby(raw_store.key("agents"), -7 * 60_000, agent_id)
    await button(page, "Agents").click()

    cron = dialog(page).get_by_role("listitem").filter(has_text="cron")
    await expect(cron).to_contain_text(re.compile(r"Last heard [67] min"))
    await expect(dialog(page)).not_to_contain_text("Connected")


@pytest.mark.parametrize("kind", ["yesno", "approval"])
async def test_a_long_hand_over_note_leaves_the_question_in_view_and_outlasts_its_writer(
    open_page, agent, host, person, kind
):
    ana = await person.add("Ana")
    if kind == "yesno":
        await agent.ask("Drop the production table?", type="yesno")
    else:
        host.request("Bash", {"command": "drop the production table"})
    asked = (await person.card())["id"]
    await person.hand_over(asked, "Ana")
    await ana.hand_over(asked, "owner", note="This is yours. " * 50)
    page = await open_page(**SMALL_PHONE)

    note = card(page).get_by_text("This is yours.")
    await expect(note).to_be_in_viewport()
    await expect(card(page).get_by_text("the production table")).to_be_in_viewport(ratio=1)

    await person.admin("DELETE", "people", name="Ana")
    await expect(button(page, "Hand over")).to_have_count(0)
    await expect(connection(page)).to_have_text("Live")
    await expect(note).to_be_in_viewport()


@pytest.mark.parametrize("count", [5, 12])
async def test_long_options_all_show_or_say_that_there_are_more(open_page, agent, count):
    page = await open_page(**SMALL_PHONE)
    options = [f"Plan {number}: move the events to a table of their own" for number in range(count)]
    await agent.ask("Which plan?", options=options)
    last, hint = button(page, options[-1]), card(page).get_by_text(f"{count} options: scroll for more")

    await expect(card(page).get_by_text("Which plan?")).to_be_in_viewport(ratio=1)
    if count > 5:
        await expect(hint).to_be_in_viewport()
        await last.scroll_into_view_if_needed()
    await expect(last).to_be_in_viewport(ratio=0.95)
    await expect(hint).to_have_count(0)
