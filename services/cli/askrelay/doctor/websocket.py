"""Checks that a browser's WebSocket gets through any proxy in front of the server."""

import asyncio
import base64
import secrets
from collections.abc import Iterator

import httpx2

from askrelay.client_errors import as_own_errors
from askrelay.doctor.findings import Finding, note, ok
from askrelay_client.target import http_client

_TIMEOUT_SECONDS = 5
_REMEDY = "Have the proxy pass WebSockets on /socket.io/, with their Upgrade and Connection headers."


def check_websocket(url: str, *, direct: bool) -> Iterator[Finding]:
    """Yields no finding if the inbox itself does not reply, as at a gateway's address or in an outage."""

    async def examine() -> Finding | None:
        async with http_client(direct=direct) as http:
            obstacle = await _obstacle(http, url)
            if obstacle is None:
                return ok("WebSocket", f"It gets through to {url}.")
            if not await _inbox_replies(http, url):
                return None
            text = f"A proxy at {url} passes no WebSocket: {obstacle}. The inbox works, but more slowly."
            return note("WebSocket", text, _REMEDY)

    with as_own_errors():
        finding = asyncio.run(examine())
    if finding:
        yield finding


async def _obstacle(http: httpx2.AsyncClient, url: str) -> str | None:
    """Returns what stops a WebSocket, or None if nothing does.

    It uses the HTTP client, so that the proxy variables and certificates are the same as in the other checks.
    """
    headers = {
        "Connection": "Upgrade",
        "Upgrade": "websocket",
        "Sec-WebSocket-Version": "13",
        "Sec-WebSocket-Key": base64.b64encode(secrets.token_bytes(16)).decode(),
    }
    address = f"{url}/socket.io/?EIO=4&transport=websocket"
    try:
        async with asyncio.timeout(_TIMEOUT_SECONDS), http.stream("GET", address, headers=headers) as reply:
            if reply.status_code == 101:
                # The server speaks first, and some proxies agree to the upgrade and then carry nothing.
                return None if await reply.extensions["network_stream"].read(1) else "it closes the connection"
            # askrelay's own refusal shows that the request arrived, but as a plain one.
            if b'"bad_request"' in await reply.aread():
                return "it drops the Upgrade or Connection header"
            return f"it refuses the upgrade with {reply.status_code} {reply.reason_phrase}"
    except (TimeoutError, httpx2.TimeoutException):
        return f"it gives no reply within {_TIMEOUT_SECONDS} s"
    except Exception:  # The upgraded stream raises the errors of httpx2's own dependency.
        return "it closes the connection"


async def _inbox_replies(http: httpx2.AsyncClient, url: str) -> bool:
    try:
        return '"signed_out"' in (await http.get(f"{url}/api/session", timeout=_TIMEOUT_SECONDS)).text
    except httpx2.RequestError:
        return False
