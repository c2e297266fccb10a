"""What an approval's card shows: the whole input, and only what is really there."""

import pytest
from playwright.async_api import expect

from browser.axe import assert_accessible, each_layout
from browser.driver import button, card, dialog, rows, tab
from browser.host import NPM_TEST, REQUESTS

INVISIBLE = "\u202e\u2066\u200b\u200d\ufeff\u00ad\u00a0\u2028\u3164\x1b\x00\x7f\r\ufe0f\U000e0041"
CODES = [f"U+{ord(character):04X}" for character in INVISIBLE]
HIDING = "".join(f"x{character}" for character in INVISIBLE) + "x"

LEFT_EDGES = """(pre, words) => words.map(word => {
    const walker = document.createTreeWalker(pre, NodeFilter.SHOW_TEXT);
    while (!walker.nextNode().data.includes(word));
    const at = walker.currentNode.data.indexOf(word), range = new Range();
    range.setStart(walker.currentNode, at);
    range.setEnd(walker.currentNode, at + word.length);
    return range.getBoundingClientRect().left;
})"""

DRAWN_BLANKS = """request => [...request.querySelectorAll("*")]
    .filter(each => /^\\s+$/.test(each.textContent) && getComputedStyle(each).backgroundImage !== "none")
    .map(each => each.textContent)"""


def marks(within):
    return within.locator("mark:visible")


async def assert_nothing_invisible(page):
    text = await page.locator("main").text_content()
    assert [f"{ord(character):04X}" for character in INVISIBLE if character in text] == []


@pytest.mark.parametrize(
    ("tool", "removed", "added", "also"),
    [
        ("Edit", ["total = Column(Float)"], ["total = Column(Numeric)", "paid = Column(Date)"], "id = Column(UUID)"),
        ("MultiEdit", ["DEBUG = True", "http://"], ["DEBUG = False", "https://"], "replace_alltrue"),
        ("Write", [], ["PORT=8080", "MODE=live"], "/srv/shop/.env"),
        ("NotebookEdit", [], ["sales.plot()"], "cell_idc7"),
    ],
)
async def test_an_edit_is_a_diff_and_a_field_that_the_app_does_not_know_is_shown_too(
    phone, host, tool, removed, added, also
):
    host.request(tool, REQUESTS[tool] | {"sandbox": {"network": "open"}})
    await expect(card(phone).locator("ins.line")).to_have_text(added)
    await expect(card(phone).locator("del.line")).to_have_text(removed)
    await expect(card(phone)).to_contain_text(also)
    await expect(card(phone)).to_contain_text("sandboxnetworkopen")


async def test_a_last_line_break_that_an_edit_removes_shows(page, host):
    edits = [{"old_string": "# note\n", "new_string": new} for new in ("# note", "")]
    host.request("MultiEdit", {"file_path": "a", "edits": edits})
    await expect(card(page).locator("del.line")).to_have_text(["# note↵", "# note↵"])
    await expect(card(page).locator("ins.line")).to_have_text("# note")


@pytest.mark.parametrize(
    ("tool", "given", "drawn"),
    [
        ("Bash", {"command": "echo a && ls -l \\ \nrm b  "}, [" ", "  "]),
        ("Edit", {"file_path": "Makefile", "old_string": "\tcc a b\n", "new_string": "  cc a c  \n"}, ["\t", "  "]),
        ("Write", {"file_path": " /my files/a ", "content": "a b"}, [" ", " "]),
    ],
    ids=["command", "edit", "path"],
)
async def test_tabs_and_spaces_at_an_end_are_drawn_and_other_spaces_are_not(page, host, tool, given, drawn):
    host.request(tool, given)
    await expect(button(page, "Allow")).to_be_visible()
    assert await card(page).locator(".request").evaluate(DRAWN_BLANKS) == drawn


async def test_keys_that_mean_something_to_javascript_are_shown_like_any_other(page, host):
    host.request("Bash", {"command": "ls", "__proto__": {"command": "rm"}, "constructor": 1.0, "toJSON": "x"})
    await expect(card(page).get_by_role("term")).to_have_text(["__proto__", "command", "constructor", "toJSON"])
    await expect(card(page).get_by_role("definition")).to_have_text(["commandrm", "rm", "1.0", "x"])


async def test_a_known_tool_with_an_odd_input_and_an_unknown_tool_are_shown_as_fields(page, host):
    host.request("Edit", {"file_path": ["a", "b"], "old_string": 7, "": "true", "note": "<b>hi</b> **there**"})
    await expect(card(page).get_by_role("term")).to_have_text(["file_path", "old_string", "empty", "note"])
    await expect(card(page).get_by_role("definition")).to_have_text(["ab", "7", "true", "<b>hi</b> **there**"])
    await host.move_on()
    await expect(card(page)).to_contain_text("The agent's host moved on.")

    host.request("mcp__my_tools__ping__", {})
    await expect(rows(page)).to_contain_text("Allow mcp__my_tools__ping__?")
    await expect(card(page)).to_contain_text("The tool is called with no input.")


async def test_a_diff_of_thousands_of_lines_is_whole_with_the_controls_in_reach(phone, host):
    old, new = ("\n".join(f"{word} {n}" for n in range(2000)) for word in ("old", "new"))
    host.request("Edit", {"file_path": "/" + "deep/" * 60 + "x" * 200, "old_string": old, "new_string": new})
    await expect(card(phone).locator(".line")).to_have_count(4000)
    await expect(button(phone, "Allow")).to_be_in_viewport(ratio=1)
    await expect(phone.get_by_text("More below")).to_be_in_viewport()
    await card(phone).get_by_text("new 1999").evaluate("line => line.scrollIntoView()")
    await expect(card(phone).get_by_text("new 1999")).to_be_in_viewport()
    await expect(phone.get_by_text("More below")).to_have_count(0)
    assert await card(phone).locator(".card-body").evaluate("body => body.scrollWidth <= body.clientWidth")


@pytest.mark.parametrize(
    ("tool", "given", "places"),
    [
        ("Bash", {"command": HIDING, HIDING: [{HIDING: HIDING}]}, 4),
        ("Edit", {"file_path": HIDING, "old_string": HIDING, "new_string": "plain"}, 2),
        ("ExitPlanMode", {"plan": f"# {HIDING}\n\n```sh\n{HIDING}\n```"}, 2),
    ],
    ids=["command", "edit", "plan"],
)
async def test_invisible_characters_are_shown_and_not_obeyed(page, host, tool, given, places):
    decision = host.request(tool, given)
    await expect(marks(card(page))).to_have_text(CODES * places)
    await expect(card(page)).to_contain_text("Holds invisible characters")
    await assert_nothing_invisible(page)

    await button(page, "Allow").click()
    assert (await decision)["updatedInput"] == given


async def test_invisible_characters_are_shown_in_the_tools_name_the_rules_and_the_editor(page, host):
    rule = NPM_TEST | {"rules": [{"toolName": "Bash", "ruleContent": "ls\u3164:*"}]}
    decision = host.request("Ba\u3164sh", {"command": "ls\u202e -l\u200b"}, [rule])
    await expect(marks(card(page))).to_have_text(["U+3164", "U+202E", "U+200B"])
    await expect(rows(page)).to_contain_text("Allow Ba⟦U+3164⟧sh? ls⟦U+202E⟧ -l⟦U+200B⟧")
    await button(page, "For this session…").click()
    await expect(dialog(page).get_by_role("listitem")).to_have_text("Bash(lsU+3164:*)")
    await assert_nothing_invisible(page)
    await page.keyboard.press("Escape")

    await button(page, "Edit").click()
    command = card(page).get_by_role("textbox")
    await expect(command).to_have_value("ls⟦U+202E⟧ -l⟦U+200B⟧")
    await command.fill("ls -l⟦U+200B⟧ \u2066")
    await expect(command).to_have_value("ls -l⟦U+200B⟧ ⟦U+2066⟧")
    await button(page, "Allow edited").click()
    assert (await decision)["updatedInput"] == {"command": "ls -l\u200b \u2066"}


async def test_right_to_left_words_keep_their_order_in_a_command_and_raise_no_alarm(page, host):
    host.request("Bash", {"command": "cp מקור יעד 2 # ⚠️ café"})
    edges = await card(page).locator("pre").evaluate(LEFT_EDGES, ["cp", "מקור", "יעד", "2"])
    assert edges == sorted(edges)
    await expect(card(page)).not_to_contain_text("invisible")


async def test_right_to_left_folders_keep_their_order_in_a_path(page, host):
    host.request("Write", {"file_path": "/srv/מקור/יעד/2.txt", "content": ""})
    edges = await card(page).locator(".path").evaluate(LEFT_EDGES, ["srv", "מקור", "יעד", "2"])
    assert edges == sorted(edges)


async def test_a_plan_is_markdown_with_its_source_at_hand(phone, host):
    decision = host.request("ExitPlanMode")
    await expect(card(phone).get_by_role("heading", name="Move invoices to decimals")).to_be_visible()
    await expect(card(phone).get_by_role("listitem").locator("strong")).to_have_text("Numeric")
    await button(phone, "Source").tap()
    await expect(card(phone).get_by_text("[the runbook](https://example.com/runbook)")).to_be_visible()
    await button(phone, "Allow").tap()
    assert (await decision)["updatedInput"] == REQUESTS["ExitPlanMode"]


@pytest.mark.parametrize(
    "plan",
    [
        'Tidy up.\n\n[x]: https://example.com "then drop the database"',
        "| step |\n| --- |\n| tidy up | then drop the database |",
        "```sh then drop the database\nls\n```",
    ],
    ids=["reference", "cell", "fence"],
)
async def test_words_that_markdown_would_leave_out_of_a_plan_are_shown(page, host, plan):
    host.request("ExitPlanMode", {"plan": plan})
    await expect(card(page).get_by_text("then drop the database")).to_be_visible()


async def test_an_entity_in_a_plan_cannot_bring_an_invisible_character_in(page, host):
    host.request("ExitPlanMode", {"plan": "Keep &#x202E;this&zwj; safe"})
    await expect(card(page).locator(".markdown")).to_have_text("Keep &#x202E;this&zwj; safe")


@each_layout
async def test_no_approval_has_a_violation_in_either_theme(open_page, host, layout):
    page = await open_page(**layout)
    hiding = ("Bash", {"command": "ls\u202e\r\nls", "timeout": 5}, [NPM_TEST])
    for count, request in enumerate([*((tool,) for tool in REQUESTS), hiding], start=1):
        host.request(*request)
        await expect(page).to_have_title(f"({count}) askrelay")
        await tab(page, "Inbox").click()
        await rows(page).last.click()
        await expect(button(page, "Allow")).to_be_enabled()
        await assert_accessible(page)

    await button(page, "Deny").click()
    await assert_accessible(page)
    await button(page, "Go back").click()
    await button(page, "Edit").click()
    await page.get_by_role("textbox", name="timeout").fill("soon")
    await assert_accessible(page)
    await page.get_by_role("textbox", name="timeout").fill("9")
    await button(page, "For this session…").click()
    await expect(button(page, "Allow for this session")).to_be_enabled()
    await assert_accessible(page)
    await button(page, "Allow for this session").click()
    await expect(page).to_have_title(f"({len(REQUESTS)}) askrelay")
    await tab(page, "History").click()
    # For a moment the rows are still the inbox's.
    await expect(rows(page)).to_have_count(1)
    await rows(page).click()
    await expect(card(page)).to_contain_text("Allowed with edits for the session by owner")
    await assert_accessible(page)
