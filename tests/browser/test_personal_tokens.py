"""A teammate's way from an invitation to a connected agent."""

import json
import shlex

from playwright.async_api import expect

from browser.axe import assert_accessible
from browser.driver import PHONE, button, dialog
from browser.test_admin import entry
from harness.agents import WireAgent
from harness.people import Person, sign_in
from harness.processes import Askrelay


async def test_the_empty_inbox_leads_to_a_token_whose_set_up_works(open_page, http, tmp_path):
    async with Askrelay(tmp_path, "serve", "--no-open", personal_tokens="true") as server:
        ana = await (await sign_in(server, http)).add("Ana")
        phone = await open_page(at=server, name="Ana", **PHONE)
        await phone.get_by_role("link", name="Make a token").click()
        name = dialog(phone).get_by_role("textbox", name="Name")
        await name.fill("my/laptop")
        await button(dialog(phone), "Make a token").click()
        await expect(dialog(phone).get_by_role("alert")).to_contain_text("no slash")
        await name.fill("laptop")
        await button(dialog(phone), "Make a token").dblclick()

        command = await dialog(phone).locator("code", has_text="claude mcp add-json").inner_text()
        await assert_accessible(phone)
        pasted = json.loads(shlex.split(command)[-1])
        assert pasted["url"] == f"{server.url}/mcp?hold=28800"
        secret = pasted["headers"]["Authorization"].removeprefix("Bearer ")
        await dialog(phone).get_by_label("Agent host").select_option("Hermes Agent")
        await dialog(phone).get_by_label("System").select_option("Windows")
        await expect(dialog(phone)).to_contain_text("%LOCALAPPDATA%")
        await button(dialog(phone), "Done").click()
        assert secret not in await phone.content()

        question_id = await (await WireAgent(server, http, token=secret).connect()).submit()
        admin = await open_page(at=server)
        await admin.goto(f"{server.url}/#/admin")
        await entry(admin, "Agent tokens", "Ana/laptop").click()
        await expect(dialog(admin).locator("dt")).to_contain_text(["Owner", "Expires"])

        row = phone.get_by_role("listitem", name="Ana/laptop")
        await button(row, "Revoke").click()
        await button(dialog(phone), "Revoke").click()
        await expect(row).to_have_count(0)
        assert (await ana.question(question_id))["status"] == "cancelled"


async def test_an_admin_makes_an_invitation_for_a_week_and_withdraws_it(phone, person, server, http):
    await person.admin("POST", "people", {"name": "Ana"})
    await phone.goto(f"{server.url}/#/admin")
    await entry(phone, "People", "Ana").click()
    await button(dialog(phone), "Invite").click()
    await expect(dialog(phone)).to_contain_text("and type:")
    await dialog(phone).get_by_label("Works for").select_option("7 days")
    await expect(dialog(phone).get_by_role("timer")).to_contain_text("d ")
    await expect(dialog(phone)).not_to_contain_text("and type:")
    link = await dialog(phone).locator(".link code").inner_text()
    await assert_accessible(phone)
    await phone.keyboard.press("Escape")

    await expect(entry(phone, "People", "Ana")).to_contain_text("Invited until")
    await entry(phone, "People", "Ana").click()
    await button(dialog(phone), "Withdraw the invitation").click()
    await expect(button(dialog(phone), "Withdraw the invitation")).to_have_count(0)
    assert (await Person(server.url, http).request("POST", "/api/session", {"code": link})).status == 401
