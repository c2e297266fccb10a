"""A token asks and is answered, and `askrelay purge` is then run until it says that it has erased all that."""

import asyncio
from collections import defaultdict
from contextlib import suppress
from types import SimpleNamespace

from crowd import Program
from features.base import Feature
from harness.waiting import eventually
from ledger import Ledger
from people import Person
from wire import Unexpected

# Each try reads the whole audit trail twice.
_GAP_SECONDS, _RETRY_SECONDS = 45, 10
_QUESTIONS = 4


class Purges(Feature):
    """Each purge has a new token, since a second purge of the same one would erase what the first had left."""

    name = "purges"

    def __init__(self, *arguments):
        super().__init__(*arguments)
        # The questions of the purges that were reported complete, and those of them that could be read afterwards.
        self.purged, self.readable = [], set()
        # The token whose purge has begun and is not complete, and the error of a try that no fault excuses.
        self.unfinished, self.error = None, None

    async def set_up(self, deployment):
        self.deployment, service = deployment, deployment.services["realtime"][0]
        # These questions are meant to vanish, so neither the run's ledger nor its list of people has them.
        self.person = Person(deployment.realtime, (await deployment.admin.add("Purged")).cookie, Ledger())
        # Through the service's relay, a purge's write would set off a fault that is waiting for an archiver's.
        self.shell = SimpleNamespace(program=service.program, env=service.env | deployment.storage.server.variables)

    async def run(self, more_wanted):
        while more_wanted():
            asked = None
            with self.ledger.following("purge", "before a purge") as words:
                asked = await self._ask(words)
            if asked:
                await self._purge(*asked)
                with suppress(AssertionError):
                    await eventually(lambda: not more_wanted(), _GAP_SECONDS, pause=1)

    async def _ask(self, words):
        """Returns a new token's name and its questions, or None if its secret was lost with a reply."""
        name = words.replace(" ", "-")
        token = {"name": name, "to": ["Purged"]}
        made = await self.deployment.people["owner"].request("POST", "/api/admin/tokens", token)
        if made.status == 409:
            return None
        if made.status != 201:
            raise Unexpected(f"making {name}: {made}")
        program, ids = Program(self.deployment.gateways, made.body["token"], self.person.ledger), []
        for number in range(_QUESTIONS):
            # The first have time to reach the object store, and the last is still in Redis.
            await self.linger(6)
            text = f"{words}.{number}"
            ids.append(id_ := await program.ask(text, context=f"{text}. " * 500))
            reply = await self.person.settle(id_, text)
            if reply.status != 200 or (await program.ending(text, id_))["answer"] != text:
                raise Unexpected(f"the answer to {id_} did not arrive: {reply}")
        return name, ids

    async def _purge(self, name, ids):
        """It rightly fails while Redis or the S3 server is away, however often, so it is not counted as a waiter."""
        self.unfinished = name
        while error := await self._try(name):
            print("A purge failed:", error.splitlines()[-1], flush=True)
            await asyncio.sleep(_RETRY_SECONDS)
            # The next try has the most time if it starts as one of Redis's faults ends.
            async with self.deployment.storage.locks[self.deployment.store]:
                pass
        self.unfinished = None
        self.purged += ids
        self.ledger.finished[self.name] += 1
        await self._look_for(ids)

    async def _try(self, name):
        return await self.deployment.command("purge", "--token", name, "--yes", like=self.shell)

    async def _look_for(self, ids):
        for id_ in ids:
            if (await self.person.request("GET", f"/api/questions/{id_}")).status != 404:
                self.readable.add(id_)

    async def read_back(self):
        await self._look_for(self.purged)
        if self.unfinished:
            self.error = await self._try(self.unfinished)

    def faults(self, final, trail):
        purged, events, with_text = set(self.purged), defaultdict(set), set()
        for record in trail:
            if record["id"] in purged:
                events[record["id"]].add(record["event"])
                if record["question"] or record["context"] or record["answer"]:
                    with_text.add(record["id"])
        return {
            "questions that outlived a purge": [*self.readable],
            "audit text that outlived a purge": [*with_text],
            "audit records lost in a purge": [id_ for id_ in self.purged if not events[id_] >= {"asked", "answered"}],
            "purges that could not be finished": [self.error] if self.error else [],
        }
