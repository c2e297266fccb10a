"""A host gets a grant by OAuth, asks with it between refreshes, and signs out."""

from urllib.parse import urlencode

from crowd import Program
from features.credentials import Credentials
from features.tokens import LISTING
from harness.oauth import OAuthHost, query_of
from wire import Caller

_FORM = {"Content-Type": "application/x-www-form-urlencoded"}
_REFRESHES = 3


class Grants(Credentials):
    name = "grants"

    async def set_up(self, deployment):
        self.gateways, self.person = deployment.gateways, await deployment.add_person("Granter")
        self.host = await OAuthHost(deployment.services["realtime"][0], deployment.http).register()
        self.stranger = Caller(deployment.realtime, _FORM)

    async def once(self, words):
        tokens = await self._get_tokens(words, **await self._consent())
        for number in range(_REFRESHES):
            if not tokens:
                return
            program = Program(self.gateways, tokens["access_token"], self.ledger)
            if await self.check(words, program, LISTING, is_good=True):
                await self.person.settle(id_ := await program.ask(f"{words}.{number}"), words)
                await program.ending(f"{words}.{number}", id_)
            tokens = await self._get_tokens(words, grant_type="refresh_token", refresh_token=tokens["refresh_token"])
        if tokens:
            await self.stranger.expect(200, "POST", "/oauth/revoke", self._form(token=tokens["refresh_token"]))
            await self.check(words, Program(self.gateways, tokens["access_token"], self.ledger), LISTING, is_good=False)

    async def _consent(self):
        path = f"/oauth/consent?{self.host.query()}"
        shown = (await self.person.expect(200, "GET", path)).body
        url = (await self.person.expect(200, "POST", path, {"person": shown["person"]})).body["url"]
        proof = {"code_verifier": self.host.verifier, "redirect_uri": self.host.redirect}
        return {"grant_type": "authorization_code", "code": query_of(url)["code"], **proof}

    async def _get_tokens(self, words, **fields):
        """Spends a code or a refresh token. After a try whose outcome is unknown, it may rightly be refused."""
        await self.linger()
        reply = await self.stranger.once("POST", "/oauth/token", self._form(**fields))
        if reply.is_verdict:
            self.uses.append((words, True, reply.status == 200))
        else:
            reply = await self.stranger.request("POST", "/oauth/token", self._form(**fields))
        return reply.body if reply.status == 200 else None

    def _form(self, **fields):
        return urlencode({"client_id": self.host.client_id, **fields}).encode()
