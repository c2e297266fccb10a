"""The guard between the official SDK's client and its server, on revision 2026-07-28."""

import asyncio
import json
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import mcp_types as types
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client

import harness
from harness.agents import MODERN
from harness.guard import ALLOW, DENY, GuardHost, decide, text_of, until_collected
from harness.processes import ASKRELAY, Process, free_port
from harness.waiting import eventually

pytestmark = pytest.mark.slow

SDK_SERVER = Path(harness.__file__).with_name("sdk_server.py")


@pytest.fixture(scope="module")
async def http_server(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("sdk"), free_port()
    process = Process([sys.executable, "-P", SDK_SERVER, folder / "rounds", port], folder / "log")
    process.flags, process.record = ["--server", f"http://127.0.0.1:{port}/mcp"], folder / "rounds"
    process.spawn()
    try:
        await eventually(lambda: "running on" in process.output, timeout=60)
        yield process
    finally:
        process.kill()


@pytest.fixture
def rounds(http_server):
    http_server.record.write_text("")
    return lambda: [json.loads(line) for line in http_server.record.read_text().splitlines()]


@asynccontextmanager
async def sdk_host(server, flags):
    async def roots(_):
        return types.ListRootsResult(roots=[])

    program = StdioServerParameters(command=ASKRELAY, args=["guard", "--no-open", *map(str, flags)], env=server.env)
    async with Client(stdio_client(program, errlog=sys.__stderr__), list_roots_callback=roots) as client:
        assert client.protocol_version == MODERN
        yield client


async def fill_in(person):
    assert (await person.answer((await person.card("Which seat?"))["id"], {"seat": "4A"})).status == 200


@pytest.mark.parametrize("transport", ["stdio", "http"])
async def test_a_call_of_several_rounds_is_approved_once(server, person, http_server, rounds, transport):
    flags = http_server.flags if transport == "http" else ["--", sys.executable, "-P", SDK_SERVER, http_server.record]
    async with sdk_host(server, flags) as client:
        assert [tool.name for tool in (await client.list_tools()).tools] == ["book", "timetable"]
        assert (await client.call_tool("timetable")).content[0].text == "Hourly"

        call = asyncio.create_task(client.call_tool("book", {"city": "Faro", "needs": []}))
        card = await decide(person, DENY)
        assert card["agent"]["name"].endswith("bookings")
        assert ((await call).is_error, rounds()) == (True, [])

        needs = ["seat", "roots"]
        call = asyncio.create_task(client.call_tool("book", {"city": "Faro", "needs": needs}))
        await decide(person, ALLOW | {"updatedInput": {"city": "São Paulo", "needs": needs}})
        await fill_in(person)
        booked, edited = (block.text for block in (await call).content)
        assert booked == "Booked São Paulo {'seat': '4A'}"
        assert edited.startswith("[edited]")
        assert rounds() == [["São Paulo", None, []], ["São Paulo", "half", ["roots", "seat"]]]

        prompt = asyncio.create_task(client.get_prompt("ticket"))
        await fill_in(person)
        assert (await prompt).messages[0].content.text == "Seat 4A"


async def test_no_continuation_gets_a_run_without_an_approval(server, person, http_server, rounds):
    async with GuardHost(server, behind=http_server.flags, revision=MODERN) as host:
        book = {"name": "book", "arguments": {"city": "Faro", "needs": ["roots"]}}
        answers = {"inputResponses": {"roots": {"roots": []}}}

        call = host.request("tools/call", book | answers | {"requestState": "made up"})
        await decide(person, ALLOW)
        state = {"requestState": (await call)["result"]["requestState"]}
        assert rounds() == [["Faro", None, []]]

        async def is_asked(params):
            call = host.request("tools/call", params)
            await decide(person, DENY)
            return (await call)["result"]["isError"]

        assert await is_asked(book | answers | state | {"arguments": {"city": "Rome", "needs": []}})
        assert text_of(await host.request("tools/call", book | answers | state)) == "Booked Faro None"
        assert await is_asked(book | answers | state)
        assert len(rounds()) == 2


async def test_a_form_that_outlasts_the_hold_is_taken_up_by_the_same_call(server, person, http_server, rounds):
    async with GuardHost(server, "--hold", "0.2", behind=http_server.flags, revision=MODERN) as host:

        async def until(start):
            async def call():
                text = text_of(await host.call("book", city="Faro", needs=["seat"]))
                return text.startswith(start)

            await eventually(call)

        await until("[not run yet]")
        await until_collected(person, await decide(person, ALLOW))
        await until("[not finished]")
        await fill_in(person)
        await until("Booked Faro {'seat': '4A'}")

        assert rounds() == [["Faro", None, []], ["Faro", "half", ["seat"]]]
        assert await person.questions() == []
