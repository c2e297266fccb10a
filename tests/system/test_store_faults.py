"""A script that raises is not an outage, and a write that may have been made is not a refusal."""

import asyncio
import json

import pytest

from askrelay_core.errors import ReplyLost, StoreAway
from harness.agents import WireAgent, texts
from harness.people import sign_in
from harness.processes import Askrelay, RedisServer, frozen
from harness.rest import RestAgent
from harness.stores import RawStore, open_store
from harness.waiting import eventually


async def test_a_script_that_raises_is_named_and_holds_up_nothing_else(own_server, http):
    person, agent = await sign_in(own_server, http), await WireAgent(own_server, http).connect()
    rest, raw = RestAgent(own_server, http), RawStore(own_server.store_url)
    calls = [await agent.start(question=words) for words in ("damaged", "whole")]
    damaged, whole = [(await person.card(words))["id"] for words in ("damaged", "whole")]

    async with person.socket() as feed:
        # The server meets both questions in one batch, in its waiters, its feed and its push worker.
        with frozen(own_server.pid):
            raw.redis.rename(raw.key("question", damaged), "kept")
            raw.redis.set(raw.key("question", damaged), "not a hash")
            raw.redis.xadd(raw.key("events"), {"kind": "question", "id": damaged, "version": 1})
            raw.redis.publish("askrelay:0:wake", damaged)
            async with raw.store() as store:
                device = await store.devices.authenticate(person.cookie.partition("=")[2])
                await store.inbox.settle(whole, device, "answered", "A", answer_id="one")
        assert texts(await calls[1].result()) == ["A"]
        await feed.next("question", id=whole, status="answered")

    reply = await rest.request("GET", f"questions/{damaged}")
    assert (reply.status, reply.body["error"]["code"]) == (500, "internal")
    assert "the script read_own_question.lua" in reply.body["error"]["message"]
    assert "the script hold.lua" in texts(await agent.call("wait_for_answer", id=damaged))[0]

    raw.redis.rename("kept", raw.key("question", damaged))
    await person.answer(damaged, "mended")
    assert texts(await calls[0].result()) == ["mended"]
    lines = [json.loads(line) for line in own_server.output.splitlines() if line.startswith("{")]
    [failure] = [line for line in lines if line["event"] == "the script watch.lua failed"]
    assert ("WRONGTYPE" in failure["cause"], "key('question', id)" in failure["line"]) == (True, True)
    assert "the store is away" not in own_server.output


async def test_what_no_replica_confirms_has_an_unknown_outcome(own_redis, tmp_path, http, token):
    replica = RedisServer(tmp_path / "replica", "--replicaof", "127.0.0.1", own_redis.port)
    own_redis.client.config_set("repl-diskless-sync-delay", 0)
    await replica.start()
    try:
        await eventually(lambda: replica.client.info()["master_link_status"] == "up")
        settings = {"redis_url": own_redis.url, "redis_min_replicas": 1, "bootstrap_token": token}
        async with Askrelay(tmp_path, "serve", "--no-open", **settings) as server:
            person, rest = await sign_in(server, http), RestAgent(server, http, token)
            agent = await WireAgent(server, http, token=token).connect()
            question_id = await agent.submit()
            with frozen(replica.pid):
                result, *replies = await asyncio.gather(
                    agent.call(question="Q", key="kept"),
                    rest.request("POST", "questions", {"question": "Q"}),
                    rest.request("POST", "notices", {"message": "M"}),
                    rest.request("DELETE", f"questions/{question_id}"),
                    person.answer(question_id, "A"),
                )
            assert [reply.status for reply in replies] == [503] * 4
            assert replies[-1].body["error"]["cause"] == "unconfirmed"
            for message in (texts(result)[0], *(reply.body["error"]["message"] for reply in replies)):
                assert "the outcome is unknown" in message
                assert "not accepted" not in message
    finally:
        replica.kill()


async def test_an_approval_that_was_denied_as_unconfirmed_does_not_stay(own_redis, tmp_path, http, token):
    """`askrelay stdio` sends an Idempotency-Key, but passes the deny on to its host and never comes back."""
    replica = RedisServer(tmp_path / "replica", "--replicaof", "127.0.0.1", own_redis.port)
    own_redis.client.config_set("repl-diskless-sync-delay", 0)
    await replica.start()
    try:
        await eventually(lambda: replica.client.info()["master_link_status"] == "up")
        settings = {"redis_url": own_redis.url, "redis_min_replicas": 1, "bootstrap_token": token}
        async with Askrelay(tmp_path, "serve", "--no-open", **settings) as server:
            person, raw = await sign_in(server, http), RawStore(own_redis.url)
            agent = await WireAgent(server, http, "?hold=28800", token=token).connect()
            await agent.submit()
            agent.headers["Idempotency-Key"] = "once"
            with frozen(replica.pid):
                result = await agent.call("permission_prompt", tool_name="Bash", input={})
            assert json.loads(texts(result)[0])["behavior"] == "deny"
            card = await person.card("Allow Bash?")

            async def reason():
                raw.age(card["id"], 120)
                await raw.sweep_past_observation()
                return (await person.question(card["id"]))["reason"]

            assert await eventually(reason, pause=0.5) == "The agent did not come back for the answer."
    finally:
        replica.kill()


async def test_only_a_write_that_was_sent_has_an_unknown_outcome(own_redis):
    async with open_store(own_redis.url) as store:
        await store.prepare()
        await store.tokens.create("loads the script")
        with frozen(own_redis.pid):
            sent = asyncio.gather(store.tokens.create("sent"), store.tokens.all(), return_exceptions=True)
            await asyncio.sleep(0.1)
            with pytest.raises(StoreAway, match="cannot reach"):
                await store.tokens.create("queued")
        assert [type(error) for error in await sent] == [ReplyLost, StoreAway]
        assert {token.view()["name"] for token in await store.tokens.all()} == {"loads the script", "sent"}
