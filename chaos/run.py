"""Questions through two of each service, a replicated Redis and an S3 server, while all of them fail: `make chaos`.

The seed fixes the order of the faults and each agent's choices, but not the timing. Exits 1 on any loss.
"""

import argparse
import asyncio
import itertools
import logging
import sys
import tempfile
import time
from collections import Counter
from contextlib import AsyncExitStack, suppress
from pathlib import Path

import uvloop

from agents import HttpAgent, RestAgent, StdioAgent
from balancer import balancer
from callbacks import Callbacks
from chats import Chats
from escalations import audited_steps, reached_the_end, set_up_chain
from faults import SERVICES, Faults, check_running
from harness import rest
from harness.network import Network
from harness.people import http_session, sign_in
from harness.processes import Askrelay
from harness.push import PushService
from harness.sentinel import ReplicatedRedis
from harness.stdio import StdioHost
from harness.waiting import eventually
from ledger import Ledger
from messages import Conversations
from people import People
from storage import Storage

TOKEN = "the-chaos-drivers-token"
# After the last fault, a waiter that has not finished in this long is stuck.
RECOVERY_SECONDS = 60


async def start_services(stack, folder, store, push_service, chats, storage, wait):
    settings = {
        "redis_url": store.url,
        "redis_min_replicas": int(wait),
        "bootstrap_token": TOKEN,
        "max_asks_per_minute": 1_000_000,
        "push_origins": push_service.origin,
        **chats.settings,
        **storage.settings,
    }
    services = {name: [Askrelay(folder, name, **settings) for _ in range(2)] for name in SERVICES}
    for pair in services.values():
        await asyncio.gather(*map(storage.connect, pair))
        await asyncio.gather(*map(stack.enter_async_context, pair))
    return services


async def start_agents(stack, folder, gateways, network, http, options, ledger):
    """A fifth ask through the Python client and a fifth over stdio. The first is one of the rest, on HTTP."""
    url, fifth, common = (
        await stack.enter_async_context(balancer([network.front(gateway) for gateway in gateways])),
        options.agents // 5,
        (options.seed, ledger),
    )
    agents = [HttpAgent(gateways, http, TOKEN, n, *common) for n in range(options.agents - 2 * fifth)]
    for agent in agents:
        await agent.wire.connect()
    agents += [RestAgent(url, TOKEN, folder, len(agents) + n, *common) for n in range(fifth)]
    # One bridge hands back `pending` and is given keys. The other blocks, and must find its own way back.
    bridges = [StdioHost(gateways[0], "--url", url, "--hold", hold, ASKRELAY_TOKEN=TOKEN) for hold in (3, "deadline")]
    await asyncio.gather(*map(stack.enter_async_context, bridges))
    return agents + [StdioAgent(bridges[n % 2], len(agents) + n, *common, keyed=n % 2 == 0) for n in range(fifth)]


async def all_escalated(people):
    return all(map(reached_the_end, await people.pending()))


async def end_all(tasks):
    for task in tasks:
        task.cancel()
    _, lingering = await asyncio.wait(tasks, timeout=RECOVERY_SECONDS)
    assert not lingering, f"These ignored a cancel: {lingering}"


async def main(options):
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        store = await stack.enter_async_context(ReplicatedRedis(folder, network=stack.enter_context(Network())))
        push_service = await stack.enter_async_context(PushService())
        chats = await stack.enter_async_context(Chats())
        storage = await stack.enter_async_context(Storage(folder))
        services = await start_services(stack, folder, store, push_service, chats, storage, wait=not options.no_wait)
        http = await stack.enter_async_context(http_session())
        person = await sign_in(services["realtime"][0], http)
        phone = await push_service.subscribe(person)
        await set_up_chain(services["realtime"][0])
        await chats.link(services["realtime"][0])
        callbacks = await stack.enter_async_context(Callbacks())
        await callbacks.connect(services["realtime"][0])

        ledger, began = Ledger(), time.monotonic()
        agents = await start_agents(stack, folder, services["gateway"], store.network, http, options, ledger)
        people = People(person, services["realtime"], ledger)
        faults = Faults(options.seed, store, storage, services, ledger, options.questions)
        talk = Conversations(services["gateway"], http, TOKEN, people)
        await talk.connect(person)

        async with asyncio.timeout(options.most_seconds), asyncio.TaskGroup() as jobs:
            answering, failing = jobs.create_task(people.run()), jobs.create_task(faults.run())
            asking = [jobs.create_task(agent.run(lambda: not failing.done())) for agent in agents[1:]]
            # Without WAIT a question can vanish, and its chat would wait for it until the end.
            asking += map(jobs.create_task, chats.askers(agents[0], lambda: not (failing.done() or options.no_wait)))
            asking += map(jobs.create_task, storage.askers(agents[0], lambda: not failing.done()))
            asking += map(jobs.create_task, talk.writers(lambda: not failing.done()))
            asking.append(jobs.create_task(callbacks.misbehave(options.seed, lambda: not failing.done())))
            listening = jobs.create_task(talk.listen())
            leaving = jobs.create_task(agents[0].leave_questions())
            await failing
            leaving.cancel()
            await asyncio.wait(asking, timeout=RECOVERY_SECONDS)
            with suppress(AssertionError):
                await eventually(lambda: not ledger.not_pushed(phone), RECOVERY_SECONDS)
            with suppress(AssertionError):
                await eventually(lambda: all_escalated(people), RECOVERY_SECONDS, pause=0.5)
            await talk.wait_for_the_last(0.1 if options.no_wait else RECOVERY_SECONDS)
            await end_all([*asking, answering, leaving, listening])
        for service in itertools.chain(*services.values()):
            check_running(service)
        final = {q["id"]: q for status in ("pending", "settled") for q in await person.questions(status)}
        program = rest.RestAgent(services["gateway"][0], http, TOKEN)
        callback_counts = await callbacks.faults(program, final, ledger, RECOVERY_SECONDS)
        steps = await audited_steps(services["realtime"][0])
        chat_counts = await chats.faults(services)
        storage_counts = await storage.faults(services["realtime"][0], person, store, ledger, final)

    counts = ledger.faults(final, phone, steps) | chat_counts | storage_counts | talk.faults() | callback_counts
    seconds = time.monotonic() - began
    print(f"seed {options.seed}: {ledger.started} questions in {seconds:.0f} s, {len(phone.pushes)} pushes")
    print(f"escalations: {len(steps)}")
    print(f"messages: {talk.count}")
    print(f"called back: {len(callbacks.taken)} endings in {len(callbacks.posts)} posts")
    print("asked over:", dict(sorted(ledger.finished.items())))
    print("answered in a chat:", dict(sorted(chats.answered.items())))
    print("objects written:", dict(sorted(storage.writes.items())))
    print("endings:", dict(Counter(question["status"] for question in final.values())))
    print(f"{faults.done.total()} faults:", dict(sorted(faults.done.items())))
    for name, count in counts.items():
        print(f"{name}: {count}")
    return int(any(counts.values()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--questions", type=int, default=5000, help="at least this many")
    parser.add_argument("--agents", type=int, default=60)
    parser.add_argument("--most-seconds", type=int, default=1200)
    parser.add_argument("--no-wait", action="store_true", help="turn WAIT off, to see the driver find losses")
    logging.getLogger("askrelay.client").setLevel(logging.ERROR)
    sys.exit(uvloop.run(main(parser.parse_args())))
