"""Answers at a steady rate from a process of its own, so that the crowd's client is no part of the times."""

import asyncio
import gc
import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from types import SimpleNamespace

import uvloop

from clients import desk_of, http_session, new_agent
from harness.people import Person
from texts import words
from trips import answer_to_result

_GAP_SECONDS = 0.025
# Each question is asked this long ahead, half-way between two answers.
_LEAD_SECONDS = 40.5 * _GAP_SECONDS
_WARM_UP = 40


class Probe(ProcessPoolExecutor):
    def __init__(self, server, person):
        super().__init__(1, multiprocessing.get_context("spawn"))
        gateway = SimpleNamespace(url=server.url, token=server.token, subject=server.subject)
        self._where = gateway, person.url, person.cookie

    async def times(self, seconds):
        """For each answer, the milliseconds from when it was due until its result, and until this process woke."""
        return await asyncio.wrap_future(self.submit(_main, *self._where, seconds))


def _main(*arguments):
    gc.collect()
    gc.freeze()
    return uvloop.run(_answer_steadily(*arguments))


async def _answer_steadily(server, inbox_url, cookie, seconds):
    async with http_session() as http, desk_of(Person(inbox_url, http, cookie)) as desk:
        agent = await new_agent(server, http)

        async def ask(question):
            return await agent.start(question=question), await desk.card(question), question

        # An answer is due whatever became of those before it. A client that waited would sample a stall only once.
        async def trip(number, due):
            asking = asyncio.create_task(ask(words(f"p{number}")))
            await asyncio.sleep(due - time.perf_counter())
            # The loop's timers count in milliseconds, and may fire early.
            due = min(due, woke := time.perf_counter())
            return await answer_to_result(desk, *await asking, due), (woke - due) * 1000

        began, trips = time.perf_counter(), []
        for number in range(_WARM_UP + max(2, round(seconds / _GAP_SECONDS))):
            await asyncio.sleep((ask_at := began + number * _GAP_SECONDS) - time.perf_counter())
            trips.append(asyncio.create_task(trip(number, ask_at + _LEAD_SECONDS)))
        return list(zip(*(await asyncio.gather(*trips))[_WARM_UP:], strict=True))
