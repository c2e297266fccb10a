"""A real S3 server, faults in the middle of writes to it, and whether the trail and the large texts are whole."""

import asyncio
import hashlib
import itertools
import random
import re
from collections import Counter, defaultdict
from contextlib import AsyncExitStack, suppress

from askrelay_core.store.segments import Segment
from harness.processes import free_port, frozen
from harness.s3 import S3Server
from ledger import ending, ending_of

# Whom to hit, how, and during the write of what.
SERVER_FAULTS, ARCHIVER_FAULTS = (
    list(itertools.product([whom], ("kill", "freeze"), ("audit", "bodies"))) for whom in ("s3", "archiver")
)
# Six questions of this size make the archiver write a segment.
_CONTEXT_BYTES = 190_000
_ASKERS = 3
# With no write in this long, the archivers have stopped.
_WRITE_SECONDS = 300
_PUT = re.compile(rb"PUT /\S*/(audit|bodies)/")


def digest(text):
    return text and hashlib.sha256(text.encode()).digest()


class Storage(AsyncExitStack):
    """Each service reaches the S3 server through a relay of its own, which shows who is writing what, and when."""

    def __init__(self, folder):
        super().__init__()
        self.server, self.writes = S3Server(folder / "s3"), Counter()
        self.settings = {"files_url": self.server.url("chaos")}
        # Whoever hits a process holds its lock.
        self.locks = defaultdict(asyncio.Lock)
        self._contexts, self._numbers = {}, itertools.count()
        # For each fault that waits for a write, a future of the service that is caught at it.
        self._traps = {}

    async def __aenter__(self):
        self.callback(self.server.kill)
        await self.server.start()
        return self

    async def connect(self, service):
        """Gives a service that has not started yet its way to the S3 server."""

        async def relay(reader, writer):
            writing = None

            async def on_request(data):
                nonlocal writing
                if put := _PUT.match(data):
                    self.writes[writing := put[1].decode()] += 1
                    await self._spring("s3", writing, service)

            async def on_reply(_):
                nonlocal writing
                written, writing = writing, None
                await self._spring("archiver", written, service)

            with suppress(OSError):
                replies, requests = await asyncio.open_connection("127.0.0.1", self.server.port)
                await asyncio.gather(_pump(reader, requests, after=on_request), _pump(replies, writer, before=on_reply))
            writer.close()

        port = free_port()
        self.callback((await asyncio.start_server(relay, "127.0.0.1", port)).close)
        service.env |= self.server.variables | {"AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}"}

    async def _spring(self, whom, what, service):
        if not self.locks[service].locked() and (trap := self._traps.pop((whom, what), None)):
            trap.set_result(service)
            # The fault comes first.
            await asyncio.sleep(0.01)

    async def hit(self, kind, dice):
        """Hits the S3 server as an object arrives, or an archiver once its object is stored and before it knows."""
        whom, how, what = kind
        trap = self._traps[whom, what] = asyncio.get_running_loop().create_future()
        async with asyncio.timeout(_WRITE_SECONDS):
            service = await trap
        victim = self.server if whom == "s3" else service
        async with self.locks[victim]:
            if how == "kill":
                victim.kill()
                await victim.start()
            else:
                with frozen(victim.pid):
                    # This outlasts an archiver's claim, so another writes the same entries before it wakes.
                    is_overtaken = (whom, what) == ("archiver", "audit")
                    await asyncio.sleep(12 if is_overtaken else dice.uniform(1, 4))

    def askers(self, agent, more_wanted):
        return [self._ask_on(agent, more_wanted) for _ in range(_ASKERS)]

    async def _ask_on(self, agent, more_wanted):
        """Asks and cancels large questions: quickly while a fault waits for a segment, and otherwise slowly."""
        while more_wanted():
            number = next(self._numbers)
            words, context = f"large {number}", random.Random(number).randbytes(_CONTEXT_BYTES // 2).hex()
            ask = {"question": words, "key": words, "context": context, "timeoutMs": 3_600_000, "wait": False}
            asked = await agent._call("ask_user", **ask)
            agent.ledger.saw(asked)
            self._contexts[asked["id"]] = digest(context)
            await agent._call("cancel_question", id=asked["id"])
            for _ in range(10):
                await asyncio.sleep(0.3)
                if any(what == "audit" for _, what in self._traps):
                    break

    async def faults(self, owner, store, ledger, final, records):
        """Each question that anybody was shown owes the trail one `asked`, and one record of each ending shown."""
        endings = ("answered", "declined", "expired", "cancelled")
        asked = Counter(record["id"] for record in records if record["event"] == "asked")
        ended = [record for record in records if record["event"] in endings]

        owed = {(id_, told) for id_ in ledger.told for told in ledger.endings(id_)}
        owed |= {(id_, told) for id_, question in final.items() if (told := ending_of(question))}
        owed -= {(record["id"], ending(record["event"], record["answer"])) for record in ended}
        missing = [*{*ledger.told, *final} - asked.keys(), *(id_ for id_, _ in owed)]

        times = [*asked.items(), *Counter(record["id"] for record in ended).items()]
        doubled = [id_ for id_, count in times if count > 1]
        # An export would pass over a record that is both in a segment and in Redis, or in two segments.
        with store.primary.client.pipeline() as at_once:
            names, in_redis = at_once.zrange("askrelay:segments", 0, -1).xlen("askrelay:audit").execute()
        stored = in_redis + sum(Segment.named(name).entries for name in names)

        in_trail = {record["id"]: record["context"] for record in ended}
        damaged = []
        for id_, context in self._contexts.items():
            shown = digest((await owner.request("GET", f"/api/questions/{id_}")).body.get("context"))
            if shown != context or in_trail.get(id_, context) != context:
                damaged.append(id_)
        return {
            "audit records missing": missing + ["exported, and not stored"] * (len(records) - stored),
            "audit records doubled": doubled + ["stored, and not exported"] * (stored - len(records)),
            "large texts lost": damaged,
        }


async def _pump(source, sink, before=None, after=None):
    with suppress(OSError):
        while data := await source.read(2**20):
            if before:
                await before(data)
            sink.write(data)
            if after:
                await after(data)
            await sink.drain()
    sink.close()
