"""One browser, and one person after another: the second gets nothing of the first's."""

import pytest
from playwright.async_api import expect

from browser.driver import answer_box, button, card, connection, tab
from harness.people import sign_in_link

# In every tab, answers get through only once the browser is somebody else's.
ANA_CANNOT_ANSWER = """{
    const send = fetch;
    const isStopped = url => url.endsWith("/answer") && localStorage["askrelay:person"] !== '"Bo"';
    fetch = (url, options) => isStopped(url) ? Promise.reject(new TypeError()) : send(url, options);
}"""


@pytest.fixture
async def bo(person):
    """Shares the group oncall with Ana."""
    await person.add("Ana", "oncall")
    return await person.add("Bo", "oncall")


@pytest.mark.parametrize("then", ["Bo's link", "Ana is removed, and Bo's code", "a new Ana's link"])
async def test_a_draft_is_not_left_for_the_next_person(bo, person, open_page, agent, server, then):
    page = await open_page(name="Ana")
    await agent.ask("Which region?", to="oncall")
    await answer_box(page).fill("A private thought")
    await page.goto("about:blank")

    if then != "Bo's link":
        await person.admin("DELETE", "people", name="Ana")
    if then == "a new Ana's link":
        await person.add("Ana", "oncall")
    link = await sign_in_link(server, "Ana" if then == "a new Ana's link" else "Bo")
    if then.endswith("link"):
        await page.goto(link, wait_until="commit")
        if then == "Bo's link":
            await button(page, "Sign in as Bo").click()
    else:
        await page.goto(server.url)
        await page.get_by_role("textbox", name="Pairing code").fill(link)
        await button(page, "Sign in").click()

    await expect(card(page)).to_contain_text("Which region?")
    await expect(answer_box(page)).to_have_value("")


async def test_a_draft_outlasts_another_link_for_the_same_person(bo, open_page, agent, server):
    page = await open_page(name="Ana")
    await agent.ask("Which region?", to="oncall")
    await answer_box(page).fill("Half a thought")
    await page.goto("about:blank")
    await page.goto(await sign_in_link(server, "Ana"))
    await expect(connection(page)).to_have_text("Live")
    await page.reload()
    await expect(answer_box(page)).to_have_value("Half a thought")


@pytest.mark.parametrize("told", [True, False], ids=["told by the browser", "not yet told"])
async def test_an_unsent_answer_does_not_go_out_under_the_name_that_another_tab_signed_in_with(
    bo, open_page, agent, server, told
):
    deaf = "addEventListener('storage', event => event.stopImmediatePropagation())"
    ana = await open_page(name="Ana", script=ANA_CANNOT_ANSWER + ("" if told else deaf))
    asked = await agent.ask("Drop the table?", type="yesno", to="oncall")
    await expect(button(ana, "Yes")).to_be_enabled()
    await button(ana, "Yes").click()
    await expect(card(ana)).to_contain_text("Not sent yet")

    second = await ana.context.new_page()
    async with ana.expect_event("load"):
        await second.goto(await sign_in_link(server, "Bo"), wait_until="commit")
        await button(second, "Sign in as Bo").click()

    await button(ana, "No").click()
    result = await agent.collect(asked)
    assert (result["answer"], result["answeredBy"]) == (False, "Bo")


@pytest.mark.parametrize("then", ["another signs in", "signed out"])
async def test_no_notification_is_left_for_the_next_person(hidden_device, person, agent, server, then):
    await person.add("Ana")
    await expect(tab(hidden_device.page, "Admin")).to_be_visible()
    await agent.notify("A private matter.")
    await hidden_device.receive((await hidden_device.subscriber.received()).notification["tag"])
    lost = await agent.ask("A private question?", type="yesno")
    await hidden_device.receive(lost)
    await hidden_device.page.goto("about:blank")
    await person.answer(lost, False)
    await hidden_device.tap(lost, "Yes")
    assert "A private question?" in (await hidden_device.notification(lost))["body"]

    if then == "signed out":
        await hidden_device.page.request.delete(f"{server.url}/api/session")
        await hidden_device.page.goto(server.url)
        await expect(button(hidden_device.page, "Sign in")).to_be_visible()
    else:
        await hidden_device.page.goto(await sign_in_link(server, "Ana"), wait_until="commit")
        async with hidden_device.page.expect_event("load"):
            await button(hidden_device.page, "Sign in as Ana").click()
        await expect(connection(hidden_device.page)).to_have_text("Live")
    await hidden_device.until_showing()
