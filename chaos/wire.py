"""HTTP on kept connections, at a fraction of aiohttp's cost, so that the machine's time goes to askrelay."""

import asyncio
import random
import time
from functools import cached_property

import httptools
from pydantic_core import from_json, to_json

RETRY_SECONDS = 0.2


class Reply:
    """If the connection broke, `is_whole` is false, and `raw` has what had come by then."""

    def __init__(self, status=None, raw=b"", *, is_whole=False):
        self.status, self.raw, self.is_whole = status, raw, is_whole

    @cached_property
    def body(self):
        return from_json(self.raw)

    @property
    def is_verdict(self):
        return self.is_whole and self.status != 503

    def __repr__(self):
        return f"{self.status} {self.raw[:500].decode(errors='replace')}"


class _Line(asyncio.Protocol):
    def connection_made(self, transport):
        self.transport, self._parser, self._reply = transport, httptools.HttpResponseParser(self), None

    def send(self, request):
        self._reply, self._status, self._chunks = asyncio.get_running_loop().create_future(), None, []
        self.transport.write(request)
        return self._reply

    def data_received(self, data):
        self._parser.feed_data(data)

    def on_headers_complete(self):
        self._status = self._parser.get_status_code()

    def on_body(self, chunk):
        self._chunks.append(chunk)

    def on_message_complete(self):
        self._end(is_whole=True)
        if not self._parser.should_keep_alive():
            self.transport.close()

    def connection_lost(self, _):
        self._end(is_whole=False)

    def _end(self, *, is_whole):
        if self._reply and not self._reply.done():
            self._reply.set_result(Reply(self._status, b"".join(self._chunks), is_whole=is_whole))


class _Replica:
    def __init__(self, port):
        self.port, self.idle, self.busy, self.failed_at = port, [], 0, 0

    async def send(self, request):
        while self.idle and self.idle[-1].transport.is_closing():
            self.idle.pop()
        connect = asyncio.get_running_loop().create_connection
        line = self.idle.pop() if self.idle else (await connect(_Line, "127.0.0.1", self.port))[1]
        if line.transport.is_closing():
            return Reply()
        try:
            reply = await line.send(request)
        except asyncio.CancelledError:
            line.transport.abort()
            raise
        self.idle.append(line)
        return reply


class Replicas:
    """Sends each request to the least busy replica, as a proxy can. So the load goes on while one of them is frozen."""

    def __init__(self, services):
        self._replicas = [_Replica(service.port) for service in services]

    async def send(self, request):
        recently = time.monotonic() - RETRY_SECONDS
        replica = min(self._replicas, key=lambda each: (each.failed_at > recently, each.busy, random.random()))
        replica.busy += 1
        try:
            reply = await replica.send(request)
        except OSError:
            reply = Reply()
        finally:
            replica.busy -= 1
        if not reply.is_whole:
            replica.failed_at = time.monotonic()
        return reply


class Unexpected(Exception):
    """askrelay gave a reply that no fault excuses."""


class Caller:
    """Someone with a cookie or a token. With `patience`, they give up on a request after that many seconds."""

    def __init__(self, replicas, headers, patience=None):
        self.replicas, self.headers, self.patience = replicas, headers, patience

    async def once(self, method, path, body=b"", headers=None):
        body = body if isinstance(body, bytes) else to_json(body)
        fields = {"Content-Type": "application/json", "Content-Length": len(body), **self.headers, **(headers or {})}
        lines = "".join(f"{name}: {value}\r\n" for name, value in fields.items())
        request = f"{method} {path} HTTP/1.1\r\nHost: localhost\r\n{lines}\r\n".encode() + body
        try:
            # Not wait_for, which on Python 3.11 swallows a cancel that comes with the reply.
            async with asyncio.timeout(self.patience):
                return await self.replicas.send(request)
        except TimeoutError:
            return Reply()

    async def request(self, *arguments, **options):
        """Tries again until a whole reply comes that is not a 503."""
        while not (reply := await self.once(*arguments, **options)).is_verdict:  # noqa: ASYNC110
            await asyncio.sleep(RETRY_SECONDS)
        return reply

    async def expect(self, status, method, path, *arguments, **options):
        reply = await self.request(method, path, *arguments, **options)
        if reply.status != status:
            raise Unexpected(f"{method} {path}: {reply}")
        return reply

    async def listed(self, what, query=""):
        """Yields each of a person's "questions" or "notices"."""
        cursor = ""
        while cursor is not None:
            page = (await self.expect(200, "GET", f"/api/{what}?limit=200&cursor={cursor}&{query}")).body
            cursor = page["next"]
            for item in page[what]:
                yield item
