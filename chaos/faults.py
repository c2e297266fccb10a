"""Which faults strike, and when."""

import asyncio
import math
import random
import time
from collections import Counter
from itertools import islice

from evidence import line_for
from harness.processes import frozen
from harness.waiting import eventually
from partitions import SERVICE_PARTITIONS, Partitions, store_partitions
from storage import ARCHIVER_FAULTS, SERVER_FAULTS

SERVICES = ("gateway", "realtime", "push-worker")
STORE_FAULTS = (
    "lose_primary_with_its_last_writes",
    "freeze_primary_until_replaced",
    "fail_over_a_live_primary",
    "restart_primary",
    "restart_replica",
    "stall_primary",
)
# A wait this long ends the run early, since a later fault could free a waiter that is stuck, and so hide it.
_SUSPECT_SECONDS = 120
# Less than the Sentinels take to give up on a frozen replica.
_LOSING_SECONDS = 2.5


class Faults:
    """Rounds side by side, for the services, Redis and the object store. Each does all of its faults at least once.

    With `spacing`, there is about one fault for that many questions, however fast the machine is. With `must_lose`,
    which is for a deployment with WAIT off, a primary dies with a question that an agent has seen through.
    """

    def __init__(self, seed, store, storage, services, ledger, questions, spacing, log, *, must_lose=False):
        self.seed, self.store, self.storage, self.services = seed, store, storage, services
        self.ledger, self.questions, self.spacing = ledger, questions, spacing
        self.done, self.timeline, self.log = Counter(), [], log
        self.partitions, self.must_lose = Partitions(store, services), must_lose

    async def run(self):
        # A service takes seconds of CPU to start and none to freeze, so a long run freezes more often.
        ways = ("kill", "restart", *["stop"] * (3 if self.spacing else 1))
        await asyncio.gather(
            self._rounds([(name, how) for name in SERVICES for how in ways], self._hit_service, share=0.4),
            self._rounds(STORE_FAULTS + store_partitions(self.questions), self._hit_store, share=0.25),
            self._rounds(SERVICE_PARTITIONS, self.partitions.hit, share=0.15, pause=(2, 8)),
            # Each of these waits for a write, which is pause enough.
            self._rounds(SERVER_FAULTS, self.storage.hit, share=0.1, pause=(0, 0)),
            self._rounds(ARCHIVER_FAULTS, self.storage.hit, share=0.1, pause=(0, 0)),
        )

    async def _rounds(self, kinds, hit, share, pause=(1, 3)):
        dice, rounds = random.Random(f"{self.seed} {hit.__name__}"), 0
        gap = self.spacing / share
        due = random.Random(f"{self.seed} {kinds}").uniform(0, gap)
        while True:
            for kind in dice.sample(kinds, len(kinds)):
                await self._until_asked(due)
                due += gap
                if rounds and self.ledger.started >= self.questions:
                    return
                await asyncio.sleep(dice.uniform(*pause))
                name = kind if isinstance(kind, str) else " ".join(kind)
                entry = {"fault": name, "from": time.time(), "until": None, "load": len(self.ledger.under_way)}
                self.timeline.append(entry)
                await hit(kind, dice)
                entry["until"] = time.time()
                self.done[name] += 1
                with self.log.open("a") as log:
                    print(line_for(entry), file=log)
            rounds += 1

    async def _until_asked(self, count):
        def is_due():
            if self.ledger.longest_wait() > _SUSPECT_SECONDS:
                self.questions = 0
            return self.ledger.started >= min(count, self.questions)

        await eventually(is_due, timeout=math.inf, pause=0.2)

    async def _hit_service(self, kind, dice):
        # Of the two replicas, it takes one that no other fault is at, if it can.
        process = min(dice.sample(self.services[kind[0]], 2), key=lambda each: self.storage.locks[each].locked())
        async with self.storage.locks[process]:
            check_running(process)
            if kind[1] == "stop":
                with frozen(process.pid):
                    return await asyncio.sleep(dice.uniform(1, 6))
            if kind[1] == "kill":
                process.kill()
            else:
                assert await process.terminate() == 0, process.output[-3000:]
            await process.start()

    async def _hit_store(self, kind, dice):
        async with self.storage.locks[self.store]:
            # On a starved machine the Sentinels may have begun a failover of their own since the last fault.
            await self.store.wait_until_healthy()
            if self.must_lose and kind == "lose_primary_with_its_last_writes":
                await self._lose_a_question()
            else:
                await (getattr(self.store, kind)() if kind in STORE_FAULTS else self.partitions.hit(kind, dice))
            await self.store.wait_until_healthy()

    async def _lose_a_question(self):
        """Other faults can keep every agent from the primary while its replicas are frozen, and then none is lost."""

        async def one_is_seen_through():
            known, begun_before = len(self.ledger.words), set(self.ledger.under_way)
            await asyncio.sleep(_LOSING_SECONDS)
            return set(islice(self.ledger.words.values(), known, None)) - begun_before

        while not await self.store.lose_primary_with_its_last_writes(one_is_seen_through):
            await self.store.wait_until_healthy()


def check_running(service):
    status = service.process.poll()
    assert status is None, f"A {service.command[1]} ended by itself, with {status}:\n{service.output[-3000:]}"
