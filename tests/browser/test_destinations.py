"""Destinations in Settings and on the admin page."""

import json

import pytest
from playwright.async_api import expect

from browser.axe import assert_accessible
from browser.driver import PHONE, button, open_settings, tab
from harness.processes import Askrelay
from harness.slack import Slack
from harness.telegram import Telegram
from harness.waiting import eventually
from harness.webhook import SECRET, Webhook

LABEL = "JSON webhook at 127.0.0.1"


@pytest.fixture
async def add(raw_store):
    async with Webhook() as webhook, raw_store.store() as store:
        yield lambda *replies, **options: store.destinations.add(
            "apprise", webhook.url("x", *replies), LABEL, **options
        )
        for destination in await store.destinations.all():
            await store.destinations.remove(destination.id)


async def test_a_destination_is_tested_changed_and_removed_and_then_settings_shows_none_of_this(open_page, add, person):
    await add(401, after_ms=90_000)
    page = await open_page(**PHONE)
    invitation = page.get_by_role("region", name="Notifications")
    await open_settings(page)
    row = page.get_by_role("listitem", name=LABEL)
    await expect(row).to_contain_text("Nothing sent yet")
    await expect(row.get_by_label("When to alert").locator(":checked")).to_have_text("If unanswered for 90 sec")

    await row.get_by_role("button", name="Test").tap()
    await expect(row).to_contain_text("401 Unauthorized")
    await assert_accessible(page)
    await row.get_by_role("button", name="Test").tap()
    await expect(row).to_contain_text("Last alert delivered")
    assert SECRET not in await page.content()

    # The later choices are made while the first is still on its way.
    held = []
    await page.route("**/api/destinations/*", lambda route: held.append(route), times=1)
    for wait, warnings in (("If unanswered for 10 min", 1), ("If unanswered for 2 min", 0), ("At once", 0)):
        await row.get_by_label("When to alert").select_option(label=wait)
        await expect(row.get_by_text("Many questions expire sooner")).to_have_count(warnings)
    await row.get_by_label("What it says").select_option(label="Without the text")
    await (await eventually(lambda: held))[0].continue_()

    async def is_saved():
        [stored] = (await person.get("/api/destinations"))["destinations"]
        return (stored["afterMs"], stored["hideText"]) == (0, True)

    await eventually(is_saved)

    await tab(page, "Inbox").tap()
    await expect(page.get_by_text("Nothing needs you right now")).to_be_visible()
    await expect(invitation).to_have_count(0)

    await open_settings(page)
    await row.get_by_role("button", name="Remove").tap()
    await page.get_by_role("dialog").get_by_role("button", name="Remove").tap()
    await expect(page.get_by_role("heading", name="Chats and alerts")).to_have_count(0)
    await tab(page, "Inbox").tap()
    await expect(invitation).to_be_visible()


async def test_an_admin_tests_a_groups_destination(open_page, add, person, server):
    await person.add("ana", "ops")
    await add(group="ops")
    page = await open_page()
    await page.goto(f"{server.url}/#/admin")
    row = page.get_by_role("region", name="Groups' alerts").get_by_role("listitem", name=LABEL)
    await expect(row).to_contain_text("ops")
    await row.get_by_role("button", name="Test").click()
    await expect(row).to_contain_text("Last alert delivered")


async def test_each_chat_is_connected_with_the_code_that_settings_shows(open_page, tmp_path):
    async with (
        Telegram() as telegram,
        Slack() as slack,
        Askrelay(tmp_path, "serve", "--no-open", **telegram.settings | slack.settings) as server,
    ):
        page = await open_page(at=server, **PHONE)
        await open_settings(page)
        for service, name in ((telegram, "Telegram"), (slack, "Slack")):
            await button(page, f"Connect {name}").tap()
            dialog = page.get_by_role("dialog")
            code = (await dialog.locator("code").inner_text()).removeprefix("/start ")
            await assert_accessible(page)
            another = await server.cli("channel", "add", service.NAME, "--json")
            await service.user("bob").link(json.loads(another.stdout)["code"])
            async with page.expect_response("**/api/chat-links?id=*"):
                pass
            ana = await service.user("ana").link(code)
            await expect(dialog).to_contain_text(f"{name} {ana.label} is connected")
            await button(page, "Close").tap()
            await expect(page.get_by_role("listitem", name=name)).to_have_count(2)
        await page.close()
