"""What a question costs from its ask to its result."""

import asyncio
import statistics
import tempfile
import time
from contextlib import AsyncExitStack
from pathlib import Path

from clients import AGENTS, Call, desk_of, echo, http_session, keep_busy, new_agent, p99, text_of
from harness.agents import LEGACY, MODERN
from harness.people import sign_in
from harness.processes import RedisServer
from servers import ASGI, ASKRELAY, SDK, Serve, growth, running
from texts import answer_to, words

_WARM_UP = 20
_SLOW_DISK_MS = 30


async def cpu(run):
    """CPU for each of 1,000 calls, with 16 agents at once on connections that they keep.

    For askrelay a call is the whole round trip: the ask, its card on a socket, the answer over HTTP and the result.
    It counts user and system time of `serve` and of the store, until both are quiet again. The push worker reads every
    event, but no device is subscribed, so it sends nothing. For a baseline a call is one echo. Each server is warmed
    with 500 calls, and they take turns within a repeat. Every result is compared with what was sent.
    """
    count, echoes = run.scaled(1000, least=AGENTS), []
    async with AsyncExitStack() as stack:
        http = await stack.enter_async_context(http_session())
        ours, *baselines = [await stack.enter_async_context(running(subject)) for subject in (ASKRELAY, SDK, ASGI)]
        desk = await stack.enter_async_context(desk_of(await sign_in(ours, http)))
        trips = {ours: desk.round_trip} | dict.fromkeys(baselines, echo)
        for revision in (LEGACY, MODERN):
            agents = {server: [await new_agent(server, http, revision) for _ in range(AGENTS)] for server in trips}
            for server, trip in trips.items():
                await keep_busy(agents[server], count // 2, trip)
                await server.quiet()
            for repeat in range(run.repeats):
                costs = {}
                for server, trip in trips.items():
                    parts = await server.cpu_ms_each(count, keep_busy(agents[server], count, trip))
                    costs[server.subject] = run.cost(f"per call, {revision}, {server.subject}", parts, "ms")
                if revision == LEGACY:
                    echoes.append(costs[SDK])
                name = f"CPU per round trip on {revision}, to the SDK's echo on {LEGACY}"
                run.ratio(name, costs[ASKRELAY], echoes[repeat], 0.8)


async def latency(run):
    """Time from sending an ask to its event on a socket, and from sending the answer to the call's result.

    There are 200 questions in a repeat, one at a time, on an otherwise idle server. Drawing the card is left out.
    """
    async with running() as server, http_session() as http, desk_of(await sign_in(server, http)) as desk:
        for revision in (LEGACY, MODERN):
            agent = await new_agent(server, http, revision)
            for number in range(_WARM_UP):
                await desk.round_trip(agent, words(number))
            for _ in range(run.repeats):
                rounds = [await _timed_trip(desk, agent, words(number)) for number in range(run.scaled(200))]
                for name, samples in zip(("ask to card", "answer to result"), zip(*rounds, strict=True), strict=True):
                    run.figure(f"{name}, {revision}, median", statistics.median(samples), "ms")
                    run.figure(f"{name}, {revision}, p99", p99(samples), "ms")


async def fsyncs(run):
    """The writes to disk that a lone round trip waits for, from the ask to its card and from the answer to the result.

    Redis is made to sleep for 30 ms before each write of its file. The figure is the median time of 10 trips, less the
    same with no sleep, in whole sleeps.
    """
    with tempfile.TemporaryDirectory() as folder:
        redis = RedisServer(Path(folder), "--enable-debug-command", "local")
        try:
            await redis.start()
            async with (
                Serve(Path(folder), redis_url=redis.url) as server,
                http_session() as http,
                desk_of(await sign_in(server, http)) as desk,
            ):
                agent, medians = await new_agent(server, http), []
                for sleep_ms in (0, _SLOW_DISK_MS):
                    redis.client.execute_command("DEBUG", "AOF-FLUSH-SLEEP", sleep_ms * 1000)
                    numbers, pause = range(run.scaled(10, least=3)), 0.01 + 25 * sleep_ms / 1000
                    trips = [await _timed_trip(desk, agent, words(number), pause) for number in numbers]
                    medians.append([statistics.median(samples) for samples in zip(*trips, strict=True)])
        finally:
            redis.kill()
    steps = zip(("ask to card", "answer to result"), growth(*medians), strict=True)
    waits = [run.figure(name, round(slower / _SLOW_DISK_MS), "fsyncs") for name, slower in steps]
    run.target("fsyncs that a lone round trip waits for", sum(waits), 2, "fsyncs")


async def _timed_trip(desk, agent, question, pause=0.01):
    # A person never answers within the ask's own after-effects, nor does an agent ask again.
    await asyncio.sleep(pause)
    asked_at = time.perf_counter()
    asking = asyncio.create_task(agent.start(question=question))
    question_id = await desk.card(question)
    to_card = (time.perf_counter() - asked_at) * 1000
    stream = await asking
    await asyncio.sleep(pause)
    return to_card, await answer_to_result(desk, stream, question_id, question, time.perf_counter())


async def answer_to_result(desk, stream, question_id, question, since):
    """Answers a held call, and returns the milliseconds from `since` until its result has been read."""
    answering = asyncio.create_task(desk.answer(question_id, question))
    result = await Call().result(stream)
    took = (time.perf_counter() - since) * 1000
    await answering
    assert text_of(result) == answer_to(question), result
    return took
