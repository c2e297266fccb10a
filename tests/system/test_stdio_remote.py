"""`askrelay stdio --url`."""

import asyncio
import json
import sys
import time
from contextlib import asynccontextmanager

import pytest
from aiohttp import web

from harness.agents import texts
from harness.people import sign_in
from harness.processes import free_port
from harness.stdio import Laptop, StdioHost


@pytest.fixture
async def laptop(tmp_path):
    async with Laptop(tmp_path / "laptop") as laptop:
        yield laptop
        assert laptop.running is None


@asynccontextmanager
async def listening(handler):
    runner, port = web.ServerRunner(web.Server(handler), shutdown_timeout=0.1), free_port()
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", port).start()
    try:
        yield f"http://127.0.0.1:{port}"
    finally:
        await runner.cleanup()


async def test_a_call_outlasts_a_killed_gateway_and_a_bad_token_is_named(start, token, laptop, http):
    gateway, realtime = await start("gateway", "realtime")
    person, dead_proxy = await sign_in(realtime, http), f"http://127.0.0.1:{free_port()}"
    variables = {"ASKRELAY_TOKEN": token, "http_proxy": dead_proxy, "no_proxy": "", "NO_PROXY": ""}
    async with StdioHost(laptop, "--url", f"{gateway.url}/", "--hold", "deadline", **variables) as host:
        call = host.start(question="before")
        card = await person.card()
        gateway.kill()
        late = host.start(question="during")
        await person.answer(card["id"], "A")
        assert "ask_user" in await host.tools(), "a host is not left without its tools"
        await gateway.start()
        await person.answer((await person.card("during"))["id"], "B")
        assert [(await reply.outcome())["answer"] for reply in (call, late)] == ["A", "B"]
    assert (len(await person.questions("settled")), await person.questions()) == (2, [])

    for variables in ({}, {"ASKRELAY_TOKEN": "not-a-token-of-that-server"}):
        async with StdioHost(laptop, ASKRELAY_URL=f"{gateway.url}/mcp", **variables) as host:
            assert "ASKRELAY_TOKEN" in (await host.request("tools/list"))["error"]["message"]


async def test_the_remote_servers_own_hold_applies(start, token, laptop):
    [gateway] = await start("gateway", hold_seconds=5)
    async with StdioHost(laptop, "--url", gateway.url, ASKRELAY_TOKEN=token, ASKRELAY_HOLD_SECONDS=1) as host:
        await host.tools()
        began = time.monotonic()
        assert (await host.outcome(question="Q"))["status"] == "pending"
        assert time.monotonic() - began > 4.5


async def test_an_ask_whose_reply_is_lost_makes_one_card(server, person, laptop, http):
    losses = [None]

    async def lossy(request):
        body = await request.read()
        async with http.post(server.url + request.path_qs, data=body, headers=request.headers) as reply:
            if b"tools/call" in body and losses:
                losses.pop()
                return web.Response(status=502)
            return web.Response(status=reply.status, body=await reply.read(), headers=reply.headers)

    async with listening(lossy) as url, StdioHost(laptop, "--url", url) as host:
        question_id = await host.submit()
    assert (losses, [card["id"] for card in await person.questions()]) == ([], [question_id])


async def test_a_remote_url_goes_through_the_proxy_and_never_gets_the_local_token(server):
    seen = []

    async def stranger(request):
        seen.append((request.host, request.headers.get("Authorization")))
        return web.Response(text="<html>Welcome</html>", content_type="text/html")

    async with listening(stranger) as url:
        proxy = {"http_proxy": url, "no_proxy": "", "NO_PROXY": ""}
        for address in ("http://ask.invalid", url):
            async with StdioHost(server, "--url", address, **proxy) as host:
                assert "Check --url" in texts(await host.call(question="Q"))[0]
    assert seen == [("ask.invalid", None), (url.removeprefix("http://"), None)]


@pytest.mark.parametrize("event", ["id: 7\ndata:", "id: 0.e30\ndata:", 'data: {"id": 1}'])
async def test_another_mcp_server_is_named_as_not_askrelay(laptop, event):
    async def stranger(request):
        if b"tools/call" in await request.read():
            return web.Response(text=f"data: not JSON\n\n{event}\n\n", content_type="text/event-stream")
        return web.json_response({"result": {}})

    async with listening(stranger) as url, StdioHost(laptop, "--url", url) as host:
        assert "Check --url" in texts(await host.call(question="Q"))[0]


async def test_a_server_that_never_comes_gives_no_answer_and_no_allow(laptop):
    async with StdioHost(laptop, "--url", f"http://localhost:{free_port()}", "--hold", "12") as host:
        asked, approval = await asyncio.gather(
            host.call(question="Q", progress="p"), host.call("permission_prompt", tool_name="Bash", input={})
        )
    assert (asked["isError"], "cannot be reached" in texts(asked)[0]) == (True, True)
    assert json.loads(texts(approval)[0])["behavior"] == "deny"
    assert [note["params"]["progress"] for note in host.notifications] == [1, 2]


async def test_it_needs_no_module_that_windows_lacks(server, person, laptop):
    # The libraries choose by platform as they are imported, so they go first.
    lacking = (
        "import sys, asyncio, click, httpx2\n"
        "sys.modules.update(dict.fromkeys(['fcntl', 'resource', 'uvloop', 'rattler', 'termios', 'pwd']))\n"
        "from askrelay.main import main; main()"
    )
    async with StdioHost(laptop, "--url", server.url, command=[sys.executable, "-c", lacking, "stdio"]) as host:
        host.start(question="Q")
        card = await person.card()
        assert await host.close_stdin() == 0
    await person.until(card["id"], status="cancelled")
