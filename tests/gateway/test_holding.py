"""Holds: how long a call blocks, what it sends meanwhile, and how it is taken up again."""

import asyncio
import json
import math
import uuid
from datetime import datetime, timedelta

import pytest

from askrelay_gateway.holding.hold_policy import HoldPolicy, end_of_hold
from harness.agents import LEGACY, MODERN, WireAgent, official_client, start_call, texts
from harness.people import sign_in
from harness.processes import Askrelay


@pytest.mark.parametrize("revision", [LEGACY, MODERN])
async def test_a_slow_person_is_waited_for_across_holds_with_one_card(server, person, raw_store, revision):
    async with official_client(server, "?hold=0.3", revision=revision) as client:
        first = await client.call_tool("ask_user", {"question": "Which plan?", "timeoutMs": 30 * 60_000})
        question_id, text = first.structured_content["id"], first.content[0].text
        assert (first.is_error, first.structured_content["status"]) == (False, "pending")
        assert text.startswith("[no answer yet]")
        assert all(words in text for words in ("Do not guess", "wait_for_answer", question_id))

        raw_store.age(question_id, 20 * 60)
        again = await client.call_tool("wait_for_answer", {"id": question_id})
        assert again.structured_content["status"] == "pending"
        assert [card["id"] for card in await person.questions()] == [question_id]

        await person.answer(question_id, "Plan B")
        assert (await client.call_tool("wait_for_answer", {"id": question_id})).content[0].text == "Plan B"


@pytest.mark.slow
async def test_the_default_holds_in_real_time(connect, person):
    """Takes 50 s. The holds that end then, beside those that must outlast them."""
    ending = [
        await (await connect()).start(question="unknown host", progress="p"),
        await (await connect(name="opencode")).start(question="a limit on silence, and no progress token"),
        await (await connect("?hold=300", revision=MODERN)).start(question="cannot resume"),
    ]
    codex, modern = await connect(name="codex-mcp-client"), await connect("?hold=300", revision=MODERN)
    lasting = [
        await codex.start(question="known host"),
        await (await connect(name="opencode")).start(question="kept alive by progress", progress=1),
        await (await connect("?hold=deadline", revision=MODERN)).start(question="told to block"),
        await modern.start("wait_for_answer", id=await modern.submit()),
    ]

    beats = [json.loads((await ending[0].event())["data"])["params"] for _ in range(2)]
    assert [(beat["progressToken"], beat["progress"]) for beat in beats] == [("p", 1), ("p", 2)]
    assert [await ending[2].event() for _ in range(2)] == [{"": "waiting"}] * 2
    assert [(await call.outcome())["status"] for call in ending] == ["pending"] * 3

    # Past the moment at which the others would have ended too, had they been given 50 s.
    await asyncio.sleep(1.5)
    cards = await person.questions()
    assert [card["waiting"] for card in cards] == [True] * 7
    for card in cards:
        await person.answer(card["id"], "done")
    assert [(await call.outcome())["status"] for call in lasting] == ["answered"] * 4


@pytest.mark.parametrize(
    ("start", "seconds", "end"),
    [(100.25, 50, 150), (100.75, 50, 150.5), (100.5, 30, 130.5), (100.25, 29, 129.25), (100.25, math.inf, math.inf)],
)
def test_a_long_hold_ends_on_the_half_second_before_its_time(start, seconds, end):
    assert end_of_hold(start, seconds) == end


@pytest.mark.parametrize(
    ("client", "has_progress", "seconds"),
    [
        (None, True, 50),
        ("Cline", True, 50),
        ("codex-mcp-client", False, 280),
        ("gemini-cli-mcp-client", False, 570),
        ("opencode", True, math.inf),
        ("opencode", False, 50),
        ("claude-code", True, math.inf),
        ("claude-code", False, 50),
        ("crush", False, math.inf),
    ],
)
def test_each_host_is_held_as_long_as_is_safe(client, has_progress, seconds):
    assert HoldPolicy(None, None, client, has_progress, sessionless=False).seconds(asking=True) == seconds
    sessionless = HoldPolicy(None, None, client, has_progress, sessionless=True)
    assert (sessionless.seconds(asking=True), sessionless.seconds(asking=False)) == (50, seconds)


@pytest.mark.slow
async def test_settings_set_the_hold_and_the_deadlines_and_the_url_overrides_the_hold(tmp_path, http):
    settings = {"hold_seconds": "0.2", "default_timeout": "2h", "min_timeout": "10m"}
    async with Askrelay(tmp_path, "serve", "--no-open", **settings) as server:
        person = await sign_in(server, http)
        blocking = await WireAgent(server, http, "?hold=deadline").connect()
        blocked = await blocking.start(question="blocks", timeoutMs=1000)
        codex = await WireAgent(server, http, name="codex-mcp-client").connect()
        assert (await codex.outcome(question="default"))["status"] == "pending"

        for words, minutes in (("default", 120), ("blocks", 10)):
            card = await person.card(words)
            span = datetime.fromisoformat(card["expiresAt"]) - datetime.fromisoformat(card["createdAt"])
            assert span == timedelta(minutes=minutes)
        await person.answer(card["id"], "yes")
        assert (await blocked.outcome())["answer"] == "yes"


async def test_waiting_follows_the_agent_and_bridges_the_gap_between_holds(connect, person, raw_store):
    agent = await connect("?hold=0.2")
    async with person.socket() as feed:
        question_id = await agent.submit()
        assert (await person.question(question_id))["waiting"] is False

        await agent.call("wait_for_answer", id=question_id)
        await feed.next("waiting", id=question_id, waiting=True)
        raw_store.age(question_id, 7)
        await raw_store.sweep()
        assert (await person.question(question_id))["waiting"] is True
        raw_store.age(question_id, 3)
        await raw_store.sweep()
        card = await person.question(question_id)
        assert (card["status"], card["waiting"], card["version"]) == ("pending", False, 1)
        assert (await feed.next("waiting", waiting=False))["idleSince"] == card["idleSince"]


async def test_an_unknown_id_is_an_error_that_says_so(agent):
    for tool in ("wait_for_answer", "cancel_question"):
        result = await agent.call(tool, id=str(uuid.uuid4()))
        assert result["isError"]
        assert "no question with the id" in texts(result)[0]


async def test_the_official_client_receives_progress(server, person):
    progress = asyncio.Queue()

    async def on_progress(value, total, message):
        progress.put_nowait((value, message))

    async with official_client(server) as client:
        call = asyncio.create_task(client.call_tool("ask_human", {"question": "Q"}, progress_callback=on_progress))
        assert await progress.get() == (1, "Waiting for a person to answer")
        await person.answer((await person.card())["id"], "A")
        assert (await call).content[0].text == "A"


@pytest.mark.parametrize(
    ("revision", "progress", "method"),
    [
        (LEGACY, None, None),
        (LEGACY, 7, "notifications/progress"),
        ("2025-06-18", None, "notifications/message"),
        ("2025-03-26", "p", "notifications/progress"),
    ],
)
async def test_a_broken_stream_resumes_from_its_first_event(connect, person, revision, progress, method):
    agent = await connect(revision=revision)
    # As Gemini CLI does. The session remembers the revision.
    del agent.headers["MCP-Protocol-Version"]
    call = await agent.start(question="Q", progress=progress, request_id="call-1")
    first = await call.event()
    assert first["retry"] == "3000"
    assert (json.loads(first["data"])["method"] if first["data"] else None) == method
    call.close()

    resumed = await agent.resume(first["id"])
    second = await resumed.event()
    assert second["id"] != first["id"]
    if progress:
        assert json.loads(second["data"])["params"]["progress"] == 2
    await person.answer((await person.card())["id"], "still here")
    message = await resumed.message()
    assert (message["id"], texts(message["result"])) == ("call-1", ["still here"])


async def test_a_resume_gets_an_answer_that_came_in_the_gap(agent, person):
    call = await agent.start(question="Q")
    await call.event()
    call.close()
    await person.answer((await person.card())["id"], "meanwhile")
    assert (await (await agent.resume(call.last_event_id)).outcome())["answer"] == "meanwhile"


async def test_an_event_id_works_only_whole_and_for_its_own_token(agent, connect, raw_store):
    call = await agent.start(question="Q")
    event_id = (await call.event())["id"]
    async with raw_store.store() as store:
        other = await connect(token=await store.tokens.create(f"other-{uuid.uuid4()}"))

    assert (await other.resume(event_id)).response.status == 400
    for forged in (event_id[:-2], event_id.replace(".", ".A", 1), "x" + event_id, "7", "é"):
        assert (await agent.resume(forged)).response.status == 400


@pytest.mark.slow
async def test_a_held_call_of_the_official_client_outlives_a_killed_server(own_server, http):
    person = await sign_in(own_server, http)
    async with official_client(own_server) as client:
        call = start_call(client, question="Still there?")
        card = await person.card()
        own_server.kill()
        await own_server.start()
        await person.answer(card["id"], "yes")
        assert (await call).content[0].text == "yes"
