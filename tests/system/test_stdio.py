"""`askrelay stdio` beside a server that is running: its tools, and what each way of going does to a question."""

import asyncio
import json
import math
import os
import signal
import subprocess
import sys

import pytest

from askrelay.stdio.call import read_ticket
from askrelay_core.store.asking import HoldRequest
from askrelay_gateway.holding.ask_service import HeldCall
from askrelay_gateway.protocol.resume import CallRequest, ResumeTicket
from harness.agents import LEGACY, MODERN, start_call, texts
from harness.processes import ASKRELAY
from harness.stdio import ASKUSERQUESTION, StdioHost, official_host
from harness.waiting import eventually

revisions = pytest.mark.parametrize("revision", [LEGACY, MODERN])

FORM = [
    {
        "question": "Auth method?",
        "header": "Auth",
        "multiSelect": False,
        "options": [{"label": "OAuth", "description": "a"}, {"label": "Keys", "description": "b"}],
    }
]
COMMAND = {"tool_name": "Bash", "input": {"command": "make clean"}}


def decision(reply):
    [text] = texts(reply["result"])
    return json.loads(text)


@pytest.mark.quick
@revisions
async def test_the_official_client_gets_an_answer_and_can_withdraw_a_question(server, person, revision):
    async with official_host(server, "--name", "builder", revision=revision, name="some-host") as client:
        assert "ask_user" in [tool.name for tool in (await client.list_tools()).tools]
        call = start_call(client, question="Ship it?", type="yesno")
        card = await person.card()
        assert card["agent"] == {"name": "builder", "client": "some-host", "tokenName": "local"}
        await person.answer(card["id"], False)
        assert (await call).structured_content["answer"] is False

        call = start_call(client, question="Never mind")
        card = await person.card()
        call.cancel()
        await person.until(card["id"], status="cancelled")
        left = await client.call_tool("ask_user", {"question": "Kept", "wait": False})
    assert [card["id"] for card in await person.questions()] == [left.structured_content["id"]]


@pytest.mark.parametrize("revision", ["2024-11-05", "2025-06-18"])
async def test_it_lists_and_returns_what_http_does(server, person, connect, revision, tmp_path):
    over_http, folder = await connect(revision=revision), tmp_path / "shop front é"
    folder.mkdir()
    async with StdioHost(server, revision=revision, cwd=folder) as host:
        for field in ("protocolVersion", "instructions", "serverInfo"):
            assert host.initialized[field] == over_http.initialized[field]
        listed = await (await over_http.request("tools/list")).result()
        assert (await host.request("tools/list"))["result"] == listed

        answer = " \r\n\0\u2028مرحب" + "😀" * 99_000
        call = host.start(question="😀?", progress="p")
        card = await person.card("😀?")
        assert card["agent"]["name"] == "shop front é"
        await person.answer(card["id"], answer, note="n")
        assert (await call)["result"] == await over_http.call("wait_for_answer", id=card["id"])
        assert (await call.outcome())["answer"] == answer
        assert host.notifications[0]["params"]["progressToken"] == "p"

        host.process.stdin.write(b"\n\xffnot JSON\r\n")
        for bad in ({"question": "half \ud83d"}, {"question": "Q", "timeoutMs": 300}):
            assert await host.call(**bad) == await over_http.call(**bad)
        assert "Unknown tool" in (await host.start("nonesuch"))["error"]["message"]


@revisions
@pytest.mark.parametrize("ending", ["end of stdin", "SIGTERM"])
async def test_a_host_that_quits_withdraws_all_but_its_kept_questions(server, person, agent, revision, ending):
    anothers = await agent.submit("another's")
    known = StdioHost(server, "--hold", "1", revision=revision, name="claude-code")
    async with known as brief, StdioHost(server) as bystander:
        bystander.start(question="a bystander's")
        assert (await brief.outcome(question="returned"))["status"] == "pending"
        await brief.submit("left")
        async with StdioHost(server, revision=revision) as host:
            host.start(question="held")
            host.start(question="keyed", key="k")
            host.start("wait_for_answer", id=anothers)
            await asyncio.gather(*map(person.card, ("held", "keyed", "a bystander's")))
            await person.until(anothers, waiting=True)
            for quitter in (brief, host):
                if ending == "SIGTERM":
                    quitter.process.send_signal(signal.SIGTERM)
                else:
                    quitter.process.stdin.close()
                assert await quitter.process.wait() == 0
    standing = {card["question"] for card in await person.questions()}
    assert standing == {"another's", "a bystander's", "left", "keyed"}


@revisions
async def test_a_cancel_withdraws_only_a_question_that_is_held_and_not_kept(server, person, revision):
    async with StdioHost(server, "--hold", "3", revision=revision) as host:
        returned = host.start(question="returned")
        assert (await returned.outcome())["status"] == "pending"
        host.cancel(returned)
        host.cancel(host.start(question="cancelled at once"))

        keyed, held = host.start(question="keyed", key="k"), host.start(question="held")
        card, _ = await asyncio.gather(person.card("held"), person.card("keyed"))
        host.cancel(keyed)
        host.cancel(held)
        await person.until(card["id"], status="cancelled")
        await host.tools()
        assert {card["question"] for card in await person.questions()} == {"returned", "keyed"}


@revisions
@pytest.mark.parametrize("with_the_bridge", [False, True], ids=["alone", "with its process group"])
async def test_a_killed_host_leaves_its_question_but_not_its_approval(server, person, revision, with_the_bridge):
    # A parent that alone holds the bridge's stdin, as a host does.
    parent = (
        "import os, subprocess, sys\n"
        "child = subprocess.Popen(sys.argv[1:], stdin=subprocess.PIPE, bufsize=0)\n"
        "while data := os.read(0, 65536): child.stdin.write(data)"
    )
    async with StdioHost(server, command=[sys.executable, "-c", parent, ASKRELAY, "stdio"], revision=revision) as host:
        host.start(question="held")
        host.start("permission_prompt", **COMMAND)
        card, approval = await asyncio.gather(person.card("held"), person.card("Allow Bash?"))
        host.kill() if with_the_bridge else host.process.kill()
        await eventually(host.process.stdout.at_eof)
    await person.until(approval["id"], status="cancelled")
    assert (await person.question(card["id"]))["status"] == "pending"


async def test_an_approval_is_allowed_denied_withdrawn_or_expires(server, person):
    async with StdioHost(server, "--hold", "8h") as host:
        call = host.start("permission_prompt", **COMMAND)
        card = await person.card()
        await person.answer(card["id"], {"behavior": "allow"})
        assert decision(await call) == {"behavior": "allow", "updatedInput": COMMAND["input"]}

        call = host.start("permission_prompt", **COMMAND)
        await person.answer((await person.card())["id"], {"behavior": "deny"}, note="Not now")
        assert "Not now" in decision(await call)["message"]

        call = host.start("permission_prompt", **COMMAND)
        card = await person.card()
        host.cancel(call)
        await person.until(card["id"], status="cancelled")

    async with StdioHost(server, "--hold", "11") as host:
        assert decision(await host.start("permission_prompt", **COMMAND))["behavior"] == "deny"
        assert (await person.questions("settled"))[0]["status"] == "expired"


async def test_an_approval_outlasts_the_silence_between_two_beats(server, person, agent):
    """Takes 30 s."""
    async with StdioHost(server, "--hold", "8h") as host:
        call = host.start("permission_prompt", **COMMAND)
        card = await person.card()
        beside = await agent.start(question="Its second event comes after the approval's.")
        for _ in range(2):
            await beside.event()
        assert (await person.answer(card["id"], {"behavior": "allow"})).status == 200
        assert decision(await call)["behavior"] == "allow"


async def test_half_an_emoji_anywhere_in_a_request_leaves_the_bridge_running(server):
    half = "half \ud83d"
    async with StdioHost(server, "--hold", "0") as host:
        host.request(half)
        host.start(half)
        host.start(question="Q", progress=half)
        host.process.stdin.write(json.dumps({"jsonrpc": "2.0", "id": half, "method": "ping"}).encode() + b"\n")
        for arguments in ({"type": half}, {"to": half}, {half: 1}, {"timeoutMs": half}, {"options": [half]}):
            assert "result" in await host.start(question="Q", **arguments)
        assert (await host.call("wait_for_answer", id=half))["isError"]
        assert decision(await host.start("permission_prompt", tool_name=half, input=half))["behavior"] == "deny"
        assert await host.submit()


async def test_a_closed_stdout_ends_the_bridge(server):
    unread, pipe = os.pipe()
    bridge = await asyncio.create_subprocess_exec(ASKRELAY, "stdio", env=server.env, stdin=subprocess.PIPE, stdout=pipe)
    os.close(unread), os.close(pipe)
    try:
        bridge.stdin.write(b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
        assert await asyncio.wait_for(bridge.wait(), 30) == 0
    finally:
        bridge.stdin.close()


@pytest.mark.quick
@pytest.mark.parametrize(("seconds", "expires_at"), [(280.5, 1_900_000_000_000), (math.inf, None)])
def test_the_bridge_reads_the_event_id_that_the_gateway_writes(seconds, expires_at, monkeypatch):
    monkeypatch.setattr("time.time", lambda: 1_800_000_000)
    held = HeldCall("the question", HoldRequest("token", 1_800_000_000 + seconds, "session", "call"), expires_at)
    sealed = ResumeTicket(CallRequest(1, 2, LEGACY), held).signed("signing key", "secret")
    assert read_ticket(f"0.{sealed}") == ("the question", seconds, expires_at)


async def test_requests_piped_in_with_the_end_of_stdin_are_served(server, person):
    async with StdioHost(server, "--tools", "Notify_Human, ask_user") as host:
        listed, told = host.request("tools/list"), host.start("notify_human", message="Done")
        assert await host.close_stdin() == 0
        assert texts((await told)["result"]) == ["Notification delivered."]
        names = [tool["name"] for tool in (await listed)["result"]["tools"]]
        assert names == ["ask_user", "notify_human", "wait_for_answer"]


@pytest.mark.parametrize(
    ("flags", "cause"), [(["--tools", "ask"], "The tools are ask_user"), (["--hold", "long"], "number of seconds")]
)
async def test_a_bad_flag_is_named_on_stderr(server, flags, cause):
    result = await server.cli("stdio", *flags, check=False)
    assert (result.returncode, result.stdout, cause in result.stderr) == (2, "", True)


@pytest.mark.parametrize(
    ("variable", "value"), [("ASKRELAY_HOLD_SECONDS", "long"), ("ASKRELAY_URL", "ask.example"), ("ASKRELAY_TOKEN", "x")]
)
async def test_a_bad_setting_of_its_own_is_named_to_the_host_and_logged(server, variable, value):
    async with StdioHost(server, **{variable: value}) as host:
        message = (await host.request("tools/list"))["error"]["message"]
        assert await host.close_stdin() == 0
    logged = json.loads(host.stderr)
    assert (message.startswith(f"{variable}: "), logged["event"], logged["level"]) == (True, message, "error")


async def test_the_bridge_and_the_commands_point_out_a_misspelt_setting(server, tmp_path):
    (tmp_path / "askrelay.env").write_text(f"ASKRELAY_URL={server.url}\nASKRELAY_TOKN=x\n")
    async with StdioHost(server, ASKRELAY_DATA_DIR=tmp_path) as host:
        await host.request("tools/list")
        assert await host.close_stdin() == 0
    notified = await server.cli("notify", "Built.", "--data-dir", tmp_path, check=False)
    warning = "ASKRELAY_TOKN is no setting, and is ignored. The nearest is ASKRELAY_TOKEN."
    assert [stderr.count(warning) for stderr in (host.stderr, notified.stderr)] == [1, 1]


async def test_files_serve_as_stdin_and_stdout_and_stderr_may_be_closed(server, tmp_path):
    (tmp_path / "in").write_text('{"id": 1, "method": "ping"}\n{"jsonrpc": "2.0", "id": 2, "method": "ping"}')
    shell = await asyncio.create_subprocess_exec(
        "sh", "-c", '"$0" stdio <in >out 2>&-', ASKRELAY, env=server.env, cwd=tmp_path
    )
    assert await shell.wait() == 0
    refusal, pong = map(json.loads, (tmp_path / "out").read_text().splitlines())
    assert (refusal["error"]["code"], pong["result"]) == (-32600, {})


@pytest.mark.parametrize(
    ("name", "flags", "tools"),
    [
        ("crush", ["-no-open", "-host", "127.0.0.1"], ["AskUserQuestion"]),
        ("cursor", ["--no-open=true", "-host=localhost"], ["AskUserQuestion", "wait_for_answer"]),
    ],
)
async def test_askuserquestion_mcp_takes_the_originals_flags_and_gives_its_text(server, person, name, flags, tools):
    async with StdioHost(server, *flags, command=[ASKUSERQUESTION], name=name) as host:
        assert await host.tools() == tools
        call = host.start("AskUserQuestion", questions=FORM)
        card = await person.card()
        await person.answer(card["id"], [{"selected": ["OAuth"], "other": None}])
        assert texts((await call)["result"]) == ["Auth method?\nOAuth"]
        await eventually(lambda: f"{server.url}/#/q/{card['id']}" in host.stderr)

        call = host.start("AskUserQuestion", questions=FORM)
        await person.decline((await person.card())["id"])
        assert texts((await call)["result"]) == ["[cancelled by user]"]
