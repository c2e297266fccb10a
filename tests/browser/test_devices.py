"""Pairing a phone, and looking after devices."""

import re
from urllib.parse import urljoin

from playwright.async_api import expect

from browser.driver import IPHONE, PHONE, button, connection, open_settings, tab, this_device
from harness.people import sign_in_link

ON_HOME_SCREEN = "navigator.standalone = true"


async def test_a_phone_is_paired_renamed_and_signed_out_from_another_device(page, open_page):
    phone = await open_page(signed_in=False, **PHONE)
    await open_settings(page)
    await button(page, "Pair a phone").click()
    dialog = page.get_by_role("dialog")
    await expect(dialog).to_contain_text("A phone cannot reach this address")
    await expect(dialog.get_by_role("img", name="QR code")).not_to_have_js_property("naturalWidth", 0)

    await phone.get_by_role("textbox").fill(await dialog.get_by_text(re.compile(r"^\w{4}-\w{4}$")).inner_text())
    await button(phone, "Sign in").tap()
    await expect(dialog).to_contain_text("is signed in")
    await button(page, "Close").click()

    # The dialog says so before the list has loaded again.
    await expect(page.get_by_role("button", name="Rename")).to_have_count(2)
    await page.get_by_role("listitem").last.get_by_role("button", name="Rename").click()
    await page.get_by_role("textbox", name="Device name").fill("Kitchen phone")
    await page.keyboard.press("Enter")
    renamed = page.get_by_role("listitem", name="Kitchen phone")
    await expect(renamed).to_be_visible()
    await tab(phone, "Settings").tap()
    await expect(this_device(phone)).to_contain_text("Kitchen phone")

    await renamed.get_by_role("button", name="Sign out").click()
    await dialog.get_by_role("button", name="Sign out").click()
    await expect(renamed).to_have_count(0)
    await expect(button(phone, "Sign in")).to_be_visible()


async def test_a_code_that_has_expired_gives_way_to_a_new_one(page):
    async def expired(route):
        await route.fulfill(json=await (await route.fetch()).json() | {"expiresAt": "2020-01-01T00:00:00Z"})

    await page.route("**/api/pairings", expired)
    await open_settings(page)
    await button(page, "Pair a phone").click()
    await expect(page.get_by_role("dialog")).to_contain_text("This code has expired")

    await page.unroute("**/api/pairings")
    await button(page, "Get a new code").click()
    await expect(page.get_by_role("img", name="QR code")).to_be_visible()


async def test_a_link_opened_in_ios_safari_keeps_its_code_for_the_home_screen_app(open_page, server):
    link = await sign_in_link(server)
    safari = await open_page(signed_in=False, **IPHONE)
    await safari.goto(link)
    await expect(safari.get_by_text("Choose “Add to Home Screen”")).to_be_visible()
    await expect(safari.get_by_text(link)).to_be_visible()

    # As iOS does: the manifest's start, else the page's address, in a store of cookies of its own.
    manifest = await safari.locator("link[rel=manifest]").evaluate("async link => (await fetch(link.href)).json()")
    start = urljoin(safari.url, manifest["start_url"]) if "start_url" in manifest else safari.url
    assert manifest["display"] == "standalone"
    app = await open_page(signed_in=False, script=ON_HOME_SCREEN, **IPHONE)
    await app.goto(start)
    await expect(connection(app)).to_have_text("Live")
    await expect(button(app, "Turn on")).to_be_visible()

    # It starts at that same address every time.
    await app.goto("about:blank")
    await app.goto(start)
    await expect(connection(app)).to_have_text("Live")


async def test_the_link_can_be_pasted_into_the_home_screen_app(open_page, server):
    app = await open_page(signed_in=False, script=ON_HOME_SCREEN, **IPHONE)
    await app.get_by_role("textbox", name="Pairing code").fill(await sign_in_link(server))
    await button(app, "Sign in").tap()
    await expect(connection(app)).to_have_text("Live")


async def test_ios_safari_can_take_the_code_itself_and_then_says_why_it_gets_no_push(open_page, server):
    safari = await open_page(signed_in=False, **IPHONE)
    await safari.goto(await sign_in_link(server))
    await button(safari, "Use it in this browser instead").tap()
    await expect(connection(safari)).to_have_text("Live")
    assert "code" not in safari.url

    await safari.get_by_role("link", name="What to do").tap()
    await expect(safari.get_by_text("Notifications need the Home Screen app")).to_be_visible()
    await expect(safari.get_by_text("Choose “Add to Home Screen”")).to_be_visible()
