"""Receivers that are down, slow or redirect, and what an admin sees of them."""

import json

import pytest
from aiohttp import web

from harness.receiver import PATH_SECRET, Receiver
from harness.waiting import eventually


async def test_a_receiver_that_is_down_slow_or_redirects_loses_nothing_and_delays_no_other(new_program, server):
    down, slow, moved, well = [await new_program() for _ in range(4)]
    await down.receiver.stop()
    slow.receiver.is_open.clear()
    async with Receiver() as elsewhere:
        elsewhere.secret = moved.receiver.secret
        moved.receiver.reply = lambda question: web.Response(status=307, headers={"Location": elsewhere.url})
        owed = {each: [await each.end("Private words?") for _ in range(10)] for each in (down, slow, moved)}
        await eventually(lambda: slow.receiver.in_flight == 8)
        assert (await down.until(lambda record: record.is_failing)).last["reason"] == "unreachable"
        assert (await moved.until(lambda record: record.is_failing)).last["status"] == 307

        await well.receiver.gets(await well.end())

        assert [each.receiver.taken for each in owed] == [{}] * 3
        await down.receiver.start()
        slow.receiver.is_open.set()
        moved.receiver.reply = lambda question: 200
        for each, ids in owed.items():
            await each.receiver.gets(*ids, timeout=60)
        assert elsewhere.posts == []
    assert slow.receiver.most_in_flight == 8
    assert len({post.message_id for post in moved.receiver.posts}) == 10 < len(moved.receiver.posts)
    assert "a callback failed" in server.output
    for secret in (PATH_SECRET, down.receiver.secret, "Private words"):
        assert secret not in server.output


async def test_an_admin_sets_resends_and_removes_a_callback_and_each_is_recorded(program, person, raw_store):
    async def listed():
        tokens = (await person.admin("GET", "tokens"))["tokens"]
        return next(token for token in tokens if token["name"] == program.name).get("callback")

    receiver, name = program.receiver, program.name
    for bad in ({}, {"url": 7}, {"url": "example.com"}):
        await person.admin("PUT", "tokens/callback", bad, status=422, name=name)
    receiver.secret = (await person.admin("PUT", "tokens/callback", {"url": receiver.url}, name=name))["secret"]
    receiver.reply = lambda question: web.Response(status=503, headers={"Retry-After": "600"})
    question_id = await program.end()
    await program.until(lambda record: record.is_failing)
    shown = await listed()
    assert (shown["waiting"], shown["failed"], shown["last"]["status"]) == (1, 0, 503)

    receiver.reply = lambda question: 200
    await person.admin("POST", "tokens/callback/resend", {}, name=name)
    await receiver.gets(question_id)
    await person.admin("DELETE", "tokens/callback", name=name)

    assert await listed() is None
    again = await person.admin("DELETE", "tokens/callback", status=404, name=name)
    assert again["error"]["cause"] == "no_callback"
    trail = [record for record in await person.audit() if record["event"].startswith("callback")]
    assert [(record["event"], record["person"]) for record in trail[-3:]] == [
        (f"callback_{what}", "owner") for what in ("set", "resent", "removed")
    ]
    assert PATH_SECRET not in json.dumps([shown, trail])
    assert receiver.secret not in json.dumps([shown, trail])


@pytest.mark.slow
async def test_a_receiver_that_never_replies_is_tried_again(program):
    program.receiver.is_open.clear()
    question_id = await program.end()
    assert (await program.until(lambda record: record.is_failing)).last["reason"] == "timeout"
    program.receiver.is_open.set()
    await program.until(lambda record: not record.waiting)
    assert list(program.receiver.taken) == [question_id]
