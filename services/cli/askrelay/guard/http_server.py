"""A guarded server that speaks Streamable HTTP. A request is sent again only if the server has refused it unread."""

import asyncio
import json
import logging
import re
from collections.abc import AsyncIterator, Mapping
from contextlib import AbstractAsyncContextManager, suppress
from dataclasses import dataclass
from typing import Any

import httpx2

from askrelay.client_errors import as_own_errors
from askrelay.guard import exact_json, messages
from askrelay.guard.exact_json import Json
from askrelay.guard.http_headers import VARIABLE, routing_headers
from askrelay.guard.messages import at, is_request
from askrelay.stdio.messages import INTERNAL_ERROR, is_id
from askrelay_client.addresses import is_on_this_machine
from askrelay_client.target import http_client
from askrelay_core.errors import SetupError

log = logging.getLogger(__name__)

# A tool may be silent for as long as it likes. The host decides when to give up.
_TIMEOUT = httpx2.Timeout(None, connect=10)
# Later messages wait this long at most for the server to take a notification.
_IN_ORDER_SECONDS = 5
_FIRST_PAUSE, _LONGEST_PAUSE = 1.0, 30.0
_RESUMES = 5
_INITIALIZED = "notifications/initialized"
_MAY_HAVE_RUN = "It may have done some or all of the work."


class _Failure(Exception):
    """The server gave no reply. The argument is the cause."""


class _SessionEnded(_Failure):
    pass


@dataclass(slots=True)
class _Stream:
    """One message's response, or the server's own stream, across the connections that resume it."""

    request: Json
    last_event_id: str = ""
    pause: float = _FIRST_PAUSE
    reply: Json | None = None
    # The host has had its reply to this `initialize` already.
    is_repeat: bool = False


class HttpServer:
    def __init__(self, url: str, headers: Mapping[str, str]) -> None:
        self._url = url
        try:
            self.label = httpx2.URL(url).netloc.decode()
        except httpx2.InvalidURL:
            raise SetupError("--server must be a whole address, such as https://example.com/mcp.") from None
        with as_own_errors():
            self._http = http_client(direct=is_on_this_machine(url))
        self._http.headers.update({"Accept": "application/json, text/event-stream", **headers})
        self._lines: asyncio.Queue[bytes] = asyncio.Queue()
        # Holding this keeps later messages back, where the server must have one before it gets the next.
        self._in_order = asyncio.Lock()
        self._posts: set[asyncio.Task[None]] = set()
        self._requests: dict[object, asyncio.Task[None]] = {}
        self._listening: asyncio.Task[None] | None = None
        self._initialize: Json = {}
        self._session: dict[str, str] = {}
        # The revision that the last request named in its `_meta`, as each does from 2026-07-28 on.
        self._sessionless_revision: str | None = None

    def send(self, message: Json, tool: Json | None = None) -> None:
        if is_request(message) and message["method"] != "ping":
            revision = at(message, "params", "_meta", messages.REVISION)
            self._sessionless_revision = revision if isinstance(revision, str) else None
        if message.get("method") == messages.CANCELLED:
            if is_id(cancelled := at(message, "params", "requestId")) and cancelled in self._requests:
                self._requests[cancelled].cancel()
            # From 2026-07-28 on, closing a request's connection is all that cancels it.
            if self._sessionless_revision:
                return
        revision = self._sessionless_revision
        post = asyncio.create_task(self._deliver(message, routing_headers(message, revision, tool) if revision else {}))
        self._posts.add(post)
        post.add_done_callback(self._posts.discard)
        if is_request(message):
            self._requests[message["id"]] = post
            post.add_done_callback(lambda _: self._requests.pop(message["id"], None))

    async def lines(self) -> AsyncIterator[bytes]:
        while True:
            yield await self._lines.get()

    async def close(self) -> int:
        with suppress(TimeoutError, httpx2.HTTPError):
            async with asyncio.timeout(1.5), self._in_order:
                if "Mcp-Session-Id" in self._session:
                    await self._http.delete(self._url, headers=self._session)
        return 0

    async def _deliver(self, message: Json, headers: dict[str, str]) -> None:
        try:
            if message.get("method") == "initialize":
                async with self._in_order:
                    await self._open_session(_Stream(message))
            elif is_request(message):
                await self._request(message, headers)
            else:
                async with self._in_order:
                    await self._notify(message, headers)
        except Exception as failure:
            cause = (
                failure
                if isinstance(failure, _Failure)
                else f"gave no reply ({type(failure).__name__}). {_MAY_HAVE_RUN}"
            )
            text = f"the server at {self.label} {cause}"
            log.warning(f"{text[0].upper()}{text[1:]}")
            if is_request(message):
                self._emit(messages.error(message["id"], INTERNAL_ERROR, text))

    async def _request(self, message: Json, headers: dict[str, str]) -> None:
        async with self._in_order:
            session = self._session
        try:
            await self._post(_Stream(message), session | headers)
        except _SessionEnded:
            # A host on stdio knows nothing of sessions, so the guard opens the next one.
            async with self._in_order:
                if self._session is session:
                    await self._open_session(_Stream(self._initialize, is_repeat=True))
                    await self._notify(messages.notification(_INITIALIZED, {}), {})
                    # The server may have restarted with other tools.
                    self._emit(messages.notification("notifications/tools/list_changed", {}))
            await self._post(_Stream(message), self._session | headers)

    async def _open_session(self, stream: _Stream) -> None:
        session: dict[str, str] = {}
        await self._post(stream, session)
        if isinstance(revision := at(stream.reply, "result", "protocolVersion"), str) and revision.isascii():
            self._initialize, self._session = stream.request, session | {"MCP-Protocol-Version": revision}

    async def _notify(self, message: Json, headers: dict[str, str]) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(_IN_ORDER_SECONDS):
                await self._post(_Stream(message), self._session | headers)
        if message.get("method") == _INITIALIZED:
            if self._listening:
                self._listening.cancel()
            self._listening = asyncio.create_task(self._listen(self._session))

    async def _post(self, stream: _Stream, headers: dict[str, str]) -> None:
        """Sends a message, and reads up to its reply. For `initialize` it adds the new session to `headers`."""
        message, cause = stream.request, "it sent none"
        try:
            async with self._http.stream(
                "POST",
                self._url,
                content=exact_json.dumps(message),
                headers=headers | {"Content-Type": "application/json"},
                timeout=_TIMEOUT,
            ) as response:
                if response.status_code == 404 and "Mcp-Session-Id" in headers:
                    raise _SessionEnded("has ended the session.")
                if not response.is_success:
                    return self._refused(stream, response, await response.aread())
                if not is_request(message):
                    return None
                if message["method"] == "initialize" and "mcp-session-id" in response.headers:
                    headers["Mcp-Session-Id"] = response.headers["mcp-session-id"]
                await self._read(stream, response)
        except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
            raise _Failure(f"cannot be reached ({_cause_of(error)}). Nothing was sent.") from None
        except httpx2.HTTPError as error:
            cause = _cause_of(error)
        await self._resume(stream, headers)
        if stream.reply is None:
            raise _Failure(f"gave no reply ({cause}). {_MAY_HAVE_RUN}")

    def _refused(self, stream: _Stream, response: httpx2.Response, body: bytes) -> None:
        status, parsed = response.status_code, _parsed(body)
        if status in (401, 403):
            raise _Failure(f"refuses the guard (HTTP {status}). Put its credential in {VARIABLE}, as a header.")
        is_json_rpc = isinstance(at(parsed, "error", "code"), int)
        if is_json_rpc and is_request(stream.request) and not stream.is_repeat:
            return self._emit({"jsonrpc": "2.0", "id": stream.request["id"], "error": parsed["error"]})
        if response.has_redirect_location:
            place = response.headers["location"].partition("?")[0]
            raise _Failure(f"redirects to {place}. The guard follows no redirect: give that address to --server.")
        advice = _MAY_HAVE_RUN if response.is_server_error else "Check --server, which needs Streamable HTTP."
        raise _Failure(f"replied HTTP {status}. {advice}")

    async def _resume(self, stream: _Stream, headers: dict[str, str]) -> None:
        """Reads the rest of a response that was cut, if the server numbers its events. This runs nothing again."""
        tries = 0
        while stream.reply is None and stream.last_event_id and tries < _RESUMES and "Mcp-Method" not in headers:
            await asyncio.sleep(stream.pause)
            tries += 1
            with suppress(httpx2.HTTPError):
                async with self._get(stream, headers) as response:
                    if response.is_success and _is_stream(response):
                        tries = 0
                        await self._read(stream, response)

    async def _listen(self, session: dict[str, str]) -> None:
        """Reads the stream on which the server sends what belongs to no request."""
        stream, failures = _Stream({}), 0
        while True:
            failures += 1
            with suppress(httpx2.HTTPError):
                async with self._get(stream, session) as response:
                    if response.is_success and _is_stream(response):
                        failures = 0
                        await self._read(stream, response)
                    elif response.status_code < 500 and response.status_code not in (408, 409, 429):
                        return
            await asyncio.sleep(min(stream.pause * (1 + failures), _LONGEST_PAUSE))

    def _get(self, stream: _Stream, headers: dict[str, str]) -> AbstractAsyncContextManager[httpx2.Response]:
        resuming = {"Last-Event-ID": stream.last_event_id} if stream.last_event_id else {}
        return self._http.stream("GET", self._url, headers=headers | resuming, timeout=_TIMEOUT)

    async def _read(self, stream: _Stream, response: httpx2.Response) -> None:
        if not _is_stream(response):
            return self._take(stream, await response.aread())
        async for event in httpx2.EventSource(response, max_event_size=None):
            if event.id and event.id.isascii():
                stream.last_event_id = event.id
            if event.retry is not None:
                stream.pause = min(max(event.retry / 1000, 0.1), _LONGEST_PAUSE)
            if event.event == "message":
                self._take(stream, event.data.encode())
            if stream.reply is not None:
                return None

    def _take(self, stream: _Stream, data: bytes) -> None:
        parsed = _parsed(data)
        if not isinstance(parsed, dict | list):
            return
        for message in parsed if isinstance(parsed, list) else [parsed]:
            if "id" in stream.request and at(message, "id") == stream.request["id"] and "method" not in message:
                stream.reply = message
        if not stream.is_repeat:
            # In valid JSON a line break is only ever spacing.
            self._lines.put_nowait(re.sub(rb"[\r\n]", b"", data))

    def _emit(self, message: Json) -> None:
        self._lines.put_nowait(exact_json.dumps(message).encode())


def _is_stream(response: httpx2.Response) -> bool:
    return response.headers.get("content-type", "").startswith("text/event-stream")


def _parsed(data: bytes) -> Any:
    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        return None


def _cause_of(error: httpx2.HTTPError) -> str:
    return str(error).rstrip(".") or type(error).__name__
