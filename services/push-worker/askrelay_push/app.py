"""The push worker, which runs two jobs for pushes, and one for tokens' callbacks (callbacks.py).

One reads the stream of changes, queues a push for each destination that needs one, and only then acknowledges. The
other claims the destinations that are due, asks the policy what to do, and hands each push to its channel. All state is
in the store, so a worker that dies loses nothing, and a retry is only a later due time.
"""

import asyncio
from contextlib import suppress
from dataclasses import replace

import aiohttp
import structlog
from starlette.types import Scope

from askrelay_core.errors import StoreError
from askrelay_core.metrics import Gauge
from askrelay_core.push import policy
from askrelay_core.settings import Settings
from askrelay_core.store import Store
from askrelay_core.store.events import Event
from askrelay_core.store.pushes import LEASE_SECONDS, PUSH_GROUP, Claim, Claimed, NewEpoch
from askrelay_push.callbacks import CallbackSender
from askrelay_push.channel import Push, Verdict
from askrelay_push.channels import CHANNELS
from askrelay_push.reasons import safe_reason

log = structlog.get_logger()

# A new push is not due for 2 s, so planning can wait, and leave the CPU to showing the card and returning the result.
_LINGER_SECONDS = 0.25
# After that wait, every worker still polls once before the push is due, and so can wake on time to send it.
_POLL_SECONDS = 1.0
_DRAIN_SECONDS = 4
# A send must end before its lease does, or a second worker would start on the same push.
_SEND_SECONDS = LEASE_SECONDS - 2
# Two requests fit in one send.
_REQUEST_SECONDS = 8
_CONNECTIONS_PER_HOST = 100
# What each kind of event is about. A `push` event says that a question is unchanged, but somebody may now need a push.
_ITEM_KINDS: dict[str, policy.ItemKind] = {"question": "question", "push": "question", "notice": "notice"}


class PushWorker:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._store = store
        channels = {name: channel(store, settings) for name, channel in CHANNELS.items()}
        self._channels = {name: channel for name, channel in channels.items() if channel.is_configured()}
        # The store's epoch when the channels were loaded. It changes when the store is emptied or restored.
        self._epoch = ""
        self._draining = False
        self._sending: set[asyncio.Task[None]] = set()
        self._more_is_queued = asyncio.Event()
        self._callbacks = CallbackSender(store.callbacks)

    def app_for(self, scope: Scope) -> None:
        """Serve nothing: the worker has no routes beyond the health checks."""

    def gauges(self) -> list[Gauge]:
        return [gauge for channel in self._channels.values() for gauge in channel.gauges()]

    async def drain(self) -> None:
        """Finish the sends in flight, which another worker would otherwise repeat."""
        self._draining = True
        if sending := self._sending | self._callbacks.stop():
            await asyncio.wait(sending, timeout=_DRAIN_SECONDS)

    async def run(self) -> None:
        async with _new_http_session() as http, asyncio.TaskGroup() as jobs:
            jobs.create_task(self._store.events.handle(PUSH_GROUP, self._plan, _LINGER_SECONDS))
            jobs.create_task(self._callbacks.run())
            for channel in self._channels.values():
                jobs.create_task(channel.run(http))
            while not self._draining:
                self._more_is_queued.clear()
                wait = _POLL_SECONDS
                with suppress(StoreError):
                    claims, wait, callback_wait = await self._claim()
                    self._callbacks.due_in(callback_wait)
                    # Each has a task of its own, so that a slow destination delays no other.
                    for claim in claims:
                        self._sending.add(task := jobs.create_task(self._handle(claim, http)))
                        task.add_done_callback(self._sending.discard)
                with suppress(TimeoutError):
                    async with asyncio.timeout(min(wait, _POLL_SECONDS)):
                        await self._more_is_queued.wait()

    async def _plan(self, events: list[Event]) -> None:
        if any(event.kind == "question" and event.version > 1 for event in events):
            self._callbacks.look_soon()
        if any(event.is_gap_of(PUSH_GROUP) for event in events):
            await self._store.pushes.plan_everything()
        await self._store.pushes.plan(
            [(_ITEM_KINDS[event.kind], event.id) for event in events if event.kind in _ITEM_KINDS]
        )

    async def _claim(self) -> Claimed:
        while isinstance(claimed := await self._store.pushes.claim(list(self._channels), self._epoch), NewEpoch):
            for channel in self._channels.values():
                await channel.load()
            self._epoch = claimed.epoch
        return claimed

    async def _handle(self, claim: Claim, http: aiohttp.ClientSession) -> None:
        """Carry out the policy's decision for a destination. After an error, it is due again when its lease ends."""
        try:
            match policy.decide(claim.backlog):
                case policy.Drop(items):
                    has_more = await self._store.pushes.drop(claim, items)
                case policy.Postpone() as postpone:
                    has_more = await self._store.pushes.postpone(claim, postpone)
                case policy.Send() as send:
                    verdict = await self._send(claim, send, http)
                    pause_ms = send.pause_ms
                    if verdict.result == "retrying":
                        pause_ms = policy.retry_delay_ms(claim.failures, verdict.retry_after_seconds)
                    has_more = await self._store.pushes.finish(
                        claim, send.items, verdict.result, verdict.status, pause_ms, verdict.reason
                    )
            if has_more:
                self._more_is_queued.set()
        except StoreError:
            pass  # The connection logs it.
        except Exception as error:
            # Log only the type, because the message of an HTTP error may hold the secret address.
            log.error("a push could not be sent", device=claim.destination.id, cause=type(error).__name__)

    async def _send(self, claim: Claim, send: policy.Send, http: aiohttp.ClientSession) -> Verdict:
        only = send.items[0] if len(send.items) == 1 else None
        subject = claim.subject(only) if only else None
        push = Push(claim.destination, send.items, subject, claim.pending_count, send.time_left_ms, claim.failures)
        try:
            async with asyncio.timeout(_SEND_SECONDS):
                verdict = await self._channels[claim.destination.channel].send(push, http)
        except TimeoutError:
            verdict = Verdict("retrying")
        verdict = replace(verdict, reason=safe_reason(verdict.reason, claim.destination.address))
        if verdict.result != "delivered":
            log.warning(
                "a push failed",
                question=only.id if only and only.kind == "question" else None,
                device=claim.destination.id,
                result=verdict.result,
                status=verdict.status,
                reason=verdict.reason,
            )
        return verdict


def _new_http_session() -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        # There is a limit for each host and none overall, so a slow service cannot use up the others' connections.
        connector=aiohttp.TCPConnector(limit=0, limit_per_host=_CONNECTIONS_PER_HOST),
        timeout=aiohttp.ClientTimeout(total=_REQUEST_SECONDS),
        cookie_jar=aiohttp.DummyCookieJar(),
        trust_env=True,
    )
