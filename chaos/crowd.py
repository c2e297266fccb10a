"""Light agents, which make most of the load. They ask every kind of question, on both revisions of MCP and on /v1."""

import asyncio
import itertools
import re

from pydantic_core import from_json

from agents import Agent, is_verdict
from harness.agents import LEGACY, MODERN, WireAgent
from kinds import TOOL_KINDS, ask_of
from wire import RETRY_SECONDS, Caller, Unexpected

_FATES = {"answer": 76, "race": 8, "bulk": 8, "decline": 4, "cancel": 3, "expire": 1}
_EVENT_ID, _RESPONSE = re.compile(rb"^id: ?(.+)\n", re.MULTILINE), re.compile(rb"^data: ?(\{.*)\n", re.MULTILINE)
META = {
    "io.modelcontextprotocol/protocolVersion": MODERN,
    "io.modelcontextprotocol/clientCapabilities": {},
    "io.modelcontextprotocol/clientInfo": {"name": "crowd", "version": "1"},
}


class Program(Caller):
    """A client of /v1, which writes down what it is told."""

    def __init__(self, gateways, token, ledger):
        super().__init__(gateways, {"Authorization": f"Bearer {token}"})
        self.token, self.ledger = token, ledger

    async def ask(self, words, kind="text", **more):
        body, retry = ask_of(kind, words) | more, {"Idempotency-Key": words}
        question = (await self.expect(201, "POST", "/v1/questions", body, retry)).body
        self.ledger.saw(question)
        return question["id"]

    async def ending(self, words, question_id, *, cancel=False):
        """Waits for the question to end, and returns it."""
        method, query = ("DELETE", "") if cancel else ("GET", "?wait=3600")
        while True:
            question = (await self.expect(200, method, f"/v1/questions/{question_id}{query}")).body
            if question["status"] != "pending":
                self.ledger.received(words, question_id, question)
                return question


class LightRestAgent(Agent):
    path, fates = "light rest", _FATES

    def __init__(self, program, number, seed):
        super().__init__(f"light {number}", seed, program.ledger)
        self.program = program

    async def _see_through(self, words, fate, seconds):
        # Only /v1 takes an approval with a deadline, so half of what is asked here is one.
        kind = self.random.choice((self.random.choice(TOOL_KINDS), "permission"))
        question_id = await self.program.ask(words, kind, timeoutMs=seconds * 1000)
        await self.program.ending(words, question_id, cancel=fate == "cancel")


class LightMcpAgent(Agent):
    """Resumes a broken call where it can. Otherwise it calls again, with a key or else with an Idempotency-Key."""

    fates = _FATES

    def __init__(self, number, seed, ledger):
        super().__init__(f"light {number}", seed, ledger)
        self.revision, self._ids = (LEGACY, MODERN)[number % 2], itertools.count(2)
        self.path = f"light {self.revision}"
        self.query = f"?agent=light-{number}&hold={(20, 'deadline')[number // 2 % 2]}"

    async def connect(self, deployment, token):
        wire = WireAgent(deployment.services["gateway"][0], deployment.http, revision=self.revision, token=token)
        self.caller = Caller(deployment.gateways, (await wire.connect()).headers)
        return self

    async def _see_through(self, words, fate, seconds):
        kind = self.random.choice(TOOL_KINDS)
        tool, arguments = "ask_user", ask_of(kind, words)
        if kind == "form" and fate not in ("cancel", "expire"):
            tool = "AskUserQuestion"
        else:
            arguments |= {"timeoutMs": seconds * 1000, "wait": fate != "cancel"}
            # Expiring frees a key, so a retry would rightly ask again.
            if fate != "expire" and self.random.random() < 0.3:
                arguments["key"] = words
        outcome = await self._call(tool, arguments, {} if "key" in arguments else {"Idempotency-Key": words})
        question_id = outcome["id"]
        while outcome["status"] == "pending":
            self.ledger.saw(outcome)
            outcome = await self._call(
                "cancel_question" if fate == "cancel" else "wait_for_answer", {"id": question_id}
            )
        self._ended(words, question_id, outcome)

    async def _call(self, tool, arguments, headers=None):
        params, resume_from = {"name": tool, "arguments": arguments}, None
        if self.revision == MODERN:
            params["_meta"], headers = META, {"Mcp-Method": "tools/call", "Mcp-Name": tool, **(headers or {})}
        while True:
            if resume_from:
                reply = await self.caller.once("GET", f"/mcp{self.query}", headers={"Last-Event-ID": resume_from})
            else:
                message = {"jsonrpc": "2.0", "id": next(self._ids), "method": "tools/call", "params": params}
                reply = await self.caller.once("POST", f"/mcp{self.query}", message, headers)
            if reply.is_verdict and reply.status != 200:
                raise Unexpected(f"{tool} {arguments}: {reply}")
            if reply.status == 200:
                if outcome := result_in(reply).get("structuredContent"):
                    if is_verdict(outcome):
                        return outcome
                    resume_from = None
                elif event_ids := _EVENT_ID.findall(reply.raw):
                    resume_from = event_ids[-1].decode()
            await asyncio.sleep(RETRY_SECONDS)


def result_in(reply):
    texts = [reply.raw] if reply.is_whole and reply.raw.startswith(b"{") else _RESPONSE.findall(reply.raw)
    return from_json(texts[-1]).get("result", {}) if texts else {}


def crowd_faults(final):
    """These agents never leave, so a question ends with no reply only if its words say so."""
    unanswered = {"cancel": "cancelled", "expire": "expired"}
    return {
        "withdrawn unasked": [
            id_
            for id_, question in final.items()
            if question["token"] == "crowd"
            and question["status"] in unanswered.values()
            and question["words"].split()[0] not in unanswered
        ]
    }


async def crowd_of(deployment, count, seed):
    """Agents whose person has no escalation chain and no pushes, and whose token has no callback. A sixth use /v1."""
    program = await deployment.add_token("crowd", to=["Crowd"])
    return [
        LightRestAgent(program, number, seed)
        if number % 6 == 5
        else await LightMcpAgent(number, seed, deployment.ledger).connect(deployment, program.token)
        for number in range(count)
    ]
