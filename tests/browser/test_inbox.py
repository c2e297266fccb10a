"""The list of questions, history and notices."""

import re
import time
from datetime import datetime, timedelta

from playwright.async_api import expect

from browser.driver import PHONE, answer_box, button, card, rows, switch, tab


async def test_an_empty_inbox_shows_how_to_connect_an_agent(page, server):
    await expect(page.get_by_text("askrelay connect claude-code")).to_be_visible()
    await expect(page.get_by_text(f"{server.url}/mcp")).to_be_visible()
    await button(page, "Codex").click()
    await expect(page.get_by_text("askrelay connect codex")).to_be_visible()
    await expect(page).to_have_title("askrelay")


async def test_two_agents_with_the_same_words_each_get_their_own_answer(page, agent):
    arguments = {"question": "Deploy now?", "type": "yesno"}
    api = agent.hold("ask_user", arguments, name="api")
    await expect(rows(page)).to_have_count(1)
    site = agent.hold("ask_user", arguments, name="site")
    await expect(page).to_have_title("(2) askrelay")

    await expect(card(page)).to_have_accessible_name("Question from api")
    await button(page, "Yes").click()
    await expect(card(page)).to_have_accessible_name("Question from site")
    await button(page, "No").click()

    assert ((await api)["answer"], (await site)["answer"]) == (True, False)


async def test_the_filter_shows_one_agent_and_j_and_k_walk_the_list(page, agent):
    first = await agent.ask("First?", name="api")
    await agent.ask("Second?", name="site")
    third = await agent.ask("Third?", name="api")
    await page.get_by_role("combobox", name="Filter by agent").select_option("api")
    await expect(rows(page)).to_contain_text(["First?", "Third?"])
    await expect(rows(page)).to_have_count(2)

    await answer_box(page).press("Escape")
    await page.keyboard.press("j")
    await expect(card(page)).to_have_attribute("data-question-id", third)
    await page.keyboard.press("k")
    await expect(card(page)).to_have_attribute("data-question-id", first)


async def test_a_card_that_nobody_waits_on_says_so_and_sorts_last(page, agent, raw_store):
    left = await agent.ask("Left behind?")
    attended = await agent.ask("Attended?")
    agent.hold("wait_for_answer", {"id": attended})
    await rows(page).nth(1).click()
    await expect(card(page)).to_contain_text("The agent is waiting")
    await expect(rows(page)).to_contain_text(["Left behind?", "Attended?"])
    await expect(page.get_by_text("No agent is waiting")).to_have_count(0)

    # Just short of the minute, so that the page has to notice it pass with no event to say so.
    raw_store.age(left, 57)
    await page.reload()

    await expect(rows(page)).to_contain_text(["Attended?", "Left behind?"])
    await rows(page).nth(1).click()
    await expect(card(page)).to_contain_text("No agent is waiting. Your answer will be kept for it.")


async def test_an_answered_card_says_whether_the_agent_has_it(page, agent):
    asked = await agent.ask("Ship it?", type="yesno")
    await button(page, "Yes").click()
    await expect(card(page)).to_contain_text("The agent has not collected it yet")

    await agent.collect(asked)
    await expect(card(page)).to_contain_text("The agent has it")


async def test_an_expired_card_says_so_and_keeps_what_was_typed(page, agent, raw_store):
    asked = await agent.ask("Quick, a name?", timeoutMs=600_000)
    await answer_box(page).fill("Too slow")
    raw_store.age(asked, 600)

    await expect(card(page)).to_have_attribute("data-status", "expired")
    await expect(card(page)).to_contain_text("Nobody answered in time.")
    await expect(card(page)).to_contain_text("Too slow")


async def test_the_countdown_is_right_on_a_device_whose_clock_is_wrong(page, agent):
    await page.clock.set_system_time(time.time() + 600)
    await page.reload()
    await agent.ask("In time?", timeoutMs=270_000)

    await expect(card(page).get_by_role("timer")).to_have_text(re.compile(r"^4:[23]\d$"))


async def test_history_pages_back_and_opens_an_ended_question(page, agent):
    await agent.cancel(*await agent.ask_many([f"Old question {number}." for number in range(35)]))
    await tab(page, "History").click()
    await page.reload()
    await expect(rows(page)).to_have_count(30)
    await expect(rows(page).first).to_contain_text("Old question 34.")

    await button(page, "Show more").click()
    await rows(page).filter(has_text="Old question 0.").click()

    await expect(card(page)).to_have_attribute("data-status", "cancelled")
    await expect(card(page)).to_contain_text("The agent withdrew the question.")


async def test_a_notice_is_unread_until_it_has_been_seen(page, agent):
    await agent.notify("Earlier news.")
    await tab(page, "Notices").click()
    await expect(page.get_by_role("article").first).to_contain_text("Earlier news.")
    await expect(tab(page, "Notices")).to_have_text("Notices")
    await tab(page, "Inbox").click()

    await agent.notify("The deploy is **done**.")
    await expect(tab(page, "Notices")).to_have_text("Notices 1")
    await tab(page, "Notices").click()
    newest = page.get_by_role("article").first
    await expect(newest.locator("strong")).to_have_text("done")
    await expect(page.get_by_text("New", exact=True)).to_have_count(1)
    await expect(tab(page, "Notices")).to_have_text("Notices")

    await page.reload()
    await expect(newest).to_contain_text("The deploy is done.")
    await expect(page.get_by_text("New", exact=True)).to_have_count(0)


async def test_a_list_of_several_pages_is_counted_whole_but_drawn_only_near_the_view(open_page, agent):
    asked = await agent.ask_many([f"Question {number}?" for number in range(210)])
    page = await open_page()
    await agent.ask_many([f"Question {number}?" for number in range(210, 230)])
    await expect(page).to_have_title("(230) askrelay")

    await expect(rows(page).first).to_contain_text("Question 0?")
    assert await rows(page).count() < 40
    await rows(page).first.hover()
    await page.mouse.wheel(0, 200_000)
    await expect(rows(page).filter(has_text="Question 229?")).to_be_in_viewport()
    assert await rows(page).count() < 40

    await page.evaluate("id => location.hash = `#/q/${id}`", asked[100])
    await expect(rows(page).filter(has_text="Question 100?")).to_be_in_viewport()

    await answer_box(page).fill("One of many")
    await button(page, "Send").click()
    await expect(page).to_have_title("(229) askrelay")
    assert (await agent.collect(asked[100]))["answer"] == "One of many"


async def test_more_time_moves_the_deadline_up_to_seven_days(page, agent, person):
    asked = await agent.ask("Take your time?", timeoutMs=240_000)
    await answer_box(page).fill("Thinking")

    async def allowed():
        question = await person.question(asked)
        return datetime.fromisoformat(question["expiresAt"]) - datetime.fromisoformat(question["createdAt"])

    await button(page, "Give me more time").click()
    await page.get_by_role("button", name="+1 hour").click()
    await expect(card(page).get_by_role("timer")).to_have_text(re.compile(r"^1h [34]m$"))
    await expect(button(page, "Give me more time")).to_be_focused()
    assert await allowed() == timedelta(minutes=64)

    await page.keyboard.press("m")
    await page.get_by_role("button", name="Maximum").click()
    await expect(page.get_by_role("dialog")).to_have_count(0)
    assert await allowed() == timedelta(days=7)
    await page.keyboard.press("m")
    await expect(page.get_by_role("dialog")).to_contain_text("7 days at most")
    await expect(answer_box(page)).to_have_value("Thinking")


async def test_a_search_follows_empty_pages_to_its_matches(page, agent):
    async def an_empty_stretch_first(route):
        if "cursor=" not in route.request.url:
            return await route.fulfill(json={"questions": [], "next": "start"})
        await route.continue_(url=route.request.url.replace("&cursor=start", ""))

    await agent.cancel(*await agent.ask_many(["Publicar a versão nova?", "Rotate the keys?", "A nova chave?"]))
    await page.route(re.compile("[?&]q="), an_empty_stretch_first)
    await tab(page, "History").click()
    await expect(rows(page)).to_have_count(3)

    await page.keyboard.press("/")
    await page.keyboard.type("NOVA versao")
    await expect(rows(page)).to_have_text([re.compile("Publicar a versão nova")])
    await page.keyboard.type(" zeppelin")
    await expect(page.get_by_text("Nothing matches")).to_be_visible()
    await page.get_by_role("searchbox").clear()
    await expect(rows(page)).to_have_count(3)
    await expect(page.get_by_role("searchbox")).to_be_focused()


async def test_the_inbox_says_which_agents_are_connected_and_which_wait(open_page, agent, connect):
    await connect("?agent=bystander", name="opencode")
    page = await open_page()
    bystander = page.get_by_role("listitem").filter(has_text="bystander")
    await expect(bystander).to_contain_text("Connected")
    await expect(bystander).to_contain_text("opencode")

    agent.hold("ask_user", {"question": "Ship it?"}, name="shipper")
    await expect(card(page)).to_contain_text("The agent is waiting")
    await button(page, "Agents").click()
    await expect(page.get_by_role("dialog").get_by_role("listitem").first).to_have_text(
        re.compile("shipper.*Waiting.*1 question")
    )
    await expect(bystander).to_contain_text("Connected")


async def test_a_sample_question_is_answered_with_no_word_of_a_missing_agent(page, raw_store):
    await button(page, "Send a sample question").click()
    await expect(card(page)).to_contain_text("Shall I ship this change?")
    raw_store.age(await card(page).get_attribute("data-question-id"), 90)
    await page.reload()
    await expect(card(page)).to_contain_text("This is a sample")
    await expect(page.get_by_text("No agent is waiting")).to_have_count(0)

    await button(page, "Yes").click()
    await expect(card(page)).to_contain_text("Answered by owner")
    await expect(card(page)).not_to_contain_text("collected")


async def test_a_new_question_chimes_only_once_the_sound_is_turned_on(open_page, agent):
    page = await open_page(
        script="""self.notes = 0;
        const start = OscillatorNode.prototype.start;
        OscillatorNode.prototype.start = function (at) { notes++; start.call(this, at) }"""
    )
    await tab(page, "Settings").click()
    await agent.ask("Quietly?")
    await expect(page).to_have_title("(1) askrelay")
    assert await page.evaluate("notes") == 0

    await switch(page, "Sound").click()
    await page.reload()
    await expect(switch(page, "Sound")).to_be_checked()
    await expect(page).to_have_title("(1) askrelay")
    await tab(page, "History").click()
    assert await page.evaluate("notes") == 0
    await agent.ask("Aloud?")
    await page.wait_for_function("() => notes > 0")


async def test_on_a_phone_a_long_list_is_where_it_was_left_after_a_card(open_page, agent):
    await agent.ask_many([f"Question {number}?" for number in range(70)])
    phone = await open_page(**PHONE)
    await phone.locator(".list-body").evaluate("list => list.scrollTop = list.scrollHeight")
    last = rows(phone).filter(has_text="Question 69?")
    await last.tap()
    await phone.get_by_role("link", name="Back to Inbox").tap()

    await expect(last).to_be_in_viewport()
