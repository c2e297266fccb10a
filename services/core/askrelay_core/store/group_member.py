"""One process's share of the event stream, as a member of a consumer group."""

import asyncio
import secrets
import time
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing

from redis.exceptions import RedisError

from askrelay_core.errors import StoreAway, StoreError, StoreRefused
from askrelay_core.store.connection import RETRY_SECONDS, Connection
from askrelay_core.store.line import Line, pack
from askrelay_core.store.rows import as_dict
from askrelay_core.store.scripts import events as scripts
from askrelay_core.store.scripts.events import Event

Handler = Callable[[list[Event]], Awaitable[None]]

_BATCH = 100
_BLOCK_MS = 2_000
# An entry that stays unacknowledged for this long was left by a member that died or failed.
_ABANDONED_MS = 5_000


class GroupMember:
    def __init__(self, connection: Connection, group: str) -> None:
        self._connection = connection
        self._stream = connection.names.events
        self._group = group
        self._name = secrets.token_hex(8)
        # These entries are acknowledged with the next read, which saves a trip and a write to disk.
        self._handled: list[str] = []
        self._claim_at = 0.0

    async def run(self, handler: Handler, linger_seconds: float) -> None:
        async with aclosing(self._batches()) as batches:
            async for events in batches:
                if linger_seconds and len(events) < _BATCH:
                    await asyncio.sleep(linger_seconds)
                await self._attempt(handler, events)

    async def _attempt(self, handler: Handler, events: list[Event]) -> None:
        try:
            await handler(events)
            self._handled += (event.entry for event in events)
        except StoreAway:
            pass
        except StoreRefused:
            # One entry that makes a script fail must not hold up the others.
            if len(events) > 1:
                await asyncio.gather(*(self._attempt(handler, [event]) for event in events))

    async def _batches(self) -> AsyncGenerator[list[Event], None]:
        while True:
            try:
                await scripts.join_group(self._connection, group=self._group)
                async with self._connection.own_line() as line:
                    while (events := await self._next(line)) is not None:
                        if events:
                            yield events
            except (StoreError, RedisError, OSError):
                await asyncio.sleep(RETRY_SECONDS)

    async def _next(self, line: Line) -> list[Event] | None:
        """Returns new or abandoned entries, which may be none. Returns None if the group is gone."""
        if time.monotonic() < self._claim_at:
            return await self._read(line)
        # The claim would take this member's own entries again, if they were still to be acknowledged.
        if self._handled:
            await line.exchange(self._acknowledgement())
            self._handled.clear()
        claimed = await scripts.claim_events(
            self._connection, group=self._group, consumer=self._name, idle=_ABANDONED_MS, count=_BATCH
        )
        self._claim_at = time.monotonic() + (0 if claimed.events else _BLOCK_MS / 1000)
        return None if claimed.outcome == "no_group" else claimed.events

    def _acknowledgement(self) -> bytes:
        return pack(("XACK", self._stream, self._group, *self._handled))

    async def _read(self, line: Line) -> list[Event] | None:
        options = ("COUNT", _BATCH, "BLOCK", _BLOCK_MS, "STREAMS", self._stream, ">")
        read = pack(("XREADGROUP", "GROUP", self._group, self._name, *options))
        *_, streams = await (line.exchange(self._acknowledgement(), read) if self._handled else line.exchange(read))
        if isinstance(streams, Exception):
            if str(streams).startswith(("NOGROUP", "UNBLOCKED")):
                return None
            raise streams
        self._handled.clear()
        return [_event(entry, as_dict(fields)) for _, entries in streams or [] for entry, fields in entries]


def _event(entry: str, fields: dict[str, str]) -> Event:
    version = int(fields.get("version", 0))
    return Event(entry, fields.get("kind", ""), fields.get("id", ""), version, fields.get("lost", ""))
