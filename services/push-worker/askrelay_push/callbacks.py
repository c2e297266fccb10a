"""Posts the endings of tokens' questions to their callbacks. The store decides what is due (lua/lib/callbacks.lua)."""

import asyncio
import time
from contextlib import suppress

import aiohttp
import structlog
from yarl import URL

from askrelay_core import __version__
from askrelay_core.callbacks import Try, signed_headers
from askrelay_core.errors import ObjectStoreError, StoreError
from askrelay_core.http.origins import is_loopback
from askrelay_core.store.callbacks import LEASE_SECONDS, Callbacks, ClaimedEnding
from askrelay_push.retry_after import seconds_to_wait

log = structlog.get_logger()

# Both must fit in the lease, or a second worker would start on the same ending.
_READ_SECONDS = 4
_REPLY_SECONDS = LEASE_SECONDS - _READ_SECONDS - 1


class CallbackSender:
    """It never polls: the worker's poll for pushes also learns when a callback is due, and passes that to `due_in`."""

    def __init__(self, callbacks: Callbacks) -> None:
        self._callbacks = callbacks
        self._is_due = asyncio.Event()
        self._timer: asyncio.TimerHandle | None = None
        self._is_in_use = self._is_stopping = False
        self._sending: set[asyncio.Task[None]] = set()

    def due_in(self, seconds: float | None) -> None:
        """Sets when to claim next. None means that no token has a callback."""
        if self._timer:
            self._timer.cancel()
        self._is_in_use = seconds is not None
        if seconds is not None:
            self._timer = asyncio.get_running_loop().call_later(seconds, self._is_due.set)

    def look_soon(self) -> None:
        """Saves a question that may just have ended the wait for the next poll."""
        if self._is_in_use:
            self._is_due.set()

    def stop(self) -> set[asyncio.Task[None]]:
        """Claims no more, and returns the tries in flight."""
        self._is_stopping = True
        return self._sending

    async def run(self) -> None:
        async with (
            _new_session(proxied=False) as direct,
            _new_session(proxied=True) as proxied,
            asyncio.TaskGroup() as tries,
        ):
            while await self._is_due.wait() and not self._is_stopping:
                self._is_due.clear()
                with suppress(StoreError):
                    claims, wait = await self._callbacks.claim()
                    self.due_in(wait)
                    for claim in claims:
                        self._sending.add(task := tries.create_task(self._handle(claim, direct, proxied)))
                        task.add_done_callback(self._sending.discard)

    async def _handle(
        self, claim: ClaimedEnding, direct: aiohttp.ClientSession, proxied: aiohttp.ClientSession
    ) -> None:
        # After an error of the store, which the connection logs, the claim lapses.
        with suppress(StoreError):
            tried = await self._try(claim, direct, proxied)
            if (result := tried.result(claim.waited)) != "delivered":
                about = {"token": claim.name, "question": claim.id}
                log.warning("a callback failed", **about, result=result, status=tried.status, reason=tried.fault)
            if await self._callbacks.finish(claim, tried):
                self._is_due.set()

    async def _try(self, claim: ClaimedEnding, direct: aiohttp.ClientSession, proxied: aiohttp.ClientSession) -> Try:
        try:
            try:
                async with asyncio.timeout(_READ_SECONDS):
                    message_id, body = await self._callbacks.message(claim)
            except (ObjectStoreError, TimeoutError):
                return Try(fault="unreadable")
            # The address goes as it was typed, since a signature in its query may cover the way that it is escaped.
            url = URL(claim.url, encoded=claim.url.isascii())
            headers = signed_headers(claim.secret, message_id, int(time.time()), body)
            return await _post(direct if is_loopback(url.host) else proxied, url, headers, body)
        except StoreError:
            raise
        except Exception as error:
            # Log only the type, because the message may hold the address or the question's text.
            log.error("a callback could not be sent", token=claim.name, question=claim.id, cause=type(error).__name__)
            return Try(fault="broken")


async def _post(http: aiohttp.ClientSession, url: URL, headers: dict[str, str], body: bytes) -> Try:
    """The reply's body is never read: it may be endless, and it may quote the address or the question."""
    try:
        async with (
            asyncio.timeout(_REPLY_SECONDS),
            http.post(url, data=body, headers=headers, allow_redirects=False) as reply,
        ):
            return Try(reply.status, retry_after_seconds=seconds_to_wait(reply.headers.get("Retry-After")))
    except TimeoutError:
        return Try(fault="timeout")
    except aiohttp.ClientSSLError:
        return Try(fault="tls")
    except aiohttp.ClientConnectorError:
        return Try(fault="unreachable")
    except aiohttp.ClientError:
        return Try(fault="broken")


def _new_session(*, proxied: bool) -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        # The store limits each token's tries in flight. A limit here would let one token hold up another.
        connector=aiohttp.TCPConnector(limit=0),
        headers={"Content-Type": "application/json", "User-Agent": f"askrelay/{__version__}"},
        cookie_jar=aiohttp.DummyCookieJar(),
        auto_decompress=False,
        trust_env=proxied,
    )
