"""The stream, which logs every change, and the channels, which only wake."""

import asyncio
import secrets
import time
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from typing import Any

from redis.exceptions import RedisError, ResponseError

from askrelay_core.errors import StoreAway
from askrelay_core.questions.model import Notice, Question
from askrelay_core.store.connection import RETRY_SECONDS, Connection
from askrelay_core.store.rows import encode, notice_from, question_from

_BATCH = 100
_BLOCK_MS = 2_000
# An entry that stays unacknowledged for this long was left by a member that died or failed.
_ABANDONED_MS = 5_000


@dataclass(frozen=True, slots=True)
class Event:
    """A change, with its subject as that is now (None if it is gone) and the people who may see it."""

    entry: str
    kind: str
    id: str
    version: int
    subject: Question | Notice | None
    people: list[str]

    def is_gap_of(self, group: str) -> bool:
        """The group was made anew here, and has missed whatever came before."""
        return (self.kind, self.id) == ("gap", group)


class Events:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def wake_ups(self) -> AsyncIterator[str | None]:
        """Ids of questions whose waiters should look again; None when all should."""
        return self._connection.listen("wake")

    def access_changes(self) -> AsyncIterator[str | None]:
        """People whose sessions should be checked again; None or "" when everyone's should."""
        return self._connection.listen("access")

    def socket_messages(self) -> AsyncIterator[str | None]:
        """What the realtime replicas publish to each other; None after a gap."""
        return self._connection.listen("sockets")

    async def publish_socket_message(self, message: str) -> None:
        await self._connection.command("PUBLISH", self._connection.names.channel("sockets"), message)

    async def consume(self, group: str, linger_seconds: float = 0) -> AsyncIterator[list[Event]]:
        """This member's share of the stream, for ever. A member in no hurry lingers, and gets larger batches."""
        member, joined, claim_at = secrets.token_hex(8), False, 0.0
        while True:
            try:
                if not joined:
                    await self._connection.run("join_group", group=group)
                    joined = True
                if time.monotonic() >= claim_at:
                    entries = await self._claim(group, member)
                    claim_at = time.monotonic() + (0 if entries else _BLOCK_MS / 1000)
                else:
                    entries = await self._read(group, member)
                if entries is None:
                    joined = False
                elif entries:
                    if linger_seconds and len(entries) < _BATCH:
                        await asyncio.sleep(linger_seconds)
                    yield await self._with_subjects(entries)
            except (StoreAway, RedisError, OSError):
                await asyncio.sleep(RETRY_SECONDS)

    async def acknowledge(self, group: str, events: Sequence[Event]) -> None:
        await self._connection.command("XACK", self._connection.names.events, group, *(e.entry for e in events))

    async def _claim(self, group: str, member: str) -> list[list[str]] | None:
        reply = await self._connection.run(
            "claim_events", group=group, consumer=member, idle=_ABANDONED_MS, count=_BATCH
        )
        return None if reply == ["no_group"] else list(reply[1])

    async def _read(self, group: str, member: str) -> list[list[str]] | None:
        try:
            streams: Any = await self._connection.redis.xreadgroup(
                group, member, {self._connection.names.events: ">"}, count=_BATCH, block=_BLOCK_MS
            )
        except ResponseError as error:
            if str(error).startswith(("NOGROUP", "UNBLOCKED")):
                return None
            raise
        return [
            [entry, fields.get("kind", ""), fields.get("id", ""), fields.get("version", "0")]
            for _, entries in streams or []
            for entry, fields in entries
        ]

    async def _with_subjects(self, entries: list[list[str]]) -> list[Event]:
        _, subjects = await self._connection.run("read_subjects", events=encode([entry[1:3] for entry in entries]))
        events = []
        for (entry, kind, subject_id, version), found in zip(entries, subjects, strict=True):
            row, people = found or (None, [])
            subject = None if row is None else notice_from(row) if kind == "notice" else question_from(row)
            events.append(Event(entry, kind, subject_id, int(version), subject, people))
        return events
