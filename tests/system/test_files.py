"""Files across replicas, outages, backups and releases, in a folder and on S3."""

import asyncio
import io

import aiohttp
import pytest

from askrelay_core import limits
from askrelay_core.backup import read_backup, write_backup
from askrelay_core.errors import ObjectMissing
from harness.files import download, noise, try_upload, upload
from harness.people import sign_in
from harness.rest import RestAgent
from harness.stores import RawStore

LARGE = b"\0" + noise(2 * limits.FILE_PART_BYTES)


async def backup_of(store, on_lost=None):
    file = io.BytesIO()
    await write_backup(store.snapshots.records(2, on_lost), 2, file)
    return io.BytesIO(file.getvalue())


async def test_files_cross_replicas_and_come_back_from_a_backup(start, own_redis, place, http, token):
    gateway, realtime = await start("gateway", "realtime", files_url=place.url, env=place.variables)
    agent, person, raw = RestAgent(gateway, http, token), await sign_in(realtime, http), RawStore(own_redis.url)
    assert "withoutFiles" not in await person.get("/api/session")
    assert raw.redis.hget(raw.key("meta"), "format") == "1"
    asked, answered, loose = await upload(agent, LARGE), await upload(person, b"mine"), await upload(agent, b"loose")
    assert raw.redis.hget(raw.key("meta"), "format") == "2"
    question = await agent.ask(question="Q", attachments=[asked["id"]])
    await agent.request("POST", "notices", {"message": "M", "attachments": [asked["id"]]})
    await person.answer(question["id"], "A", attachments=[answered["id"]])

    async with raw.store(files_url=place.url) as store:
        backup = await backup_of(store)
        assert sum(record.name.startswith("files/") for record in read_backup(io.BytesIO(backup.getvalue()))) == 4
        await store.restoring.restore(read_backup(backup), replace=True)
        await store.archive.remove_unreferenced(store.object_kinds)

        for who in (agent, person):
            assert [(await download(who, file)).body for file in (asked, answered)] == [LARGE, b"mine"]
        assert (await download(agent, loose)).status == 404
        assert sorted(map(int, raw.redis.hvals(raw.key("quota")))) == [65_536, len(LARGE)]
        assert not raw.redis.exists(raw.key("uploads"))

        await store.archive.delete(f"files/{answered['id']}.0")
        assert b"has lost" in (await download(agent, answered)).body
        with pytest.raises(ObjectMissing):
            await backup_of(store)
        lost = []
        await backup_of(store, lost.append)
        assert len(lost) == 1

        await store.prepare()
        await store.purging.run(await store.purging.plan("bootstrap"))
    assert [name for name in place.names() if "/files/" in name] == []
    assert not raw.redis.exists(raw.key("quota"))


async def test_an_upload_during_an_outage_of_s3_says_so_and_holds_no_room(start, own_redis, s3, http, token):
    [gateway] = await start("gateway", files_url=s3.url("outage"), env=s3.variables)
    agent, raw = RestAgent(gateway, http, token), RawStore(own_redis.url)
    await upload(agent, b"before")

    async def broken_off():
        yield LARGE
        while raw.redis.zcard(raw.key("uploads")) < 2:  # noqa: ASYNC110
            await asyncio.sleep(0.02)
        s3.kill()
        yield LARGE

    reply = await try_upload(agent, broken_off())
    assert (reply.status, "is away" in reply.body["error"]["message"]) == (503, True)
    assert raw.redis.hvals(raw.key("quota")) == ["65536"]
    await agent.ask(question="A question with no files is still taken")


async def test_a_download_that_fails_part_way_is_cut_off_and_the_log_says_why(start, tmp_path, http, token):
    folder = tmp_path / "objects"
    folder.mkdir()
    [gateway] = await start("gateway", files_url=f"file://{folder}")
    agent = RestAgent(gateway, http, token)
    file = await upload(agent, LARGE)
    # The last part, which is the smallest.
    min(folder.rglob(f"{file['id']}*"), key=lambda part: part.stat().st_size).unlink()

    with pytest.raises(aiohttp.ClientPayloadError):
        await download(agent, file)
    assert ("a download was cut off" in gateway.output, "Traceback" in gateway.output) == (True, False)


async def test_with_no_object_store_files_are_refused_and_the_format_stays(start, own_redis, http, token):
    gateway, realtime = await start("gateway", "realtime")
    person, raw = await sign_in(realtime, http), RawStore(own_redis.url)
    for who in (person, RestAgent(gateway, http, token)):
        reply = await try_upload(who, b"x")
        assert (reply.status, "ASKRELAY_FILES_URL" in reply.body["error"]["message"]) == (422, True)
    assert (await person.get("/api/session"))["withoutFiles"] is True
    assert raw.redis.hget(raw.key("meta"), "format") == "1"


async def test_a_body_of_unknown_length_is_stopped_at_the_limit(server, http, raw_store):
    async def endless():
        for _ in range(26):
            yield bytes(2**20)

    assert (await try_upload(RestAgent(server, http), endless())).status == 413
    assert not raw_store.redis.exists(raw_store.key("quota"))


async def test_a_messages_files_are_in_a_backup_and_go_with_a_purge(start, own_redis, tmp_path, http, token):
    objects = tmp_path / "objects"
    gateway, realtime = await start("gateway", "realtime", files_url=f"file://{objects}")
    agent, person, raw = RestAgent(gateway, http, token), await sign_in(realtime, http), RawStore(own_redis.url)
    outsider, question = await person.add("outsider"), (await agent.ask(question="Q"))["id"]
    notice = (await agent.request("POST", "notices", {"message": "M"})).body["id"]
    await agent.request("GET", "messages?agent=nightly")
    files = []
    for on, subject in ("questions", question), ("notices", notice), ("agents", await person.agent_id("nightly")):
        files.append(await upload(person, b"hunter2", "hunter2.txt"))
        await person.write(on, subject, "hunter2", attachments=[files[-1]["id"]])
    await person.decline(question)

    async with raw.store(files_url=f"file://{objects}") as store:
        await store.restoring.restore(read_backup(await backup_of(store)), replace=True)
        await store.archive.remove_unreferenced(store.object_kinds)
        for file in files:
            assert [(await download(who, file)).status for who in (agent, person, outsider)] == [200, 200, 404]

        await store.prepare()
        # The first release's retention erases a notice like this, and leaves its replies.
        raw.redis.zrem(raw.key("notices"), notice)
        raw.redis.delete(raw.key("notice", notice))
        await store.purging.run(await store.purging.plan("bootstrap"))
    assert "hunter2" not in str(await person.audit())
    assert raw.redis.keys(raw.key("message", "*")) == raw.redis.keys(raw.key("file", "*")) == []
    assert list(objects.glob("**/files/*")) == []
