"""More time, search, connected agents and the sample question."""

import uuid
from datetime import datetime, timedelta
from urllib.parse import quote

import pytest

from harness.agents import MODERN
from harness.waiting import eventually


def extend(person, card, **span):
    later = datetime.fromisoformat(card["createdAt"]) + timedelta(**span)
    return person.request("POST", f"/api/questions/{card['id']}/extend", {"expiresAt": later.isoformat()})


def lifetime(card):
    return datetime.fromisoformat(card["expiresAt"]) - datetime.fromisoformat(card["createdAt"])


async def test_a_deadline_only_moves_later_and_to_seven_days_at_most(agent, person, raw_store):
    card = await person.question(await agent.submit())
    async with person.socket() as feed:
        replies = [await extend(person, card, **span) for span in ({"hours": 1}, {"hours": 1}, {"minutes": 1})]
        assert [(lifetime(r.body), r.body["version"]) for r in replies] == [(timedelta(hours=1), 2)] * 3
        assert await feed.next("question", version=2) == replies[0].body
    assert lifetime((await extend(person, card, days=30)).body) == timedelta(days=7)

    raw_store.age(card["id"], 6 * 86_400)
    assert (await person.answer(card["id"], "in good time")).status == 200
    late = await extend(person, card, days=7)
    assert (late.status, late.body["question"]["status"]) == (409, "answered")


@pytest.mark.parametrize("given", [None, "tomorrow", "2030-01-01T09:00:00", 5])
async def test_more_time_needs_a_time_with_its_zone(agent, person, given):
    reply = await person.request("POST", f"/api/questions/{await agent.submit()}/extend", {"expiresAt": given})
    assert (reply.status, "`expiresAt`" in reply.body["error"]["message"]) == (422, True)


@pytest.mark.slow
async def test_a_held_call_follows_an_extended_deadline(connect, person):
    blocking, brief = await connect("?hold=deadline"), await connect("?hold=6")
    held = await blocking.start(question="Q", timeoutMs=5000)
    card = await person.card()
    waiting = await brief.start("wait_for_answer", id=card["id"])
    extended = (await extend(person, card, hours=1)).body

    outcome = await waiting.outcome()
    assert (outcome["status"], outcome["expiresAt"]) == ("pending", extended["expiresAt"])
    await blocking.cancel(held.request_id)
    assert await held.message() is None
    assert (await person.question(card["id"]))["status"] == "cancelled"


async def test_history_is_searched_by_all_words_in_any_case_or_accent(connect, person):
    agent = await connect("?agent=billing")
    ids = [await agent.submit("Migração do banco?", context="Usa PostgreSQL"), await agent.submit("100% of [a.*]?")]
    await person.answer(ids[0], "Amanhã", note="Straße")
    await person.decline(ids[1])
    await agent.submit("Migração, but still pending")

    async def found(words):
        return [q["id"] for q in (await person.get(f"/api/questions?status=settled&q={quote(words)}"))["questions"]]

    for words in ("MIGRACAO", "banco postgres", "amanha", "strasse"):
        assert await found(words) == ids[:1]
    assert [await found(words) for words in ("[a.*]", "Billing", "banco 100%", " ")] == [
        ids[1:],
        ids[::-1],
        [],
        ids[::-1],
    ]


async def test_a_search_goes_on_from_its_cursor_and_misses_nothing(agent, person):
    ids = [await agent.submit("needle" if n % 30 < 2 else "hay") for n in range(62)]
    pages, cursor = [], ""
    while cursor is not None:
        pages.append(await person.get(f"/api/questions?q=needle&limit=2&cursor={cursor}"))
        cursor = pages[-1]["next"]
    assert [q["id"] for page in pages for q in page["questions"]] == [ids[n] for n in (61, 60, 31, 30, 1, 0)]
    assert any(not page["questions"] for page in pages)


async def test_an_agent_is_listed_from_its_first_request_until_its_session_ends(connect, person, raw_store):
    name = uuid.uuid4().hex
    async with raw_store.store() as store:
        await store.people.add(name)
        not_theirs = await store.tokens.create(name, to=[name])

    async def listed():
        return [a for a in (await person.get("/api/agents"))["agents"] if a["name"] == name]

    await connect(token=not_theirs)
    agent = await connect(f"?agent={name}", name="opencode")
    [entry] = await eventually(listed)
    assert (entry["client"], entry["tag"]) == ("opencode", (await person.question(await agent.submit()))["agentTag"])
    await agent.end_session()
    assert await listed() == []

    await (await connect(f"?agent={name}", revision=MODERN)).request("tools/list")
    assert [entry["tag"] for entry in await eventually(listed)] == [None]


async def test_a_person_can_send_themselves_a_sample(person):
    reply = await person.request("POST", "/api/sample", {"question": "Does it work?", "type": "yesno", "to": "nobody"})
    assert (reply.status, reply.body["to"]) == (201, ["owner"])
    assert reply.body["agent"] == {"name": "askrelay", "client": None, "tokenName": "sample"}
    assert (await person.answer(reply.body["id"], True)).status == 200
