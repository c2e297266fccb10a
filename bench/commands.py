"""What the commands cost that run once for each agent or each notice."""

import asyncio
import shutil
import sys
import time
from contextlib import asynccontextmanager

import psutil

from clients import http_session
from harness.people import sign_in
from harness.stdio import StdioHost
from harness.waiting import eventually
from servers import BASELINES, resident_bytes, running
from texts import words

# For each repeat, since one launch is short and varies much.
_LAUNCHES = 3
_SETTLE_SECONDS = 0.5


@asynccontextmanager
async def _listed(server, **options):
    """Starts a stdio server as a host does. Yields the host, and the seconds until it had the list of tools."""
    began = time.perf_counter()
    async with StdioHost(server, **options) as host:
        assert await host.tools()
        yield host, time.perf_counter() - began


async def _megabytes(host):
    """The memory of a host's server, once any program that it started for the call has ended."""
    await asyncio.sleep(_SETTLE_SECONDS)
    await eventually(lambda: not psutil.Process(host.process.pid).children(), timeout=60)
    return resident_bytes(host.process.pid) / 1e6


async def _bridge(server, person):
    async with _listed(server, BROWSER=shutil.which("true")) as (host, seconds):
        call = host.start(question=words(1), progress=1)
        card = await person.card()
        memory = await _megabytes(host)
        await person.answer(card["id"], "Yes")
        assert (await call.outcome())["answer"] == "Yes"
    return seconds, memory


async def _bare_sdk(server):
    async with _listed(server, command=[sys.executable, BASELINES / "stdio.py"]) as (host, seconds):
        host.start("sleep", progress=1)
        await eventually(lambda: host.notifications)
        return seconds, await _megabytes(host)


async def _notify(server):
    began = time.perf_counter()
    process = await asyncio.create_subprocess_exec(server.program, "notify", "Built.", env=server.env)
    assert await process.wait() == 0
    return time.perf_counter() - began


async def stdio(run):
    """`askrelay stdio` and `askrelay notify`, against a stdio server on the bare SDK.

    A stdio server is timed from its launch, through `initialize`, until its reply to `tools/list`. Its memory is its
    resident memory while it then holds one call. `notify` is timed from its launch until it has exited. The local
    server is already running, as it is for every host but the first. One launch of each is not counted.
    """
    async with running() as server, http_session() as http:
        person = await sign_in(server, http)

        async def one_of_each():
            found = []
            for launch in (lambda: _bridge(server, person), lambda: _bare_sdk(server), lambda: _notify(server)):
                await server.quiet()
                found.append(await launch())
            return found

        await one_of_each()
        for _ in range(_LAUNCHES * run.repeats):
            (listing, memory), (bare_listing, bare_memory), notice = await one_of_each()
            run.figure("until the tools are listed, askrelay", listing, "s")
            run.figure("until the tools are listed, bare SDK", bare_listing, "s")
            run.figure("memory with a call held, askrelay", memory, "MB")
            run.figure("memory with a call held, bare SDK", bare_memory, "MB")
            run.figure("askrelay notify", notice, "s")
            run.ratio("stdio's time to list its tools to the SDK's", listing, bare_listing, 0.35)
            run.ratio("stdio's memory to the SDK's", memory, bare_memory, 0.5)
            run.ratio("notify's time to the SDK's listing", notice, bare_listing, 0.35)
