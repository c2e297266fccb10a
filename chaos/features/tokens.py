"""A person makes a token, answers its question, and revokes it."""

from crowd import Program
from features.credentials import Credentials
from wire import Caller, Unexpected

LISTING = "/v1/questions?limit=1"


class PersonalTokens(Credentials):
    name = "personal tokens"

    async def set_up(self, deployment):
        self.gateways, self.person = deployment.gateways, await deployment.add_person("Maker")
        # A request that it gave up on could still make a token, after the revoke that was meant to undo it.
        self.patient = Caller(deployment.realtime, self.person.headers)

    async def once(self, words):
        name = words.replace(" ", "-")
        made = await self.patient.request("POST", "/api/tokens", {"name": name})
        # A 409 says that an earlier try made it, and its secret has been lost with that reply.
        if made.status not in (201, 409):
            raise Unexpected(f"making {name}: {made}")
        program = made.status == 201 and Program(self.gateways, made.body["token"], self.ledger)
        if program and await self.check(words, program, LISTING, is_good=True):
            await self.person.settle(id_ := await program.ask(words), words)
            await program.ending(words, id_)
        await self.patient.request("DELETE", f"/api/tokens?name={name}")
        if program:
            await self.check(words, program, LISTING, is_good=False)
