"""Asks the Sentinels, and if need be the other Redis servers, whether the primary is being replaced.

Redis lets an old primary carry on with one replica while another is promoted. At first only the Sentinel that leads
the failover knows of it. If a Sentinel is silent, it may be that leader, so the traces of a failover are looked for.
"""

import asyncio
import math
import time
from typing import Any, NamedTuple

from redis import exceptions
from redis.asyncio import Redis

from askrelay_core.store.server_info import ServerInfo

# Three, of half a second each, still fit in a caller's patience.
_TIMEOUTS_UNTIL_LOST = 3
_LOST_SECONDS = 5
_STRAGGLER_SECONDS = 0.05

# What one Sentinel says of the primary, or of a replica.
View = dict[str, str]


class NotConfirmed(exceptions.RedisError):
    pass


class Report(NamedTuple):
    # Whether the Sentinels know of more replicas than have confirmed.
    is_any_missing: bool
    # The `time.monotonic()` since which enough Sentinels have heard from the primary that the rest can elect nobody.
    heard_at: float


class _Witness:
    """A Sentinel or a Redis server. A slow one is waited for: a failover makes those who know of it sync a file."""

    def __init__(self, client: Redis) -> None:
        self.client = client
        self._lost_until = 0.0
        self.probe: asyncio.Task[Any] | None = None

    async def ask(self, *command: str | int) -> Any:
        """Returns the reply, which is empty if the command is forbidden, or None if there is no reply."""
        if time.monotonic() >= self._lost_until:
            return await self._send(*command)
        if self.probe is None or self.probe.done():
            self.probe = asyncio.create_task(self._send("PING"))
        return None

    async def _send(self, *command: str | int) -> Any:
        for _ in range(_TIMEOUTS_UNTIL_LOST):
            try:
                reply = await self.client.execute_command(*command)  # type: ignore[no-untyped-call]
            except exceptions.TimeoutError:
                continue
            except exceptions.NoPermissionError:
                reply = []
            except (exceptions.RedisError, OSError):
                reply = None
            self._lost_until = 0.0
            return reply
        self._lost_until = time.monotonic() + _LOST_SECONDS
        return None


class Witnesses:
    def __init__(self, pool: Any) -> None:
        self._name, self._manager = pool.service_name, pool.sentinel_manager
        self._sentinels = [_Witness(client) for client in self._manager.sentinels]
        # Every majority, and so every election, has at least one of any this many.
        self._enough = math.ceil(len(self._sentinels) / 2)
        self._servers: dict[tuple[str, str], _Witness] = {}

    async def report(self, primary: ServerInfo, confirmed: int) -> Report:
        """Raises NotConfirmed if the primary is being replaced, or if that cannot be ruled out."""
        asked_at = time.monotonic()
        asking = [asyncio.create_task(self._view(sentinel)) for sentinel in self._sentinels]
        searches: list[asyncio.Task[str | None]] = []
        try:
            await asyncio.wait(asking, timeout=_STRAGGLER_SECONDS)
            # The search starts now, so that a silent Sentinel and a silent server are waited for at the same time.
            if not all(task.done() and task.result() for task in asking):
                seen: set[tuple[str, str]] = set()
                pairs = zip(self._sentinels, asking, strict=True)
                searches = [asyncio.create_task(self._find_trace(*pair, primary, seen)) for pair in pairs]
            views = [view for task in asking if (view := await task)]
            heard_at = asked_at - self._silence(views, primary)
            report = Report(any(int(view["num-slaves"]) > confirmed for view in views), heard_at)
            if report.is_any_missing and len(views) < len(asking):
                for search in searches:
                    if trace := await search:
                        raise NotConfirmed(f"a replica and a Sentinel are missing, and {trace}")
            return report
        finally:
            for task in (*asking, *searches):
                task.cancel()

    async def close(self) -> None:
        witnesses = [*self._sentinels, *self._servers.values()]
        for witness in witnesses:
            if witness.probe:
                witness.probe.cancel()
        await asyncio.gather(*(witness.client.aclose() for witness in witnesses), return_exceptions=True)

    async def _view(self, sentinel: _Witness) -> View:
        return _as_view(await sentinel.ask("SENTINEL", "MASTER", self._name) or [])

    def _silence(self, views: list[View], primary: ServerInfo) -> float:
        """Returns the seconds within which enough Sentinels have heard from the primary. Raises if they dispute it."""
        if len(views) < self._enough:
            raise NotConfirmed(f"no spare replica confirms, and {len(views)} of {len(self._sentinels)} Sentinels reply")
        epoch = max(int(view["config-epoch"]) for view in views)
        agreeing = [view for view in views if view["runid"] == primary.run_id and int(view["config-epoch"]) == epoch]
        if not agreeing or any("failover_in_progress" in view["flags"] for view in views):
            raise NotConfirmed("a failover is under way")
        silences = sorted(int(view["last-ok-ping-reply"]) for view in agreeing if "s_down" not in view["flags"])
        if len(silences) < self._enough:
            raise NotConfirmed("no spare replica confirms, and most Sentinels do not see this primary")
        return silences[self._enough - 1] / 1000

    async def _find_trace(
        self, sentinel: _Witness, asking: asyncio.Task[View], primary: ServerInfo, seen: set[tuple[str, str]]
    ) -> str | None:
        """Describes a trace of a failover in this Sentinel's vote, or in a server that it knows and is not `seen`."""
        if not (view := await asking):
            return None
        # With epoch 0 this casts no vote, and the reply ends in the epoch of the last one.
        vote = await sentinel.ask("SENTINEL", "IS-MASTER-DOWN-BY-ADDR", view["ip"], view["port"], 0, "askrelay")
        replicas = await sentinel.ask("SENTINEL", "REPLICAS", self._name)
        if vote is None or replicas is None:
            return "another Sentinel has stopped replying"
        if vote and vote[-1] > int(view["config-epoch"]):
            return "the Sentinels have voted for a failover that has not been seen to end"
        addresses = {(replica["ip"], replica["port"]) for replica in map(_as_view, replicas)} - seen
        seen |= addresses
        for info in await asyncio.gather(*(self._server(each).ask("INFO", "replication") for each in addresses)):
            if info and _is_rival(info, primary):
                return "another server says that it is the primary"
        return None

    def _server(self, address: tuple[str, str]) -> _Witness:
        if address not in self._servers:
            self._servers[address] = _Witness(self._manager.client_of(address[0], int(address[1])))
        return self._servers[address]


def _as_view(reply: list[str]) -> View:
    return dict(zip(reply[::2], reply[1::2], strict=True))


def _is_rival(info: dict[str, Any], primary: ServerInfo) -> bool:
    """The primary's own predecessor is none, though it calls itself a primary until a Sentinel reaches it."""
    own_and_inherited = (primary.fields.get("master_replid"), primary.fields.get("master_replid2"))
    return info.get("role") == "master" and info.get("master_replid") not in own_and_inherited
