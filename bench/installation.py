"""Several gateways, a realtime service, a push worker and one Redis, with a process of agents for each gateway."""

import asyncio
import json
import secrets
import sys
import tempfile
import time
from asyncio.subprocess import PIPE
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families

from harness.processes import Askrelay, RedisServer, free_port
from harness.stores import open_store
from harness.waiting import eventually
from servers import RAISED_LIMITS, cpu_seconds, resident_bytes

_AGENTS_PROGRAM = Path(__file__).with_name("light_agents.py")
_REDIS_OPTIONS = ("--maxmemory", "1gb", "--maxmemory-policy", "noeviction", "--slowlog-max-len", 1000)


class AgentProcess:
    def __init__(self, token):
        self._command = sys.executable, _AGENTS_PROGRAM, token

    async def __aenter__(self):
        self._process = await asyncio.create_subprocess_exec(*self._command, stdin=PIPE, stdout=PIPE, limit=2**24)
        return self

    async def __aexit__(self, *_):
        with suppress(ProcessLookupError):
            self._process.kill()
        await self._process.wait()

    async def tell(self, method, *arguments):
        """Calls a method of `light_agents.Agents`, and returns its result."""
        self._process.stdin.write(json.dumps([method, *arguments]).encode() + b"\n")
        line = await self._process.stdout.readline()
        assert line, f"a process of agents failed in `{method}`"
        return json.loads(line)


class Installation:
    """Each cost is a dictionary, by process."""

    def __init__(self, redis, store, token, services, agents):
        self.redis, self.store, self.token, self.agents = redis, store, token, agents
        *self.gateways, self.realtime, self.push_worker = services
        self.processes = [*services, redis]

    async def catch_up(self):
        async def push_worker_has_caught_up():
            return (await self.store.figures()).push_backlog == 0

        await eventually(push_worker_has_caught_up, timeout=120, pause=0.1)

    def memory(self):
        """Leaves out the child with which Redis rewrites its file. On a busy machine one is nearly always running."""
        return {process: resident_bytes(process.pid) for process in self.processes}

    async def percent_of_a_core(self, seconds):
        before, began = {process: cpu_seconds(process.pid) for process in self.processes}, time.perf_counter()
        await asyncio.sleep(seconds)
        took = time.perf_counter() - began
        return {process: 100 * (cpu_seconds(process.pid) - used) / took for process, used in before.items()}

    async def tell_all(self, method):
        return await asyncio.gather(*(process.tell(method) for process in self.agents))

    async def waiting(self):
        """How many agents wait, by their own count, and how many of those have had progress since this last ran."""
        return [sum(column) for column in zip(*await self.tell_all("count"), strict=True)]


async def scrape(http, service):
    """The service's metrics that have no label, by name."""
    async with http.get(f"http://127.0.0.1:{service.env['ASKRELAY_METRICS_PORT']}/metrics") as response:
        families = text_string_to_metric_families(await response.text())
    return {sample.name: sample.value for family in families for sample in family.samples if not sample.labels}


@asynccontextmanager
async def installation(gateways):
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        redis, token = RedisServer(folder / "redis", *_REDIS_OPTIONS), secrets.token_hex(16)
        stack.callback(redis.kill)
        await redis.start()

        async def start(service):
            settings = {"redis_url": redis.url, "bootstrap_token": token, "metrics_port": free_port()}
            return await stack.enter_async_context(Askrelay(folder, service, **settings, **RAISED_LIMITS))

        services = ["gateway"] * gateways + ["realtime", "push-worker"]
        async with asyncio.TaskGroup() as starting:
            starts = [starting.create_task(start(service)) for service in services]
        agents = [await stack.enter_async_context(AgentProcess(token)) for _ in range(gateways)]
        store = await stack.enter_async_context(open_store(redis.url))
        yield Installation(redis, store, token, [each.result() for each in starts], agents)
