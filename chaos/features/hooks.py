"""Claude Code's hook asks for approvals. A person decides or stays silent, or the host hangs up or moves on."""

import asyncio

from features.approvals import REFUSED, Approvals, input_of
from wire import Unexpected

# Nobody allows this for the session, so no decision may carry it.
_SUGGESTION = {"type": "setMode", "mode": "acceptEdits", "destination": "session"}


class Hooks(Approvals):
    name = "hooks"

    async def once(self, words):
        await self.dice.choice([self.until_decided] * 4 + [self.meet_silence, self.hang_up, self.move_on])(words)

    async def request(self, tool, hold):
        body = await self._send("PermissionRequest", tool, f"?hold={hold}", permission_suggestions=[_SUGGESTION])
        if not body:
            return None
        decision = body["hookSpecificOutput"]["decision"]
        return REFUSED if decision["behavior"] == "deny" else decision

    async def move_on(self, words):
        """An event can overtake the request, or die with its gateway, so they go on until the call has ended."""
        call, event = asyncio.create_task(self.ask(words)), self.dice.choice(("PostToolUse", "Stop"))
        try:
            while not (await asyncio.wait([call], timeout=0.5))[0]:
                await self._send(event, words)
            call.result()
        finally:
            call.cancel()

    async def _send(self, event, tool, query="", **more):
        """The host never tries again, and takes a failure for no decision."""
        # A session for each tool, so that an event which comes late withdraws no other card.
        body = {"hook_event_name": event, "session_id": tool, "tool_name": tool, "tool_input": input_of(tool), **more}
        reply = await self.program.once("POST", f"/v1/hooks/claude-code{query}", body)
        if reply.is_verdict and reply.status != 200:
            raise Unexpected(f"{event} of {tool}: {reply}")
        return reply.body if reply.is_verdict else {}
