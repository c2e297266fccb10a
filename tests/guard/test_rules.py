"""The guard's rules that need no process: which tools ask, which messages pass, numbers, headers and notes."""

import json
import math

import pytest
from click.testing import CliRunner
from mcp.shared.inbound import mcp_param_headers, x_mcp_header_map

from askrelay.guard import exact_json, results
from askrelay.guard.hold import seconds_to_wait
from askrelay.guard.http_headers import read_headers, routing_headers
from askrelay.guard.messages import fault_in
from askrelay.guard.rules import Rules
from askrelay.main import main
from askrelay_core.errors import SetupError
from askrelay_gateway.holding.hold_policy import HoldPolicy

WRITES, READS = {}, {"annotations": {"readOnlyHint": True}}


@pytest.mark.parametrize(
    ("rules", "name", "listed", "asks"),
    [
        (Rules(), "write", WRITES, True),
        (Rules(), "read", READS, False),
        (Rules(), "read", {"annotations": {"readOnlyHint": "true"}}, True),
        (Rules(), "unknown", None, True),
        (Rules(allow=("wr*",)), "write", WRITES, False),
        (Rules(allow=("wr*",)), "Write", WRITES, True),
        (Rules(allow=("*",)), "unknown", None, False),
        (Rules(ask=("READ",)), "read", READS, True),
        (Rules(ask=("write",), allow=("*",)), "write", WRITES, True),
        (Rules(ask=("write",), allow=("*",)), "move", WRITES, False),
        (Rules(ask=("write",), allow=("*",)), " write", None, True),
    ],
)
def test_which_tools_need_an_approval(rules, name, listed, asks):
    assert rules.need_approval(name, listed) is asks


@pytest.mark.parametrize(
    ("policy", "seconds"),
    [
        (HoldPolicy(None), 30),
        (HoldPolicy(None, client="codex-mcp-client"), 168),
        (HoldPolicy(None, client="opencode"), 30),
        (HoldPolicy(None, client="opencode", has_progress=True), math.inf),
        (HoldPolicy(None, 100), 100),
        (HoldPolicy(0, 100), 0),
    ],
)
def test_a_wait_leaves_the_tool_time_unless_the_user_has_set_it(policy, seconds):
    assert seconds_to_wait(policy) == seconds


def call(**changes):
    return {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "write"}} | changes


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ([call()], "must be an object"),
        ({"method": "tools/call", "params": {"name": "write"}}, "needs an `id`"),
        (call(id=None), "`id` must be"),
        (call(method=["tools/call"]), "must be a string"),
        (call(method="Tools/Call "), "spelt tools/call"),
        (call(method="tools/call\0x"), "spelt tools/call"),
        (call(method="ping", Method="tools/call"), "spelt method"),
        ({"id": 1, "result": {}, "METHOD": "tools/call"}, "spelt method"),
        (call() | {"param\u017f": {}}, "spelt params"),
        (call(params={"name": "read", "Name": "write"}), "spelt name"),
        (call(params={"name": "write", "request_state": "x"}), "spelt requestState"),
        (call(params={"name": ["write"]}), "`params.name`"),
        (call(params=["write", {}]), "`params.name`"),
        (call(params={"name": "write", "arguments": "{}"}), "`params.arguments`"),
        (call(deep=json.loads("[" * 250 + "]" * 250)), "nested"),
    ],
)
def test_a_message_that_a_server_could_read_differently_is_refused(message, cause):
    assert cause in fault_in(message)


@pytest.mark.parametrize(
    "message",
    [
        call(params={"name": "write", "arguments": {"Name": 1, "METHOD": 2}, "_meta": {}, "task": {}}),
        call(method="vendor/anything", params=[1]),
        {"method": "notifications/initialized", "id": None},
        {"id": "a", "error": {"code": 1, "message": ""}},
    ],
)
def test_any_other_message_passes(message):
    assert fault_in(message) is None


@pytest.mark.parametrize(
    "number",
    ["1", "-0", "-0.0", "1.0", "1.50", "1E2", "1e-999", "1e999", f"1e{10**25}", "0.1" + "0" * 20 + "1", "9" * 5000],
    ids=lambda number: number[:12],
)
def test_a_number_keeps_its_digits_through_the_guard_and_through_an_edit_of_another_field(number):
    arguments = exact_json.loads(f'{{"n":[{number}],"s":"a"}}')
    on_the_card = json.loads(json.dumps(exact_json.as_shown(arguments), allow_nan=False))

    edited = exact_json.with_edits(arguments, on_the_card | {"s": "b"})

    assert exact_json.dumps(edited) == f'{{"n":[{number}],"s":"b"}}'


def test_a_card_shows_no_rounded_number():
    shown = exact_json.as_shown(exact_json.loads("[1.50, 1e2, 0.10000000000000000001, 1e999]"))
    assert shown == [1.5, 100, "0.10000000000000000001", "1e999"]


def test_the_headers_of_a_call_are_those_of_the_sdk():
    properties = {name: {"type": "string", "x-mcp-header": name} for name in ("Plain", "Accent", "Flag", "N", "Unset")}
    schema = {"properties": {"inner": {"properties": properties}}}
    arguments = {"inner": {"Plain": "eu", "Accent": "São\r\n", "Flag": True, "N": 3, "Unset": None, "other": "x"}}

    headers = routing_headers(
        call(params={"name": "go", "arguments": arguments}), "2026-07-28", {"inputSchema": schema}
    )

    routing = {"MCP-Protocol-Version": "2026-07-28", "Mcp-Method": "tools/call", "Mcp-Name": "go"}
    assert headers == routing | mcp_param_headers(x_mcp_header_map(schema), arguments)


def test_the_users_headers_are_read_as_typed_and_never_repeated_in_an_error():
    assert read_headers(" Authorization:Bearer a:b \r\n\nX-Team: 7") == {"Authorization": "Bearer a:b", "X-Team": "7"}
    with pytest.raises(SetupError, match="Line 1 of ASKRELAY_GUARD_HEADERS") as refused:
        read_headers("Bearer zebra")
    assert "zebra" not in str(refused.value)


@pytest.mark.parametrize(
    ("client", "schema", "structured", "is_error"),
    [
        ("any", {"additionalProperties": False}, {"n": 1}, False),
        ("codex-mcp-client", {"type": "object"}, {"n": 1, "askrelay": "Edited."}, False),
        ("codex-mcp-client", {"additionalProperties": False}, None, True),
    ],
)
def test_an_edit_is_told_where_the_hosts_model_sees_it(client, schema, structured, is_error):
    reply = {"result": {"content": [{"type": "text", "text": "Done."}], "structuredContent": {"n": 1}}}

    result = results.with_notes(reply, ["Edited."], {"outputSchema": schema}, client, is_edit=True)["result"]

    assert (result.get("structuredContent"), result.get("isError", False)) == (structured, is_error)
    assert sorted(block["text"].split()[0] for block in result["content"]) == ["Done.", "Edited."]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "Name one server"),
        (["--server", "http://localhost/mcp", "--", "npx"], "Name one server"),
        (["--server", "localhost:8000/mcp"], "a whole address"),
        (["--server", "http://localhost:port/mcp"], "a whole address"),
        (["--", "https://example.com/mcp"], "with --server"),
        (["--ask", "", "--", "npx"], "it is empty"),
        (["--allow", "a.txt", "b.txt", "--", "npx"], "quote the glob"),
        (["--hold", "soon", "--", "npx"], "not a number of seconds"),
    ],
)
def test_a_wrong_command_line_says_why(words, cause):
    outcome = CliRunner().invoke(main, ["guard", *words])
    assert (outcome.exit_code, cause in outcome.output) == (2, True), outcome.output
