"""A proxy in front of the gateway that loses or replaces the replies that a test chooses."""

import asyncio
from contextlib import suppress
from typing import NamedTuple

import aiohttp
from aiohttp import web

from harness.people import http_session
from harness.processes import free_port

_PASSED_ON = ("Authorization", "Content-Type", "Idempotency-Key", "Accept", "Mcp-Session-Id")
_PASSED_BACK = ("Content-Type", "Content-Disposition", "Mcp-Session-Id")


class Seen(NamedTuple):
    method: str
    host: str
    path: str
    authorization: str | None


def page(status, **headers):
    return lambda: web.Response(status=status, text="<h1>Not askrelay</h1>", content_type="text/html", headers=headers)


class LossyProxy:
    """`faults[method]` lists what happens to the next requests of that method.

    "lose" passes the request on and cuts the connection in place of the reply, "withhold" passes it on and says
    nothing, and a function gives a reply of the proxy's own. `upstream` gives the server for each request.
    """

    def __init__(self, upstream):
        self.port, self.upstream = free_port(), upstream
        self.url = f"http://127.0.0.1:{self.port}"
        self.faults = {"POST": [], "GET": [], "DELETE": []}
        self.seen = []
        self._withheld = []

    async def __aenter__(self):
        self._http = http_session()
        self._runner = web.ServerRunner(web.Server(self._handle, handler_cancellation=True), shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port).start()
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()
        await self._http.close()

    def count(self, method):
        return sum(seen.method == method for seen in self.seen)

    def cut_withheld(self):
        """Cuts each connection whose reply is to be withheld, as the death of the server would."""
        for transport in self._withheld:
            transport.abort()

    async def _handle(self, request):
        self.seen.append(Seen(request.method, request.host, request.path, request.headers.get("Authorization")))
        fault = self.faults[request.method].pop(0) if self.faults[request.method] else None
        if callable(fault):
            return fault()
        if fault == "withhold":
            self._withheld.append(request.transport)
        response = await self._pass_on(request)
        if fault == "withhold":
            await asyncio.Future()
        if fault == "lose":
            request.transport.abort()
        return response

    async def _pass_on(self, request):
        url, body = self.upstream().url + str(request.rel_url), await request.read()
        headers = {name: request.headers[name] for name in _PASSED_ON if name in request.headers}
        with suppress(aiohttp.ClientError):
            async with self._http.request(request.method, url, headers=headers, data=body or None) as reply:
                back = {name: reply.headers[name] for name in _PASSED_BACK if name in reply.headers}
                return web.Response(status=reply.status, body=await reply.read(), headers=back)
        return page(502)()
