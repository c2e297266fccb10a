"""Nothing is sent, lost or moved by accident."""

from playwright.async_api import expect

from browser.driver import answer_box, button, card, replies_sent, rows, stop_time

LONG_CONTEXT = "\n\n".join(f"Paragraph {number} of the plan." for number in range(300))


async def test_a_stray_click_or_key_on_a_fresh_card_sends_nothing(page, agent):
    sent = replies_sent(page)
    await stop_time(page)
    asked = await agent.ask("Delete the bucket?", type="yesno")
    yes = button(page, "Yes")
    await expect(yes).to_be_disabled()

    await page.keyboard.press("Enter")
    await page.keyboard.press("y")
    await yes.click(force=True)
    # A press that begins too soon is no better for ending later.
    await page.mouse.down()
    await page.clock.resume()
    await expect(yes).to_be_enabled()
    await page.mouse.up()

    await button(page, "No").click()
    assert (await agent.collect(asked))["answer"] is False
    assert [reply["answer"] for reply in sent] == [False]


async def test_the_click_that_brings_the_window_forward_sends_nothing(page, agent):
    asked = await agent.ask("Delete the bucket?", type="yesno")
    await expect(button(page, "Yes")).to_be_enabled()

    await stop_time(page)
    await page.evaluate("dispatchEvent(new Event('focus'))")
    await button(page, "Yes").click(force=True)
    await page.clock.resume()

    await button(page, "No").click()
    assert (await agent.collect(asked))["answer"] is False


async def test_a_double_click_on_decline_does_not_decline(page, agent):
    asked = await agent.ask("Ship it?", type="yesno")
    await button(page, "Decline").dblclick()
    await button(page, "Go back").click()
    await button(page, "Yes").click()

    assert (await agent.collect(asked))["answer"] is True


async def test_typing_on_after_a_question_is_withdrawn_triggers_no_shortcut(page, agent):
    withdrawn = await agent.ask("Thoughts?")
    await agent.ask("Delete the bucket?", type="yesno")
    await answer_box(page).fill("I")
    await stop_time(page)
    await page.keyboard.type(" think")
    await agent.cancel(withdrawn)
    await expect(card(page)).to_have_attribute("data-status", "cancelled")
    for key in " we should just say yes to that":
        await page.clock.run_for(60)
        await page.keyboard.type(key)
    await page.clock.resume()

    await expect(card(page)).to_have_attribute("data-question-id", withdrawn)
    await expect(page).to_have_title("(1) askrelay")


async def test_enter_does_not_send_while_an_input_method_composes(page, agent):
    asked = await agent.ask("Name?")
    await answer_box(page).fill("東京")
    await expect(button(page, "Send")).to_be_enabled()

    devtools = await page.context.new_cdp_session(page)
    await devtools.send("Input.imeSetComposition", {"text": "たわ", "selectionStart": 2, "selectionEnd": 2})
    await devtools.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter"})
    await devtools.send("Input.insertText", {"text": "タワー"})
    await page.keyboard.press("Enter")

    assert (await agent.collect(asked))["answer"] == "東京タワー"


async def test_return_on_a_touch_keyboard_only_breaks_the_line(phone, agent):
    asked = await agent.ask("Anything else?")
    await answer_box(phone).fill("one")
    await expect(button(phone, "Send")).to_be_enabled()
    await phone.keyboard.type("\ntwo")
    await button(phone, "Send").tap()

    assert (await agent.collect(asked))["answer"] == "one\ntwo"


async def test_draft_focus_and_scroll_outlast_an_arrival_a_reconnect_and_a_reload(page, agent):
    asked = await agent.ask("Thoughts on the plan?", context=LONG_CONTEXT)
    body = page.get_by_role("region", name="Question")
    await expect(body).to_contain_text("Paragraph 299")
    await body.evaluate("body => body.scrollTop = 900")
    await answer_box(page).fill("Half a sentence")
    await answer_box(page).evaluate("field => field.setSelectionRange(4, 4)")
    send_box = await button(page, "Send").bounding_box()

    async def nothing_has_moved():
        await expect(card(page)).to_have_attribute("data-question-id", asked)
        await expect(answer_box(page)).to_have_value("Half a sentence")
        await expect(answer_box(page)).to_be_focused()
        await expect(body).to_have_js_property("scrollTop", 900)
        await expect(answer_box(page)).to_have_js_property("selectionStart", 4)
        assert await button(page, "Send").bounding_box() == send_box

    await agent.ask("And another thing?")
    await agent.notify("The build is green.")
    await expect(rows(page)).to_have_count(2)
    await nothing_has_moved()

    async with page.expect_response("**/api/notices*"):
        await page.evaluate("dispatchEvent(new Event('online'))")
    await nothing_has_moved()

    await page.reload()
    await nothing_has_moved()


async def test_no_button_moves_on_a_phone_when_other_things_happen(phone, agent):
    asked = await agent.ask("Ship it?", type="yesno")
    await expect(button(phone, "Yes")).to_be_enabled()
    before = await button(phone, "Yes").bounding_box()

    agent.hold("wait_for_answer", {"id": asked})
    await agent.ask("Another?")
    await expect(card(phone)).to_contain_text("The agent is waiting")
    await expect(phone).to_have_title("(2) askrelay")

    await expect(card(phone)).to_have_attribute("data-question-id", asked)
    assert await button(phone, "Yes").bounding_box() == before
