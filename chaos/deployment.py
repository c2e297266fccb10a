"""Two of each service on a replicated Redis and an S3 server, with stand-ins for all that they call."""

import asyncio
import itertools
import json
import subprocess
from contextlib import AsyncExitStack

from balancer import balancer
from chats import Chats
from crowd import Program
from faults import SERVICES
from harness.network import Network
from harness.people import http_session, sign_in
from harness.processes import Askrelay
from harness.provider import StandInProvider
from harness.push import PushService
from harness.sentinel import ReplicatedRedis
from kinds import words_of
from people import Person
from storage import Storage, digest
from wire import Replicas

TOKEN = "the-chaos-drivers-token"
PUBLIC_URL = "https://ask.test"
_OF_A_QUESTION = ("id", "status", "answer", "to", "route", "approvals")
_OF_A_RECORD = ("id", "event", "answer", "to", "question", "via", "person")


class Deployment(AsyncExitStack):
    def __init__(self, folder, ledger):
        super().__init__()
        self.folder, self.ledger, self.services, self.people = folder, ledger, {}, {}

    async def start(self, *, wait):
        enter = self.enter_async_context
        self.store = await enter(ReplicatedRedis(self.folder, network=(network := self.enter_context(Network()))))
        self.push_service, self.provider = await enter(PushService()), await enter(StandInProvider())
        self.chats, self.storage = await enter(Chats()), await enter(Storage(self.folder))
        settings = {
            "redis_url": self.store.url,
            "redis_min_replicas": int(wait),
            "bootstrap_token": TOKEN,
            "max_asks_per_minute": 1_000_000,
            "push_origins": self.push_service.origin,
            "public_url": PUBLIC_URL,
            "personal_tokens": True,
            "oauth": True,
            "oidc_allow": "*",
            **self.provider.settings,
            **self.chats.settings,
            **self.storage.settings,
        }
        for name in SERVICES:
            pair = self.services[name] = [Askrelay(self.folder, name, **settings) for _ in range(2)]
            await asyncio.gather(*map(self.storage.connect, pair))
            await asyncio.gather(*map(enter, pair))
        self.gateways, self.realtime = Replicas(self.services["gateway"]), Replicas(self.services["realtime"])
        # Only the clients that take this address meet a cut in front of a gateway.
        self.url = await enter(balancer([network.front(gateway) for gateway in self.services["gateway"]]))
        self.http = await enter(http_session())
        # The admin sets everything up before the first fault, and so needs no retries.
        self.admin = await sign_in(self.services["realtime"][0], self.http)
        self.people["owner"] = Person(self.realtime, self.admin.cookie, self.ledger)

    @property
    def processes(self):
        """Each process by the name of its job."""
        others = {"redis": self.store.nodes, "sentinel": self.store.sentinels, "s3": [self.storage.server]}
        others["network"] = [self.store.network.proxy]
        return [(name, each) for name, group in (self.services | others).items() for each in group]

    @property
    def every_service(self):
        return list(itertools.chain(*self.services.values()))

    async def add_person(self, name, *groups):
        self.people[name] = Person(self.realtime, (await self.admin.add(name, *groups)).cookie, self.ledger)
        return self.people[name]

    async def add_token(self, name, **rules):
        made = await self.admin.admin("POST", "tokens", {"name": name, **rules})
        return Program(self.gateways, made["token"], self.ledger)

    async def command(self, *arguments, like=None, output=subprocess.DEVNULL):
        """Runs askrelay with a service's settings, however long it takes. Returns its error, or None if it worked."""
        service = like or self.services["realtime"][0]
        process = await asyncio.create_subprocess_exec(
            service.program, *map(str, arguments), env=service.env, stdout=output, stderr=subprocess.PIPE
        )
        try:
            error = (await process.communicate())[1].decode()
        finally:
            if process.returncode is None:
                process.kill()
        assert "Traceback" not in error, error
        return error if process.returncode else None

    async def questions(self, realtime=None):
        """Returns what the checks need of every question that its people have, by id."""
        found = {}
        for person, status in itertools.product(self.people.values(), ("pending", "settled")):
            reader = Person(realtime or self.realtime, person.headers["Cookie"], self.ledger)
            reader.patience = None
            async for question in reader.listed("questions", f"status={status}"):
                own = {"words": words_of(question), "token": question["agent"]["tokenName"]}
                found[question["id"]] = own | {name: question.get(name) for name in _OF_A_QUESTION}
        return found

    async def trail(self):
        """Returns what the checks need of each audit record. The whole export stays in the folder."""
        with (self.folder / "audit.jsonl").open("w+b") as file:
            if error := await self.command("audit", output=file):
                # The records from a lost segment on are then counted as missing.
                assert "has lost" in error, error
                print(error, flush=True)
            file.seek(0)
            return [
                {name: record[name] for name in _OF_A_RECORD} | {"context": digest(record["context"])}
                for record in map(json.loads, file)
            ]
