"""Quiet hours in Settings and in the inbox, and what a priority changes on screen."""

from datetime import UTC, datetime, timedelta

from playwright.async_api import expect

from browser.axe import assert_accessible
from browser.driver import PHONE, button, card, open_settings, rows, switch, tab

COUNT_NOTES = """self.notes = 0;
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (at) { notes++; start.call(this, at) }"""


def clock_in(hours):
    return f"{datetime.now(UTC) + timedelta(hours=hours):%H:%M}"


async def test_quiet_hours_are_set_in_settings_and_shown_in_the_inbox(open_page, person, agent):
    phone = await open_page(**PHONE, timezone_id="Asia/Tokyo")
    await open_settings(phone)
    await switch(phone, "Quiet hours").click()
    await expect(phone.get_by_text("From 10:00 PM to 7:00 AM, Tokyo time.")).to_be_visible()

    await phone.get_by_label("Until").fill("22:00")
    await button(phone, "Save").click()
    await expect(phone.get_by_role("alert")).to_have_text("Choose two different times.")
    wanted = {"from": clock_in(-1), "until": clock_in(2), "timeZone": "UTC", "allowUrgent": False}
    await phone.get_by_label("From").fill(wanted["from"])
    await phone.get_by_label("Until").fill(wanted["until"])
    await phone.get_by_label("Time zone").select_option("UTC")
    await phone.get_by_label("Let urgent ones through").uncheck()
    await assert_accessible(phone)
    await button(phone, "Save").click()
    await expect(button(phone, "Save")).to_be_hidden()
    assert wanted.items() <= (await person.get("/api/session"))["quietHours"].items()

    await tab(phone, "Inbox").click()
    banner = phone.get_by_role("region", name="Quiet hours")
    await expect(banner).to_contain_text("Quiet hours until")
    await assert_accessible(phone)

    await agent.notify("Built.")
    async with phone.expect_response("**/api/notices/read") as reported:
        await tab(phone, "Notices").click()
    assert (await reported.value).status == 204

    await tab(phone, "Inbox").click()
    await person.request("PUT", "/api/quiet-hours", {"from": None})
    await expect(banner).to_be_hidden()


async def test_only_what_may_alert_makes_a_sound_and_an_urgent_question_is_marked(open_page, person, agent):
    page = await open_page(script=f"{COUNT_NOTES}; localStorage.setItem('askrelay:sound', 'true')")
    await tab(page, "Inbox").click()
    await agent.ask("Rename?", priority="low")
    await expect(rows(page)).to_have_count(1)
    night = {"from": clock_in(-1), "until": clock_in(2), "timeZone": "UTC", "allowUrgent": True}
    await person.request("PUT", "/api/quiet-hours", night)
    await expect(page.get_by_role("region", name="Quiet hours")).to_be_visible()
    await agent.ask("Ship?")
    await expect(rows(page)).to_have_count(2)
    assert await page.evaluate("notes") == 0

    await agent.ask("Roll back?", priority="urgent")
    await page.wait_for_function("() => notes > 0")
    await rows(page).filter(has_text="Urgent").click()
    await expect(card(page)).to_contain_text("Roll back?")
    await expect(card(page).get_by_text("Urgent")).to_be_visible()
    await assert_accessible(page)
