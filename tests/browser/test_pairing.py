"""Links and codes in the hands of admins, teammates and Home Screen apps, and the list of devices."""

import shlex

import pytest
from playwright.async_api import expect

from browser.axe import assert_accessible
from browser.driver import (
    IPHONE,
    answer_box,
    button,
    connection,
    dialog,
    open_settings,
    set_hidden,
    switch,
    tab,
    this_device,
    wait_for_service_worker,
    wait_until_saved,
)
from harness.people import redeem, sign_in, sign_in_link
from harness.waiting import eventually


@pytest.fixture
async def invitation(person):
    await person.admin("POST", "people", {"name": "Ana"})
    return (await person.admin("POST", "invites", {"name": "Ana"}))["url"]


@pytest.mark.parametrize("opened", ["in the same page", "in a new page", "with storage cleared"])
async def test_an_admin_who_opens_an_invitation_is_asked_first(invitation, page, server, http, opened):
    if opened == "with storage cleared":
        await page.evaluate("localStorage.clear()")
    if opened != "in the same page":
        await page.goto("about:blank")
    await page.goto(invitation)
    await expect(dialog(page)).to_contain_text("This link is for Ana")
    await assert_accessible(page)
    await button(page, "Stay signed in as owner").click()

    await expect(connection(page)).to_have_text("Live")
    await expect(tab(page, "Admin")).to_be_visible()
    assert (await (await redeem(server.url, http, invitation)).get("/api/session"))["person"]["name"] == "Ana"


async def test_a_link_that_is_spent_while_the_admin_decides_leaves_them_signed_in(
    invitation, page, server, http, agent
):
    await agent.ask("Thoughts?")
    await answer_box(page).fill("Half a thought")
    await page.goto(invitation)
    await expect(dialog(page)).to_be_visible()
    await redeem(server.url, http, invitation)
    await button(page, "Sign in as Ana").click()
    await expect(dialog(page).get_by_role("alert")).to_contain_text("wrong, used or over 10 minutes old")
    await button(page, "Stay signed in as owner").click()
    await expect(answer_box(page)).to_have_value("Half a thought")


@pytest.mark.parametrize("kind", ["Pair a phone", "Invite"])
async def test_a_dialog_waits_for_its_own_code_and_offers_its_link(page, server, http, kind):
    await page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    await open_settings(page)
    if kind == "Invite":
        await page.get_by_role("link", name="Manage").click()
        await page.get_by_role("region", name="People").get_by_role("button", name="owner").click()
    await button(page, kind).click()
    await dialog(page).locator(".link").get_by_role("button", name="Copy").click()
    link = await eventually(lambda: page.evaluate("navigator.clipboard.readText()"))

    await sign_in(server, http)
    async with page.expect_response("**/api/pairings?id=*"):
        await set_hidden(page, False)
    await expect(page.get_by_role("img", name="QR code")).to_be_visible()

    await redeem(server.url, http, link)
    await expect(dialog(page)).to_contain_text("is signed in")


@pytest.mark.parametrize("after_signing_out", [False, True])
async def test_a_home_screen_app_that_was_signed_in_by_a_typed_code_opens_offline(
    open_page, server, http, agent, after_signing_out
):
    start = await sign_in_link(server)
    if not after_signing_out:
        await redeem(server.url, http, start)
    app = await open_page(signed_in=False, script="navigator.standalone = true", worker=True, **IPHONE)
    await wait_for_service_worker(app)
    await app.goto("about:blank")
    await app.goto(start)
    if after_signing_out:
        await button(app, "Account").tap()
        async with app.expect_event("load"):
            await button(app, "Sign out").tap()
    else:
        await expect(app.get_by_role("alert")).to_be_visible()
    asked = await agent.ask("Which region?")
    await app.get_by_role("textbox", name="Pairing code").fill(await sign_in_link(server))
    await button(app, "Sign in").tap()
    await expect(connection(app)).to_have_text("Live")
    await wait_for_service_worker(app)

    await wait_until_saved(app, asked)
    await set_hidden(app, True)
    await app.goto("about:blank")
    await app.context.set_offline(True)
    await app.goto(start)
    await expect(app.get_by_text("Which region?").locator("visible=true").first).to_be_visible()
    await app.context.set_offline(False)


async def test_a_teammate_is_shown_a_command_that_connects_to_this_server(person, open_page, server, tmp_path):
    await person.add("Ana")
    ana = await open_page(name="Ana")
    await expect(ana.get_by_text("ask an admin for an agent token")).to_be_visible()
    variable, program, *arguments = shlex.split(await ana.get_by_text("askrelay connect").inner_text())
    assert (variable, program) == ("ASKRELAY_TOKEN=TOKEN", "askrelay")

    set_up = await server.cli(*arguments, "--data-dir", str(tmp_path), ASKRELAY_TOKEN="ask_the_token_of_ana")
    assert f"{server.url}/mcp" in set_up.stdout
    assert "Bearer ask_the_token_of_ana" in set_up.stdout

    await open_settings(ana)
    await button(ana, "Pair a phone").click()
    await expect(dialog(ana)).to_contain_text("Ask whoever runs askrelay")
    await expect(dialog(ana)).not_to_contain_text("askrelay serve")


async def test_a_spent_invitation_says_what_a_teammate_can_do(invitation, open_page, server, http):
    await redeem(server.url, http, invitation)
    page = await open_page(signed_in=False)
    await page.goto(invitation)
    await expect(page.get_by_role("alert")).to_be_visible()
    await expect(page.get_by_text("ask an admin for a new invitation")).to_be_visible()


async def is_unsubscribed(page, server):
    listed = await (await page.request.get(f"{server.url}/api/devices")).json()
    return not next(device for device in listed["devices"] if device["current"])["subscribed"]


@pytest.mark.parametrize("how", ["switched off while offline", "blocked in the browser"])
async def test_a_device_whose_notifications_are_off_is_listed_as_off(device, server, how):
    page = device.page
    await device.turn_on()
    await tab(page, "Settings").click()
    await expect(this_device(page)).to_contain_text("Notifications on")

    if how == "blocked in the browser":
        await page.context.clear_permissions()
    else:
        await page.context.set_offline(True)
        await switch(page, "Notifications").click()
    await expect(this_device(page)).to_contain_text("Notifications off")
    await page.context.set_offline(False)
    await eventually(lambda: is_unsubscribed(page, server))


async def test_devices_of_one_name_are_told_apart_by_when_they_were_paired(person, open_page, raw_store):
    ana = await person.add("Ana")
    older = (await ana.get("/api/session"))["device"]["id"]
    raw_store.redis.hset(raw_store.key("device", older), "createdAt", 1_772_712_000_000)
    page = await open_page(name="Ana", timezone_id="UTC")
    await open_settings(page)
    await expect(this_device(page)).to_contain_text("Paired")
    row = page.get_by_role("listitem").filter(has_text="Paired Mar 5, 2026, 12:00")
    await row.get_by_role("button", name="Sign out").click()
    await expect(dialog(page)).to_contain_text("Paired Mar 5, 2026, 12:00")
