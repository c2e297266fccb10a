"""`--server`, in front of a Streamable HTTP server that a test can make fail."""

import asyncio
import json

import pytest
from aiohttp import web

from harness.agents import MODERN
from harness.guard import GuardHost
from harness.processes import free_port
from harness.waiting import eventually

pytestmark = pytest.mark.slow


class Remote:
    """Each tool is named for what happens to its call. `seen` has each request's verb, method and headers."""

    def __init__(self):
        self.port, self.seen, self.session, self.hung_up = free_port(), [], 0, False
        self.flags = ["--server", f"http://127.0.0.1:{self.port}/mcp?key=zebra"]

    def count(self, method):
        return sum(each[1] == method for each in self.seen)

    async def handle(self, request):
        message = await request.json() if request.method == "POST" else {}
        method = message.get("method")
        self.seen.append((request.method, method, request.headers))
        if request.headers.get("Authorization") != "Bearer its-own":
            return web.Response(status=401)
        if method == "initialize":
            self.session += 1
            reply = {"id": message["id"], "jsonrpc": "2.0", "result": {"protocolVersion": "2025-06-18"}}
            return web.Response(text=json.dumps(reply, indent=2), headers={"Mcp-Session-Id": str(self.session)})
        if request.headers.get("Mcp-Session-Id") != str(self.session) and "Mcp-Method" not in request.headers:
            return web.Response(status=404)
        if request_id := request.headers.get("Last-Event-ID"):
            reply = {"jsonrpc": "2.0", "id": int(request_id), "result": {"resumed": True}}
            return web.Response(text=f"data: {json.dumps(reply)}\n\n", content_type="text/event-stream")
        if "id" not in message:
            return web.Response(status=405 if request.method == "GET" else 202)
        match message.get("params", {}).get("name"):
            case "cut":
                request.transport.abort()
            case "pause":
                return web.Response(text=f"id: {message['id']}\nretry: 1\ndata:\n\n", content_type="text/event-stream")
            case "redirect":
                return web.Response(status=307, headers={"Location": "/mcp/?key=zebra"})
            case "hang":
                try:
                    await asyncio.Future()
                finally:
                    self.hung_up = True
        return web.json_response({"jsonrpc": "2.0", "id": message["id"], "result": {"tools": []}})


@pytest.fixture
async def remote():
    remote = Remote()
    runner = web.ServerRunner(web.Server(remote.handle, handler_cancellation=True), shutdown_timeout=0.1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", remote.port).start()
    remote.stop = runner.cleanup
    yield remote
    await runner.cleanup()


def guard(server, remote, **options):
    secrets = {"ASKRELAY_GUARD_HEADERS": "Authorization: Bearer its-own", "ASKRELAY_TOKEN": "ask_only_for_askrelay"}
    return GuardHost(server, "--allow", "*", behind=remote.flags, **secrets | options)


async def test_a_session_is_kept_renewed_and_ended(server, remote):
    async with guard(server, remote) as host:
        assert await host.call("any") == {"tools": []}
        remote.session += 1
        assert await asyncio.gather(host.call("any"), host.call("any")) == [{"tools": []}] * 2
        assert await host.close_stdin() == 0

    verb, _, headers = remote.seen[-1]
    assert (verb, headers["Mcp-Session-Id"], headers["MCP-Protocol-Version"]) == ("DELETE", "3", "2025-06-18")
    assert (remote.count("initialize"), remote.count("notifications/initialized")) == (2, 2)
    assert "ask_only" not in str(remote.seen)


async def test_a_call_that_breaks_is_resumed_or_reported_and_never_sent_again(server, remote):
    async with guard(server, remote) as host:
        assert await host.call("pause") == {"resumed": True}
        errors = [(await host.start(tool))["error"]["message"] for tool in ("cut", "redirect")]
        assert remote.count("tools/call") == 3
        await remote.stop()
        errors.append((await host.start("any"))["error"]["message"])

        for error, words in zip(errors, ["may have done some", "redirects to /mcp/.", "Nothing was sent"], strict=True):
            assert words in error
        assert "zebra" not in str(errors) + host.stderr


async def test_a_missing_credential_names_its_variable(server, remote):
    async with guard(server, remote, revision=MODERN, ASKRELAY_GUARD_HEADERS="") as host:
        assert "ASKRELAY_GUARD_HEADERS" in (await host.request("server/discover"))["error"]["message"]


async def test_on_revision_2026_a_cancellation_closes_the_call(server, remote):
    async with guard(server, remote, revision=MODERN) as host:
        call = host.start("hang")
        await eventually(lambda: remote.count("tools/call"))
        host.cancel(call)

        await eventually(lambda: remote.hung_up)
        assert remote.count("notifications/cancelled") == 0
