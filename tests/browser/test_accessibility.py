"""axe on every screen, with each theme at each of the two layouts."""

from pathlib import Path

import pytest
from playwright.async_api import Page, expect

from browser.driver import PHONE, button, card, rows, tab
from browser.samples import SAMPLES

AXE = Path(__file__).parents[2] / "web/node_modules/axe-core/axe.min.js"

RUN_AXE = """async options => (await axe.run({...options, resultTypes: ["violations"]})).violations.flatMap(
    ({id, nodes}) => nodes.map(node => `${id}: ${node.html} ${node.failureSummary}`))"""

# axe passes over text that has a gradient anywhere behind it, which is most of a card.
DROP_GRADIENTS = """() => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync("* { background-image: none !important }");
    document.adoptedStyleSheets = [sheet];
}"""


async def assert_accessible(page: Page) -> None:
    await page.emulate_media(color_scheme="dark")
    assert await page.evaluate(RUN_AXE, {}) == []
    # The themes differ in their colours alone.
    await page.emulate_media(color_scheme="light")
    assert await page.evaluate(RUN_AXE, {"runOnly": ["color-contrast", "link-in-text-block"]}) == []


@pytest.mark.parametrize("device", [{}, PHONE], ids=["desktop", "phone"])
async def test_no_screen_has_a_violation_in_either_theme(server, open_page, agent, device):
    page = await open_page(signed_in=False, **device)
    await page.evaluate(AXE.read_text())
    await page.evaluate(DROP_GRADIENTS)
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
    for place, kind in enumerate(SAMPLES):
        await tab(page, "Inbox").click()
        await rows(page).nth(place).click()
        await expect(card(page)).to_have_accessible_name(f"Question from {kind}")
        await expect(button(page, "Decline")).to_be_enabled()
        await assert_accessible(page)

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
    await agent.notify("All **12** checks passed.")
    await tab(page, "Notices").click()
    await expect(page.get_by_role("article")).to_be_visible()
    await assert_accessible(page)
