"""A token's callback on the admin page."""

from aiohttp import web
from playwright.async_api import expect

from browser.axe import assert_accessible
from browser.driver import button, dialog
from browser.test_admin import entry
from harness.receiver import PATH_SECRET, Receiver
from harness.rest import RestAgent


async def test_an_admin_sets_a_callback_sees_it_fail_sends_again_and_removes_it(phone, person, server, http):
    program = RestAgent(server, http, (await person.admin("POST", "tokens", {"name": "shop"}))["token"])
    await phone.goto(f"{server.url}/#/admin")
    await entry(phone, "Agent tokens", "shop").click()
    await button(dialog(phone), "Add a callback").click()
    address = dialog(phone).get_by_role("textbox", name="Address")
    await address.fill("example.com")
    await button(dialog(phone), "Save").click()
    await expect(dialog(phone).get_by_role("alert")).to_contain_text("starts with http://")

    async with Receiver() as receiver:
        await address.fill(f" {receiver.url} ")
        await button(dialog(phone), "Save").dblclick()
        receiver.secret = await dialog(phone).locator("code").inner_text()
        receiver.reply = lambda question: web.Response(status=308, headers={"Retry-After": "600"})
        question_id = (await program.ask(question="Ship it?"))["id"]
        await person.decline(question_id)
        # Done leads to the callback only once the page has loaded the token again.
        await expect(phone.get_by_text("Callback failing")).to_be_attached(timeout=30_000)
        await button(dialog(phone), "Done").click()
        await expect(dialog(phone)).to_contain_text("HTTP 308, a redirect")
        await assert_accessible(phone)
        assert PATH_SECRET not in await phone.content()
        await phone.keyboard.press("Escape")
        await dialog(phone).get_by_role("button", name="Callback").click()

        receiver.reply = lambda question: 200
        await button(dialog(phone), "Send again now").click()
        await receiver.gets(question_id)
        await expect(dialog(phone)).to_contain_text("Delivered ·")

    await button(dialog(phone), "Remove").click()
    await button(dialog(phone), "Remove").click()
    await expect(button(dialog(phone), "Add a callback")).to_be_visible()
