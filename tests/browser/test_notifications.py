"""From an agent's ask, through the push service and the service worker, to an answer."""

import json

import pytest
from playwright.async_api import expect

from browser.driver import button, card, connection, rows, set_hidden, tab


@pytest.mark.quick
async def test_a_question_is_pushed_and_answered_from_its_notification(hidden_device, agent):
    # With no page of the app open, the worker does it all.
    await hidden_device.page.goto(hidden_device.page.url.partition("#")[0] + "licenses.txt")
    await hidden_device.worker.evaluate("navigator.setAppBadge = async count => (self.badges ??= []).push(count); 0")
    call = agent.hold("ask_user", {"question": "Deploy to production?", "type": "yesno"}, name="billing-api")

    asked = (await hidden_device.subscriber.received()).notification["tag"]
    shown = await hidden_device.receive(asked)
    assert (shown["title"], shown["body"]) == ("billing-api asks", "Deploy to production?")
    assert shown["buttons"] == ["Yes", "No"]
    await hidden_device.tap(asked, "No")

    result = await call
    assert (result["id"], result["answer"], result["answeredBy"]) == (asked, False, "owner")
    await hidden_device.until_showing()
    assert await hidden_device.worker.evaluate("badges") == [1, 0]


async def test_an_approvals_notification_has_no_buttons_and_only_opens_its_card(hidden_device, host):
    decision = host.request()
    asked = (await hidden_device.subscriber.received()).notification["tag"]
    assert (await hidden_device.receive(asked))["buttons"] == []

    await tab(hidden_device.page, "Settings").click()
    await hidden_device.worker.evaluate("WindowClient.prototype.focus = async function () { return this }; 0")
    await hidden_device.tap(asked)
    await expect(button(hidden_device.page, "Allow")).to_be_enabled()
    assert not decision.done()


async def test_a_device_is_pushed_unless_it_has_the_question_in_view(device, agent):
    page = device.page
    await device.turn_on()
    await agent.ask("In view?")
    await agent.notify("In view too.")
    await expect(card(page)).to_contain_text("In view?")
    await expect(page.get_by_role("link", name="In view too.")).to_be_visible()

    await tab(page, "Settings").click()
    elsewhere = await agent.ask("On another screen?")
    await device.subscriber.received()
    await tab(page, "Inbox").click()
    await set_hidden(page, True)
    hidden = await agent.ask("On a hidden page?")
    await expect(rows(page)).to_have_count(3)

    await device.subscriber.received(2)
    assert device.subscriber.tags == [elsewhere, hidden]


async def test_a_notification_opens_its_own_card_in_the_open_window(hidden_device, agent):
    page = hidden_device.page
    await agent.ask("First?")
    asked = await agent.ask("Which name?")
    await page.evaluate("self.sameDocument = true")
    assert (await hidden_device.receive(asked))["buttons"] == []

    # Only a real tap lets a worker bring a window forward.
    await hidden_device.worker.evaluate(
        "WindowClient.prototype.focus = async function () { return self.focused = this }; 0"
    )
    await hidden_device.tap(asked)

    await expect(card(page)).to_have_attribute("data-question-id", asked)
    assert await page.evaluate("self.sameDocument")
    assert await hidden_device.worker.evaluate("'focused' in self")

    await page.goto("about:blank")
    await hidden_device.worker.evaluate("clients.openWindow = async url => { self.opened = url }; 0")
    await hidden_device.receive(asked)
    await hidden_device.tap(asked)
    assert await hidden_device.worker.evaluate("opened") == f"/#/q/{asked}"


async def test_a_tap_that_loses_says_who_won(hidden_device, agent, person):
    asked = await agent.ask("Ship it?", type="yesno")
    await hidden_device.receive(asked)
    await hidden_device.page.goto("about:blank")
    await person.answer(asked, False)

    await hidden_device.tap(asked, "Yes")

    shown = await hidden_device.notification(asked)
    assert (shown["title"], shown["buttons"]) == ("Your answer was not used", [])
    assert shown["body"] == "owner had already answered: No\nShip it?"
    assert (await agent.collect(asked))["answer"] is False


async def test_a_tap_that_does_not_get_through_says_so_and_counts_once_when_repeated(hidden_device, agent):
    asked = await agent.ask("Plugged in?", type="confirm")
    await hidden_device.receive(asked)
    await hidden_device.page.goto("about:blank")
    # The answer arrives, but what comes back is a proxy's page.
    await hidden_device.worker.evaluate(
        "self.real = fetch; self.fetch = (...given) => real(...given).then(() => new Response('<h1>Log in</h1>')); 0"
    )

    await hidden_device.tap(asked, "OK, confirmed")
    assert (await hidden_device.notification(asked))["title"] == "Not sent. Try again, or tap to open"

    await hidden_device.worker.evaluate("self.fetch = real; 0")
    await hidden_device.tap(asked, "OK, confirmed")
    await hidden_device.until_showing()
    assert (await agent.collect(asked))["answer"] is True


async def test_what_was_answered_while_the_phone_slept_leaves_no_card_or_notification(hidden_device, agent, person):
    page, address = hidden_device.page, hidden_device.page.url
    await page.goto("about:blank")
    answered, waiting = await agent.ask_many(["Answered?", "Waiting?"])
    for asked in (answered, waiting):
        await hidden_device.receive(asked)
    await person.answer(answered, "On the laptop")

    await page.goto(address)
    await expect(rows(page)).to_have_count(1)
    await hidden_device.until_showing(waiting)
    await page.wait_for_function("() => self.badge === 1")

    await agent.cancel(waiting)
    await hidden_device.until_showing()
    await page.wait_for_function("() => self.badge === 0")


async def test_a_tap_on_a_stale_notification_shows_who_answered(hidden_device, agent, person):
    page = hidden_device.page
    await page.context.set_offline(True)
    await expect(connection(page)).to_have_text("Offline")
    stale, _ = await agent.ask_many(["Answered?", "Waiting?"])
    await hidden_device.receive(stale)
    await person.answer(stale, "On the laptop")

    await hidden_device.worker.evaluate("WindowClient.prototype.focus = async function () { return this }; 0")
    await hidden_device.tap(stale)
    await page.context.set_offline(False)

    await expect(rows(page)).to_have_count(1)
    await expect(card(page)).to_contain_text("Answered by owner")
    await expect(card(page)).to_contain_text("On the laptop")


async def test_a_notice_is_pushed_and_its_notification_goes_once_it_has_been_read(hidden_device, agent):
    await agent.notify("The deploy is **done**.")
    notice = (await hidden_device.subscriber.received()).notification["tag"]
    assert (await hidden_device.receive(notice))["body"] == "The deploy is done."

    await set_hidden(hidden_device.page, False)
    await tab(hidden_device.page, "Notices").click()
    await hidden_device.until_showing()


async def test_every_push_shows_a_notification_however_it_is_given(device):
    # A page that has just loaded an empty inbox closes the notifications that stand for no one question.
    await device.page.goto("about:blank")
    for malformed in ("", "not JSON", "null", json.dumps({"notification": {"title": 7}})):
        await device.deliver(malformed)
        assert (await device.notification("unreadable"))["body"] == "Open askrelay to see what is new."
        await device.worker.evaluate("async () => (await registration.getNotifications())[0].close()")
        await device.until_showing()

    parsed = {"title": "Olá", "lang": "pt", "tag": "parsed", "navigate": "/#/", "data": {"actions": "yesno"}}
    await device.dispatch(
        f"Object.defineProperty(new PushEvent('push'), 'notification', {{value: {json.dumps(parsed)}}})"
    )
    shown = await device.notification("parsed")
    assert (shown["title"], shown["buttons"]) == ("Olá", ["Sim", "Não"])


async def test_signing_out_clears_the_notifications_and_what_was_kept_of_the_inbox(hidden_device, agent):
    page = hidden_device.page
    await hidden_device.receive(await agent.ask("A private matter?"))
    await page.wait_for_function("() => JSON.stringify(localStorage).includes('private matter')")

    await page.request.delete(page.url.partition("#")[0] + "api/session")

    await expect(button(page, "Sign in")).to_be_visible()
    await hidden_device.until_showing()
    assert "private matter" not in await page.evaluate("JSON.stringify(localStorage)")
