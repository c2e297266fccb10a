"""What a program keeps on /v1 (an approval, its metadata, its token's lists) across packing, a restore and a purge."""

import gzip

from askrelay_client import AsyncClient
from harness.packing import pack_now
from harness.people import sign_in
from harness.processes import Askrelay
from harness.stores import RawStore

INPUT, EDITED = {"text": "é long " * 20_000}, {"text": "edited " * 10_000}
METADATA = {"thread": "the-programs-own " * 10}


async def listed(client):
    lists = [await client.list_questions(status) for status in ("pending", "settled")]
    return [[(question["id"], question.get("metadata")) for question in each] for each in lists]


async def test_an_approval_and_its_metadata_are_packed_restored_and_purged(start, own_redis, token, http, tmp_path):
    raw_store = RawStore(own_redis.url, files_url=f"file://{tmp_path / 'objects'}")
    gateway, realtime = await start("gateway", "realtime", files_url=raw_store.files_url)
    client, person = AsyncClient(gateway.url, token), await sign_in(realtime, http)
    ended, pending = [await client.submit_approval("write", INPUT, metadata=each) for each in (METADATA, {"n": 2})]
    answered = await person.answer(ended, {"behavior": "allow", "updatedInput": EDITED})
    assert answered.status == 200, answered.body
    await client.wait(ended)
    async with raw_store.store() as store:
        await store.prepare()
        await pack_now(raw_store, store, ended)
    await gateway.cli("backup", tmp_path / "backup")

    copy = Askrelay(tmp_path / "copy", "serve", "--no-open")
    await copy.cli("restore", tmp_path / "backup")
    async with copy:
        restored = AsyncClient(copy.url, token)
        assert await listed(restored) == [[(pending, {"n": 2})], [(ended, METADATA)]]
        for answer in (await restored.wait(ended), await restored.cancel(ended)):
            assert (answer.input, answer.question["permission"]["input"], answer.metadata) == (EDITED, INPUT, METADATA)

    await gateway.cli("purge", "--token", "bootstrap", "--yes")
    assert await listed(client) == [[(pending, {"n": 2})], []]
    await gateway.cli("backup", tmp_path / "purged")
    kept = [b"the-programs-own" in gzip.decompress((tmp_path / name).read_bytes()) for name in ("backup", "purged")]
    assert kept == [True, False]
