"""Packing ended questions: when each part leaves Redis, and what happens if something comes between."""

import pytest

from askrelay_core.errors import ObjectStoreError
from harness.packing import pack_now, text_in_redis
from harness.people import sign_in
from harness.rest import RestAgent

CONTEXT, ANSWER = "Background. " * 1000 + "tail-of-context", "Because. " * 1000 + "tail-of-answer"


@pytest.fixture
async def store(raw_store):
    async with raw_store.store() as store:
        await store.prepare()
        yield store


@pytest.fixture
def program(server, http):
    return RestAgent(server, http)


async def objects_of(store, record_id):
    return [each.name for each in await store.archive.list("bodies/") if record_id in each.name]


async def test_a_long_answer_stays_in_redis_for_as_long_as_its_agent_may_come_for_it(program, person, raw_store, store):
    ask = {"question": "Why?", "context": CONTEXT, "key": "why"}
    asked = (await program.ask(**ask))["id"]
    await person.answer(asked, ANSWER)

    async def kept_in_redis():
        await pack_now(raw_store, store, asked)
        return [tail for tail in ("context", "answer") if f"tail-of-{tail}" in text_in_redis(raw_store, asked)]

    assert await kept_in_redis() == ["answer"]
    collected = await program.ask(**ask)
    assert (collected["id"], collected["answer"], collected["context"]) == (asked, ANSWER, CONTEXT)
    assert await kept_in_redis() == ["answer"]
    assert (await program.ask(**ask))["replayed"]
    assert (await program.request("POST", "questions", ask | {"question": "How?"})).status == 409

    raw_store.age(asked, 601)
    raw_store.redis.zadd(raw_store.key("packing"), {f"question:{asked}": 0}, xx=True)
    assert await kept_in_redis() == []
    assert len(await objects_of(store, asked)) == 1
    assert raw_store.redis.keys(raw_store.key("key:*")) == []
    assert (await program.request("GET", f"questions/{asked}")).body["answer"] == ANSWER
    assert (await program.ask(**ask))["id"] != asked


async def test_packing_releases_the_bytes_of_the_tokens_share(program, person, raw_store, store):
    def counted(record_id):
        return int(raw_store.redis.hget(raw_store.key("usage", "ledger"), record_id).split()[1])

    asked = (await program.ask(question="Why?", context=CONTEXT))["id"]
    await person.decline(asked)
    sent = (await program.request("POST", "notices", {"message": ANSWER})).body["id"]
    assert min(map(counted, (asked, sent))) > 9000
    await pack_now(raw_store, store, asked, sent)
    assert max(map(counted, (asked, sent))) < 2000


async def test_a_second_answer_gets_the_reply_that_it_would_have_got_before(
    server, http, program, person, raw_store, store
):
    name = "somebody.with.a.long.address@a-long-domain.example"
    await person.add(name)
    other, options = await sign_in(server, http, name), [f"Option {n}, {'x' * 100}" for n in range(50)]
    asked = (await program.ask(question="Which?", options=options))["id"]
    await person.hand_over(asked, name, note="Yours. " * 200)
    await other.answer(asked, options[49], answerId="first")

    async def replies():
        tries = [(options[49], "first"), (options[48], "second"), ("Option 49", "third")]
        found = [await other.answer(asked, answer, answerId=answer_id) for answer, answer_id in tries]
        found += [await other.decline(asked), await other.hand_over(asked, "owner")]
        return [(reply.status, reply.body) for reply in found]

    before = await replies()
    await pack_now(raw_store, store, asked)
    assert [status for status, _ in before] == [200, 409, 422, 409, 409]
    assert await replies() == before
    assert raw_store.redis.object("encoding", raw_store.key("question", asked)) == "listpack"
    copies = [raw_store.redis.get(name) for name in raw_store.redis.scan_iter(raw_store.key("retry:*"), _type="string")]
    assert not any(asked in copy for copy in copies)


async def test_a_late_poll_gets_what_it_would_have_got_at_once(program, person, raw_store, store):
    path = f"/api/changes?cursor={(await person.get('/api/changes'))['next']}"
    asked = (await program.ask(question="Why? " * 1000))["id"]
    await person.answer(asked, ANSWER)
    await program.request("GET", f"questions/{asked}")
    sent = (await program.request("POST", "notices", {"message": ANSWER})).body["id"]

    async def poll():
        # An earlier test's `viewing` may lapse between the two polls.
        return [event for event in (await person.get(path))["events"] if event[0] != "viewing"]

    before = await poll()
    await pack_now(raw_store, store, asked, sent)
    assert await poll() == before
    assert {"question", "notice"} < {name for name, _ in before}


@pytest.mark.parametrize("between", ["another archiver", "retention", "a sweep for orphans"])
async def test_an_archiver_that_was_held_up_leaves_no_object_and_loses_none(
    program, person, raw_store, store, monkeypatch, between
):
    asked = (await program.ask(question="Why?", context=CONTEXT))["id"]
    await program.request("DELETE", f"questions/{asked}")
    put = store.archive.put

    def end_the_lease():
        raw_store.redis.zadd(raw_store.key("packing"), {f"question:{asked}": 0}, xx=True)

    async def put_and_stall(name, data):
        stamp = await put(name, data)
        monkeypatch.undo()
        if between == "another archiver":
            end_the_lease()
            await pack_now(raw_store, store, asked)
        elif between == "retention":
            raw_store.age(asked, 31 * 86_400)
            await raw_store.sweep()
        else:
            await store.archive.sweep_orphans([store.packing], None)
        # Any sooner, the server's own archiver could claim the question and be overtaken by a sweep too.
        end_the_lease()
        return stamp

    monkeypatch.setattr(store.archive, "put", put_and_stall)
    await pack_now(raw_store, store, *([] if between == "retention" else [asked]))
    await store.archive.empty_trash(at_once=True)
    if between == "retention":
        assert (await objects_of(store, asked), text_in_redis(raw_store, asked)) == ([], "")
    else:
        assert len(await objects_of(store, asked)) == 1
        assert (await person.question(asked))["context"] == CONTEXT


async def test_what_cannot_be_stored_stays_whole_and_counts_as_waiting(program, person, raw_store, store, monkeypatch):
    async def full(name, data):
        raise ObjectStoreError("The disk is full.")

    large, small = [(await program.ask(question="Why?", context=context))["id"] for context in (CONTEXT, "Short.")]
    for asked in (large, small):
        await program.request("DELETE", f"questions/{asked}")
    monkeypatch.setattr(store.archive, "put", full)
    with pytest.raises(ObjectStoreError, match="full"):
        await pack_now(raw_store, store, large, small)
    assert CONTEXT in text_in_redis(raw_store, large)
    assert raw_store.redis.exists(raw_store.key("question", small, "text"))
    raw_store.age(large, 1000)
    waiting, oldest_seconds = await store.packing.backlog()
    assert (waiting, round(oldest_seconds, -2)) == (1, 1000)


@pytest.mark.parametrize("fault", ["missing", "damaged"])
async def test_an_object_that_is_lost_is_named_and_the_list_still_loads(program, person, raw_store, store, fault):
    asked = (await program.ask(question="Why? " * 1000))["id"]
    await program.request("DELETE", f"questions/{asked}")
    await pack_now(raw_store, store, asked)
    [name] = await objects_of(store, asked)
    data = await store.archive.get(name)
    await (store.archive.delete(name) if fault == "missing" else store.archive.put(name, data[:-9]))

    [listed] = await person.questions("settled")
    assert (listed["question"], listed["truncated"], listed["unavailable"]) == ("Why? " * 40 + "…", True, "lost")
    refused = await person.request("GET", f"/api/questions/{asked}")
    assert (refused.status, refused.body["question"]) == (503, listed)
    assert name in refused.body["error"]["message"]


async def test_a_page_counts_what_it_reads_from_objects(program, person, raw_store, store):
    options = [f"{number} {'x' * 9990}" for number in range(50)]
    asked = [(await program.ask(question="Which?", options=options))["id"] for _ in range(6)]
    for each in asked:
        await person.decline(each)
    await pack_now(raw_store, store, *asked)
    page = await person.get("/api/questions?status=settled")
    rest = await person.get(f"/api/questions?status=settled&cursor={page['next']}")
    assert [[each["id"] for each in found["questions"]] for found in (page, rest)] == [asked[:0:-1], asked[:1]]
