"""What 100,000 waiting agents cost on ten gateways, beside 10,000 on one."""

import asyncio
import math
import mmap
import random
import statistics
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

import psutil

from clients import each, http_session, p99
from figures import FULL_WINDOW, GROWTH_LIMIT
from harness.people import sign_in
from harness.waiting import eventually
from held import HELD
from installation import installation, scrape
from probe import Probe
from servers import ASKRELAY
from slow_log import longest, slow_scripts
from texts import answer_to, words

GATEWAYS = 10
_ANSWERING_SECONDS, _ANSWER_TRIES = 120, 5
_LONGEST_SCRIPT_MS = 100
_READS = {
    "an inbox load": "/api/questions?status=pending&limit=50",
    "a search that finds nothing": "/api/questions?status=pending&q=nowhere",
    "the list of agents": "/api/agents",
    "an admin's list of questions": "/api/admin/questions",
}


async def fleet(run):
    """Memory and CPU per waiting agent with 10,000 on one gateway, and then with 100,000 on ten. It runs once.

    The gateways, a realtime service, a push worker and Redis are separate processes, which all run throughout. Each
    agent has its own connection and session, of revision 2025-11-25, asks the one person, and waits on a long hold with
    progress. So a gateway in use holds 10,000 calls at both sizes. A cost per agent is net of what the same process
    cost with none waiting, after 100 round trips on each gateway, and leaves out the gateways that hold nothing.
    "In all" is not net, and has every process. CPU is read over 30 s, and includes any rewrite of Redis's file.
    The kernel's memory is the growth of the whole machine's slabs and TCP buffers, so it has both ends of a connection.

    At each size every agent must have had progress in that window, no card may show as not waiting, and the metrics
    must agree with the agents' own count. The times from answer to result are taken as in `waiting`, for 10 s, on the
    first gateway. Other times are medians of 20. Then that gateway is killed, and its agents resume on the others,
    all at once. Last, the questions are answered in a random order, for 2 minutes at most.
    """
    gateways, held = min(GATEWAYS, max(2, math.ceil(GATEWAYS * run.scale))), run.scaled(HELD)
    async with installation(gateways) as site, http_session() as http:
        person = await sign_in(site.realtime, http)
        first = SimpleNamespace(url=site.gateways[0].url, token=site.token, subject=ASKRELAY)
        with Probe(first, person) as probe:
            trial = _Trial(run, site, http, person, probe)
            await trial.warm_up(run.scaled(HELD // 100))
            few = await trial.measure("10,000", range(1), held)
            many = await trial.measure("100,000", range(1, gateways), held)
        for name, value, base in zip(("memory", "CPU"), many, few, strict=True):
            run.ratio(f"{name} per agent, 100,000 waiting to 10,000", value, base, GROWTH_LIMIT)
        await trial.kill_a_gateway()
        await trial.answer_all()


class _Trial:
    def __init__(self, run, site, http, person, probe):
        self._run, self._site, self._http, self._person, self._probe = run, site, http, person, probe
        # Agents are numbered as they arrive.
        self._arrived = self._waiting = 0

    async def warm_up(self, count):
        run, site = self._run, self._site
        await self._arrive(range(len(site.gateways)), count, 0)
        _, lost = await self._answer(await self._person.questions())
        assert not lost, f"{lost} of the first agents did not get their answer"
        await site.catch_up()
        self._idle_cpu = await site.percent_of_a_core(run.window / 3)
        self._idle_memory, self._idle_kernel = site.memory(), _kernel_bytes()
        self._in_all("memory in all, none waiting", self._idle_memory, 1e-6, "MB")
        self._in_all("CPU in all, none waiting", self._idle_cpu, 1, "% of a core")

    async def measure(self, size, gateways, count):
        """Fills these further gateways, and returns the memory and the CPU per agent."""
        run, site = self._run, self._site
        with self._step(f"the arrivals up to {size}"):
            refusals = await self._arrive(gateways, count, run.window)
            run.figure(f"asks that were refused and sent again, up to {size}", refusals, "asks")
            await site.catch_up()
        with self._step(f"the wait of {size}") as slow:
            cpu = await self._watch(size)
            memory, in_use = site.memory(), site.gateways[: gateways.stop]
            costs = (
                self._per_agent(f"memory per agent at {size}", memory, self._idle_memory, in_use, 1e-3, "KB"),
                self._per_agent(f"CPU per agent at {size}", cpu, self._idle_cpu, in_use, 1e4, "µs a second"),
            )
            self._in_all(f"memory in all at {size}", memory, 1e-6, "MB")
            self._in_all(f"CPU in all at {size}", cpu, 1, "% of a core")
            if self._idle_kernel:
                grown = _kernel_bytes() - self._idle_kernel
                run.figure(f"the kernel's memory per agent at {size}", grown / self._waiting / 1000, "KB")
            metrics = await self._check_counts(site.gateways)
            counted = metrics["askrelay_store_used_bytes"] + metrics["askrelay_store_reserved_bytes"]
            run.figure(f"what counts against `maxmemory` at {size}", counted / 1e6, "MB")
            await self._time_requests(size)
        too_long = sum(ms > _LONGEST_SCRIPT_MS for ms, _ in slow)
        run.target(f"scripts over {_LONGEST_SCRIPT_MS} ms while {size} wait", too_long, 0, "scripts")
        return costs

    async def kill_a_gateway(self):
        dying, *others = self._site.gateways
        with self._step("the resumes after a gateway is killed"):
            dying.kill()
            failed = await self._site.agents[0].tell("resume", [gateway.port for gateway in others])
        self._run.target("agents not resumed, when one of ten gateways is killed", failed, 0, "agents")
        if not failed:
            await self._check_counts(others)

    async def answer_all(self):
        with self._step("a list of every question"):
            cards = await self._person.questions()
        assert len(cards) == self._waiting, f"the inbox has {len(cards)} questions for {self._waiting} agents"
        random.Random(0).shuffle(cards)
        with self._step("the answers"):
            answered, lost = await self._answer(cards)
        self._run.figure("answered at the end", answered, "questions")
        self._run.target("agents without their own answer, of 100,000", lost, 0, "agents")
        if not lost:
            await self._check_counts(self._site.gateways[1:])

    async def _arrive(self, gateways, count, over_seconds):
        """Returns how many asks were refused, because Redis did not reply in time."""
        site, arrivals = self._site, []
        for place in gateways:
            port = site.gateways[place].port
            arrivals.append(site.agents[place].tell("arrive", port, self._arrived, count, over_seconds))
            self._arrived += count
            self._waiting += count
        return sum(await asyncio.gather(*arrivals))

    async def _watch(self, size):
        """Returns each process's CPU over a window, in which the agents must show that they wait."""
        run, site = self._run, self._site
        async with self._person.socket() as feed:
            await site.waiting()
            before = site.redis.client.info("persistence")["aof_rewrites"]
            cpu = await site.percent_of_a_core(run.window)
            rewrites = site.redis.client.info("persistence")["aof_rewrites"] - before
            # A heartbeat that was due at the window's very end.
            await asyncio.sleep(run.window / 10)
            waiting, with_progress = await site.waiting()
        run.figure(f"rewrites of Redis's file in the window at {size}", rewrites, "")
        run.figure(f"agents that had progress at {size}", with_progress, "agents")
        assert waiting == self._waiting, f"{waiting} of {self._waiting} agents still wait"
        assert with_progress == waiting or run.window < FULL_WINDOW, "some agents did not get their progress"
        # A lease that lapses in the window is an event. One that lapsed earlier, and stayed so, is in the list.
        lapsed = {event["id"] for event in feed.named("waiting")}
        lapsed |= {card["id"] for card in await self._person.questions() if not card["waiting"]}
        run.target(f"cards that showed as not waiting, of {size}", len(lapsed), 0, "cards")
        return cpu

    async def _check_counts(self, gateways):
        """Fails unless the agents, the gateways and the store agree on how many wait. Returns a gateway's metrics."""
        scrapes = [await scrape(self._http, gateway) for gateway in gateways]
        counts = {
            "agents": (await self._site.waiting())[0],
            "held calls": sum(metrics["askrelay_waiters"] for metrics in scrapes),
            "pending questions": scrapes[0]["askrelay_questions_pending"],
        }
        assert set(counts.values()) == {self._waiting}, f"{self._waiting} should wait, but there are {counts}"
        return scrapes[0]

    async def _time_requests(self, size):
        times, _ = await self._probe.times(self._run.window / 3)
        self._run.figure(f"answer to result at {size}, median", statistics.median(times), "ms")
        self._run.figure(f"answer to result at {size}, p99", p99(times), "ms")
        for name, path in _READS.items():
            await self._time(f"{name} at {size}", lambda path=path: self._person.get(path))
        await self._time(f"a scrape of the metrics at {size}", lambda: scrape(self._http, self._site.gateways[0]))

    async def _time(self, name, request):
        times = []
        for _ in range(self._run.scaled(20)):
            began = time.perf_counter()
            await request()
            times.append((time.perf_counter() - began) * 1000)
        self._run.figure(name, statistics.median(times), "ms")

    async def _answer(self, cards):
        """Returns how many were answered in the time, and how many of their agents did not get their own answer."""
        stop_at, answered = time.perf_counter() + _ANSWERING_SECONDS, set()

        async def answer(card):
            if time.perf_counter() > stop_at:
                return
            # As the app does, it sends an answer again if the store was too slow.
            for _ in range(_ANSWER_TRIES):
                reply = await self._person.answer(card["id"], answer_to(card["question"]), answerId=card["id"])
                if reply.status != 503:
                    break
            assert reply.status == 200, reply
            answered.add(card["question"])

        async def all_have_results():
            return (await self._site.waiting())[0] <= self._waiting

        await each(cards, answer)
        self._waiting -= len(answered)
        with suppress(AssertionError, TimeoutError):
            await eventually(all_have_results, timeout=60)
        served = {words(number) for numbers in await self._site.tell_all("answered") for number in numbers}
        return len(answered), len(answered - served)

    def _parts(self, costs, gateways):
        site = self._site
        return {
            "gateways": sum(costs[gateway] for gateway in gateways),
            "Redis": costs[site.redis],
            "realtime": costs[site.realtime],
            "push worker": costs[site.push_worker],
        }

    def _in_all(self, name, costs, factor, unit):
        self._add(name, self._parts(costs, self._site.gateways), factor, unit)

    def _per_agent(self, name, costs, idle, gateways, factor, unit):
        net = {process: cost - idle[process] for process, cost in costs.items()}
        return self._add(name, self._parts(net, gateways), factor / self._waiting, unit)

    def _add(self, name, parts, factor, unit):
        total = self._run.figure(name, sum(parts.values()) * factor, unit)
        for part, cost in parts.items():
            self._run.figure(f"{name}: {part}", cost * factor, unit)
        return total

    @contextmanager
    def _step(self, name):
        """Times a step. The list that it yields is then filled with the step's scripts that took over 10 ms."""
        site, scripts = self._site, []
        site.redis.client.slowlog_reset()
        began = time.perf_counter()
        yield scripts
        self._run.figure(f"time for {name}", time.perf_counter() - began, "s")
        scripts += slow_scripts(site.store, site.redis.url)
        self._run.notes.append(f"the longest scripts in {name}: {longest(scripts) or 'all under 10 ms'}")


def _kernel_bytes():
    """The machine's slabs, where sockets and their files are, and its TCP buffers. None where Linux does not say."""
    if not (sockets := Path("/proc/net/sockstat")).exists():
        return None
    tcp = next(line for line in sockets.read_text().splitlines() if line.startswith("TCP:")).split()
    return psutil.virtual_memory().slab + int(tcp[tcp.index("mem") + 1]) * mmap.PAGESIZE
