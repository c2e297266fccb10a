"""The bridge's one MCP session with the gateway.

It always uses a 2025 revision, whichever the host speaks, since only there does a question survive a dropped connection
and get withdrawn when the session ends. The SDK's client is not used, since it can neither retry a request nor survive
a restart.
"""

import asyncio
import itertools
import json
import math
import os
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import TypeVar

import httpx2

from askrelay.client_errors import as_own_errors
from askrelay.stdio.messages import Json, RpcError
from askrelay.stdio.options import BridgeOptions
from askrelay.stdio.servers import LocalServer, RemoteServer, ServerAway
from askrelay_client.files import Upload
from askrelay_client.target import Target, http_client
from askrelay_core.errors import Invalid, SetupError
from askrelay_gateway.approvals.marks import HOST_SESSION_HEADER
from askrelay_gateway.holding.hold_policy import HEARTBEAT_SECONDS, SHORT_HOLD_SECONDS

T = TypeVar("T")

RETRY_SECONDS = 0.5
_REVISION = "2025-11-25"
_MCP, _FILES = "/mcp", "/v1/files"
_TIMEOUT = httpx2.Timeout(HEARTBEAT_SECONDS + 10, connect=5)
_TEMPORARY_STATUSES = (408, 429, 502, 503, 504, *range(520, 531))


class _FileRefused(Invalid):
    pass


class GatewaySession:
    def __init__(self, server: LocalServer | RemoteServer, options: BridgeOptions, client_info: Json) -> None:
        self._server = server
        self._options = options
        self._client_info = client_info
        self.ids = itertools.count(1)
        self._session: str | None = None
        self._connecting = asyncio.Lock()
        self._clients: dict[str, httpx2.AsyncClient] = {}

    async def connect(self, *, start: bool) -> None:
        """Makes sure that the server is running and a session is open. A session survives the server's restarts."""
        await self._server.find(start=start)
        async with self._connecting:
            if self._session is None:
                params = {"protocolVersion": _REVISION, "capabilities": {}, "clientInfo": self._client_info}
                async with self.post("initialize", params, next(self.ids)) as response:
                    await result_of(response)
                    self._session = response.headers.get("mcp-session-id", "")

    async def list_tools(self) -> Json:
        await self.connect(start=True)
        async with self.post("tools/list", {}, next(self.ids)) as response:
            return await result_of(response)

    async def cancel(self, request_id: int) -> None:
        async with self.post("notifications/cancelled", {"requestId": request_id}):
            pass

    async def end(self) -> None:
        if self._session:
            async with self._send("DELETE", {}, {}):
                self._session = None

    async def upload(self, file: Upload) -> str:
        """Returns the file's id. Raises Invalid if the server does not take the file."""
        try:
            async with self._send("POST", {"name": file.name}, file.headers, file.pieces(), _FILES) as response:
                match _parsed(await response.aread()):
                    case {"id": str(file_id)}:
                        return file_id
        except _FileRefused as refused:
            raise Invalid(f"The file {file.name!r} cannot be attached. {refused.message}") from None
        raise SetupError(f"{response.url.host} does not reply as askrelay does. Check --url (ASKRELAY_URL).")

    def download(self, file_id: str) -> AbstractAsyncContextManager[httpx2.Response]:
        return self._send("GET", {}, {}, path=f"{_FILES}/{file_id}")

    @asynccontextmanager
    async def post(
        self,
        method: str,
        params: Json,
        request_id: int | None = None,
        *,
        hold: float | None = None,
        retry_key: str | None = None,
    ) -> AsyncIterator[httpx2.Response]:
        message: Json = {"jsonrpc": "2.0", "method": method, "params": params}
        if request_id is not None:
            message["id"] = request_id
        hold = self._options.hold if hold is None else hold
        query = {
            "agent": self._options.name,
            "tools": ",".join(self._options.tools),
            "hold": None if hold is None else "deadline" if hold == math.inf else f"{hold:.3f}",
        }
        headers = {"Content-Type": "application/json"} | ({"Idempotency-Key": retry_key} if retry_key else {})
        body = json.dumps(message).encode()
        async with self._send("POST", {name: text for name, text in query.items() if text}, headers, body) as response:
            yield response

    @asynccontextmanager
    async def _send(
        self,
        verb: str,
        query: dict[str, str],
        headers: dict[str, str],
        body: bytes | AsyncIterator[bytes] | None = None,
        path: str = _MCP,
    ) -> AsyncIterator[httpx2.Response]:
        target, session = await self._server.find(start=False), self._session if path == _MCP else None
        headers = headers | target.headers | {"Accept": "application/json, text/event-stream"}
        if re.fullmatch(r"[!-~]{1,200}", host_session := os.environ.get("CLAUDE_CODE_SESSION_ID", "")):
            headers[HOST_SESSION_HEADER] = host_session
        if session:
            headers |= {"Mcp-Session-Id": session, "MCP-Protocol-Version": _REVISION}
        http, url = self._client(target), target.url + path
        try:
            async with http.stream(
                verb, url, params=query, headers=headers, content=body, timeout=_TIMEOUT
            ) as response:
                if response.is_success:
                    yield response
                    return
                await response.aread()
        except httpx2.RequestError as error:
            raise ServerAway(f"{target.url}: {str(error) or type(error).__name__}") from None
        # The server no longer knows the session: the store was restored or erased, or the token was replaced.
        if response.status_code == 404 and session:
            if self._session == session:
                self._session = None
            raise ServerAway("its session has ended")
        raise _refusal(response, target) if path == _MCP else _refusal_of_file(response, target)

    @as_own_errors()
    def _client(self, target: Target) -> httpx2.AsyncClient:
        if target.url not in self._clients:
            self._clients[target.url] = http_client(direct=target.direct, tls=target.has_tls)
        return self._clients[target.url]


async def result_of(response: httpx2.Response, on_event_id: Callable[[str], None] = lambda _: None) -> Json:
    """Returns the result in a response, whether that is JSON or a stream."""
    if not is_stream(response):
        return _result(await response.aread(), response)
    # A result holds the answer three times, so it can exceed the library's limit on an event's size.
    async for event in httpx2.EventSource(response, max_event_size=None):
        if event.id:
            on_event_id(event.id)
        if isinstance(message := _parsed(event.data), dict) and "id" in message:
            return _result(event.data, response)
    raise ServerAway("it closed the call")


def is_stream(response: httpx2.Response) -> bool:
    return response.headers.get("content-type", "").startswith("text/event-stream")


async def retry_while_away(attempt: Callable[[], Awaitable[T]]) -> T:
    while True:
        try:
            return await attempt()
        except ServerAway:
            await asyncio.sleep(RETRY_SECONDS)


def _result(body: bytes | str, response: httpx2.Response) -> Json:
    match _parsed(body):
        case {"result": dict(result)}:
            return result
        case {"error": {"code": int(code), "message": str(message)}}:
            raise RpcError(code, message)
    raise SetupError(f"{response.url.host} does not reply as askrelay does. Check --url (ASKRELAY_URL).")


def _refusal(response: httpx2.Response, target: Target) -> Exception:
    status = response.status_code
    match _parsed(response.content):
        case {"error": {"message": str(message)}}:
            cause = message
        case _:
            cause = f"{target.url} replied {status} {response.reason_phrase}. Check --url (ASKRELAY_URL)."
    if status in _TEMPORARY_STATUSES:
        return ServerAway(cause)
    if status == 401:
        return SetupError(f"{target.token_problem} {target.token_remedy}")
    return SetupError(cause)


def _refusal_of_file(response: httpx2.Response, target: Target) -> Exception:
    match response.status_code, _parsed(response.content):
        case 404 | 405, _ if response.request.method == "POST":
            return _FileRefused(f"askrelay at {target.url} takes no files: it is older, or its proxy omits {_FILES}.")
        case 413 | 422, {"error": {"message": str(message)}}:
            return _FileRefused(message)
        # A full quota has the status of a limit that soon passes, and differs by how long it says to wait.
        case 429, {"error": {"message": str(message)}} if _retry_after(response) > SHORT_HOLD_SECONDS:
            return _FileRefused(message)
        case 413, _:
            return _FileRefused(f"A proxy before {target.url} takes no file of this size. Attach a smaller one.")
    return _refusal(response, target)


def _retry_after(response: httpx2.Response) -> int:
    seconds = response.headers.get("retry-after", "")
    return int(seconds) if seconds.isdecimal() else 0


def _parsed(body: bytes | str) -> object:
    try:
        return json.loads(body)
    except ValueError:
        return None
