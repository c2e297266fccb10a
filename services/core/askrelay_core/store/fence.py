"""Whether what a batch wrote and read will survive a failover.

A script publishes before its writer can WAIT, so any reader could see what a failover then takes back.
With replicas, therefore, every batch ends in a fence, and no reply is given out until that holds.
"""

import re
import time
from typing import Any

from redis.asyncio import Redis, SentinelConnectionPool

from askrelay_core.store.line import Line, pack
from askrelay_core.store.scripts.assembly import Names
from askrelay_core.store.server_info import ServerInfo
from askrelay_core.store.witnesses import NotConfirmed, Witnesses

# WAIT covers only what its own connection wrote, and with no write it succeeds whatever the replicas have.
_WRITE = """#!lua flags=allow-oom
redis.call('SET', KEYS[1], 1, 'PX', 60000)"""
_WAIT_MS = 1000
_SPARE_WAIT_MS = 100
# Sentinels ping the primary once a second.
_HEARING_SECONDS = 1.5
# A count of the replicas is trusted for this long.
_COUNT_SECONDS = 1.0


def new_fence(client: Redis, names: Names, min_replicas: int) -> "Fence":
    if min_replicas and isinstance(client.connection_pool, SentinelConnectionPool):
        return SentinelFence(Witnesses(client.connection_pool), names, min_replicas)
    return Fence(names, min_replicas)


class Fence:
    def __init__(self, names: Names, min_replicas: int) -> None:
        self._min_replicas = min_replicas
        self._wait = pack(("WAIT", min_replicas, _WAIT_MS))
        # What the next batch must end in.
        self.commands = [pack(("EVAL", _WRITE, 1, names.fence)), self._wait] if min_replicas else []

    async def check(self, replies: list[Any], line: Line) -> None:
        """Takes the replies to `commands`, and the line that they came on. Raises unless the fence holds."""
        if replies:
            self._require(_without_errors(replies)[1])

    async def close(self) -> None:
        pass

    def _require(self, confirmed: int) -> None:
        if confirmed < self._min_replicas:
            raise NotConfirmed(f"{confirmed} of the {self._min_replicas} replicas needed have confirmed")


class SentinelFence(Fence):
    """Waits for one replica more than it needs, since Sentinel may promote the one that was not waited for.

    While that spare is missing, it asks the witnesses in place of waiting.
    """

    def __init__(self, witnesses: Witnesses, names: Names, min_replicas: int) -> None:
        super().__init__(names, min_replicas)
        self._witnesses = witnesses
        # To WAIT, this is a write. But it is not in the append-only file, so a batch that only reads syncs nothing.
        write = pack(("PUBLISH", names.channel("fence"), ""))
        self._wait_for_spare = pack(("WAIT", min_replicas + 1, _SPARE_WAIT_MS))
        self._with_spare = self.commands = [write, self._wait_for_spare]
        self._without_spare = [write, self._wait, pack(("INFO", "server", "replication"))]
        self._missing_since = 0.0
        # How far the foremost replica had got at the last batch without the spare.
        self._offset = 0
        # Until then, it is known that there is no spare: the replicas that are needed are all that there are.
        self._no_spare_until = 0.0

    async def check(self, replies: list[Any], line: Line) -> None:
        _, confirmed, *info = _without_errors(replies)
        if confirmed <= self._min_replicas and info and self._is_spare_back(info[0]):
            [confirmed], info = _without_errors(await line.exchange(self._wait_for_spare)), []
        if confirmed <= self._min_replicas and not info:
            self.commands, self._missing_since = self._without_spare, time.monotonic()
            confirmed, *info = _without_errors(await line.exchange(*self._without_spare[1:]))
        if confirmed <= self._min_replicas:
            self._offset = max(_offsets(info[0]), default=0)
            self._require(confirmed)
            if time.monotonic() < self._no_spare_until:
                return
            confirmed = await self._consult(ServerInfo.parse(info[0]), confirmed, line)
        if confirmed > self._min_replicas:
            self.commands = self._with_spare

    async def close(self) -> None:
        await self._witnesses.close()

    def _is_spare_back(self, info: str) -> bool:
        return sum(offset >= self._offset for offset in _offsets(info)) > self._min_replicas

    async def _consult(self, primary: ServerInfo, confirmed: int, line: Line) -> int:
        """Returns how many replicas have confirmed, once the spare has or it is safe to go on without it.

        If the primary is on the small side of a partition, the spare is about to be promoted, and no Sentinel knows
        that yet. So the Sentinels must have heard from the primary since the spare went missing.
        """
        while confirmed <= self._min_replicas:
            asked_at = time.monotonic()
            report = await self._witnesses.report(primary, confirmed)
            if not report.is_any_missing:
                self._no_spare_until = asked_at + _COUNT_SECONDS
                break
            if report.heard_at >= self._missing_since:
                break
            if asked_at > self._missing_since + _HEARING_SECONDS:
                raise NotConfirmed("a replica is missing, and most Sentinels do not hear from the primary")
            [confirmed] = _without_errors(await line.exchange(self._wait_for_spare))
            self._require(confirmed)
        return confirmed


def _without_errors(replies: list[Any]) -> list[Any]:
    for reply in replies:
        if isinstance(reply, Exception):
            raise reply
    return replies


def _offsets(info: str) -> list[int]:
    """How much of the primary's stream each of its replicas has confirmed."""
    return [int(offset) for offset in re.findall(r"state=online,offset=(\d+)", info)]
