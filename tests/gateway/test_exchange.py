"""The protocol's surface, and our own exchange held to the SDK's replies.

A client that accepts only JSON is served by the SDK, so the same call can be made both ways.
"""

import asyncio
import json
import uuid

import jsonschema
import pytest

from harness.agents import LEGACY, MODERN, official_client

REVISIONS = ["2025-03-26", "2025-06-18", LEGACY, MODERN]
BY_SDK = {"Accept": "application/json"}
TOOLS = [
    "ask_user",
    "AskUserQuestion",
    "ask_human",
    "notify_human",
    "wait_for_answer",
    "cancel_question",
    "permission_prompt",
    "read_attachment",
    "check_messages",
]


@pytest.mark.parametrize("revision", REVISIONS)
async def test_our_replies_equal_the_sdks(connect, person, raw_store, revision):
    agent = await connect("?hold=0.05", revision=revision)
    ids = {status: await agent.submit() for status in ("pending", "answered", "declined", "expired", "cancelled")}
    await person.answer(ids["answered"], "é\u2028\x00", note="n")
    await person.decline(ids["declined"])
    raw_store.age(ids["expired"], 301)
    calls = [
        ("cancel_question", {"id": ids["cancelled"]}),
        *(("wait_for_answer", {"id": question_id}) for question_id in ids.values()),
        ("wait_for_answer", {"id": str(uuid.uuid4())}),
        ("ask_user", {"question": "Q", "key": "k"}),
        ("ask_user", {}),
        ("notify_human", {"message": "M"}),
        ("notify_human", {}),
    ]
    schemas = {t["name"]: t.get("outputSchema") for t in (await (await agent.request("tools/list")).result())["tools"]}

    streamed = 0
    for tool, arguments in calls:
        ours = await agent.start(tool, request_id="same", **arguments)
        streamed += ours.response.content_type == "text/event-stream"
        our_message = await ours.message()
        sdks = await agent.start(tool, request_id="same", headers=BY_SDK, **arguments)
        assert (ours.response.status, our_message) == (sdks.response.status, await sdks.message())
        if schemas[tool]:
            jsonschema.validate(our_message["result"]["structuredContent"], schemas[tool])
    assert streamed == 2


@pytest.mark.parametrize(
    ("revision", "params", "headers", "status", "code"),
    [
        (MODERN, {}, {"Mcp-Name": "notify_human"}, 400, -32020),
        (MODERN, {}, {"Mcp-Method": "tools/list"}, 400, -32020),
        (MODERN, {}, {"MCP-Protocol-Version": "2031-01-01"}, 400, -32020),
        (MODERN, {"arguments": []}, {}, 200, -32602),
        (MODERN, {"name": "ask_anyone"}, {}, 200, -32602),
        (LEGACY, {"name": "ask_anyone"}, {}, 200, -32602),
        (LEGACY, {"name": ["ask_user"]}, {}, 200, -32602),
        (LEGACY, {"arguments": "Q"}, {}, 200, -32602),
        (LEGACY, {"_meta": {"progressToken": {}}}, {}, 200, -32602),
        (LEGACY, {}, {"Accept": "text/html"}, 406, -32600),
    ],
)
async def test_a_flawed_call_gets_the_sdks_refusal(connect, person, revision, params, headers, status, code):
    agent = await connect(revision=revision)
    call = {"name": "ask_user", "arguments": {"question": "Q"}} | params
    stream = await agent.request("tools/call", call, headers=headers)
    assert (stream.response.status, (await stream.message())["error"]["code"]) == (status, code)
    assert await person.questions() == []


async def test_a_client_that_takes_no_stream_is_held_too(agent, person):
    call = asyncio.create_task(agent.call(question="Q", headers=BY_SDK))
    await person.answer((await person.card())["id"], "A")
    assert (await call)["structuredContent"]["answer"] == "A"


@pytest.mark.parametrize("revision", [LEGACY, MODERN])
async def test_the_tools_suit_every_host(server, revision):
    async with official_client(server, revision=revision) as client:
        assert "wait_for_answer" in client.instructions
        tools = (await client.list_tools()).tools

    assert [tool.name for tool in tools] == TOOLS
    assert [tool.name for tool in tools if tool.output_schema is None] == [
        "notify_human",
        "permission_prompt",
        "read_attachment",
        "check_messages",
    ]
    for tool in tools:
        assert (tool.annotations.destructive_hint, tool.annotations.open_world_hint) == (False, False)
        jsonschema.Draft202012Validator.check_schema(tool.input_schema)
        schema = json.dumps(tool.input_schema)
        unflat = ['"$ref"', '"anyOf"', '"oneOf"', '"allOf"', '"null"', '"const"', '"format"', '"type": [']
        assert [mark for mark in unflat if mark in schema] == []


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("?tools=ask_human", ["ask_human", "wait_for_answer"]),
        ("?tools=notify_human,%20askuserquestion,", ["AskUserQuestion", "notify_human", "wait_for_answer"]),
        ("?tools=ask_human&hold=deadline", ["ask_human"]),
        ("/", TOOLS),
    ],
)
async def test_the_url_chooses_the_tools(server, query, names):
    async with official_client(server, query) as client:
        assert [tool.name for tool in (await client.list_tools()).tools] == names


async def test_there_is_no_standing_stream_and_no_oauth(server, agent, http):
    async with http.get(agent.url, headers=agent.headers) as response:
        assert response.status == 405
    for path in ("oauth-protected-resource", "oauth-protected-resource/mcp", "oauth-authorization-server"):
        async with http.get(f"{server.url}/.well-known/{path}") as response:
            assert (response.status, (await response.json())["error"]["code"]) == (404, "not_found")


@pytest.mark.parametrize(
    ("headers", "status"),
    [({}, 202), (BY_SDK, 202), ({"Content-Type": "text/plain"}, 400), ({"MCP-Protocol-Version": "1999-01-01"}, 400)],
)
async def test_our_reply_to_initialized_equals_the_sdks(agent, headers, status):
    async def reply_to(**more):
        message = {"jsonrpc": "2.0", "method": "notifications/initialized", **more}
        async with agent.http.post(agent.url, json=message, headers=agent.headers | headers) as response:
            return response.status, response.content_type, await response.read()

    ours = await reply_to()
    # With `params`, it goes to the SDK.
    assert ours == await reply_to(params={})
    assert ours[0] == status
