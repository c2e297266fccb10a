"""The hooks that `askrelay connect claude-code` installs for the events that show the host to have moved on."""

import asyncio
import json
import re
from subprocess import PIPE

import pytest

from harness.hook_recorder import hook_recorder
from harness.processes import environment, free_port
from harness.rest import RestAgent

EVENTS = [
    "PostToolUse",
    "PostToolUseFailure",
    "PermissionDenied",
    "Stop",
    "StopFailure",
    "SubagentStop",
    "UserPromptSubmit",
]
CALL = {"session_id": "one", "cwd": "/home/me/shop", "tool_name": "Write", "tool_input": {"content": "sécret input"}}
PRIVATE = {
    "tool_response": "secret output " * 400_000,
    "error": "secret error",
    "prompt": "secret prompt",
    "last_assistant_message": "secret reply",
}


async def hooks_of(server, *arguments, **variables):
    printed = await server.cli("connect", "claude-code", *arguments, **variables)
    settings = json.loads(re.search(r"^\{$.*?^\}$", printed.stderr, re.MULTILINE | re.DOTALL)[0])
    return {event: groups[0]["hooks"][0] for event, groups in settings["hooks"].items()}


async def run(hook, event, **fields):
    """Runs a hook as the host does, behind a proxy that is not there. Returns its status, stdout and stderr."""
    env = environment(http_proxy=f"http://127.0.0.1:{free_port()}", no_proxy="", NO_PROXY="")
    process = await asyncio.create_subprocess_shell(hook["command"], stdin=PIPE, stdout=PIPE, stderr=PIPE, env=env)
    body = json.dumps({"hook_event_name": event, **CALL, **PRIVATE, **fields}, ensure_ascii=False)
    out, error = await process.communicate(body.encode())
    return process.returncode, out.decode(), error.decode()


@pytest.mark.slow
async def test_each_event_withdraws_its_card_and_no_other(server, http, person):
    hooks, program = await hooks_of(server), RestAgent(server, http)
    for event in EVENTS:
        request = program.start_hook(**CALL)
        card = await person.card()
        if event == "PostToolUse":
            await run(hooks[event], event, tool_input={"content": "another call"})
            await run(hooks[event], event, agent_id="another agent")
            assert (await person.question(card["id"]))["status"] == "pending"
        assert await run(hooks[event], event) == (0, "", "")
        assert await request == {}


async def test_no_output_input_or_conversation_leaves_the_machine(server):
    token = "a-token-of-another-server"
    async with hook_recorder() as (url, requests):
        hooks = await hooks_of(server, "--url", url, ASKRELAY_TOKEN=token)
        for event in EVENTS:
            assert await run(hooks[event], event) == (0, "", "")
    assert [(header, body["hook_event_name"]) for header, body in requests] == [(f"Bearer {token}", e) for e in EVENTS]
    assert {name for _, body in requests for name in body} == {"hook_event_name", "session_id", "cwd", "tool_digest"}
    assert "cret" not in json.dumps(requests)
    assert token not in hooks["Stop"]["command"]
    assert {file.stat().st_mode & 0o777 for file in (server.data_dir / "hooks").iterdir()} == {0o600}


@pytest.mark.slow
async def test_a_server_that_is_down_blocks_nothing(server):
    hooks = await hooks_of(
        server, "--url", f"http://127.0.0.1:{free_port()}", ASKRELAY_TOKEN="a-token-of-another-server"
    )
    status, out, error = await run(hooks["Stop"], "Stop")
    assert (status, out, error.count("\n")) == (1, "", 1)
    assert "refused" in error


@pytest.mark.slow
async def test_a_set_up_from_a_container_has_no_command_and_no_event_with_a_tools_output(server):
    hooks = await hooks_of(server, ASKRELAY_REDIS_URL=server.store_url, ASKRELAY_PUBLIC_URL="https://ask.example.com")
    assert {hook["type"] for hook in hooks.values()} == {"http"}
    assert [event for event in EVENTS if event not in hooks] == ["PostToolUse", "PostToolUseFailure"]


@pytest.mark.slow
async def test_follow_up_changes_two_hooks_and_a_fault_never_wakes_the_model(server):
    absent = {"ASKRELAY_URL": f"http://127.0.0.1:{free_port()}", "ASKRELAY_TOKEN": "a-token-of-another-server"}
    plain, hooks = await hooks_of(server, **absent), await hooks_of(server, "--follow-up", **absent)
    assert {event for event in hooks if hooks[event] != plain[event]} == {"Stop", "Notification"}
    assert (await run(hooks["Stop"], "Stop"))[:2] == (1, "")


@pytest.mark.slow
async def test_a_token_that_needs_several_approvers_is_told_why_it_has_no_follow_up(server, ops):
    hooks = await hooks_of(server, "--follow-up", "--url", server.url, ASKRELAY_TOKEN=ops.secret)
    status, out, error = await run(hooks["Stop"], "Stop")
    assert (status, out) == (1, "")
    assert "This token needs a yes from 2 people" in error


@pytest.mark.slow
async def test_a_follow_up_from_a_container_holds_the_terminal_only_briefly(server):
    stop = (await hooks_of(server, "--follow-up", ASKRELAY_REDIS_URL=server.store_url))["Stop"]
    assert (stop["type"], stop["timeout"], stop["url"].partition("?")[2]) == ("http", 130, "hold=130&follow_up=1")
