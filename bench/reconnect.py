"""A gateway dies under a crowd."""

import asyncio
import secrets
import tempfile
import time
from contextlib import AsyncExitStack
from pathlib import Path
from types import SimpleNamespace

import aiohttp

from clients import each, http_session, text_of
from crowd import Crowd
from harness.people import sign_in
from harness.processes import Askrelay, RedisServer
from harness.stores import open_store
from held import HELD
from servers import ASKRELAY, RAISED_LIMITS, cpu_seconds, growth, resident_bytes
from texts import answer_to

# What a host does with a broken stream.
_TRIES, _RETRY_SECONDS = 2, 3
_PATIENCE_SECONDS = 60


async def reconnect(run):
    """10,000 waiters resume on a second gateway, all at once, when theirs is killed with SIGKILL.

    The services are separate processes on one Redis. The calls are of revision 2025-11-25, since the later one cannot
    resume. Each waiter tries twice, and is served if its stream opens within 60 s; the time runs from the kill until
    the last has opened, and includes this client's own work. Each repeat kills the gateway that they have moved to.
    At the end every question is answered, and a waiter is lost unless it receives its own answer.
    """
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        redis, token = RedisServer(folder / "redis"), secrets.token_hex(16)
        stack.callback(redis.kill)
        await redis.start()

        def start(service):
            process = Askrelay(folder, service, redis_url=redis.url, bootstrap_token=token, **RAISED_LIMITS)
            return stack.enter_async_context(process)

        gateway, realtime, _ = [await start(service) for service in ("gateway", "realtime", "push-worker")]
        store = await stack.enter_async_context(open_store(redis.url))
        http = await stack.enter_async_context(http_session())
        first = SimpleNamespace(url=gateway.url, token=token, subject=ASKRELAY, store=store)
        crowd = await stack.enter_async_context(Crowd(first, http))
        await crowd.grow_to(run.scaled(HELD))
        await crowd.check()

        def cpu_of(gateway):
            return cpu_seconds(gateway.pid), cpu_seconds(redis.pid), time.process_time()

        served = crowd.waiters
        for _ in range(run.repeats):
            dying, gateway = gateway, await start("gateway")
            cpu_before, killed_at = cpu_of(gateway), time.perf_counter()
            dying.kill()
            tries = await asyncio.gather(*(_resume(waiter, gateway) for waiter in served))
            run.figure("from the kill until the last has resumed", time.perf_counter() - killed_at, "s")
            for whose, used in zip(
                ("new gateway's", "store's", "client's"), growth(cpu_before, cpu_of(gateway)), strict=True
            ):
                run.figure(f"the {whose} CPU in that time", used, "s")
            run.figure("needed a second try", tries.count(2), "waiters")
            run.figure("the new gateway's resident memory", resident_bytes(gateway.pid) / 1e6, "MB")
            served = [waiter for waiter, took in zip(served, tries, strict=True) if took]
        run.target("waiters not served, of 10,000 whose gateway is killed", len(crowd) - len(served), 0, "waiters")
        lost = await _answer_all(await sign_in(realtime, http), crowd)
        run.target("waiters lost, of 10,000 whose gateway is killed", lost, 0, "waiters")


async def _resume(waiter, gateway):
    """The number of tries that it took, or 0."""
    await asyncio.gather(waiter.ending, return_exceptions=True)
    waiter.stream.close()
    waiter.agent.move_to(gateway)
    for attempt in range(1, _TRIES + 1):
        try:
            stream = await asyncio.wait_for(waiter.agent.resume(waiter.last_event_id), _PATIENCE_SECONDS)
            if stream.response.status == 200:
                await waiter.follow(stream)
                return attempt
            stream.close()
        except (aiohttp.ClientError, TimeoutError):
            pass
        await asyncio.sleep(_RETRY_SECONDS)
    return 0


async def _answer_all(person, crowd):
    """Returns how many waiters did not get their answer."""
    await each(await person.questions(), lambda card: person.answer(card["id"], answer_to(card["question"])))
    await asyncio.wait([waiter.ending for waiter in crowd.waiters], timeout=_PATIENCE_SECONDS)

    def has_its_answer(waiter):
        result = waiter.ending.done() and not waiter.ending.exception() and waiter.ending.result()
        return bool(result) and text_of(result) == answer_to(waiter.question)

    return len(crowd) - sum(map(has_its_answer, crowd.waiters))
