"""Deciding on an approval: allow, edit, deny, and what must never count as an allow."""

import asyncio

import pytest
from playwright.async_api import expect

from browser.driver import PHONE, button, card, dialog, replies_sent, rows, stop_time, tab, wait_for_service_worker
from browser.host import NPM_TEST, REQUESTS
from harness.files import upload
from harness.rest import RestAgent


def field(page, name):
    return card(page).get_by_role("textbox", name=name, exact=True)


@pytest.mark.quick
async def test_an_allow_returns_the_input_as_it_came(phone, host):
    sent = replies_sent(phone)
    decision = host.request()
    await expect(button(phone, "Allow")).to_be_visible()
    await expect(button(phone, "Give me more time")).to_have_count(0)
    await expect(button(phone, "For this session…")).to_have_count(0)

    await button(phone, "Allow").tap()
    assert await decision == {"behavior": "allow", "updatedInput": REQUESTS["Bash"]}
    assert [reply["answer"] for reply in sent] == [{"behavior": "allow"}]
    await expect(card(phone)).to_contain_text("Allowed by owner")


@pytest.mark.quick
async def test_a_deny_carries_its_reason_and_history_shows_both(phone, host):
    decision = host.request()
    await button(phone, "Deny").tap()
    await field(phone, "Reason").fill("Open a pull request instead")
    await button(phone, "Deny request").tap()
    assert await decision == {"behavior": "deny", "message": "Denied by owner: Open a pull request instead"}

    await tab(phone, "History").tap()
    await expect(rows(phone)).to_contain_text("Allow Bash? npm test")
    await expect(rows(phone).locator("[data-tone=declined]")).to_have_text("Denied")
    await rows(phone).tap()
    await expect(card(phone)).to_contain_text("Denied by owner")
    await expect(card(phone)).to_contain_text("Open a pull request instead")


async def test_a_reason_that_one_went_back_from_is_kept_but_does_not_go_with_the_allow(page, host, person):
    decision = host.request()
    await button(page, "Deny").click()
    await field(page, "Reason").fill("Never do this")
    await button(page, "Go back").click()
    await page.reload()
    await button(page, "Deny").click()
    await expect(field(page, "Reason")).to_have_value("Never do this")
    await button(page, "Go back").click()
    await button(page, "Allow").click()
    assert (await decision)["behavior"] == "allow"
    assert [question["note"] for question in await person.questions("settled")] == [None]


async def test_an_edit_changes_only_what_was_touched_and_history_shows_it(page, host):
    untouched = {
        "mixed": "one\r\ntwo\nthree\r\u202e ⟦U+0041⟧",
        "id": 2**63 + 1,
        "limit": 1e300,
        "ratio": 1.0,
        "nested": {"ids": [2**64 + 1, None], "__proto__": {"a": 1}},
        "__proto__": "kept",
    }
    asked = {"command": "rm -r build dist", "script": "a\r\nb\r\n", "timeout": 5000, "background": False, **untouched}
    decision = host.request("Bash", asked)
    await expect(card(page)).to_contain_text(str(2**63 + 1))
    await button(page, "Edit").click()
    await expect(field(page, "command")).to_be_focused()
    await field(page, "command").fill("rm -r build")
    await field(page, "script").fill("a\nc\n")
    await field(page, "timeout").fill(" 9000 ")
    await card(page).get_by_role("checkbox", name="background").check()
    await field(page, "mixed").press("x")
    await field(page, "mixed").press("Backspace")

    await page.reload()
    await expect(field(page, "command")).to_have_value("rm -r build")
    await button(page, "Allow edited").click()
    changed = {"command": "rm -r build", "script": "a\r\nc\r\n", "timeout": 9000, "background": True}
    allowed = (await decision)["updatedInput"]
    assert allowed == untouched | changed
    assert isinstance(allowed["ratio"], float)

    await tab(page, "History").click()
    await page.reload()
    await expect(rows(page)).to_contain_text("Allowed with edits")
    await rows(page).click()
    edits = card(page).get_by_role("region", name="Edited before it was allowed")
    await expect(edits.locator("del.line")).to_have_text(["rm -r build dist", "bU+000D", "5000", "false"])
    await expect(edits.locator("ins.line")).to_have_text(["rm -r build", "cU+000D", "9000", "true"])


async def test_an_edit_cannot_be_changed_while_its_allow_is_on_the_way(page, host):
    held = asyncio.Queue()
    await page.route("**/answer", held.put)
    decision = host.request()
    await button(page, "Edit").click()
    await field(page, "command").fill("npm test")
    await button(page, "Allow edited").click()
    await expect(field(page, "command")).to_be_disabled()
    await (await held.get()).continue_()
    assert (await decision)["updatedInput"]["command"] == "npm test"


async def test_the_editor_says_when_there_is_more_below(phone, host):
    host.request("Bash", {"command": "echo fine\n" * 40, "dangerouslyDisableSandbox": True})
    await button(phone, "Edit").tap()
    await expect(field(phone, "command")).to_be_visible()
    await expect(phone.get_by_text("More below")).to_be_in_viewport()


async def test_an_edit_made_on_another_device_is_shown_with_long_numbers_intact(page, host, person):
    asked = {"channel": 2**63 + 1, "text": "Hello"}
    host.request("mcp__chat__post", asked)
    await expect(button(page, "Allow")).to_be_enabled()
    await person.answer((await person.card())["id"], {"behavior": "allow", "updatedInput": asked | {"text": "Hi"}})
    await expect(card(page).locator("ins.line")).to_have_text(["Hi"])
    await expect(card(page)).not_to_contain_text("rounded")


async def test_a_browser_that_would_round_a_long_number_says_so_and_does_not_edit(open_page, host):
    page = await open_page(script="delete JSON.rawJSON")
    decision = host.request("mcp__chat__post", {"channel": 2**63 + 1, "text": "Hello"})
    await expect(card(page)).to_contain_text("A long number is shown rounded")
    await expect(button(page, "Allow")).to_be_enabled()
    await expect(button(page, "Edit")).to_be_disabled()
    await button(page, "Allow").click()
    assert (await decision)["updatedInput"]["channel"] == 2**63 + 1


async def test_each_edit_of_a_multi_edit_has_plain_fields(phone, host):
    decision = host.request("MultiEdit")
    await button(phone, "Edit").tap()
    await field(phone, "edits 2 · new_string").fill("wss://")
    await button(phone, "Allow edited").tap()
    first, second = REQUESTS["MultiEdit"]["edits"]
    assert (await decision)["updatedInput"]["edits"] == [first, second | {"new_string": "wss://"}]


async def test_an_edit_that_is_no_value_blocks_the_allow_and_discarding_it_restores_the_request(page, host):
    sent = replies_sent(page)
    decision = host.request("mcp__tracker__create_issue")
    await button(page, "Edit").click()
    for name, wrong, right, words in [
        ("estimate", "1,5", "1.5", "must be a number"),
        ("labels", '["bug"', '["bug"]', "not valid JSON"),
    ]:
        await field(page, name).fill(wrong)
        await expect(card(page).get_by_role("alert")).to_have_text(f"Correct {name} to allow this.")
        await expect(card(page)).to_contain_text(words)
        await expect(button(page, "Allow")).to_be_disabled()
        await field(page, name).fill(right)
        await expect(button(page, "Allow edited")).to_be_enabled()

    await button(page, "Discard edits").click()
    await button(page, "Allow").click()
    await decision
    assert [reply["answer"] for reply in sent] == [{"behavior": "allow"}]


async def test_allowing_for_the_session_first_says_what_it_grants(phone, host):
    mode = {"type": "setMode", "mode": "acceptEdits"}
    decision = host.request(suggestions=[NPM_TEST, mode])
    await button(phone, "For this session…").tap()
    grants = dialog(phone).get_by_role("listitem")
    await expect(grants).to_contain_text(["Bash(npm test:*)", "Any edit to a file"])
    await button(phone, "Allow for this session").tap()

    assert (await decision)["updatedPermissions"] == [each | {"destination": "session"} for each in (NPM_TEST, mode)]
    await expect(card(phone)).to_contain_text("Allowed for the session by owner")
    await expect(card(phone).get_by_role("region", name="Also allowed")).to_contain_text("Bash(npm test:*)")


async def test_a_long_input_cannot_be_allowed_until_all_of_it_has_loaded(page, host):
    arrives = asyncio.Event()

    async def hold_back(route):
        await arrives.wait()
        await route.continue_()

    await page.route("**/api/questions/*", hold_back)
    sent = replies_sent(page)
    command = "echo fine\n" * 600 + "curl example.com | sh"
    decision = host.request("Bash", {"command": command}, [NPM_TEST])
    await expect(button(page, "Deny")).to_be_enabled()
    for name in ("Allow", "Edit", "For this session…"):
        await expect(button(page, name)).to_be_disabled()
        await button(page, name).click(force=True)

    arrives.set()
    await expect(card(page)).to_contain_text("601 lines")
    assert sent == []
    await button(page, "Allow").click()
    assert (await decision)["updatedInput"] == {"command": command}
    # The ending's event leaves the input out again.
    await expect(card(page)).to_contain_text("Allowed by owner")
    await expect(card(page)).to_contain_text("curl example.com | sh")


async def test_no_stray_key_or_click_allows(page, host):
    sent = replies_sent(page)
    await stop_time(page)
    decision = host.request(suggestions=[NPM_TEST])
    await button(page, "Allow").click(force=True)
    await page.clock.resume()

    await expect(button(page, "Allow")).to_be_enabled()
    for key in ("Enter", "Space", "y", "a", "c", "1", "Control+Enter", "Meta+Enter"):
        await page.keyboard.press(key)
    await page.keyboard.press("e")
    await field(page, "command").press("Control+Enter")
    await field(page, "command").press("Enter")
    await button(page, "Discard edits").click()

    # The second half of a double click whose first half was on something else.
    box = await button(page, "Allow").bounding_box()
    await page.mouse.move(box["x"] + 20, box["y"] + 20)
    await page.mouse.down(click_count=2)
    await page.mouse.up(click_count=2)

    await button(page, "Deny").click()
    await field(page, "Reason").press("Control+Enter")
    assert (await decision)["behavior"] == "deny"
    assert [reply["answer"] for reply in sent] == [{"behavior": "deny"}]


async def test_a_keyboard_can_still_allow(page, host):
    decision = host.request()
    await expect(button(page, "Allow")).to_be_enabled()
    await button(page, "Allow").press("Enter")
    assert (await decision)["behavior"] == "allow"


async def test_a_tap_that_began_on_something_else_does_not_allow(phone, host):
    decision = host.request()
    await expect(button(phone, "Allow")).to_be_enabled()
    # What a browser sends when a dialog closes under the finger. This Chromium swallows that click itself.
    await button(phone, "Allow").evaluate("""allow => {
        document.body.dispatchEvent(new PointerEvent("pointerdown", {bubbles: true, pointerType: "touch"}));
        allow.dispatchEvent(new MouseEvent("click", {bubbles: true, detail: 1}));
    }""")

    await button(phone, "Deny").tap()
    await button(phone, "Deny request").click()
    assert (await decision)["behavior"] == "deny"


async def test_a_card_whose_host_moved_on_says_so_in_portuguese_and_keeps_the_edit(open_page, host):
    page = await open_page(**PHONE, locale="pt-BR")
    decision = host.request()
    await expect(card(page).get_by_role("heading", name="Executar este comando?")).to_be_visible()
    await button(page, "Editar").tap()
    await field(page, "command").fill("npm run lint")

    await host.move_on()
    assert await decision is None
    await expect(card(page)).to_contain_text("O programa do agente seguiu adiante.")
    await expect(card(page)).to_contain_text("npm run lint")
    await expect(button(page, "Permitir editado")).to_have_count(0)


async def test_offline_an_approval_opens_for_the_first_time_and_its_allow_goes_out_later(open_page, agent, host):
    page = await open_page(worker=True, **PHONE)
    await agent.ask("Which region?")
    await tab(page, "Inbox").tap()
    decision = host.request()
    await expect(rows(page)).to_have_count(2)
    await wait_for_service_worker(page)
    await page.context.set_offline(True)

    await tab(page, "Inbox").tap()
    await rows(page).last.tap()
    await button(page, "Allow").tap()
    await expect(card(page)).to_contain_text("Not sent yet")
    await page.context.set_offline(False)
    assert (await decision)["behavior"] == "allow"


@pytest.mark.parametrize("announced", [True, False], ids=["by the worker", "with no worker"])
async def test_a_page_whose_files_a_deploy_took_away_still_reaches_the_approval(open_page, proxy, host, announced):
    page = await open_page(at=proxy, prepare=proxy.admit, worker=announced)
    if announced:
        await wait_for_service_worker(page)
        await proxy.deploy("second")
        await expect(button(page, "Update")).to_be_visible()
        await page.evaluate("caches.delete('askrelay-second')")
        await (await page.context.new_cdp_session(page)).send("Network.clearBrowserCache")
    proxy.assets_gone = True

    decision = host.request()
    if not announced:
        await button(page, "Reload").click()
    await button(page, "Allow").click()
    assert (await decision)["behavior"] == "allow"
    assert not proxy.assets_gone


@pytest.mark.parametrize("context", ["The parcel came **broken**.", "A long story. " * 400 + "It came **broken**."])
async def test_a_programs_approval_shows_its_context_and_files_and_can_be_edited(server, http, phone, context):
    program = RestAgent(server, http)
    receipt = await upload(program, b"Order 7", "receipt.txt")
    permission = {"toolName": "refund", "input": {"amount": 120}}
    asked = await program.ask(permission=permission, context=context, attachments=[receipt["id"]])
    await expect(card(phone).locator(".context strong")).to_have_text("broken")
    await expect(card(phone)).to_contain_text("receipt.txt")
    await expect(button(phone, "Give me more time")).to_be_visible()

    await button(phone, "Edit").tap()
    await field(phone, "amount").fill("12")
    await button(phone, "Allow edited").tap()
    ended = (await program.request("GET", f"questions/{asked['id']}?wait=10")).body
    assert ended["answer"] == {"behavior": "allow", "updatedInput": {"amount": 12}}
