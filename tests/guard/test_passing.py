"""What passes through the guard, and what does not."""

import json
import subprocess
import sys

import pytest

from harness.guard import ALLOW, DENY, PLAIN_SERVER, GuardHost, cards, decide, text_of
from harness.processes import ASKRELAY
from harness.waiting import eventually

slow = pytest.mark.slow


def line(request_id, params):
    return f'{{"jsonrpc":"2.0","id":{request_id},"method":"tools/call","params":{params}}}'


async def test_the_server_reads_only_what_was_examined(server, person):
    async with GuardHost(server) as host:
        unreadable = [
            '{"jsonrpc":"2.0","method":"tools/call","params":{"name":"write"}}',
            line(101, '{"name":"write","arguments":{"n":NaN}}'),
            line(102, '{"name":"write",}'),
            '{"id":103,"method":"ping"}\r' + line(104, '{"name":"write"}'),
            line(105, '{"name":"write"}').encode("utf-16"),
            "[" * 100_000,
        ]
        for each in unreadable:
            host.send_line(each)
        host.send_line(line(106, '{"name":"write","name":"read"}'))
        await eventually(lambda: len(host.notifications) == len(unreadable) + 1)
        assert all("not passed on" in each["error"]["message"] for each in host.notifications[:-1])
        assert "write" not in host.record.read_text()

        numbers = '{"a":1.50,"b":0.10000000000000000001,"c":123456789012345678901234567890}'
        batch = [line(107, f'{{"name":"write","arguments":{numbers}}}'), line(108, '{"name":"delete"}'), "1"]
        host.send_line(f"[{','.join(batch)}]")
        for card in await cards(person, 2):
            await person.answer(card["id"], ALLOW if card["permission"]["toolName"] == "write" else DENY)
        allowed, denied, junk = await host.batch_replies.get()
        assert (allowed["id"], denied["result"]["isError"], junk["error"]["code"]) == (107, True, -32600)
        assert numbers in host.record.read_text()
        assert [call["name"] for call in host.received("tools/call")] == ["read", "write"]


@slow
async def test_read_only_marks_are_the_servers_latest_from_every_page(server, person):
    async with GuardHost(server, "--ask", "say, wirte") as host:
        assert await host.outcome("read") == {"ran": {}}
        await host.call("unmark")
        await host.heard("notifications/tools/list_changed")

        for tool in ("read", "say", "unlisted"):
            call = host.start(tool)
            assert (await decide(person, DENY))["permission"]["toolName"] == tool
            assert (await call)["result"]["isError"]
        assert "No tool matches --ask wirte." in host.stderr
        assert len(host.notifications) == 1


@slow
async def test_the_server_gets_the_hosts_variables_and_none_of_askrelays(server):
    secrets = {"ASKRELAY_TOKEN": "zebra", "askrelay_token": "zebra", "ASKRELAY_GUARD_HEADERS": "A: zebra"}
    async with GuardHost(server, API_KEY="its own", **secrets) as host:
        variables = (await host.outcome("environment"))["ran"]
        assert variables["API_KEY"] == "its own"
        assert [name for name in variables if name.upper().startswith("ASKRELAY")] == []


@slow
async def test_a_cancellation_follows_a_running_call_and_an_open_id_cannot_be_used_again(server):
    async with GuardHost(server) as host:
        host.send_line(line(100, '{"name":"hang"}'))
        await eventually(lambda: host.runs("hang"))
        host.send_line(line(100, '{"name":"read"}'))
        host.notify("notifications/cancelled", requestId=100, reason="Too slow")

        told = await eventually(lambda: host.received("notifications/cancelled"))
        assert told == [{"requestId": 100, "reason": "Too slow"}]
        assert "already has this `id`" in (await eventually(lambda: host.notifications))[0]["error"]["message"]


@slow
def test_the_servers_lines_pass_byte_for_byte_even_after_stdin_has_ended(server, tmp_path):
    odd = ['{ "method" : "x", "params": {"n": 1.50, "n": NaN, "é": "\\u00e9"} }', "Listening!"]
    lines = [line(n, json.dumps({"name": "say", "arguments": {"line": each}})) for n, each in enumerate(odd)]
    alone = [sys.executable, PLAIN_SERVER, tmp_path / "record"]

    guarded, unguarded = (
        subprocess.run(command, input="\n".join(lines).encode(), capture_output=True, env=server.env, timeout=60)
        for command in ([ASKRELAY, "guard", *alone], alone)
    )

    assert (guarded.returncode, guarded.stdout, guarded.stderr) == (0, unguarded.stdout, b"")
    assert guarded.stdout.count(b"\n") == 4


@slow
async def test_a_server_that_cannot_start_is_named(server):
    done = await server.cli("guard", "--", "no-such-program --key zebra", check=False)
    assert done.returncode == 1
    assert "'no-such-program' cannot be started" in done.stderr
    assert "an argument of its own" in done.stderr
    assert "zebra" not in done.stderr


@slow
async def test_a_host_that_asked_for_a_task_gets_a_deny_as_an_error_and_an_edit_with_the_result(server, person):
    async with GuardHost(server) as host:
        call = host.request("tools/call", {"name": "write", "task": {}})
        await decide(person, DENY)
        assert "[denied]" in (await call)["error"]["message"]

        call = host.request("tools/call", {"name": "write", "task": {}})
        await decide(person, ALLOW | {"updatedInput": {"n": 2}})
        assert "[edited]" in text_of(await host.request("tasks/result", (await call)["result"]["task"]))
