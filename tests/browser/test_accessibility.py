"""axe on every screen, with each theme at each of the two layouts."""

from playwright.async_api import expect

from browser.axe import assert_accessible, each_layout
from browser.driver import IPHONE, button, card, rows, tab, this_device, wait_until_saved
from browser.samples import SAMPLES
from harness.people import sign_in_link


@each_layout
async def test_no_screen_of_the_inbox_has_a_violation_in_either_theme(server, open_page, agent, layout):
    page = await open_page(signed_in=False, **layout)
    await expect(button(page, "Sign in")).to_be_visible()
    await assert_accessible(page)

    await page.get_by_role("textbox").fill((await server.pair())["code"])
    await button(page, "Sign in").click()
    for section, words in [("History", "No history"), ("Notices", "No notices"), ("Inbox", "Connect an agent")]:
        await tab(page, section).click()
        await expect(page.get_by_role("heading", name=words)).to_be_visible()
        await assert_accessible(page)

    for opener in (button(page, "Account").click, lambda: page.keyboard.press("?")):
        await opener()
        await expect(page.get_by_role("dialog")).to_be_visible()
        await assert_accessible(page)
        await page.keyboard.press("Escape")

    for count, (kind, sample) in enumerate(SAMPLES.items(), start=1):
        agent.hold(*sample, name=kind)
        await expect(page).to_have_title(f"({count}) askrelay")
    await tab(page, "Inbox").click()
    await assert_accessible(page)
    await button(page, "Agents").click()
    await expect(page.get_by_role("dialog")).to_contain_text("Waiting")
    await assert_accessible(page)
    await page.keyboard.press("Escape")
    for place, kind in enumerate(SAMPLES):
        await tab(page, "Inbox").click()
        await rows(page).nth(place).click()
        await expect(card(page)).to_have_accessible_name(f"Question from {kind}")
        await expect(button(page, "Decline")).to_be_enabled()
        await assert_accessible(page)

    await button(page, "Give me more time").click()
    await assert_accessible(page)
    await page.keyboard.press("Escape")

    await button(page, "Decline").click()
    await assert_accessible(page)
    await page.route("**/decline", lambda route: route.abort())
    await button(page, "Decline question").click()
    await expect(card(page)).to_contain_text("Not sent yet")
    await assert_accessible(page)
    await page.unroute("**/decline")
    await expect(card(page)).to_contain_text("Declined by owner")
    await assert_accessible(page)

    await tab(page, "History").click()
    await expect(rows(page)).to_have_count(1)
    await assert_accessible(page)
    await page.get_by_role("searchbox").fill("zeppelin")
    await expect(page.get_by_text("Nothing matches")).to_be_visible()
    await assert_accessible(page)
    await agent.notify("All **12** checks passed.")
    await tab(page, "Notices").click()
    await expect(page.get_by_role("article")).to_be_visible()
    await assert_accessible(page)


@each_layout
async def test_no_screen_of_the_settings_has_a_violation_in_either_theme(open_page, person, push_service, layout):
    refusing = await push_service.subscribe(person)
    refusing.replies = [403]
    await person.request("POST", "/api/push/test", {"deviceId": (await person.get("/api/session"))["device"]["id"]})
    page = await open_page(**layout)
    await refusing.received()
    await tab(page, "Settings").click()
    await expect(page.get_by_text("HTTP 403").last).to_be_visible()
    await assert_accessible(page)

    for opener, content in [
        (button(page, "Pair a phone"), page.get_by_role("img", name="QR code")),
        (this_device(page).get_by_role("button", name="Rename"), button(page, "Save")),
        (this_device(page).get_by_role("button", name="Sign out"), page.get_by_text("needs a new code")),
    ]:
        await opener.click()
        await expect(content).to_be_visible()
        await assert_accessible(page)
        await page.keyboard.press("Escape")
    await person.request("DELETE", "/api/session")


async def test_the_guidance_for_ios_and_the_offline_inbox_have_no_violation_in_either_theme(open_page, server, agent):
    asked = await agent.ask_many(["First?", "Second?"])
    page = await open_page(signed_in=False, **IPHONE)
    await page.goto(await sign_in_link(server))
    await expect(page.get_by_role("heading", name="Add askrelay to your Home Screen")).to_be_visible()
    await assert_accessible(page)

    await button(page, "Use it in this browser instead").tap()
    await page.get_by_role("link", name="What to do").tap()
    await expect(this_device(page)).to_be_visible()
    await assert_accessible(page)

    await tab(page, "Inbox").tap()
    await wait_until_saved(page, *asked)
    await page.route("**/api/**", lambda route: route.fulfill(content_type="text/html", body="<h1>Log in</h1>"))
    await page.reload()
    await expect(button(page, "Sign in again")).to_be_visible()
    await expect(rows(page)).to_have_count(2)
    await assert_accessible(page)
