"""Questions through two of each service, a replicated Redis and an S3 server, while all of them fail: `make chaos`.

The seed fixes the order of the faults and each agent's choices, but not the timing. Exits 1 on any loss.
"""

import argparse
import asyncio
import gc
import json
import logging
import sys
import tempfile
import time
from collections import Counter
from contextlib import nullcontext, suppress
from pathlib import Path

import uvloop

from agents import HttpAgent, RestAgent, StdioAgent
from askrelay.process import allow_many_open_files
from callbacks import Callbacks
from crowd import crowd_faults, crowd_of
from deployment import TOKEN, Deployment
from escalations import escalation_faults, reached_the_end, set_up_chain
from evidence import evidence_for
from faults import Faults, check_running
from features import FEATURES, LONG_FEATURES
from harness import rest
from harness.stdio import StdioHost
from harness.waiting import eventually
from ledger import Ledger
from messages import Conversations
from people import Desk
from watching import CpuTimes, Watchdog

# After the last fault, a waiter that has not finished in this long is stuck.
RECOVERY_SECONDS = 60
_SET_UP_SECONDS, _CHECK_SECONDS, _TEARDOWN_SECONDS = 600, 900, 90


async def start_agents(deployment, count, seed):
    """A fifth ask through the Python client and a fifth over stdio. The first is one of the rest, on HTTP."""
    gateways, url, fifth, common = deployment.services["gateway"], deployment.url, count // 5, (seed, deployment.ledger)
    agents = [HttpAgent(gateways, deployment.http, TOKEN, n, *common) for n in range(count - 2 * fifth)]
    for agent in agents:
        await agent.wire.connect()
    agents += [RestAgent(url, TOKEN, deployment.folder, len(agents) + n, *common) for n in range(fifth)]
    # One bridge hands back `pending` and is given keys. The other blocks, and must find its own way back.
    bridges = [StdioHost(gateways[0], "--url", url, "--hold", hold, ASKRELAY_TOKEN=TOKEN) for hold in (3, "deadline")]
    await asyncio.gather(*map(deployment.enter_async_context, bridges))
    return agents + [StdioAgent(bridges[n % 2], len(agents) + n, *common, keyed=n % 2 == 0) for n in range(fifth)]


class Run:
    """The owner's questions escalate, are pushed and are called back. The crowd and each feature have other people."""

    def __init__(self, options, deployment):
        self.options, self.deployment, self.ledger = options, deployment, deployment.ledger

    async def set_up(self):
        options, deployment = self.options, self.deployment
        await deployment.start(wait=not options.no_wait)
        admin, services, self.owner = deployment.admin, deployment.services, deployment.people["owner"]
        self.phone = await deployment.push_service.subscribe(admin)
        await set_up_chain(admin)
        await deployment.chats.link(admin, services["realtime"][0])
        self.callbacks = await deployment.enter_async_context(Callbacks())
        await self.callbacks.connect(admin)
        self.desks = [
            Desk(self.owner, deployment, always_races=True),
            Desk(await deployment.add_person("Crowd"), deployment),
        ]
        self.errands, *self.agents = await start_agents(deployment, options.agents, options.seed)
        self.agents += await crowd_of(deployment, options.crowd, options.seed)
        self.talk = Conversations(services["gateway"], deployment.http, TOKEN, self.owner)
        await self.talk.connect(admin)
        wanted = FEATURES + LONG_FEATURES if options.long else FEATURES
        # Without WAIT a question can vanish, and whoever waits for it in a chat or a feature would wait until the end.
        self.features = [] if options.no_wait else [feature(options.seed, self.ledger) for feature in wanted]
        for feature in self.features:
            await feature.set_up(deployment)
        self.faults = Faults(
            options.seed,
            deployment.store,
            deployment.storage,
            services,
            self.ledger,
            options.questions,
            options.spacing,
            deployment.folder / "faults.log",
            must_lose=options.no_wait,
        )

    async def load(self, cpu):
        """Asks for as long as the faults go on, and then gives everyone time to finish."""
        options, deployment = self.options, self.deployment

        def more_wanted():
            return not failing.done()

        async with asyncio.timeout(options.most_seconds), asyncio.TaskGroup() as jobs:
            failing, leaving = jobs.create_task(self.faults.run()), jobs.create_task(self.errands.leave_questions())
            endless = [cpu.run(), self.talk.listen(), *(desk.run() for desk in self.desks)]
            endless += [job for feature in self.features for job in feature.background()]
            asking = [
                *(each.run(more_wanted) for each in (*self.agents, *self.features)),
                *deployment.chats.askers(self.errands, lambda: more_wanted() and not options.no_wait),
                *deployment.storage.askers(self.errands, more_wanted),
                *self.talk.writers(more_wanted),
                self.callbacks.misbehave(options.seed, more_wanted),
            ]
            endless, asking = [*map(jobs.create_task, endless)], [*map(jobs.create_task, asking)]
            await failing
            leaving.cancel()
            await asyncio.wait(asking, timeout=RECOVERY_SECONDS)
            with suppress(AssertionError):
                await eventually(lambda: not self.ledger.not_pushed(self.phone), RECOVERY_SECONDS, pause=0.2)
            with suppress(AssertionError):
                await eventually(self._all_escalated, RECOVERY_SECONDS, pause=0.5)
            await self.talk.wait_for_the_last(0.1 if options.no_wait else RECOVERY_SECONDS)
            for task in (*asking, *endless):
                task.cancel()

    async def _all_escalated(self):
        return all(map(reached_the_end, await self.owner.pending()))

    async def count(self):
        deployment, ledger = self.deployment, self.ledger
        for service in deployment.every_service:
            check_running(service)
        final = self.final = await deployment.questions()
        program = rest.RestAgent(deployment.services["gateway"][0], deployment.http, TOKEN)
        counts = await self.callbacks.faults(program, final, ledger)
        self.trail = await deployment.trail()
        counts |= await deployment.storage.faults(self.owner, deployment.store, ledger, final, self.trail)
        counts |= await deployment.chats.faults(deployment.every_service, self.trail)
        for feature in self.features:
            await feature.read_back()
            counts |= feature.faults(final, self.trail)
        counts = ledger.faults(final) | {"pushes lost": ledger.not_pushed(self.phone)} | counts | self.talk.faults()
        return counts | crowd_faults(final) | escalation_faults(final, ledger.steps_shown, self.trail)

    def work_done(self):
        return {
            "pushes": len(self.phone.pushes),
            "escalations": sum(record["event"] == "escalated" for record in self.trail),
            "messages": self.talk.count,
            "called back": len(self.callbacks.taken),
            "seen through": dict(sorted(self.ledger.finished.items())),
            "slowest, in seconds": dict(sorted(self.ledger.slowest.items())),
            "answered in a chat": dict(sorted(self.deployment.chats.answered.items())),
            "objects written": dict(sorted(self.deployment.storage.writes.items())),
            "endings": dict(Counter(question["status"] for question in self.final.values())),
        }


def report(run, counts, folder, **measures):
    """Prints the result, and leaves it in the folder with the evidence for each count that is not 0."""
    numbers, faults = {name: len(items) for name, items in counts.items()}, dict(sorted(run.faults.done.items()))
    result = {"questions": len(run.final), "faults": faults, "counts": numbers, "work": run.work_done(), **measures}
    (folder / "result.json").write_text(json.dumps(result))
    print(f"seed {run.options.seed}: {result['questions']} questions, {run.faults.done.total()} faults")
    for name, value in (result["work"] | measures | {"faults": faults} | numbers).items():
        print(f"{name}: {value}", flush=True)
    if any(numbers.values()):
        evidence = evidence_for(counts, run.ledger, run.final, run.faults.timeline)
        (folder / "evidence.json").write_text(json.dumps(evidence, indent=1))
        print(
            "The first of each:", json.dumps({name: each[0] for name, each in evidence["examples"].items()}, indent=1)
        )


async def main(options, folder):
    began, deployment = time.monotonic(), Deployment(folder, Ledger())
    watchdog = Watchdog()
    run, cpu = Run(options, deployment), CpuTimes(deployment)
    async with deployment:
        try:
            watchdog.allow(_SET_UP_SECONDS, "The set-up")
            await run.set_up()
            watchdog.allow(options.most_seconds + _TEARDOWN_SECONDS, "The load")
            await run.load(cpu)
            watchdog.allow(_CHECK_SECONDS, "The counting")
            counts = await run.count()
            report(run, counts, folder, seconds=round(time.monotonic() - began), cpu_seconds=cpu.by_job())
        finally:
            watchdog.allow(_TEARDOWN_SECONDS, "The teardown")
    return int(any(counts.values()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--questions", type=int, default=5000, help="about this many, or more")
    parser.add_argument("--agents", type=int, default=60, help="those that use the real clients and ask the owner")
    parser.add_argument("--crowd", type=int, default=6, help="light agents")
    parser.add_argument("--spacing", type=int, default=0, help="questions for each fault; 0 is as few as can be")
    parser.add_argument("--most-seconds", type=int, default=1200)
    parser.add_argument("--folder", type=Path, help="an empty folder in which to leave the logs and the data")
    parser.add_argument("--long", action="store_true", help="add the features that only `make chaos-long` has")
    parser.add_argument("--no-wait", action="store_true", help="turn WAIT off, to see the driver find losses")
    given = parser.parse_args()
    logging.getLogger("askrelay.client").setLevel(logging.ERROR)
    allow_many_open_files()
    # The ledger only grows, and each full collection would walk all of it.
    gc.set_threshold(50_000)
    with nullcontext(given.folder) if given.folder else tempfile.TemporaryDirectory() as place:
        Path(place).mkdir(parents=True, exist_ok=True)
        sys.exit(uvloop.run(main(given, Path(place).resolve())))
