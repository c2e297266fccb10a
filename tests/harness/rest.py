"""An agent that uses the /v1 routes, including those that Claude Code's hooks call."""

import asyncio

from harness.people import Reply


class RestAgent:
    def __init__(self, server, http, token=None):
        self.url, self.http = server.url, http
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}

    async def request(self, method, path, json=None, headers=None, **options):
        headers = self.headers | (headers or {})
        async with self.http.request(method, f"{self.url}/v1/{path}", json=json, headers=headers, **options) as reply:
            return Reply(reply.status, await reply.json(), reply.headers)

    async def ask(self, query="", **body):
        reply = await self.request("POST", f"questions{query}", body)
        assert reply.status == 201, reply
        return reply.body

    async def listed(self, status="pending", limit=50):
        """Returns the ids of all pages."""
        ids, cursor = [], ""
        while cursor is not None:
            page = (await self.request("GET", f"questions?status={status}&limit={limit}&cursor={cursor}")).body
            ids, cursor = ids + [each["id"] for each in page["questions"]], page["next"]
        return ids

    async def hook(self, event, query="", **fields):
        body = {"hook_event_name": event, "session_id": "one", "cwd": "/home/me/shop", **fields}
        reply = await self.request("POST", f"hooks/claude-code{query}", body)
        assert reply.status == 200, reply
        return reply.body

    def start_hook(self, event="PermissionRequest", query="", **fields):
        fields = {"tool_name": "Bash", "tool_input": {"command": "rm -r build"}, **fields}
        return asyncio.create_task(self.hook(event, query, **fields))
