"""The admin page: finding it, its layout, what a change takes with it, and searching its lists."""

import pytest
from playwright.async_api import expect

from browser.axe import assert_accessible
from browser.driver import PHONE, button, dialog, switch, tab
from browser.test_admin import entries, entry, section
from harness.rest import RestAgent


async def to_admin(page):
    await tab(page, "Settings").click()
    # Each section above the link moves it as it loads, so a click could miss.
    await page.get_by_role("link", name="Manage").press("Enter")
    await expect(section(page, "People")).to_be_visible()


@pytest.fixture
async def ci(person, server, http):
    """A program whose token may ask only Ana, who is all of the group oncall."""
    await person.add("Ana", "oncall")
    return RestAgent(server, http, (await person.admin("POST", "tokens", {"name": "ci", "to": ["Ana"]}))["token"])


async def test_a_lone_admin_finds_the_page_from_settings_and_a_teammate_is_not_sent_there(phone, person, open_page):
    await to_admin(phone)
    await person.add("Ana")
    ana = await open_page(name="Ana")
    await tab(ana, "Settings").click()
    await expect(ana.get_by_role("heading", name="Devices", exact=True)).to_be_visible()
    await expect(ana.get_by_role("link", name="Manage")).to_have_count(0)


@pytest.mark.parametrize(("device", "columns"), [({"viewport": {"width": 1440, "height": 900}}, 3), (PHONE, 1)])
async def test_the_page_uses_the_screens_width(open_page, device, columns):
    page = await open_page(**device)
    await to_admin(page)
    boxes = [await each.bounding_box() for each in await page.locator(".admin section").all()]
    left, right = min(box["x"] for box in boxes), max(box["x"] + box["width"] for box in boxes)
    assert len({box["x"] for box in boxes}) == columns
    assert 0.85 < (right - left) / page.viewport_size["width"] <= 1


async def test_invite_saves_the_form_first_and_stays_on_it_if_that_is_refused(page, person):
    await person.add("Ana", "db")
    await to_admin(page)
    await entry(page, "People", "Ana").click()
    await switch(page, "Admin").click()
    await page.get_by_label("New group").fill("owner")
    await button(page, "Invite").click()
    await expect(dialog(page).get_by_role("alert")).to_have_text("The name owner is taken.")

    await page.get_by_label("New group").fill("web")
    await button(page, "Invite").click()
    await expect(page.get_by_role("img", name="QR code")).to_be_visible()
    ana, _ = (await person.admin("GET", "people"))["people"]
    assert (ana["admin"], ana["groups"]) == (True, ["db", "web"])


async def test_removing_someone_names_what_depends_on_them_and_the_token_gets_a_new_list(phone, person, ci):
    await person.chain("owner", "oncall")
    await to_admin(phone)
    await entry(phone, "People", "Ana").tap()
    await button(phone, "Remove").tap()
    await expect(dialog(phone).get_by_role("listitem")).to_contain_text(
        ["oncall will have no members", "ci will have nobody to ask", "from owner to oncall will reach nobody"]
    )
    await assert_accessible(phone)
    await button(phone, "Remove").tap()
    await expect(entries(phone, "Escalation")).to_contain_text("oncall has no members")

    await entry(phone, "Agent tokens", "Cannot ask").filter(has_text="ci").tap()
    await button(phone, "Change whom it may ask").tap()
    await phone.get_by_role("checkbox", name="owner").check()
    await button(phone, "Save").tap()
    await expect(dialog(phone).get_by_role("definition").first).to_have_text("owner")
    assert (await ci.ask(question="Deploy?"))["to"] == ["owner"]


async def test_a_step_to_an_empty_group_is_warned_of(page, person):
    await person.add("Ana", "oncall")
    await person.admin("PATCH", "people", {"groups": []}, name="Ana")
    await to_admin(page)
    await button(page, "Add a step").click()
    await page.get_by_label("also send it to").select_option("oncall")
    await expect(dialog(page)).to_contain_text("The group oncall has no members")


async def test_a_search_reaches_the_oldest_pending_question_and_clearing_it_leaves_no_hits(page, person, agent):
    await person.add("Ana")
    await agent.ask("Restart the São Paulo primary?", to="Ana")
    await agent.ask_many([f"Filler {number}?" for number in range(110)])
    await to_admin(page)
    listed, search = entries(page, "Pending questions"), page.get_by_role("searchbox", name="Find a question")

    for words in ["primary SAO", "For Ana"]:
        await search.fill(words)
        await expect(listed).to_contain_text(["Restart the São Paulo primary?"])
        await expect(listed).to_have_count(1)
        await search.fill("")
        await expect(listed).to_contain_text(["Filler"] * 6)

    await search.fill("filler")
    await expect(listed).to_have_count(6)
    for count in [56, 106, 110]:
        await section(page, "Pending questions").get_by_role("button", name="Show more").click()
        await expect(listed).to_have_count(count)
    await expect(button(page, "Show more")).to_have_count(0)
    await search.fill("secondary")
    await expect(section(page, "Pending questions")).to_contain_text("Nothing matches.")


async def test_the_other_lists_are_searched_by_all_that_their_rows_show(page, person):
    for number in range(7):
        await person.admin("POST", "people", {"name": f"Person {number}", "admin": number == 5})
    await to_admin(page)
    await page.get_by_role("searchbox", name="Find a person").fill("not signed in admin")
    await expect(entries(page, "People")).to_contain_text(["Person 5"])
    await expect(entries(page, "People")).to_have_count(1)
