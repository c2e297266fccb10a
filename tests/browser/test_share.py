"""A token's room on the admin page, and what a purge takes off the screen."""

from playwright.async_api import expect

from browser.driver import dialog, rows, tab
from browser.test_admin import entry
from browser.test_admin_changes import to_admin
from harness.rest import RestAgent


async def test_a_purge_takes_a_tokens_cards_off_open_and_offline_pages(open_page, server, person, http, raw_store):
    leaky = RestAgent(server, http, (await person.admin("POST", "tokens", {"name": "leaky"}))["token"])
    for program, question in ((RestAgent(server, http), "Keep me?"), (leaky, "Is hunter2 right?")):
        await person.decline((await program.ask(question=question))["id"])
    await leaky.request("POST", "notices", {"message": "Using hunter2."})
    reading, offline = await open_page(), await open_page()
    await tab(reading, "History").click()
    await rows(reading).filter(has_text="hunter2").click()
    await tab(offline, "Notices").click()
    await expect(offline.locator("body")).to_contain_text("hunter2")
    await offline.context.set_offline(True)

    async with raw_store.store() as store:
        await store.purging.run(await store.purging.plan("leaky"))
    await expect(reading.locator("body")).not_to_contain_text("hunter2")
    await expect(rows(reading)).to_have_count(1)
    await offline.context.set_offline(False)
    await expect(offline.locator("body")).not_to_contain_text("hunter2")

    for _ in range(3):
        await leaky.ask(question="Large?", context="x" * 200_000)
    await to_admin(reading)
    await expect(entry(reading, "Tokens", "leaky")).to_contain_text("1.3 MB")
    await entry(reading, "Tokens", "leaky").click()
    await expect(dialog(reading)).to_contain_text("1.3 MB of 256 MB")
