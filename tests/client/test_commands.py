"""`askrelay ask` and `askrelay notify`."""

import json
import os
import pty
import signal
import sys
import uuid
from pathlib import Path

import pytest

from harness.processes import free_port

AWKWARD = " \x1b]0;title\x07\x1b[31mred\r\n\u202eolá 🙂\rgone\n"


@pytest.mark.parametrize(
    ("flags", "kind", "said", "status", "printed"),
    [
        ([], "yesno", True, 0, "true"),
        ([], "yesno", False, 1, "false"),
        (["--option", "red", "--option", "false"], "multiple_choice", "false", 0, "false"),
        (["--type", "text"], "text", AWKWARD, 0, AWKWARD),
    ],
)
async def test_ask_prints_the_answer_alone_and_exits_by_it(run, person, tmp_path, flags, kind, said, status, printed):
    asking = await run("ask", "Deploy?", *flags, cwd=tmp_path, PYTHONIOENCODING="cp1252")
    card = await person.card("Deploy?")
    assert (card["type"], card["agent"]["name"], card["agent"]["tokenName"]) == (kind, tmp_path.name, "local")
    await person.answer(card["id"], said, note="Mind the cache.")
    ended = await asking.ended()
    assert (ended.status, ended.stdout) == (status, f"{printed}\n".encode())
    assert "Answered by owner.\nNote: Mind the cache.\n" in ended.stderr


async def test_a_priority_is_sent_and_a_misspelt_one_is_refused(run, person):
    asking = await run("ask", "Roll back?", "--priority", "HIGH")
    telling = await run("notify", "Lint is done.", "--priority", "low")
    misspelt = await (await run("notify", "Down!", "--priority", "urgnet")).ended()
    assert (misspelt.status, "must be low, normal or urgent, not 'urgnet'" in misspelt.stderr) == (2, True)
    card = await person.card("Roll back?")
    await person.answer(card["id"], True)
    assert (card["priority"], (await asking.ended()).status, (await telling.ended()).status) == ("urgent", 0, 0)
    assert [notice["priority"] for notice in (await person.get("/api/notices"))["notices"]] == ["low"]


async def test_a_decline_exits_1_and_its_note_stays_one_harmless_line(run, person):
    asking = await run("ask", "Deploy?", "--type", "confirm")
    await person.decline((await person.card())["id"], note="No.\n::error::\x1b[2J")
    ended = await asking.ended()
    assert (ended.status, ended.stdout) == (1, b"")
    assert ended.stderr.endswith("owner declined the question.\nNote: No. ::error::\\u001b[2J\n")


@pytest.mark.slow
async def test_an_expiry_exits_3_and_prints_no_answer(run):
    ended = await (await run("ask", "Deploy?", "--timeout", "1s")).ended()
    assert (ended.status, ended.stdout) == (3, b"")
    assert "Nobody answered" in ended.stderr


@pytest.mark.slow
async def test_json_gives_the_whole_question_however_it_ends(run, person, client):
    asking = await run("ask", "Deploy?", "--json")
    card = await person.card()
    await client.cancel(card["id"])
    ended = await asking.ended()
    question = json.loads(ended.stdout)
    assert (ended.status, question["id"], question["status"], question["answer"]) == (3, card["id"], "cancelled", None)


@pytest.mark.slow
async def test_a_terminal_is_shown_control_characters_and_does_not_obey_them(run, person):
    screen, terminal = pty.openpty()
    asking = await run("ask", "Which?", "--type", "text", stdout=terminal)
    await person.answer((await person.card())["id"], AWKWARD)
    await asking.ended()
    shown = os.read(screen, 1000).decode()
    os.close(screen), os.close(terminal)
    assert shown.split() == ["\\u001b]0;title\\u0007\\u001b[31mred", "\\u202eolá", "🙂\\u000dgone"]


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
async def test_a_signal_withdraws_the_question_and_is_not_taken_for_a_no(run, person, number):
    asking = await run("ask", "Deploy?")
    card = await person.card()
    asking.process.send_signal(number)
    ended = await asking.ended()
    assert (ended.status, ended.stdout) == (-number, b"")
    assert (await person.question(card["id"]))["status"] == "cancelled"


@pytest.mark.slow
async def test_ctrl_c_while_the_command_is_loading_is_not_taken_for_a_no(run):
    interrupted = (
        "import signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "sys.addaudithook(lambda e, a: e == 'import' and a[0] == 'askrelay.shell' and signal.raise_signal(2))\n"
        "from askrelay.main import main; main()"
    )
    asking = await run("-c", interrupted, "ask", "Deploy?", program=sys.executable)
    assert (await asking.ended()).status == -signal.SIGINT


@pytest.mark.slow
async def test_on_windows_a_variables_name_in_a_question_stays_a_name(run, person):
    as_on_windows = (
        "import click.core, os, types; click.core.os = types.SimpleNamespace(**vars(os) | {'name': 'nt'})\n"
        "from askrelay.main import main; main()"
    )
    await run("-c", as_on_windows, "ask", "Rotate $API_KEY?", program=sys.executable, API_KEY="its value")
    assert (await person.card())["question"] == "Rotate $API_KEY?"


@pytest.mark.slow
async def test_a_key_leads_back_to_the_card_and_then_to_its_answer(run, person):
    command = ["ask", "Deploy?", "--key", str(uuid.uuid4()), "--json"]
    first = await run(*command)
    await first.says("Waiting for owner")
    first.process.terminate()
    await first.ended()

    second = await run(*command)
    await second.says("Waiting for owner")
    [card] = await person.questions()
    await person.answer(card["id"], True)
    fresh, replayed = await second.ended(), await (await run(*command)).ended()
    assert (fresh.status, json.loads(fresh.stdout).get("replayed", False)) == (0, False)
    assert (replayed.status, json.loads(replayed.stdout)["replayed"]) == (0, True)
    assert "nobody was asked again" in replayed.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["ask", ""], 2, "must not be blank"),
        (["ask", "Deploy?", "--timeout", "soon"], 2, "not a duration"),
        (["ask", "Deploy?", "--timeout", "0"], 2, "1 second to 7 days"),
        (["ask", "Deploy?", "--url", "ask.example.com"], 2, "not an address"),
        (["ask", "Deploy?", "--timeout", "1s", "--data-dir", "{tmp}"], 4, "not running here"),
        (["notify", "Done.", "--to", "nobody"], 2, "Valid names"),
    ],
)
async def test_a_failure_names_its_cause_and_never_exits_1(run, person, tmp_path, arguments, status, cause):
    ended = await (await run(*(word.format(tmp=tmp_path) for word in arguments))).ended()
    assert (ended.status, ended.stdout) == (status, b"")
    assert cause in ended.stderr
    assert await person.questions() == []


@pytest.mark.slow
async def test_a_failure_is_json_too(run):
    url = f"http://127.0.0.1:{free_port()}"
    down = await run("ask", "Deploy?", "--json", "--timeout", "1s", "--url", url)
    refused = await run("ask", "Deploy?", "--json", ASKRELAY_TOKEN="not-a-token-of-this-server")
    for command, code in ((down, "unreachable"), (refused, "unauthorized")):
        ended = await command.ended()
        assert (ended.status, json.loads(ended.stdout)["error"]["code"]) == (4, code)


@pytest.mark.slow
async def test_an_answer_that_cannot_be_printed_is_neither_a_success_nor_a_no(run, person):
    unread, pipe = os.pipe()
    asking = await run("ask", "Which?", "--type", "text", stdout=pipe)
    os.close(unread), os.close(pipe)
    await person.answer((await person.card())["id"], "SQLite")
    assert (await asking.ended()).status == 4


async def test_notify_leaves_a_notice_and_says_nothing(run, person):
    assert await (await run("notify", "--to", " Owner", "--", "-5 tests fail")).ended() == (0, b"", "")
    [notice] = (await person.get("/api/notices"))["notices"]
    assert (notice["message"], notice["agent"]["name"]) == ("-5 tests fail", Path.cwd().name)
