"""How long the server takes to start."""

import asyncio
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from clients import desk_of, http_session, new_agent, words
from harness.files import upload
from harness.people import redeem
from harness.processes import environment
from harness.released import RELEASE, install_release
from harness.rest import RestAgent
from servers import running

# What the three services and the command use, by the modules that they use.
_LIBRARIES = """
aiohttp click cryptography.hazmat.primitives.serialization dotenv fastapi filelock httptools
mcp.server.lowlevel mcp.server.streamable_http_manager platformdirs prometheus_client pydantic_settings pywebpush
redis.asyncio socketio structlog uvicorn uvloop websockets
""".split()  # noqa: SIM905
# For each repeat, since one launch is short and varies much.
_LAUNCHES = 2
_RELEASE_LIMIT = 1.1


class _Launch(NamedTuple):
    seconds: float
    megabytes: float


async def _first_line(command, env):
    """The seconds from starting a program until it has written a line. Its exit is not timed."""
    began, pipe = time.perf_counter(), asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(*map(str, command), env=env, stdin=pipe, stdout=pipe, stderr=pipe)
    try:
        line = await asyncio.wait_for(process.stdout.readline(), 90)
        took = time.perf_counter() - began
        process.stdin.close()
        _, errors = await asyncio.wait_for(process.communicate(), 90)
    finally:
        if process.returncode is None:
            process.kill()
    assert line, errors.decode()
    return took


async def start(run):
    """A warm `askrelay serve`, from its launch until /ready answers, in turns with the last release's.

    Warm means that the bytecode is cached and the data folder exists. The store is stopped, and its start counts. No
    channel or provider is set. A Python that only imports the libraries takes a turn too. The first round trip includes
    a sign-in, a socket and `initialize`, and shows work that a start has put off. Memory is the resident memory of
    `serve` and the store after that. This version first takes a file too, so that its use of the object store counts.
    """
    importing = [sys.executable, "-c", f"import {', '.join(_LIBRARIES)}; print(flush=True)"]
    await _first_line(importing, environment())
    with tempfile.TemporaryDirectory() as folder:
        async with running() as current, running(program=install_release(Path(folder))) as release:
            for server in (current, release):
                await server.terminate()
            for _ in range(_LAUNCHES * run.repeats):
                imports = run.figure("importing the libraries", await _first_line(importing, environment()), "s")
                new = await _launch(run, current, "", takes_a_file=True)
                old = await _launch(run, release, f", at {RELEASE}", takes_a_file=False)
                run.ratio("a warm start to importing its libraries", new.seconds, imports, 1.3)
                run.ratio(f"a warm start to that at {RELEASE}", new.seconds, old.seconds, _RELEASE_LIMIT)
                run.target("memory of a warm serve and its store", new.megabytes, 150, "MB")
                run.ratio(f"memory of a warm serve to that at {RELEASE}", new.megabytes, old.megabytes, _RELEASE_LIMIT)


async def _launch(run, server, label, *, takes_a_file):
    """Starts a server that has run before, uses it once, and stops it."""
    old_store, began = server.store_pid, time.perf_counter()
    await server.start()
    ready = run.figure(f"until ready{label}", time.perf_counter() - began, "s")
    run.cost(f"CPU until ready{label}", server.cpu(), "s")
    assert server.store_pid != old_store, "the store was not started anew"
    code = (await server.pair())["code"]
    async with http_session() as http:
        began = time.perf_counter()
        async with desk_of(await redeem(server.url, http, code)) as desk:
            await desk.round_trip(await new_agent(server, http), words(1))
            run.figure(f"the first round trip{label}", (time.perf_counter() - began) * 1000, "ms")
        if takes_a_file:
            await upload(RestAgent(server, http, server.token), b"small")
    memory = run.cost(f"resident memory{label}", [size / 1e6 for size in await server.memory()], "MB")
    await server.terminate()
    return _Launch(ready, memory)
