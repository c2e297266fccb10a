"""The endless readers end at a cancel, whenever it comes. Otherwise their process would never stop."""

import asyncio

import pytest

from harness.stores import RawStore

TICKS = range(12)


async def ends_when_cancelled(task, ticks):
    for _ in range(ticks):
        await asyncio.sleep(0)
    task.cancel()
    await asyncio.wait([task], timeout=10)
    ended = task.done()
    while not task.done():
        task.cancel()
        await asyncio.wait([task], timeout=0.1)
    return ended


@pytest.mark.slow
async def test_the_streams_reader(own_redis):
    raw_store, handled = RawStore(own_redis.url), asyncio.Event()

    async def handle(_):
        handled.set()

    async with raw_store.store() as store:
        for ticks in TICKS:
            task = asyncio.create_task(store.events.handle("group", handle))
            # The second entry finds the reader past its start, and going from one read to the next.
            for _ in range(2):
                handled.clear()
                raw_store.redis.xadd(raw_store.key("events"), {"kind": "question"})
                await handled.wait()
            assert await ends_when_cancelled(task, ticks), ticks


async def test_a_channels_reader(own_redis):
    async def read(store):
        async for _ in store.events.wake_ups():
            pass

    for ticks in TICKS:
        async with RawStore(own_redis.url).store() as store:
            # With a connection in the pool, subscribing starts within the first ticks.
            await store._connection.redis.ping()
            assert await ends_when_cancelled(asyncio.create_task(read(store)), ticks), ticks
