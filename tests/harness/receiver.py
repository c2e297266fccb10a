"""A receiver of callbacks on loopback, which verifies each post with the `standardwebhooks` library."""

import asyncio
from typing import NamedTuple

from aiohttp import web
from standardwebhooks import Webhook, WebhookVerificationError

from harness.processes import free_port
from harness.waiting import eventually

PATH_SECRET = "hunter2secret"


class Post(NamedTuple):
    message_id: str
    event: dict
    path: str
    headers: dict
    status: int


class Receiver:
    """Replies with `reply(question)`, a status or a Response. While `is_open` is clear, it keeps posts waiting."""

    def __init__(self):
        self.port, self.secret, self.reply = free_port(), None, lambda question: 204
        self.url = f"http://127.0.0.1:{self.port}/{PATH_SECRET}?key={PATH_SECRET}"
        self.posts, self.unverified, self.in_flight, self.most_in_flight = [], 0, 0, 0
        self.is_open = asyncio.Event()
        self.is_open.set()

    @property
    def taken(self):
        """The questions that it has accepted, by id."""
        return {post.event["data"]["id"]: post.event["data"] for post in self.posts if 200 <= post.status < 300}

    async def gets(self, *ids, timeout=30):
        await eventually(lambda: set(ids) <= self.taken.keys(), timeout)
        return [self.taken[each] for each in ids]

    async def _handle(self, request):
        try:
            event = Webhook(self.secret).verify(await request.content.read(), dict(request.headers))
        except WebhookVerificationError:
            self.unverified += 1
            return web.Response(status=401)
        self.in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self.in_flight)
        await self.is_open.wait()
        self.in_flight -= 1
        reply = self.reply(event["data"])
        reply = web.Response(status=reply) if isinstance(reply, int) else reply
        self.posts.append(Post(request.headers["webhook-id"], event, request.raw_path, request.headers, reply.status))
        return reply

    async def start(self):
        self._runner = web.ServerRunner(web.Server(self._handle), shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port).start()
        return self

    async def stop(self):
        self.is_open.set()
        if self._runner.server:
            await self._runner.cleanup()

    async def __aenter__(self):
        return await self.start()

    async def __aexit__(self, *_):
        await self.stop()
