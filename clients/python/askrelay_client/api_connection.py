"""Sends requests to the /v1 routes, and retries them until askrelay itself replies."""

import json
import logging
import random
import time
from collections.abc import AsyncIterator, Mapping
from typing import IO, NamedTuple, Self

import anyio
import httpx2

from askrelay_client.files import Upload, name_of_download
from askrelay_client.outcomes import Json, Refused, Unreachable
from askrelay_client.settings import ClientSettings
from askrelay_client.target import Target, find_target, http_client

log = logging.getLogger("askrelay.client")

_CONNECT_SECONDS = 5
_REPLY_SECONDS = 10
# On a slow line, buffers may still hold much of a file when its last piece has been written.
_UPLOAD_REPLY_SECONDS = 60
_FIRST_PAUSE = 0.1
# This is well under the 10 s for which a card goes on saying that its agent is waiting.
_LONGEST_PAUSE = 3.0
# The first release lacks these.
_NEWER_ROUTES = ("/v1/files", "/v1/messages")


class _TemporaryFailure(Exception):
    """A failure after which the request is worth sending again."""

    def __init__(self, cause: str, *, retry_after: float = 0, over_limit: bool = False) -> None:
        super().__init__(cause)
        self.retry_after, self.over_limit = retry_after, over_limit


class _Request(NamedTuple):
    method: str
    path: str
    query: Mapping[str, str]
    body: Json | None
    idempotency_key: str
    upload: Upload | None
    download_to: IO[bytes] | None


class ApiConnection:
    """The connection that one client method uses. Its errors carry `question_id`, once that is known."""

    def __init__(self, settings: ClientSettings, agent: str | None, question_id: str | None = None) -> None:
        self.question_id = question_id
        self._settings, self._agent = settings, agent
        self._target: Target | None = None
        self._http: httpx2.AsyncClient | None = None

    @property
    def question_path(self) -> str:
        return f"/v1/questions/{self.question_id}"

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._disconnect()

    async def request(
        self,
        method: str,
        path: str,
        *,
        patience: float,
        until: float = 0,
        body: Json | None = None,
        idempotency_key: str = "",
        wait: float = 0,
        query: Mapping[str, str] | None = None,
        upload: Upload | None = None,
        download_to: IO[bytes] | None = None,
    ) -> Json:
        """Sends a request, and returns the reply. Raises Refused or Unreachable.

        It retries for `patience` seconds from the first failure, or until the `time.time()` value `until` if that is
        later. A download's reply has only `name`, a safe name for the file.
        """
        request = _Request(method, path, query or {}, body, idempotency_key, upload, download_to)
        faults, give_up_at, pause = 0, 0.0, _FIRST_PAUSE
        while True:
            try:
                # After a fault, a request that does not wait shows at once whether the server is back.
                reply = await self._send(request, 0 if faults else wait)
            except _TemporaryFailure as fault:
                faults += 1
                give_up_at = give_up_at or max(until, time.time() + patience)
                left = give_up_at - time.time()
                if left <= fault.retry_after:
                    if fault.over_limit:
                        raise Refused(str(fault), "over_limit", self.question_id) from None
                    raise Unreachable(str(fault), "unreachable", self.question_id) from fault.__cause__
                if faults == 2:
                    how_long = "until the question's deadline" if give_up_at == until else f"for up to {patience:g} s"
                    log.warning("%s Trying again %s.", fault, how_long)
                await self._disconnect()
                await anyio.sleep(min(left, max(fault.retry_after, pause * random.uniform(0.5, 1))))
                pause = min(pause * 2, _LONGEST_PAUSE)
            else:
                if faults >= 2:
                    log.info("askrelay is replying again.")
                return reply

    async def _send(self, request: _Request, wait: float) -> Json:
        if not (self._http and self._target):
            self._target = self._find()
            self._http = http_client(direct=self._target.direct, tls=self._target.has_tls)
        target, agent = self._target, self._agent or self._target.agent
        headers, query = target.headers, dict(request.query)
        content: str | AsyncIterator[bytes] | None = None
        if request.body:
            # The JSON is ASCII, so that a lone surrogate reaches the server, whose refusal says where it is.
            content, headers["Content-Type"] = json.dumps(request.body), "application/json"
        if request.upload:
            content, headers = request.upload.pieces(), headers | request.upload.headers
            query["name"] = request.upload.name
        # The requests that have a key are those that an agent makes under its name.
        if request.idempotency_key:
            headers["Idempotency-Key"] = request.idempotency_key
            query |= {"agent": agent} if agent else {}
        try:
            async with self._http.stream(
                request.method,
                target.url + request.path,
                content=content,
                params=query | ({"wait": f"{round(wait, 3):g}"} if wait else {}),
                headers=headers,
                timeout=httpx2.Timeout(
                    wait + (_UPLOAD_REPLY_SECONDS if request.upload else _REPLY_SECONDS), connect=_CONNECT_SECONDS
                ),
            ) as response:
                if request.download_to and (name := name_of_download(response)):
                    await _write(response, request.download_to)
                    return {"name": name}
                await response.aread()
        except httpx2.RequestError as error:
            raise _TemporaryFailure(f"Cannot reach askrelay at {target.url} ({_cause_of(error)}).") from error
        if response.status_code == 401 and self._find() != target:
            raise _TemporaryFailure("The local server's token has changed.")
        return self._read(response, target)

    def _read(self, response: httpx2.Response, target: Target) -> Json:
        status = response.status_code
        seconds = response.headers.get("retry-after", "")
        retry_after = float(seconds) if seconds.isdecimal() and status == 429 else 0
        try:
            reply = response.json()
        except ValueError:
            reply = None
        match reply:
            case {"id": str(), "status": str(), "expiresAt": str()} if response.is_success:
                return dict(reply)
            case {"id": str()} if response.is_success and response.url.path in ("/v1/notices", "/v1/files"):
                return dict(reply)
            case {"messages": list()} if response.is_success and response.url.path == "/v1/messages":
                return dict(reply)
            case {"questions": list(), "next": _} if response.is_success and response.url.path == "/v1/questions":
                return dict(reply)
            case {"error": {"code": str(code), "message": str(message)}} if response.is_error:
                if status in (408, 429) or response.is_server_error:
                    raise _TemporaryFailure(message, retry_after=retry_after, over_limit=status == 429)
                if status == 401:
                    message = f"{target.token_problem} {target.token_remedy}"
                elif status in (404, 405) and (path := response.url.path) in _NEWER_ROUTES and not self.question_id:
                    message = f"askrelay at {target.url} has no {path}. Upgrade it, or send /v1 to its gateway."
                elif status == 405 and response.request.method == "GET":
                    message = f"askrelay at {target.url} cannot list a token's questions. Upgrade it."
                elif status in (404, 405) and response.request.method == "POST" and not self.question_id:
                    message = f"askrelay at {target.url} has no /v1 routes. Upgrade it, or send /v1 to its gateway."
                raise Refused(message, code, self.question_id)
        if status == 413 and response.url.path == "/v1/files":
            raise Refused(f"A proxy before {target.url} takes no file of this size.", "too_large")
        # While the server restarts, a proxy may say anything: a tunnel says 404, and a sign-in proxy 200 or 302.
        moved = f", to {response.headers['location']}" if response.has_redirect_location else ""
        raise _TemporaryFailure(
            f"The reply from {target.url} is not askrelay's (HTTP {status}{moved}). Check the address and any proxy.",
            retry_after=retry_after,
        )

    def _find(self) -> Target:
        try:
            target = find_target(self._settings)
        except OSError as error:
            raise Refused(f"Cannot read the data folder {self._settings.data_dir}: {error}", "setup") from None
        if target is None:
            raise _TemporaryFailure(
                "askrelay is not running here. Start it with `askrelay`, or name a server in ASKRELAY_URL."
            )
        return target

    async def _disconnect(self) -> None:
        """Closes the connection. The next request looks for the server again, since it may be back on another port."""
        http, self._http = self._http, None
        if http:
            with anyio.CancelScope(shield=True):
                await http.aclose()


async def _write(response: httpx2.Response, file: IO[bytes]) -> None:
    # An earlier try may have written a part.
    file.seek(0)
    file.truncate()
    async for piece in response.aiter_bytes():
        file.write(piece)


def _cause_of(error: httpx2.RequestError) -> str:
    if isinstance(error, httpx2.TimeoutException):
        return "no reply in time"
    return str(error).rstrip(".") or "the connection broke"
