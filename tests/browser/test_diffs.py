"""A diff can be reviewed on a phone, and shows what is folded."""

import pytest
from playwright.async_api import expect

from browser.axe import assert_accessible, each_layout
from browser.driver import button, card, dialog, rows, stop_time
from browser.samples import patch_of

SELECT = "lines => { getSelection().selectAllChildren(lines); return getSelection().toString() }"
NUMBERS = """gutters => gutters.map(each => ["::before", "::after"]
    .map(side => getComputedStyle(each, side).content.replace(/\\D/g, "")).join())"""


def file_rows(within):
    return within.locator(".diff-file > button")


@each_layout
async def test_many_files_are_a_list_that_unfolds_and_fills_the_screen(open_page, agent, layout):
    page = await open_page(**layout)
    await agent.ask("Merge?", type="yesno", context=f"Before.\n{patch_of(files=9)}\nAnd **after**.")
    await expect(file_rows(page)).to_have_text([f"billing/part_{number}.py+2 \u22122" for number in range(9)])
    await expect(card(page)).to_contain_text("90 lines folded in 9 files")
    await expect(card(page).locator("strong")).to_have_text("after")

    await file_rows(page).nth(1).click()
    await expect(card(page).locator("ins.line")).to_have_text(["+total_0 = Numeric()", "+total_1 = Numeric()"])
    await expect(card(page)).to_contain_text("80 lines folded in 8 files")
    await assert_accessible(page)

    await button(page, "Full screen").click()
    await dialog(page).get_by_role("button", name="Unfold all").click()
    await expect(dialog(page).locator(".line")).to_have_count(90)
    assert await dialog(page).bounding_box() == {"x": 0, "y": 0, **page.viewport_size}
    await assert_accessible(page)


async def test_back_and_escape_close_the_full_screen_and_leave_the_history_as_it_was(page, agent):
    asked = await agent.ask("Merge?", type="yesno", context=patch_of(files=2))
    await rows(page).click()
    for close in (page.go_back, lambda: page.keyboard.press("Escape"), button(page, "Close").click):
        await button(page, "Full screen").click()
        await expect(dialog(page)).to_be_visible()
        await close()
        await expect(dialog(page)).to_have_count(0)
        await page.wait_for_function("() => history.state === null")
        await expect(button(page, "Full screen")).to_be_focused()
        assert page.url.endswith(asked)


async def test_line_numbers_are_drawn_and_not_copied(page, agent):
    await page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    patch = "@@ -7,2 +9,2 @@\n same\n-old\n+new\n@@ -20,5 +22,5 @@\n+miscounted\r\n"
    await agent.ask("Merge?", context=f"```diff\n{patch}```")
    await expect(card(page).locator("ins.line")).to_have_text(["+new", "+miscountedU+000D"])

    assert await card(page).locator(".numbers").evaluate_all(NUMBERS) == ["7,9", "8,", ",10"]
    assert (await card(page).locator(".lines").evaluate(SELECT)).startswith(patch[: patch.index("\r")])
    await stop_time(page)
    await button(page, "Copy").click()
    await expect(button(page, "Copied")).to_be_visible()
    assert await page.evaluate("navigator.clipboard.readText()") == patch


@pytest.mark.parametrize(("tool", "field"), [("apply_patch", "patch"), ("ExitPlanMode", "plan")])
async def test_a_patch_in_an_approval_has_the_same_viewer(phone, host, tool, field):
    decision = host.request(tool, {field: patch_of(files=2)})
    await expect(file_rows(phone)).to_have_count(2)
    await expect(card(phone).locator(".line")).to_have_count(20)
    await button(phone, "Allow").tap()
    assert (await decision)["updatedInput"] == {field: patch_of(files=2)}


async def test_a_diff_is_shown_as_sent_if_the_viewer_cannot_be_fetched(page, agent):
    await page.route("**/assets/Patch-*.js", lambda route: route.abort())
    async with page.expect_event("requestfailed"):
        await agent.ask("Merge?", context=patch_of(files=2))
    await expect(card(page).locator("pre")).to_have_text(patch_of(files=2))
