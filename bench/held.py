"""What waiting agents cost."""

import asyncio
import gc
import multiprocessing
import statistics
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import uvloop

from clients import http_session, p99
from crowd import Crowd
from figures import FULL_WINDOW, GROWTH_LIMIT
from harness.agents import LEGACY, MODERN
from harness.people import sign_in
from harness.released import RELEASE, install_release
from harness.waiting import eventually
from probe import Probe
from servers import ASGI, ASKRELAY, SDK, growth, running

HELD = 10_000
_MEMORY_LIMITS = {LEGACY: 0.33, MODERN: 0.7}
_ASGI_MEMORY_LIMIT = 1.4
_SHORT_HOLDS_LIMIT = 0.6
_PROGRESS_SECONDS = 30
_SHORT_HOLD_SECONDS = 50


async def memory(run):
    """Resident memory that a held call adds, from 100 held to 1,000 and to 10,000.

    It counts `serve` and the store, and not the kernel's sockets. Each call has its own connection and a question of
    200 characters, and on askrelay its own session. Every figure is from a new process that has never held more, so
    no freed memory hides growth. The first 100 calls warm it, and stay. For a baseline the tool sleeps.
    The baselines run once, since they are slow to fill and do nothing in the background that could vary.
    """
    for revision, limit in _MEMORY_LIMITS.items():
        _, baseline = await _kb_per_call(run, SDK, revision)
        _, floor = await _kb_per_call(run, ASGI, revision)
        for _ in range(run.repeats):
            few, many = await _kb_per_call(run, ASKRELAY, revision)
            run.ratio(f"memory per held call to the SDK's, {revision}", many, baseline, limit)
            run.ratio(f"memory per held call to bare ASGI's, {revision}", many, floor, _ASGI_MEMORY_LIMIT)
            run.ratio(f"memory per held call, 10,000 held to 1,000, {revision}", many, few, GROWTH_LIMIT)


async def _kb_per_call(run, subject, revision):
    warm, costs = run.scaled(HELD // 100), []
    async with running(subject) as server, http_session() as http, Crowd(server, http, revision) as crowd:
        await crowd.grow_to(warm)
        before = await server.memory()
        for size, label in ((HELD // 10, " at 1,000"), (HELD, "")):
            await crowd.grow_to(run.scaled(size, least=len(crowd) + 1))
            parts = [grown / (len(crowd) - warm) / 1000 for grown in growth(before, await server.memory())]
            await crowd.check()
            costs.append(run.cost(f"per held call{label}, {revision}, {subject}", parts, "KB"))
    return costs


async def waiting(run):
    """CPU of `serve` and the store with 10,000 on long holds, and the time from answer to result beside them.

    The agents arrive evenly over 30 s and ask for progress. CPU is read over windows of 30 s, which hold whole periods
    of progress and of lease renewal. CPU per call is net of the idle server's; at 1,000 held it has one window.
    The times are of 40 answers a second to further calls, from another process, each counted from when it was due:
    over a window with the 10,000 held, and over a third of one before any is. Every agent must have had its progress,
    and every card must show as waiting.
    """
    async with running() as server, http_session() as http, Crowd(server, http) as crowd:
        person = await sign_in(server, http)
        with Probe(server, person) as probe:
            alone = [await _p99(run, probe, "none held", run.window / 3) for _ in range(run.repeats)]
            before = await server.memory()
            idle = run.cost("CPU, none held", await server.percent_of_a_core(run.window / 3), "% of a core")

            async def net_per_call(name):
                await server.quiet()
                return (await _watch(run, server, crowd, name) - idle) / len(crowd)

            await crowd.grow_to(run.scaled(HELD // 10), run.window / 10)
            few = await net_per_call("1,000 held")
            await crowd.grow_to(run.scaled(HELD, least=len(crowd) + 1), run.window * 0.9)
            for _ in range(run.repeats):
                many = await net_per_call("10,000 held")
                run.target("CPU with 10,000 on long holds", idle + many * len(crowd), 5, "% of a core")
                run.ratio("CPU per held call, 10,000 held to 1,000", many, few, GROWTH_LIMIT)
            grown = growth(before, await server.memory())
            run.cost("memory per held call after these windows", [part / len(crowd) / 1000 for part in grown], "KB")
            for base in alone:
                beside = await _p99(run, probe, "10,000 held", run.window)
                run.ratio("p99 from answer to result, 10,000 held to none", beside, base, 2)
        await crowd.check()
        assert all(question["waiting"] for question in await person.questions()), "a lease has lapsed"


async def _watch(run, server, crowd, name):
    def progress():
        return sum(waiter.progress for waiter in crowd.waiters)

    before = progress()
    share = run.cost(f"CPU, {name}", await server.percent_of_a_core(run.window), "% of a core")
    each = run.figure(f"progress notifications a call in the window, {name}", (progress() - before) / len(crowd), "")
    await crowd.check()
    # A few fall just outside either end of the window.
    assert each >= 0.9 * (run.window // _PROGRESS_SECONDS), "the agents did not get their progress"
    return share


async def _p99(run, probe, name, seconds):
    times, lateness = await probe.times(seconds)
    run.figure(f"answer to result, {name}, median", statistics.median(times), "ms")
    run.figure(f"the client's own lateness, {name}, p99", p99(lateness), "ms")
    return run.figure(f"answer to result, {name}, p99", p99(times), "ms")


async def short_holds(run):
    """CPU of `serve` and the store with 10,000 on holds of 50 s, each followed at once by `wait_for_answer`.

    The agents arrive evenly over one hold, so 200 holds end in each second. It is read once, over 30 s. The last
    release has a crowd of its own at the same time, so both meet the same speed of the machine.
    """
    spawn = multiprocessing.get_context("spawn")
    # Two crowds in one process would need twice the open files.
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, spawn) as other_process:
        at_release = other_process.submit(_short_holds_apart, run, install_release(Path(folder)))
        readings = await asyncio.gather(_short_holds(run), asyncio.wrap_future(at_release))
    costs = []
    for (parts, ended), label in zip(readings, ("", f", at {RELEASE}"), strict=True):
        costs.append(run.cost(f"CPU, 10,000 on 50 s holds{label}", parts, "% of a core"))
        run.figure(f"holds that ended{label}", ended / run.window, "a second")
    run.ratio(f"CPU with 10,000 on 50 s holds, to that at {RELEASE}", *costs, _SHORT_HOLDS_LIMIT)


async def _short_holds(run, **settings):
    """Returns each process's share of a core over one window, and how many holds ended in it."""
    hold = _SHORT_HOLD_SECONDS * run.window / FULL_WINDOW
    async with running(**settings) as server, http_session() as http, Crowd(server, http, hold=f"{hold:.3f}") as crowd:
        await crowd.grow_to(run.scaled(HELD), hold)

        def holds():
            return sum(waiter.holds for waiter in crowd.waiters)

        before = holds()
        parts = await server.percent_of_a_core(run.window)
        ended = holds() - before
        await crowd.check()
        assert ended or run.window < FULL_WINDOW, "no hold ended"
        # One stall can bunch the agents so that every hold ends after a short window.
        await eventually(lambda: holds() > before)
        return parts, ended


def _short_holds_apart(run, program):
    # As in run.py, so that this client is as quick as the other.
    gc.set_threshold(50_000)
    return uvloop.run(_short_holds(run, program=program))
