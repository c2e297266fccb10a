"""An agent's text is shown whole, and does nothing."""

import re

import pytest
from playwright.async_api import expect

from browser.driver import button, card, stop_time
from browser.samples import DIFF

SPILLING = """() => [...document.querySelectorAll("html, .card, .card *")]
    .filter(element => element.clientWidth > 0 && element.scrollWidth > element.clientWidth + 1)
    .map(element => element.className || element.tagName)"""


@pytest.mark.quick
async def test_markdown_is_inert_and_fetches_nothing(page, agent, other_site):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    context = "\n\n".join(
        [
            "<script>document.title = 'ran'</script>",
            f"<img src='{other_site}/tag.png' onerror='document.title = 1'>",
            "[run](javascript:alert(1)) [sign in](/#code=abc)",
            f"![chart]({other_site}/chart.png)",
            "| left | right |\n| :-- | --: |\n| setup.py | &copy; &notit; |",
        ]
    )
    await agent.ask("Is **this** safe?", context=context, name="<b>bold</b>")

    await expect(card(page)).to_contain_text("<script>document.title = 'ran'</script>")
    await expect(card(page)).to_contain_text("<b>bold</b>")
    await expect(card(page).locator("strong")).to_have_text("this")
    await expect(card(page).locator("script, img")).to_have_count(0)
    await expect(card(page).get_by_role("link")).to_have_text([f"{other_site}/tag.png", "Image: chart"])
    await expect(card(page).get_by_role("cell", name="&copy; &notit;")).to_have_css("text-align", re.compile("right"))
    await expect(page).to_have_title("(1) askrelay")
    assert [url for url in requested if url.startswith(other_site)] == []


async def test_code_is_highlighted_and_can_be_copied(page, agent):
    await page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    await agent.ask("Run this?\n\n```python\nimport os\nprint('<hi>')\n```", context=DIFF)
    await expect(card(page).locator(".hljs-keyword")).to_have_text("import")
    await expect(card(page).locator("del.line")).to_have_text("-    total = Column(Float)")

    await stop_time(page)
    await button(page, "Copy").first.click()
    await expect(button(page, "Copied")).to_be_visible()
    assert await page.evaluate("navigator.clipboard.readText()") == "import os\nprint('<hi>')"


async def test_huge_content_fits_320_px_with_the_controls_in_reach(phone, agent):
    path = "/" + "very_long_folder_name/" * 12 + "file.py"
    diff = "\n".join(f"+line {number} of a patch with lines wider than a phone" for number in range(2000))
    option = ("Rewrite it all " * 20).strip()
    asked = await agent.ask(f"Apply to {path}?", context=f"```diff\n{diff}\n```", options=["Keep", option, path])

    last_line = card(phone).locator("ins.line").last
    await expect(last_line).to_contain_text("line 1999")
    await expect(button(phone, "Keep")).to_be_in_viewport(ratio=1)
    await expect(button(phone, "Decline")).to_be_in_viewport(ratio=1)
    await last_line.scroll_into_view_if_needed()
    await expect(last_line).to_be_in_viewport()
    assert await phone.evaluate(SPILLING) == []

    await button(phone, option).tap()
    assert (await agent.collect(asked))["answer"] == option
    await expect(card(phone)).to_have_attribute("data-status", "answered")
    await expect(last_line).to_be_attached()
