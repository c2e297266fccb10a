"""The admin page: people and their invites, groups, tokens, escalation, everyone's questions and the audit trail."""

import csv
import json

import pytest
from playwright.async_api import expect

from browser.axe import assert_accessible, each_layout
from browser.driver import PHONE, button, card, connection, dialog, rows, stop_time, switch, tab
from harness.rest import RestAgent


@pytest.fixture
def open_admin(open_page, server):
    async def open_admin(**options):
        page = await open_page(**options)
        await page.goto(f"{server.url}/#/admin")
        return page

    return open_admin


@pytest.fixture
async def admin(open_admin):
    return await open_admin(**PHONE)


def section(page, name):
    return page.get_by_role("region", name=name)


def entries(page, name):
    return section(page, name).get_by_role("listitem")


def entry(page, name, words):
    return entries(page, name).filter(has_text=words).get_by_role("button")


def name_box(page):
    return dialog(page).get_by_role("textbox", name="Name", exact=True)


async def confirm(page, action):
    """Asks for something destructive, and then confirms it."""
    await button(page, action).click()
    await expect(button(page, "Cancel")).to_be_visible()
    await button(page, action).click()


async def test_someone_alone_adds_a_second_person_who_joins_by_the_invites_link(admin, open_page, agent):
    await expect(tab(admin, "Admin")).to_have_count(0)
    await button(admin, "Add a person").tap()
    await name_box(admin).fill(" Zoë / R&D #1 ")
    await admin.get_by_label("New group").fill("oncall")
    await button(admin, "Add and invite").tap()
    await expect(admin.get_by_role("img", name="QR code")).to_be_visible()
    link = await dialog(admin).get_by_text("#code=").text_content()

    newcomer = await open_page(signed_in=False, **PHONE)
    await newcomer.goto(link)
    await expect(connection(newcomer)).to_have_text("Live")
    await expect(dialog(admin)).to_contain_text("Zoë / R&D #1 is signed in")
    await agent.ask("Who is on call?", to="oncall")
    await expect(card(newcomer)).to_contain_text("Who is on call?")

    await button(admin, "Close").tap()
    await expect(tab(admin, "Admin")).to_have_attribute("aria-current", "page")
    await expect(entry(admin, "People", "Zoë")).to_contain_text("oncall · 1 device")
    await entry(admin, "People", "Zoë").tap()
    await confirm(admin, "Remove")
    await expect(entries(admin, "People")).to_have_count(1)
    await expect(button(newcomer, "Sign in")).to_be_visible()


async def test_a_bad_name_is_explained_and_the_form_is_kept(admin):
    await button(admin, "Add a person").tap()
    await switch(admin, "Admin").tap()
    for name, words in [(" OWNER", "The name owner is taken."), ("x" * 65, "1 to 64 characters")]:
        await name_box(admin).fill(name)
        await name_box(admin).press("Enter")
        await expect(dialog(admin).get_by_role("alert")).to_contain_text(words)
    await expect(switch(admin, "Admin")).to_be_checked()


async def test_nobody_is_removed_by_a_double_tap_or_after_a_cancel(admin, person):
    await person.add("Ana")
    await entry(admin, "People", "Ana").tap()
    await stop_time(admin)
    await button(admin, "Remove").tap()
    await expect(button(admin, "Cancel")).to_be_visible()
    await button(admin, "Remove").tap(force=True)
    await admin.clock.resume()
    await button(admin, "Cancel").tap()
    await button(admin, "Save").tap()
    await expect(dialog(admin)).to_have_count(0)
    assert [each["name"] for each in (await person.admin("GET", "people"))["people"]] == ["Ana", "owner"]


async def test_the_page_comes_and_goes_with_being_an_admin_and_the_last_admin_stays(admin, open_admin, person):
    await entry(admin, "People", "owner").tap()
    await expect(switch(admin, "Admin")).to_be_disabled()
    await expect(button(admin, "Remove")).to_have_count(0)
    await button(admin, "Close").tap()

    await person.add("Ana")
    ana = await open_admin(name="Ana")
    await expect(ana.get_by_role("heading", name="This page is for admins")).to_be_visible()
    await entry(admin, "People", "Ana").tap()
    await switch(admin, "Admin").tap()
    await button(admin, "Save").tap()

    await entry(ana, "People", "Ana").click()
    await switch(ana, "Admin").click()
    await button(ana, "Save").click()
    await button(ana, "Stop being an admin").click()
    await expect(ana.get_by_role("heading", name="This page is for admins")).to_be_visible()
    await expect(tab(ana, "Admin")).to_have_count(0)


async def test_saving_a_person_does_not_undo_what_another_admin_changed_meanwhile(admin, person):
    await person.add("Ana", "db", "oncall", admin=True)
    await entry(admin, "People", "Ana").tap()
    await admin.get_by_role("checkbox", name="db").uncheck()
    await admin.get_by_label("New group").fill("web")
    await person.admin("PATCH", "people", {"admin": False, "groups": ["db", "night"]}, name="Ana")

    await button(admin, "Save").tap()
    await expect(dialog(admin)).to_have_count(0)
    ana, _ = (await person.admin("GET", "people"))["people"]
    assert (ana["admin"], sorted(ana["groups"])) == (False, ["night", "web"])


async def test_a_group_is_made_changed_and_removed(admin, person):
    await person.add("Ana", "db")
    await expect(entries(admin, "People")).to_have_count(2)
    await button(admin, "Add a group").tap()
    await name_box(admin).fill("On call")
    await button(admin, "Save").tap()
    await expect(dialog(admin).get_by_role("alert")).to_have_text("Choose at least one member.")
    await admin.get_by_role("checkbox", name="Ana").check()
    await button(admin, "Save").tap()

    await entry(admin, "Groups", "On call").tap()
    await admin.get_by_role("checkbox", name="Ana").uncheck()
    await admin.get_by_role("checkbox", name="owner").check()
    await button(admin, "Save").tap()
    await expect(entries(admin, "Groups")).to_have_text(["db Ana", "On call owner"])

    await entry(admin, "Groups", "db").tap()
    await confirm(admin, "Remove")
    await expect(entries(admin, "Groups")).to_have_text(["On call owner"])


async def test_a_large_team_is_searched_without_regard_to_case_or_accents(person, open_admin):
    for name in [*(f"Person {n}" for n in range(8)), "Zoë"]:
        await person.admin("POST", "people", {"name": name})
    admin = await open_admin(**PHONE)
    await expect(entries(admin, "People")).to_have_count(6)
    await section(admin, "People").get_by_role("button", name="Show more").tap()
    await expect(entries(admin, "People")).to_have_count(10)
    await admin.get_by_role("searchbox", name="Find a person").fill(" ZOE")
    await expect(entries(admin, "People")).to_contain_text(["Zoë"])
    await expect(entries(admin, "People")).to_have_count(1)


async def test_a_token_is_issued_used_rotated_and_revoked(admin, person, server, http):
    async def take_secret():
        secret = await dialog(admin).locator("code").filter(has_text="ask_").text_content()
        # A tap beside the dialog must not throw away what is shown only once.
        await admin.touchscreen.tap(160, 10)
        await button(admin, "Done").tap()
        return RestAgent(server, http, secret)

    await person.add("Ana")
    await expect(entries(admin, "People")).to_have_count(2)
    await button(admin, "Issue a token").tap()
    await name_box(admin).fill("ci & deploy")
    await admin.get_by_role("checkbox", name="Ana").check()
    await button(admin, "Issue").tap()
    first = await take_secret()
    token = entry(admin, "Agent tokens", "ci & deploy")
    await expect(token).to_contain_text("Never used")
    asked = await first.ask(question="Deploy?")
    assert asked["to"] == ["Ana"]
    await expect(token).to_contain_text("1 pending Last used just now")

    await token.tap()
    await confirm(admin, "Rotate")
    second = await take_secret()
    path = f"questions/{asked['id']}"
    assert [(await each.request("GET", path)).status for each in (first, second)] == [401, 200]

    await token.tap()
    await button(admin, "Rotate").tap()
    await admin.get_by_label("The old secret stops working").select_option(label="In an hour")
    await button(admin, "Rotate").tap()
    third = await take_secret()
    assert [(await each.request("GET", path)).status for each in (second, third)] == [200, 200]

    await token.tap()
    await button(admin, "Revoke").tap()
    await expect(dialog(admin)).to_contain_text("Its pending question is cancelled.")
    await button(admin, "Revoke").tap()
    await expect(token).to_have_count(0)
    assert (await third.request("GET", path)).status == 401


async def test_escalation_steps_are_added_changed_and_removed_and_a_loop_is_refused(admin, person):
    async def add(source, target, count, unit="minutes"):
        await button(admin, "Add a step").tap()
        await admin.get_by_label("If a question is for").select_option(source)
        await admin.get_by_label("and has no answer after").fill(count)
        await admin.get_by_label("Unit").select_option(label=unit)
        await admin.get_by_label("also send it to").select_option(target)
        await button(admin, "Save").tap()

    await person.add("Ana", "oncall")
    await expect(entries(admin, "People")).to_have_count(2)
    await add("Ana", "owner", "2", "hours")
    await add("oncall", "Ana", " 10 ")
    steps = entries(admin, "Escalation")
    await expect(steps).to_have_text(["oncall to Ana After 10 minutes", "Ana to owner After 2 hours"])

    for count, words in [("5", "would make a loop"), ("1,5", "whole number")]:
        await add("owner", "oncall", count)
        await expect(dialog(admin).get_by_role("alert")).to_contain_text(words)
        await button(admin, "Close").tap()

    await entry(admin, "Escalation", "10 minutes").tap()
    await admin.get_by_label("and has no answer after").fill("90")
    await button(admin, "Save").tap()
    await entry(admin, "Escalation", "2 hours").tap()
    await confirm(admin, "Remove")
    await expect(steps).to_have_count(1)
    assert await person.admin("GET", "escalations") == {
        "escalations": [{"from": "oncall", "to": "Ana", "afterMs": 90 * 60_000}]
    }


async def test_an_admin_reads_someone_elses_question_and_takes_it_over(admin, person, agent):
    await person.add("Ana")
    asked = await agent.ask("Restart the primary?", type="yesno", to="Ana", context="Lag. " * 1000 + "The end.")
    await entry(admin, "Pending questions", "For Ana").tap()
    await expect(dialog(admin)).to_contain_text("The end.")
    await expect(admin).to_have_title("askrelay")

    await button(admin, "Hand over").tap()
    await admin.get_by_role("radio", name="owner").check()
    await button(admin, "Hand over to owner").tap()
    await expect(entries(admin, "Pending questions")).to_contain_text("For owner")
    await tab(admin, "Inbox").tap()
    await rows(admin).tap()
    await button(admin, "Yes").tap()
    assert (await agent.collect(asked))["answeredBy"] == "owner"


async def test_the_audit_trail_downloads_in_both_formats(open_admin, agent):
    async def download(name):
        async with admin.expect_download() as started:
            await admin.get_by_role("link", name=f"Download {name}").tap()
        return (await (await started.value).path()).read_text("utf-8-sig").splitlines()

    asked = await agent.ask("Ship it?")
    admin = await open_admin(**PHONE)
    # This list loads last, and moves the links.
    await expect(entries(admin, "Pending questions")).to_have_count(1)
    assert asked in [value for row in csv.reader(await download("CSV")) for value in row]
    await admin.get_by_label("Period").select_option(label="Everything")
    assert asked in [value for line in await download("JSON Lines") for value in json.loads(line).values()]


async def test_the_page_is_in_portuguese(open_admin):
    admin = await open_admin(locale="pt-BR", **PHONE)
    await button(admin, "Emitir token").tap()
    for name, words in [("LOCAL ", "O nome LOCAL já está em uso."), ("  ", "Isto não pode ficar em branco.")]:
        await admin.get_by_role("textbox", name="Nome").fill(name)
        await button(admin, "Emitir").tap()
        await expect(dialog(admin).get_by_role("alert")).to_have_text(words)
    await button(admin, "Fechar").tap()

    await button(admin, "Adicionar pessoa").tap()
    await admin.get_by_role("textbox", name="Nome").fill("João")
    await button(admin, "Adicionar e convidar").tap()
    await expect(dialog(admin)).to_contain_text("Quem abrir este link ou ler o código entra como João.")
    await assert_accessible(admin)


@each_layout
async def test_no_part_of_the_page_has_a_violation_in_either_theme(open_admin, person, host, layout):
    await (await person.add("Ana " + "Albuquerque" * 5, "oncall", admin=True)).away()
    await person.chain("oncall", "owner")
    host.request("Edit")
    page = await open_admin(**layout)
    await expect(entries(page, "Pending questions")).to_have_count(1)
    await assert_accessible(page)

    for opener, *further in [
        (button(page, "Add a person"),),
        (entry(page, "People", "Ana"), "Remove", "Cancel", "Invite"),
        (entry(page, "Groups", "oncall"),),
        (entry(page, "Escalation", "oncall"),),
        (button(page, "Issue a token"),),
        (entry(page, "Agent tokens", "local"), "Rotate"),
        (entry(page, "Pending questions", "Edit"),),
    ]:
        for control in [opener, *(button(page, name) for name in further)]:
            await control.click()
            # Invite saves the form first, and only then opens its own dialog.
            await expect(button(page, "Save").and_(page.locator("[aria-disabled=true]"))).to_have_count(0)
            await expect(dialog(page)).not_to_contain_text("Loading")
            await assert_accessible(page)
        while await dialog(page).count():
            await button(page, "Close").click()
