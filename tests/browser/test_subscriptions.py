"""Turning push on and off, keeping it on, and saying why it cannot work."""

from types import SimpleNamespace

import pytest
from playwright.async_api import expect

from browser.chromium import PLAIN_HOST
from browser.driver import button, connection, open_settings, set_hidden, switch, tab, this_device
from harness.push import PushService
from harness.waiting import eventually

COUNT_PROMPTS = """self.prompts = 0;
Notification.requestPermission = async () => {
    prompts++;
    Object.defineProperty(Notification, "permission", {value: "denied"});
    return "denied";
}"""


async def send_test(page):
    await open_settings(page)
    await this_device(page).get_by_role("button", name="Test").click()


async def test_push_is_turned_on_tested_and_turned_off(device):
    page = device.page
    await open_settings(page)
    assert device.subscriber is None
    await switch(page, "Notifications").click()
    await expect(switch(page, "Notifications")).to_be_checked()

    await send_test(page)
    await expect(this_device(page)).to_contain_text("Last push delivered")
    assert (await device.receive("test"))["title"] == "Push works"

    await switch(page, "Notifications").click()
    await expect(this_device(page)).to_contain_text("Notifications off")
    await page.reload()
    await expect(this_device(page)).to_contain_text("Notifications off")
    await expect(switch(page, "Notifications")).not_to_be_checked()
    assert device.subscriber is None


async def test_a_push_services_reason_for_a_refusal_is_shown_as_text(device):
    page = device.page
    await open_settings(page)
    await switch(page, "Notifications").click()
    await expect(switch(page, "Notifications")).to_be_checked()
    device.subscriber.replies = [(403, None, '{"reason": "BadJwtToken <b>&amp;</b>"}')]
    await send_test(page)
    await expect(this_device(page)).to_contain_text("BadJwtToken <b>&amp;</b>")


async def test_the_text_can_be_kept_off_the_lock_screen(hidden_device, agent):
    await open_settings(hidden_device.page)
    await switch(hidden_device.page, "Hide text on the lock screen").click()
    await expect(switch(hidden_device.page, "Hide text on the lock screen")).to_be_checked()

    shown = await hidden_device.receive(await agent.ask("Sell the company?", type="yesno"))

    assert "company" not in shown["title"] + shown["body"]
    assert shown["buttons"] == []


@pytest.mark.parametrize("change", ["dropped by the browser", "for another VAPID key", "gone from the push service"])
async def test_a_subscription_that_no_longer_works_is_replaced(device, change):
    page = device.page
    await device.turn_on()
    old = device.subscriber

    async with page.expect_response(
        lambda reply: reply.url.endswith("/push/subscribe") and reply.request.post_data_json["endpoint"] != old.endpoint
    ):
        if change == "gone from the push service":
            old.replies = [410]
            await send_test(page)
        else:
            if change == "dropped by the browser":
                device.subscriber = None
            else:
                device.key = device.key[::-1]
            await page.reload()

    await send_test(page)
    assert (await device.subscriber.received()).notification["tag"] == "test"


async def test_the_worker_subscribes_again_while_the_app_is_closed_or_says_that_it_could_not(device, person):
    await device.turn_on()
    await device.page.goto("about:blank")
    replacement = device.service.subscriber(device.subscriber.server_key)
    change = "new ExtendableEvent('pushsubscriptionchange')"
    await device.worker.evaluate(
        """json => {
            PushManager.prototype.getSubscription = async () => null;
            PushManager.prototype.subscribe = async () => ({toJSON: () => json});
        }""",
        replacement.json,
    )

    await device.dispatch(change)
    await person.request("POST", "/api/push/test", {})
    await replacement.received()
    assert device.subscriber.pushes == []

    await device.worker.evaluate("PushManager.prototype.subscribe = () => Promise.reject(new Error()); 0")
    await device.dispatch(change)
    assert (await device.notification("push-off"))["title"] == "Notifications are off"


async def test_a_subscription_that_cannot_be_replaced_is_said_to_be_off(device):
    page = device.page
    await button(page, "Not now").click()
    await open_settings(page)
    await switch(page, "Notifications").click()
    await expect(switch(page, "Notifications")).to_be_checked()
    await tab(page, "Inbox").click()

    device.subscriber, device.can_subscribe = None, False
    # Unless it was hidden just before, the page reconnects and checks again, which could turn push on before the tap.
    await set_hidden(page, True)
    await set_hidden(page, False)

    await expect(page.get_by_role("region", name="Notifications")).to_contain_text("Notifications are off")
    await page.get_by_role("link", name="What to do").click()
    await expect(switch(page, "Notifications")).not_to_be_checked()
    device.can_subscribe = True
    await switch(page, "Notifications").click()
    await eventually(lambda: device.subscriber)


async def test_a_push_service_that_the_server_does_not_allow_is_refused_in_its_words(device):
    page = device.page
    async with PushService() as unlisted:
        device.service = unlisted
        await open_settings(page)
        await switch(page, "Notifications").click()

        await expect(page.get_by_role("status").filter(has_text="refused this browser's")).to_contain_text(
            "ASKRELAY_PUSH_ORIGINS"
        )
        await expect(switch(page, "Notifications")).not_to_be_checked()


async def test_permission_is_asked_only_on_a_tap_and_a_no_is_explained(open_page):
    page = await open_page(script=COUNT_PROMPTS)
    await expect(button(page, "Turn on")).to_be_visible()
    assert await page.evaluate("prompts") == 0

    await button(page, "Turn on").click()
    await page.get_by_role("link", name="What to do").click()

    await expect(page.get_by_text("Notifications are blocked")).to_be_visible()
    await expect(page.get_by_text("Allow them in the browser's settings")).to_be_visible()
    assert await page.evaluate("prompts") == 1


async def test_an_unsupported_browser_is_told_and_the_prompt_stays_dismissed(open_page):
    page = await open_page(script="delete self.PushManager")
    prompt = page.get_by_role("region", name="Notifications")
    await expect(prompt).to_contain_text("This browser cannot get notifications")

    await button(page, "Not now").click()
    await page.reload()
    await expect(page.get_by_text("Connect an agent")).to_be_visible()
    await expect(prompt).to_have_count(0)


async def test_on_plain_http_the_inbox_works_and_says_that_push_needs_https(open_page, server, agent):
    page = await open_page(at=SimpleNamespace(url=f"http://{PLAIN_HOST}:{server.port}", store_url=server.store_url))
    await expect(connection(page)).to_have_text("Live")
    asked = await agent.ask("Ship it?", type="yesno")
    await button(page, "Yes").click()
    assert (await agent.collect(asked))["answer"] is True

    await tab(page, "Settings").click()
    await expect(page.get_by_text("Notifications need HTTPS")).to_be_visible()
    await expect(switch(page, "Notifications")).to_be_disabled()
    await button(page, "Pair a phone").click()
    await expect(page.get_by_role("dialog")).to_contain_text("cannot install the app or get notifications")
