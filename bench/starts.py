"""How long the server takes to start."""

import asyncio
import sys
import time

from clients import desk_of, http_session, new_agent, words
from harness.people import sign_in
from harness.processes import environment
from servers import running

# What the three services and the command use, by the modules that they use.
_LIBRARIES = """
aiohttp click cryptography.hazmat.primitives.serialization dotenv fastapi filelock httptools
mcp.server.lowlevel mcp.server.streamable_http_manager platformdirs prometheus_client pydantic_settings pywebpush
redis.asyncio socketio structlog uvicorn uvloop websockets
""".split()  # noqa: SIM905
# For each repeat, since one launch is short and varies much.
_LAUNCHES = 2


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
    """A warm `askrelay serve`, from its launch until /ready answers, against a Python that only imports its libraries.

    Warm means that the bytecode is cached and the data folder exists. The store is stopped, and its start counts.
    Memory is the resident memory of `serve` and the store after one round trip, so that a late import counts too.
    """
    importing = [sys.executable, "-c", f"import {', '.join(_LIBRARIES)}; print(flush=True)"]
    await _first_line(importing, environment())
    async with running() as server:
        for _ in range(_LAUNCHES * run.repeats):
            old_store = server.store_pid
            await server.terminate()
            imports = run.figure("importing the libraries", await _first_line(importing, environment()), "s")
            began = time.perf_counter()
            await server.start()
            ready = run.figure("until ready", time.perf_counter() - began, "s")
            assert server.store_pid != old_store, "the store was not started anew"
            async with http_session() as http:
                agent = await new_agent(server, http)
                run.figure("until the reply to a first initialize", time.perf_counter() - began, "s")
                async with desk_of(await sign_in(server, http)) as desk:
                    await desk.round_trip(agent, words(1))
            memory = run.cost("resident memory", [size / 1e6 for size in await server.memory()], "MB")
            run.ratio("a warm start to importing its libraries", ready, imports, 1.3)
            run.target("memory of a warm serve and its store", memory, 150, "MB")
