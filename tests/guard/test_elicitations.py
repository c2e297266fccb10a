"""Elicitations that a server sends as requests, as it does on the revisions of 2025."""

import json

import pytest

from harness.guard import ALLOW, GuardHost, decide
from harness.waiting import eventually

slow = pytest.mark.slow

SCHEMA = {"type": "object", "properties": {"age": {"type": "integer"}}, "required": ["age"]}
FORM = {"message": "How old?", "requestedSchema": SCHEMA}
LINK = {"mode": "url", "message": "Sign in", "url": "https://example.com/a", "elicitationId": "1"}
BARE = {"message": "Sure?", "requestedSchema": {"type": "object", "properties": {}}}
UNFIT = {"message": "Code?", "requestedSchema": {"properties": {"code": {"type": "string", "pattern": "^a"}}}}


async def test_each_ending_of_a_card_is_the_elicitations_result(server, person, raw_store):
    async def expire(question_id):
        raw_store.age(question_id, 86_400)
        await raw_store.sweep()

    cases = [
        (FORM, "fields", lambda each: person.answer(each, {"age": 7}), {"action": "accept", "content": {"age": 7}}),
        (FORM, "fields", person.decline, {"action": "decline"}),
        (FORM, "fields", expire, {"action": "cancel"}),
        (BARE, "yesno", lambda each: person.answer(each, True), {"action": "accept", "content": {}}),
        (BARE, "yesno", lambda each: person.answer(each, False), {"action": "decline"}),
        (LINK, "confirm", lambda each: person.answer(each, True), {"action": "accept"}),
    ]
    async with GuardHost(server, capabilities={"roots": {}}) as host:
        for elicitation, kind, end, result in cases:
            call = host.start("elicit", **elicitation)
            card = await person.card(elicitation["message"])
            await end(card["id"])
            assert (card["type"], await call.outcome()) == (kind, {"ran": result})

        assert LINK["url"] in card["context"]
        assert host.received("initialize")[0]["capabilities"] == {"roots": {}, "elicitation": {"form": {}, "url": {}}}
        assert host.notifications == host.requests == []


@slow
@pytest.mark.parametrize("by", ["server", "host"])
async def test_a_form_is_withdrawn_when_its_server_or_its_call_gives_up(server, person, by):
    async with GuardHost(server) as host:
        call = host.start("elicit", **FORM)
        card = await person.card()
        if by == "host":
            host.cancel(call)
        else:
            notice = {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": f"for {call.id}"}}
            await host.call("say", line=json.dumps(notice))

        await person.until(card["id"], status="cancelled")
        assert host.notifications == host.requests == []


@slow
async def test_an_answer_never_goes_to_a_later_elicitation_that_has_the_same_id(server, person):
    async with GuardHost(server) as host:
        call = host.start("elicit", **FORM)
        first = await person.card()
        again = {"jsonrpc": "2.0", "id": f"for {call.id}", "method": "elicitation/create", "params": BARE}
        await host.call("say", line=json.dumps(again))

        await person.until(first["id"], status="cancelled")
        await decide(person, False)
        assert await call.outcome() == {"ran": {"action": "decline"}}


@slow
async def test_a_form_that_the_inbox_refuses_goes_to_a_host_that_can_show_it(server):
    async with GuardHost(server, capabilities={"elicitation": {}}) as host:
        call = host.start("elicit", **UNFIT)
        [asked] = await eventually(lambda: host.requests)
        host.send_line(json.dumps({"jsonrpc": "2.0", "id": asked["id"], "result": {"action": "decline"}}))

        assert (asked["params"], await call.outcome()) == (UNFIT, {"ran": {"action": "decline"}})


@slow
async def test_with_any_other_host_the_server_learns_why(server, person):
    async with GuardHost(server) as host:
        assert "has `pattern`" in (await host.outcome("elicit", **UNFIT))["ran"]["message"]
        call = host.start("elicit", **FORM)
        await decide(person, {"age": 7})
        assert (await call.outcome())["ran"]["action"] == "accept"


@slow
async def test_a_token_that_needs_two_people_gets_no_form_and_no_rule_for_the_session(server, person):
    second = await person.add("Ana", "pair")
    await person.admin("PATCH", "people", {"groups": ["pair"]}, name="owner")
    made = await person.admin("POST", "tokens", {"name": "guard-of-two", "to": ["pair"], "approvers": 2})
    async with GuardHost(server, ASKRELAY_TOKEN=made["token"]) as host:
        assert "needs a yes from 2 people" in (await host.outcome("elicit", **FORM))["ran"]["message"]

        call = host.start("write")
        card = await decide(person, ALLOW)
        await host.settled()
        assert (card["sessionRules"], host.runs()) == (None, [])
        await second.answer(card["id"], ALLOW)
        assert await call.outcome() == {"ran": {}}
