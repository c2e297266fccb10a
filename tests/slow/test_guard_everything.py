"""The public server-everything, alone and through the guard, on stdio and on HTTP."""

import json
import re

import pytest

from harness.guard import ALLOW, GuardHost, decide, text_of
from harness.processes import Process, environment, free_port
from harness.waiting import eventually
from slow.programs import NODE_PACKAGES, public_server, tool

CAPABILITIES = {"sampling": {}, "roots": {}, "elicitation": {"form": {}, "url": {}}}
DOCUMENT = {"uri": "demo://resource/static/document/architecture.md"}
REQUESTS = [
    *((method, {}) for method in ("ping", "tools/list", "prompts/list", "resources/list", "resources/templates/list")),
    ("no/such/method", {}),
    ("logging/setLevel", {"level": "debug"}),
    ("resources/read", DOCUMENT),
    ("resources/read", {"uri": "demo://resource/dynamic/text/1"}),
    ("resources/read", {"uri": "demo://nothing"}),
    ("resources/subscribe", DOCUMENT),
    ("resources/unsubscribe", DOCUMENT),
    ("prompts/get", {"name": "simple-prompt"}),
    ("prompts/get", {"name": "args-prompt", "arguments": {"city": "São Paulo"}}),
    (
        "completion/complete",
        {"ref": {"type": "ref/prompt", "name": "completable-prompt"}, "argument": {"name": "department", "value": "E"}},
    ),
]
CALLS = {
    "echo": {"message": "Olá 🦊\u2028\n" * 20_000},
    "get-sum": {"a": 0.1, "b": 2},
    "get-tiny-image": {},
    "get-structured-content": {"location": "Chicago"},
    "get-annotated-message": {"messageType": "wrong"},
    "get-resource-links": {"count": 2},
    "get-roots-list": {},
    "trigger-long-running-operation": {"duration": 0.3, "steps": 3},
}
SAMPLE = {"role": "assistant", "model": "mock", "content": {"type": "text", "text": "Hello"}}
# The server asks for roots 350 ms after `initialized`, and drops that request if its client's stream is not open yet.
ROOTS_WAIT_FOR_THE_STREAM = """
import { subscribe } from "node:diagnostics_channel";

const later = setTimeout;
const isOpen = new Promise(resolve =>
  subscribe("http.server.request.start", ({ request }) => request.method === "GET" && setImmediate(resolve)));
globalThis.setTimeout = (work, ms, ...rest) => later(ms === 350 ? () => isOpen.then(work) : work, ms, ...rest);
"""


@pytest.fixture(params=["stdio", "http"])
async def behind(request, tmp_path):
    if request.param == "stdio":
        yield ["--", *public_server("everything")]
        return
    (tmp_path / "roots.mjs").write_text(ROOTS_WAIT_FOR_THE_STREAM)
    port, preload = free_port(), ["--import", NODE_PACKAGES / "on_loopback.js", "--import", tmp_path / "roots.mjs"]
    command = [tool("node"), *preload, public_server("everything")[1], "streamableHttp"]
    process = Process(command, tmp_path / "everything.log", environment(PORT=port))
    process.spawn()
    try:
        await eventually(lambda: "listening on port" in process.output, timeout=60)
        yield ["--server", f"http://127.0.0.1:{port}/mcp"]
    finally:
        process.kill()


async def reply_to(host, method, result):
    [asked] = await eventually(lambda: [each for each in host.requests if each["method"] == method])
    host.send_line(json.dumps({"jsonrpc": "2.0", "id": asked["id"], "result": result}))
    return asked.get("params")


async def transcript(host, approve):
    """Returns all that the server says in one conversation, without the times of day and its HTTP session's id."""
    await reply_to(host, "roots/list", {"roots": [{"uri": "file:///work", "name": "work"}]})
    await host.heard("notifications/message")
    said = [host.initialized, *[await host.request(*request) for request in REQUESTS]]
    said += [await host.start(name, progress=name, **arguments) for name, arguments in CALLS.items()]
    sampling = host.start("trigger-sampling-request", prompt="Say hello")
    await approve()
    said += [await reply_to(host, "sampling/createMessage", SAMPLE), await sampling]
    await eventually(lambda: len([each for each in host.notifications if each["method"].endswith("/message")]) == 3)
    for method in ("notifications/progress", "notifications/message"):
        said.append([each for each in host.notifications if each["method"] == method])
    return json.loads(re.sub(r"\d+:\d\d:\d\d(( |\\u202f)[AP]M)?|from session [\w-]+", "", json.dumps(said)))


async def test_its_replies_are_those_that_it_gives_alone(server, person, behind):
    alone = GuardHost(server, capabilities=CAPABILITIES)
    alone.command = list(map(str, public_server("everything")))
    async with alone:
        expected = await transcript(alone, alone.settled)

    async with GuardHost(server, behind=behind, capabilities=CAPABILITIES) as guarded:

        async def approve():
            await decide(person, ALLOW)
            await guarded.settled()

        said = await transcript(guarded, approve)

        call = guarded.start("trigger-elicitation-request")
        await decide(person, ALLOW)
        form = await person.card()
        defaults = {field["name"]: field["default"] for field in form["fields"] if "default" in field}
        await person.answer(form["id"], {"name": "Zoë", **defaults})
        assert (form["type"], len(form["fields"])) == ("fields", 13)
        assert "- Name: Zoë" in text_of(await call)

    assert said == expected
    *_, progress, logs = said
    assert ([each["params"]["progress"] for each in progress], len(logs)) == ([1, 2, 3], 3)
    assert sum("error" in each for each in said if isinstance(each, dict)) == 2
