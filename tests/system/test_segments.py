"""The audit trail's segments, on a folder and on a real S3 server. No service runs: the tests are the archivers."""

import asyncio
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from askrelay_core import archiver, objects
from askrelay_core.errors import ObjectMissing, ObjectStoreError
from askrelay_core.objects import open_objects
from askrelay_core.store import archiving
from askrelay_core.store.connection import Connection
from harness.stores import RawStore
from harness.trail import DAY_MS, drain, exported, load_trail


@pytest.fixture
def raw(own_redis, place):
    return RawStore(own_redis.url, files_url=place.url)


@pytest.fixture
async def store(raw):
    async with raw.store() as store:
        await store.prepare()
        yield store


def segments(raw):
    return raw.redis.zrange(raw.key("segments"), 0, -1)


def stored_segments(place):
    return [name.partition("/")[2] for name in place.names() if "/audit/" in name]


def pause_after_writing(monkeypatch):
    """Stops the next writer between its segment and its reference. Returns an event for that, and one to go on."""
    written, go_on, write = asyncio.Event(), asyncio.Event(), archiving.write_segment

    async def write_and_wait(*arguments):
        monkeypatch.setattr(archiving, "write_segment", write)
        segment = await write(*arguments)
        written.set()
        await go_on.wait()
        return segment

    monkeypatch.setattr(archiving, "write_segment", write_and_wait)
    return written, go_on


async def test_objects_are_put_read_listed_and_deleted(place):
    opened = open_objects(place.url)
    assert await opened.list("a/") == []
    for name in ("a/b/1", "a/2", "ab/3"):
        await opened.put(name, name.encode())
    await opened.delete("a/2")
    await opened.delete("a/2")

    [listed] = await opened.list("a/")
    assert (listed.name, listed.size, await opened.get("a/b/1")) == ("a/b/1", 5, b"a/b/1")
    assert -2 < listed.age_seconds < 60
    with pytest.raises(ObjectMissing, match="a/2"):
        await opened.get("a/2")


async def test_a_folder_takes_puts_while_deletes_remove_its_empty_subfolders(tmp_path):
    opened = open_objects(f"file://{tmp_path}")

    async def put_and_delete(name):
        for _ in range(10):
            await opened.put(name, name.encode())
            assert await opened.get(name) == name.encode()
            await opened.delete(name)

    await asyncio.gather(*(put_and_delete(f"a/b/c/{number}") for number in range(4)))
    assert await opened.list("") == []


async def test_a_topmost_folder_that_a_delete_removes_during_a_put_comes_back_private(tmp_path, monkeypatch):
    open_file, empty = Path.open, [tmp_path / "a"]
    empty[0].mkdir(mode=0o700)

    def open_after_a_delete(file, *arguments, **named):
        if empty:
            empty.pop().rmdir()
        return open_file(file, *arguments, **named)

    monkeypatch.setattr(Path, "open", open_after_a_delete)
    await open_objects(f"file://{tmp_path}").put("a/b/1", b"text")
    assert (empty, (tmp_path / "a").stat().st_mode & 0o777) == ([], 0o700)


async def test_a_folder_keeps_nothing_of_a_failed_put_and_nothing_outside_itself(tmp_path):
    opened = open_objects(f"file://{tmp_path}/files")
    await opened.put("a/b/1", b"kept")
    for name in ("a/b", "../outside", f"{tmp_path}/outside"):
        with pytest.raises(ObjectStoreError):
            await opened.put(name, b"hunter2")
    assert [file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()] == [b"kept"]


@pytest.mark.parametrize(
    ("url", "variables", "cause"),
    [
        ("s3://unmade", {}, "does not exist"),
        ("s3://askrelay/certificates", {"AWS_SECRET_ACCESS_KEY": "hunter2", "AWS_SESSION_TOKEN": "hunter2"}, "refused"),
        ("s3://askrelay", {"AWS_ENDPOINT_URL": "http://me:hunter2@127.0.0.1:1"}, "AWS_ENDPOINT_URL must be"),
        ("s3://askrelay/certificates", {"AWS_ENDPOINT_URL": "http://127.0.0.1:1/"}, "cannot be reached"),
    ],
)
async def test_a_failure_names_its_cause_and_no_secret(s3, monkeypatch, url, variables, cause):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    for call in (open_objects(url).get("a"), open_objects(url).put("a", b"")):
        with pytest.raises(ObjectStoreError, match=cause) as failure:
            await call
        assert ("hunter2" in failure.value.message, type(failure.value)) == (False, ObjectStoreError)


async def test_archivers_that_race_while_entries_come_lose_and_double_none(raw, store, place, monkeypatch):
    run = Connection.run_script

    async def twice(self, script, arguments):
        await run(self, script, arguments)
        return await run(self, script, arguments)

    monkeypatch.setattr(Connection, "run_script", twice)
    monkeypatch.setattr(archiving, "SEGMENT_BYTES", 300_000)
    async with raw.store() as second, raw.store() as third:
        for number in range(1, 9):
            load_trail(raw, 40, size=number * 2000)
            *_, records = await asyncio.gather(
                *map(drain, (store, second, third)), second.archive.empty_trash(at_once=True), exported(store)
            )
            assert len({(each["id"], each["event"]) for each in records}) == len(records) == number * 120

    await drain(store)
    await store.archive.empty_trash(at_once=True)
    assert (await exported(store), raw.redis.xlen(raw.key("audit"))) == (records, 0)
    assert stored_segments(place) == segments(raw)


async def test_a_trickle_makes_few_segments_and_an_export_starts_where_it_is_told(raw, store, place):
    for day in range(40, 0, -1):
        load_trail(raw, 1, days_ago=day, size=30_000)
        assert await store.segments.step()
    load_trail(raw, 1)
    assert not await store.segments.step()
    await store.archive.empty_trash(at_once=True)

    assert 1 <= len(stored_segments(place)) <= 3
    records = await exported(store)
    assert len(records) == 123
    assert await exported(store, round(time.time() * 1000 - 10.5 * DAY_MS)) == records[-33:]


async def test_a_large_tail_is_archived_at_once_and_the_small_one_after_it_is_not(raw, store):
    load_trail(raw, 1, size=1_000_000)
    while await store.sweep() == 0:
        pass
    assert await store.segments.step()
    # No sweep has run since, so the count still has the archived entries.
    load_trail(raw, 1)
    assert not await store.segments.step()


async def test_an_export_goes_on_when_its_next_segment_is_replaced(raw, store):
    load_trail(raw, 2)
    await drain(store)
    before, get = await exported(store), store.archive.get

    async def replace_and_get(name):
        del store.archive.get
        load_trail(raw, 2)
        await drain(store)
        await store.archive.empty_trash(at_once=True)
        return await get(name)

    store.archive.get = replace_and_get
    assert await exported(store) == before


async def test_retention_holds_across_segments_and_for_a_command_with_another_setting(raw, store, place):
    for days in (400, 40, 20, 1):
        load_trail(raw, 1, text=f"of day {days}.", days_ago=days, size=300_000 if days == 400 else 0)
        await drain(store)
    assert len(segments(raw)) == 2

    async def left():
        return [each["question"] for each in await exported(store) if each["event"] == "asked"]

    async with raw.store(audit_retention_days=500) as server:
        await server.prepare()
        await server.sweep()
        assert await left() == ["of day 400.", "of day 40.", "of day 20.", "of day 1."]
    async with raw.store(audit_retention_days=30) as server:
        await server.prepare()
        await server.sweep()
        assert await left() == ["of day 20.", "of day 1."]
        await server.segments.step()
        await server.archive.empty_trash(at_once=True)
    assert [days for days in (400, 40, 20, 1) if b"of day %d." % days in place.text()] == [20, 1]


async def test_a_purge_leaves_no_text_in_any_object_even_one_that_is_being_written(raw, store, place, monkeypatch):
    for token, text in (("noisy", "hunter2"), ("other", "Ship it?"), ("noisy", "hunter2")):
        await drain(store)
        load_trail(raw, 2, token=token, text=text, size=200_000)
    await store.archive.put("audit/left-by-a-crash", b"hunter2")
    if not place.server:
        place.client.put(f"{place.names()[0].partition('/')[0]}/audit/half", b"hunter2")
        [half] = place.client.prefix.glob("*/audit/half")
        half.rename(half.with_name("half#1"))
    before = await exported(store)

    written, go_on = pause_after_writing(monkeypatch)
    async with raw.store() as replica:
        frozen = asyncio.create_task(replica.segments.drain())
        await written.wait()
        assert await store.audit.erase_text("noisy") == 4
        await store.archive.remove_unreferenced(store.archive_jobs)
        go_on.set()
        assert await frozen is False

    assert b"hunter2" not in place.text()
    assert place.server or not list(place.client.prefix.rglob("*#*"))
    await drain(store)
    after = await exported(store)
    assert ("hunter2" in str(after), after[6:12]) == (False, before[6:12])
    assert [(each["at"], each["id"], each["person"]) for each in after] == [
        (each["at"], each["id"], each["person"]) for each in before
    ]


async def test_a_segment_that_was_swept_while_its_writer_was_frozen_gets_no_reference(raw, store, place, monkeypatch):
    load_trail(raw, 2)
    before, (written, go_on) = await exported(store), pause_after_writing(monkeypatch)
    frozen = asyncio.create_task(store.segments.drain())
    await written.wait()
    await store.archive.put("of-a-later-version/1", b"")
    await store.archive.sweep_orphans(store.archive_jobs, 3600)
    assert len(stored_segments(place)) == 1
    await store.archive.sweep_orphans(store.archive_jobs, -60)
    assert (stored_segments(place), await store.archive.get("of-a-later-version/1")) == ([], b"")

    go_on.set()
    assert (await frozen, await exported(store)) == (False, before)
    assert raw.redis.hget(raw.key("meta"), "format") == "1"


async def test_no_sweep_takes_the_objects_of_a_neighbour_or_of_a_redis_that_was_emptied(raw, store, place, monkeypatch):
    async def archive_and_sweep(raw, store):
        await store.prepare()
        load_trail(raw, 1)
        await drain(store)
        await store.archive.remove_unreferenced(store.archive_jobs)

    await archive_and_sweep(raw, store)
    first = place.contents()
    neighbour = RawStore(raw.url, "neighbour", place.url)
    async with neighbour.store() as other:
        await archive_and_sweep(neighbour, other)
    both, referenced = place.contents(), store.segments.referenced

    async def emptied_meanwhile(names):
        raw.redis.flushall()
        return await referenced(names)

    with monkeypatch.context() as patch:
        patch.setattr(store.segments, "referenced", emptied_meanwhile)
        await store.archive.sweep_orphans(store.archive_jobs, None)
    await archive_and_sweep(raw, store)
    assert first.items() < both.items() < place.contents().items()


@pytest.mark.parametrize("setting", ["none", "another place"])
async def test_a_process_that_cannot_see_the_archive_says_so_and_changes_nothing(raw, store, place, setting):
    load_trail(raw, 1, days_ago=2)
    await drain(store)
    load_trail(raw, 1, days_ago=1)
    before = await exported(store), place.contents()
    url, complaint = ("", "is not set here") if setting == "none" else (f"{place.url}/typo", "lacks this store's")

    async with raw.store(files_url=url) as lost:
        for work in (
            exported(lost),
            lost.segments.step(),
            lost.audit.erase_text("ci"),
            lost.archive.remove_unreferenced(lost.archive_jobs),
            lost.archive.put("bodies/1", b""),
        ):
            with pytest.raises(ObjectStoreError, match=complaint) as failure:
                await work
            assert "ASKRELAY_FILES_URL" in failure.value.message
            assert place.url in failure.value.message
    assert (await exported(store), place.contents()) == before


@pytest.mark.parametrize("harm", ["lost", "damaged"])
async def test_a_segment_that_is_lost_or_damaged_is_named_and_archiving_goes_on(raw, store, place, harm):
    load_trail(raw, 1, days_ago=2)
    await drain(store)
    [name] = [name for name in place.names() if "/audit/" in name]
    if harm == "lost":
        place.client.delete(name)
    else:
        place.client.put(name, place.contents()[name][:-20])

    load_trail(raw, 1)
    assert await store.segments.drain()
    with pytest.raises(ObjectMissing, match=harm) as failure:
        await exported(store)
    assert segments(raw)[0] in failure.value.message
    assert len(await exported(store, round(time.time() * 1000 - DAY_MS))) == 3


@pytest.mark.parametrize("is_rolled_back", [False, True])
async def test_the_archiver_sweeps_orphans_unless_redis_is_an_older_snapshot(
    raw, store, place, monkeypatch, is_rolled_back
):
    for _ in range(2):
        snapshot = segments(raw)
        load_trail(raw, 1)
        await drain(store)
    await store.archive.empty_trash(at_once=True)
    await store.archive.put("audit/left-by-a-crash", b"")
    expected = stored_segments(place) if is_rolled_back else segments(raw)
    if is_rolled_back:
        raw.redis.delete(raw.key("segments"))
        raw.redis.zadd(raw.key("segments"), dict.fromkeys(snapshot, 0))

    monkeypatch.setattr(objects, "time", SimpleNamespace(time=lambda: time.time() + 7200))
    await archiver.Archiver(store)._sweep_orphans()
    assert stored_segments(place) == expected
