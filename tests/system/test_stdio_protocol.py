"""The bridge speaks MCP without the SDK, so each conversation here is held with both, and must get the same replies."""

import asyncio
import json
import subprocess

import mcp_types as types
import pytest
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.exceptions import MCPError
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS, MODERN_PROTOCOL_VERSIONS

from askrelay.stdio import revisions
from askrelay_core import __version__
from askrelay_gateway.tools.instructions import INSTRUCTIONS
from harness.agents import LEGACY, MODERN
from harness.processes import ASKRELAY
from harness.stdio import StdioHost
from harness.waiting import eventually

pytestmark = pytest.mark.quick

REVISION, CLIENT, CAPABILITIES = (
    f"io.modelcontextprotocol/{name}" for name in ("protocolVersion", "clientInfo", "clientCapabilities")
)
INFO = {"name": "some-host", "version": "1"}
META = {REVISION: MODERN, CLIENT: INFO, CAPABILITIES: {}}
HELLO = {"protocolVersion": LEGACY, "capabilities": {}, "clientInfo": INFO}
NOTICE = {"name": "notify_human", "arguments": {"message": "M"}}
HALF = "half \ud83d"
MISSING = object()


def without_missing(fields):
    return {name: value for name, value in fields.items() if value is not MISSING}


def request(method, params=MISSING, **fields):
    return {"jsonrpc": "2.0", "method": method, "params": params, **fields}


def notification(method, params=MISSING):
    return request(method, params, id=MISSING)


def nested(depth):
    return json.loads("[" * depth + "]" * depth)


def with_meta(message, **changes):
    params = {} if message["params"] in (MISSING, None) else message["params"]
    return message | {"params": params | {"_meta": without_missing(META | params.get("_meta", {}) | changes)}}


ABOUT_TOOLS = [
    *(request("tools/list", params) for params in (MISSING, None, {}, {"cursor": "c"}, {"cursor": 1}, {"new": 1})),
    request("tools/call"),
    *(request("tools/call", NOTICE | {"name": name}) for name in ("notify_human", "nonesuch", "", None, ["x"], HALF)),
    *(request("tools/call", {"name": "ask_user", "arguments": given}) for given in (None, {}, [], "Q", 0)),
    request("tools/call", {"name": "ask_user"}),
    *(
        request("tools/call", NOTICE | {"_meta": {"progressToken": token}})
        for token in ("p", "", 0, 7, 2.0, 1.5, True, None, {}, HALF)
    ),
    *(request("tools/list", {"extra": nested(depth)}) for depth in (150, 250)),
    *(request(method) for method in ("server/discover", "prompts/list", "resources/list", "Tools/List", "", HALF)),
    request("logging/setLevel", {"level": "debug"}),
]
ENVELOPES = [
    *(request("tools/list", id=its_id) for its_id in ("é", "", 0, -1, 2**70, None, True, 1.0, 1.5, [], {}, HALF)),
    *(request("tools/list", jsonrpc=version) for version in ("1.0", 2.0, MISSING)),
    *(request("tools/list", params) for params in ([], "text", 0, {"_meta": []}, {"_meta": None})),
    *(request(method) for method in (None, 7, MISSING)),
    *(request("notifications/initialized", id=its_id) for its_id in (None, "as a request")),
    *(notification(method) for method in ("tools/list", "notifications/nonesuch", HALF, 7)),
    *(notification("notifications/cancelled", given) for given in (MISSING, {"requestId": "none"}, {"requestId": []})),
    {"jsonrpc": "2.0", "result": {}},
    {"jsonrpc": "2.0", "id": None, "error": {"code": 1, "message": "M"}},
    *("", " ", "text", "null", "7", '"text"', "{}", '{"jsonrpc": "2.0", "id": "cut", "method": "pi'),
    '{"jsonrpc": "2.0", "id": %s, "method": "ping"}' % ("1" * 5000),
    '{"a":' * 50_000,
    ' {"method": "ping", "id": "spaced", "jsonrpc": "2.0"} \r',
]
CONVERSATIONS = {
    "with a handshake": [
        request("ping"),
        request("tools/list"),
        request("tools/call", NOTICE),
        request("nonesuch"),
        request("initialize"),
        *(request("initialize", without_missing(HELLO | {name: bad})) for name in HELLO for bad in (MISSING, None, 7)),
        request("initialize", HELLO | {"clientInfo": {"name": "no version"}}),
        request("initialize", HELLO | {"clientInfo": INFO | {"name": HALF}}),
        request("tools/list"),
        *(
            request("initialize", HELLO | {"protocolVersion": revision})
            for revision in (*HANDSHAKE_PROTOCOL_VERSIONS, MODERN, "2031-01-01", "")
        ),
        request("tools/list"),
        notification("notifications/initialized"),
        *ABOUT_TOOLS,
        *ENVELOPES,
        *(with_meta(request(method)) for method in ("tools/list", "ping", "server/discover")),
        with_meta(request("initialize", HELLO)),
    ],
    "with half a handshake": [notification("notifications/initialized"), request("tools/list")],
    "without a handshake": [
        with_meta(request("server/discover"), **{REVISION: "2031-01-01"}),
        *map(with_meta, ABOUT_TOOLS),
        *(
            with_meta(request(method), **{name: bad})
            for method in ("server/discover", "tools/list")
            for name in META
            for bad in (MISSING, None, 7, {}, LEGACY)
        ),
        *(with_meta(request("tools/call", NOTICE | {"inputResponses": given})) for given in ({}, None, [])),
        with_meta(request("ping")),
        request("tools/list"),
        *(request("initialize", params) for params in (HELLO, MISSING)),
    ],
}


def lines_of(conversation):
    numbered = (
        each if isinstance(each, str) else json.dumps(without_missing({"id": number} | each))
        for number, each in enumerate(conversation, 100)
    )
    return [f"{line}\n" for line in numbered]


def comparable(lines):
    """Leaves out the order of the replies, and the wording of an error."""
    messages = [json.loads(line) for line in lines]
    for message in messages:
        assert "error" not in message or message["error"].pop("message")
    return sorted(messages, key=lambda message: (str(message.get("id")), json.dumps(message, sort_keys=True)))


async def replies_of_the_sdk(agent, lines):
    """Serves the lines with the SDK's stdio server, which gives the gateway's tools and results."""
    listed = await (await agent.request("tools/list")).result()
    results = {"notify_human": await agent.call("notify_human", message="M"), "ask_user": await agent.call()}

    async def list_tools(context, params):
        return types.ListToolsResult.model_validate(listed)

    async def call_tool(context, params):
        await context.session.report_progress(1, message="Waiting for a person to answer")
        if params.name not in results:
            raise MCPError(types.INVALID_PARAMS, "Unknown tool")
        return types.CallToolResult.model_validate(results[params.name])

    class Pipes(list):
        async def __aiter__(self):
            for line in lines:
                yield line
            # The end of stdin would cancel what the SDK has not answered. Nothing here waits, so once it has stopped
            # writing it is done.
            written = None
            while written != len(self):
                written = len(self)
                for _ in range(200):
                    await asyncio.sleep(0)

        async def write(self, line):
            self.append(line)

        async def flush(self):
            pass

    sdk = Server(
        "askrelay", version=__version__, instructions=INSTRUCTIONS, on_list_tools=list_tools, on_call_tool=call_tool
    )
    pipes = Pipes(["so that it is true"])
    async with stdio_server(pipes, pipes) as streams:
        await sdk.run(*streams, sdk.create_initialization_options())
    return pipes[1:]


@pytest.mark.parametrize("conversation", CONVERSATIONS)
async def test_the_bridges_replies_equal_the_sdks(server, agent, conversation):
    lines = lines_of(CONVERSATIONS[conversation])
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    bridge = await asyncio.create_subprocess_exec(ASKRELAY, "stdio", "--no-open", env=server.env, **pipes)
    output, log = await bridge.communicate("".join(lines).encode())

    ours = comparable(output.splitlines())
    assert ours == comparable(await replies_of_the_sdk(agent, lines))
    assert any("tools" in reply.get("result", {}) for reply in ours)
    assert all([*json.loads(line)] == ["event", "level", "timestamp"] for line in log.splitlines())


def test_the_bridge_knows_the_sdks_revisions():
    assert revisions.WITH_HANDSHAKE == HANDSHAKE_PROTOCOL_VERSIONS
    assert revisions.WITHOUT_HANDSHAKE == MODERN_PROTOCOL_VERSIONS


async def test_a_request_is_cancelled_by_its_id_as_text_and_gets_no_reply(server, person):
    async with StdioHost(server) as host:
        call = host.start(question="Q")
        card = await person.card()
        host.notify("notifications/cancelled", requestId=str(call.id))
        await person.until(card["id"], status="cancelled")
        assert (await host.request("ping"))["result"] == {}
        assert not call.done()


@pytest.mark.parametrize(
    "reply",
    [
        {"error": {"code": -32601, "message": "No"}},
        {"result": {"roots": [7, {"uri": None}, {"uri": "https://example.com/"}, {"uri": "file:///\0"}]}},
        pytest.param(None, marks=pytest.mark.slow, id="none"),
    ],
)
async def test_a_host_that_gives_no_roots_has_its_call_refused_for_the_path(server, reply):
    async with StdioHost(server) as host:
        await host.request("initialize", HELLO | {"capabilities": {"roots": {}}})
        call = host.start(question="Q", attachments=["/etc/hostname"])
        [asked] = await eventually(lambda: host.requests)
        assert asked["method"] == "roots/list"
        if reply:
            host.write({"id": asked["id"], **reply})
        assert "The attachment '/etc/hostname'" in (await call.outcome())["message"]
        withdrawn = [note["params"]["requestId"] for note in host.notifications]
        assert withdrawn == ([] if reply else [asked["id"]])
