"""Latency and memory of `askrelay serve` as shipped, on loopback: `make bench`."""

import argparse
import asyncio
import os
import platform
import statistics
import tempfile
import time
from pathlib import Path

import psutil
import uvloop

from askrelay.process import allow_many_open_files
from harness.agents import LEGACY, MODERN, WireAgent
from harness.people import http_session, sign_in
from harness.processes import Askrelay

WARM_UP = 20


def new_server(folder):
    limits = {"max_pending_per_token": 1_000_000, "max_asks_per_minute": 1_000_000}
    return Askrelay(Path(folder), "serve", "--no-open", **limits)


async def timed(awaitable):
    value = await awaitable
    return time.perf_counter(), value


async def measure_latency(revision, rounds):
    """Milliseconds from sending an ask to its socket event, and from sending an answer to the call's result."""
    to_card, to_result = [], []
    with tempfile.TemporaryDirectory() as folder:
        async with new_server(folder) as server, http_session() as http:
            person, agent = await sign_in(server, http), await WireAgent(server, http, revision=revision).connect()
            cards = asyncio.Queue()

            def on_question(question):
                if question["status"] == "pending":
                    cards.put_nowait((time.perf_counter(), question["id"]))

            async with person.socket() as feed:
                feed.client.on("question", on_question)
                for n in range(WARM_UP + rounds):
                    asked_at = time.perf_counter()
                    call = await agent.start(question=f"Question {n}")
                    shown_at, question_id = await cards.get()
                    # A person never answers within the ask's own after-effects, nor does an agent ask again.
                    await asyncio.sleep(0.01)
                    result = asyncio.create_task(timed(call.outcome()))
                    answered_at = time.perf_counter()
                    await person.answer(question_id, f"Answer {n}")
                    received_at, outcome = await result
                    assert outcome["answer"] == f"Answer {n}"
                    to_card.append((shown_at - asked_at) * 1000)
                    to_result.append((received_at - answered_at) * 1000)
                    await asyncio.sleep(0.01)
    return to_card[WARM_UP:], to_result[WARM_UP:]


async def measure_memory(revision, held):
    """Bytes of resident memory that each held call adds, in askrelay and in its store."""
    with tempfile.TemporaryDirectory() as folder:
        async with new_server(folder) as server, http_session() as http:
            agent = await WireAgent(server, http, "?hold=deadline", revision=revision).connect()
            processes, calls = [psutil.Process(server.pid), psutil.Process(server.store_pid)], []

            async def hold(count):
                for _ in range(count // 50):
                    batch = (agent.start(question="Ship it?", timeoutMs=3_600_000, progress=1) for _ in range(50))
                    calls.extend(await asyncio.gather(*batch))
                await asyncio.sleep(1)
                return [process.memory_info().rss for process in processes]

            before, after = await hold(100), await hold(held)
            for call in calls:
                assert call.response.content_type == "text/event-stream"
                call.close()
            return [(high - low) / (len(calls) - 100) for low, high in zip(before, after, strict=True)]


def spread(samples):
    return f"median {statistics.median(samples):5.1f} ms   p99 {statistics.quantiles(samples, n=100)[98]:5.1f} ms"


async def main(options):
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for revision in (LEGACY, MODERN):
        to_card, to_result = await measure_latency(revision, options.rounds)
        server, store = await measure_memory(revision, options.held)
        print(f"\nrevision {revision}")
        print(f"  ask to card          {spread(to_card)}   ({options.rounds} rounds)")
        print(f"  answer to result     {spread(to_result)}")
        print(
            f"  memory per held call {server / 1000:5.1f} KB + {store / 1000:.1f} KB in the store ({options.held} held)"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=500)
    parser.add_argument("--held", type=int, default=5000)
    allow_many_open_files()
    uvloop.run(main(parser.parse_args()))
