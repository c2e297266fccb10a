"""Callbacks across a restore, an outage of the object store and a full Redis."""

import re

from askrelay_core.callbacks import GIVE_UP_MS, Try
from harness.packing import pack_now
from harness.people import sign_in
from harness.processes import Askrelay, free_port
from harness.receiver import PATH_SECRET, Receiver
from harness.rest import RestAgent
from harness.stores import RawStore
from harness.waiting import eventually


async def set_callback(service, receiver):
    receiver.secret = (await service.cli("token", "callback", "bootstrap", receiver.url)).stdout.strip()


async def end(program, **ask):
    question_id = (await program.ask(question="Ship it?", **ask))["id"]
    await program.request("DELETE", f"questions/{question_id}")
    return question_id


async def test_a_backup_keeps_what_waits_was_in_flight_and_has_failed(start, own_redis, token, http, tmp_path):
    [gateway], raw_store = await start("gateway"), RawStore(own_redis.url)
    program = RestAgent(gateway, http, token)
    async with Receiver() as receiver, raw_store.store() as store:
        await set_callback(gateway, receiver)
        failed, in_flight = await end(program), await end(program)
        raw_store.age(failed, GIVE_UP_MS / 1000)
        (first, _), _ = await store.callbacks.claim()
        await store.callbacks.finish(first, Try(500))
        waiting = await end(program)
        await gateway.cli("backup", tmp_path / "backup")

        metrics_port = free_port()
        copy = Askrelay(tmp_path / "copy", "serve", "--no-open", metrics_port=metrics_port)
        await copy.cli("restore", tmp_path / "backup")
        async with copy:
            await receiver.gets(in_flight, waiting)
            doctor = (await copy.cli("doctor", check=False)).stdout
            assert re.search(r"FAULT.*callback of bootstrap.*Given up on: 1\.", doctor, re.DOTALL), doctor
            async with http.get(f"http://127.0.0.1:{metrics_port}/metrics") as reply:
                metrics = await reply.text()
            assert "askrelay_callbacks_failed 1.0" in metrics
            assert 'askrelay_callback_results_total{result="delivered"} 2.0' in metrics
            assert failed not in receiver.taken
            assert PATH_SECRET not in doctor

            resent = await copy.cli("token", "callback", "bootstrap", "--resend")
            assert resent.stdout == "Endings to send now: 1.\n"
            await receiver.gets(failed)


async def test_a_packed_question_is_sent_whole_and_waits_for_the_object_store(start, own_redis, token, http, tmp_path):
    objects, long = tmp_path / "objects", "é long " * 5000
    raw_store = RawStore(own_redis.url, files_url=f"file://{objects}")
    gateway, realtime = await start("gateway", "realtime", files_url=raw_store.files_url)
    program, person = RestAgent(gateway, http, token), await sign_in(realtime, http)
    async with Receiver() as receiver, raw_store.store() as store:
        await store.prepare()
        await set_callback(gateway, receiver)
        question_id = (await program.ask(question="Why?", context=long, metadata={"run": 7}))["id"]
        await person.answer(question_id, long.strip())
        await program.request("GET", f"questions/{question_id}")
        await pack_now(raw_store, store, question_id)

        [worker] = await start("push-worker")
        await eventually(lambda: "unreadable" in worker.output)
        await worker.terminate()
        assert receiver.posts == []
        await start("push-worker", files_url=raw_store.files_url)

        [sent] = await receiver.gets(question_id)
    assert (sent["context"].strip(), sent["answer"], sent["metadata"]) == (long.strip(), long.strip(), {"run": 7})
    assert not sent["truncated"]


async def test_a_full_redis_still_calls_back_and_a_purge_takes_what_waits(start, own_redis, token, http):
    gateway, _ = await start("gateway", "push-worker")
    program = RestAgent(gateway, http, token)
    async with Receiver() as receiver:
        await set_callback(gateway, receiver)
        question_id = (await program.ask(question="Ship it?"))["id"]
        own_redis.client.config_set("maxmemory", 1)
        await program.request("DELETE", f"questions/{question_id}")
        await receiver.gets(question_id)
        own_redis.client.config_set("maxmemory", 0)

    await end(program)
    await gateway.cli("purge", "--token", "bootstrap", "--yes")
    removed = await gateway.cli("token", "callback", "bootstrap", "--remove")
    assert removed.stdout == "Removed the callback. Endings not sent: 0.\n"
    assert own_redis.client.keys("askrelay:callback*") == []
