"""Hosts on both revisions of MCP call `permission_prompt`. A person decides or stays silent, or the host hangs up."""

import itertools
import json

from crowd import META, result_in
from features.approvals import REFUSED, Approvals, input_of
from harness.agents import LEGACY, MODERN, WireAgent, texts
from wire import Caller, Unexpected

_TOOL = "permission_prompt"


class Prompts(Approvals):
    name = "prompts"

    async def set_up(self, deployment):
        await super().set_up(deployment)
        self.hosts, self._ids, gateway = {}, itertools.count(2), deployment.services["gateway"][0]
        for revision in (LEGACY, MODERN):
            wire = await WireAgent(gateway, deployment.http, revision=revision, token=self.program.token).connect()
            self.hosts[revision] = Caller(deployment.gateways, wire.headers)

    async def once(self, words):
        self.revision = self.dice.choice((LEGACY, MODERN))
        await self.dice.choice([self.until_decided] * 4 + [self.meet_silence, self.hang_up])(words)

    async def request(self, tool, hold):
        params, headers = {"name": _TOOL, "arguments": {"tool_name": tool, "input": input_of(tool)}}, {}
        if self.revision == MODERN:
            params["_meta"], headers = META, {"Mcp-Method": "tools/call", "Mcp-Name": _TOOL}
        message = {"jsonrpc": "2.0", "id": next(self._ids), "method": "tools/call", "params": params}
        reply = await self.hosts[self.revision].once("POST", f"/mcp?hold={hold}", message, headers)
        if reply.is_verdict and reply.status != 200:
            raise Unexpected(f"{_TOOL} of {tool}: {reply}")
        if not (result := reply.status == 200 and result_in(reply)):
            return None
        decision = json.loads(texts(result)[0])
        if decision["behavior"] != "deny":
            return decision
        # Silence and faults are denies too, which name no person.
        return None if decision["message"].startswith("Not approved.") else REFUSED
