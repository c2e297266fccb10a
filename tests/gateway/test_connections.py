"""Several requests on one connection, whose responses and held calls must not get in each other's way."""

import asyncio
import json
import re
from contextlib import asynccontextmanager

from harness.waiting import eventually


@asynccontextmanager
async def connection(server):
    reader, writer = await asyncio.open_connection("127.0.0.1", int(server.port))
    try:
        async with asyncio.timeout(30):
            yield reader, writer
    finally:
        writer.close()


def tool_call(tool, query="", extra="", **arguments):
    """Returns a request's head and its body."""
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
    body = json.dumps(message).encode()
    head = f"POST /mcp{query} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nAccept: */*\r\n"
    return f"{head}{extra}Content-Length: {len(body)}\r\n\r\n".encode(), body


async def test_pipelined_responses_come_whole_and_in_order(server, person):
    async with connection(server) as (reader, writer):
        writer.write(
            b"HEAD /nothing HTTP/1.1\r\nHost: localhost\r\n\r\n"
            + b"".join(tool_call("ask_user", "?hold=0.05", question="first"))
            + b"".join(tool_call("ask_user", "?hold=0.05", question="second"))
            + b"HEAD /nothing HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n"
        )
        received = (await reader.read()).decode()
    statuses, pending = re.findall(r"HTTP/1.1 (\d+)", received), re.findall(r'"id":"([-\w]+)"', received)
    assert statuses == ["404", "200", "200", "404"]
    assert [(await person.question(each))["question"] for each in pending] == ["first", "second"]


async def test_a_client_that_waits_to_be_told_to_continue_is_told(server, person):
    head, body = tool_call("ask_user", extra="Expect: 100-continue\r\n", question="Q")
    async with connection(server) as (reader, writer):
        writer.write(head)
        assert await reader.readuntil(b"\r\n\r\n") == b"HTTP/1.1 100 Continue\r\n\r\n"
        writer.write(body)
        await person.answer((await person.card("Q"))["id"], "go on")
        assert b'"answer":"go on"' in await reader.readuntil(b"\r\n0\r\n\r\n")


async def test_closing_a_connection_ends_the_approval_that_it_held_after_an_earlier_call(server, person):
    async with connection(server) as (reader, writer):
        writer.write(b"".join(tool_call("ask_user", "?hold=0.05", question="earlier")))
        await reader.readuntil(b"\r\n0\r\n\r\n")
        writer.write(b"".join(tool_call("permission_prompt", tool_name="Bash", input={})))
        approval = await person.card("Allow Bash?")
    await eventually(lambda: person.questions("settled"))
    assert (await person.question(approval["id"]))["reason"] == "The agent closed its call."
    assert [card["question"] for card in await person.questions()] == ["earlier"]


async def test_closing_a_connection_ends_an_approval_whose_body_made_the_server_pause_its_reading(server, person):
    large = {"command": "x" * 100_000}
    head, body = tool_call("permission_prompt", extra="Expect: 100-continue\r\n", tool_name="Bash", input=large)
    async with connection(server) as (reader, writer):
        # This widens the TCP window, so that the next body arrives in one piece. The server pauses at over 64 KiB.
        writer.write(b"".join(tool_call("wait_for_answer", id="x" * 2_000_000)))
        await reader.readuntil(b'"isError":true')
        writer.write(head)
        await reader.readuntil(b"100 Continue\r\n\r\n")
        writer.write(body)
        await reader.readuntil(b": waiting\n\n")
        approval = await person.card("Allow Bash?")
    await eventually(lambda: person.questions("settled"))
    assert (await person.question(approval["id"]))["reason"] == "The agent closed its call."
