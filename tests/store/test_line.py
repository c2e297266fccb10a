"""What becomes of a process's connections to Redis when the other end changes or misbehaves."""

import asyncio
from urllib.parse import urlsplit

import pytest
from redis.exceptions import RedisError

from askrelay_core.store.client import new_client
from askrelay_core.store.line import Line, pack

PING = pack(("PING",))


async def test_a_new_primary_closes_the_old_ones_lines_and_a_slower_lookup_closes_no_more(own_redis, monkeypatch):
    port = urlsplit(own_redis.url).port
    old, new = ("localhost", port), ("127.0.0.1", port)
    lookups = [asyncio.Future() for _ in range(3)]
    coming, asked = iter(lookups), asyncio.Event()

    def discover_master(_):
        asked.set()
        return next(coming)

    async with new_client(
        own_redis.url.replace("redis://", "redis+sentinel://").removesuffix("/0") + "/name"
    ) as client:
        pool = client.connection_pool
        monkeypatch.setattr(pool.sentinel_manager, "discover_master", discover_master)
        lookups[0].set_result(old)
        to_old = await Line.open(pool)

        asked.clear()
        slow = asyncio.create_task(Line.open(pool))
        await asked.wait()
        lookups[2].set_result(new)
        quick = await Line.open(pool)
        lookups[1].set_result(new)

        assert [await line.exchange(PING) for line in (await slow, quick)] == [["PONG"], ["PONG"]]
        with pytest.raises(RedisError):
            await to_old.exchange(PING)


async def test_bytes_that_are_no_reply_give_an_error_after_which_the_readers_connect_again(own_redis):
    async with new_client(own_redis.url) as client:
        line = await Line.open(client.connection_pool)
        line.data_received(b"HTTP/1.1 502 Bad Gateway\r\n")
        with pytest.raises(RedisError):
            await line.receive(1)
        await line.close()
