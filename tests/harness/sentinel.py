"""A primary and two replicas under three Sentinels, and the ways in which they fail."""

import asyncio
from contextlib import suppress

import redis

from harness.processes import Process, RedisServer, free_port, frozen
from harness.waiting import eventually

NAME = "askrelay"
# This is more than the kernel buffers between two processes, so later writes cannot reach a frozen replica.
_BALLAST = "x" * 32_000_000


class Sentinel(Process):
    def __init__(self, folder, program, primary_port, password, public_port):
        folder.mkdir(parents=True)
        self.port = free_port()
        lines = [
            f"port {self.port}",
            "bind 127.0.0.1",
            f"sentinel announce-port {public_port(self)}",
            f"requirepass {password}-sentinel",
            f"sentinel monitor {NAME} 127.0.0.1 {primary_port} 2",
            f"sentinel auth-pass {NAME} {password}",
            f"sentinel down-after-milliseconds {NAME} 3000",
            f"sentinel failover-timeout {NAME} 3000",
        ]
        (folder / "sentinel.conf").write_text("\n".join(lines))
        super().__init__([program, folder / "sentinel.conf", "--sentinel"], folder / "sentinel.log")
        self.client = redis.Redis("127.0.0.1", self.port, password=f"{password}-sentinel", protocol=2, retry=None)

    async def is_ready(self):
        with suppress(redis.ConnectionError):
            return self.client.ping()


class ReplicatedRedis:
    """With a `network`, its members and the clients of `url` reach each other only through that.

    With `ranked`, a failover promotes the first replica that it can reach, and not the one that has most.
    """

    def __init__(self, folder, password="secret", network=None, *, ranked=False):
        self.network = network
        options = ["--requirepass", password, "--masterauth", password, "--min-replicas-to-write", 1]
        self.nodes = [
            RedisServer(folder / f"redis-{n}", *options, "--repl-diskless-sync-delay", 0, password=password)
            for n in range(3)
        ]
        self._commands = {
            node: [*node.command, "--replica-announce-port", str(self.public_port(node))] for node in self.nodes
        }
        for rank, node in enumerate(self.nodes if ranked else [], 1):
            self._commands[node] += ["--replica-priority", str(rank)]
        first = self.nodes[0]
        self.sentinels = [
            Sentinel(folder / f"sentinel-{n}", first.command[0], self.public_port(first), password, self.public_port)
            for n in range(3)
        ]
        hosts = ",".join(f"127.0.0.1:{self.public_port(sentinel)}" for sentinel in self.sentinels)
        self.url = f"redis+sentinel://:{password}@{hosts}/{NAME}?sentinel_password={password}-sentinel"

    async def __aenter__(self):
        try:
            for node in self.nodes:
                await self._start(node, self.nodes[0])
            await eventually(lambda: self.nodes[0].client.info()["connected_slaves"] == 2)
            for sentinel in self.sentinels:
                await sentinel.start()
            await self.wait_until_healthy()
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_):
        for process in self.sentinels + self.nodes:
            process.kill()

    def public_port(self, member):
        return (self.network.front(member) if self.network else member).port

    @property
    def primary(self):
        """Returns the node that all Sentinels name as the primary, or None while they disagree."""
        return self._named_by(self.sentinels)

    def _named_by(self, sentinels):
        ports = {sentinel.client.sentinel_master(NAME)["port"] for sentinel in sentinels}
        return next((node for node in self.nodes if {self.public_port(node)} == ports), None)

    @property
    def replicas(self):
        return [node for node in self.nodes if node is not self.primary]

    async def wait_until_healthy(self):
        """Waits until the group could survive another fault."""

        def is_healthy():
            primary = self.primary
            with suppress(redis.RedisError):
                infos = [node.client.info() for node in self.nodes if node is not primary]
                views = [sentinel.client.sentinel_master(NAME) for sentinel in self.sentinels]
                return primary and (
                    all(self._follows(info, primary) and info["master_link_status"] == "up" for info in infos)
                    and not any(i["aof_rewrite_in_progress"] or i["aof_rewrite_scheduled"] for i in infos)
                    and all((v["flags"], v["num-slaves"], v["num-other-sentinels"]) == ("master", 2, 2) for v in views)
                )

        await eventually(is_healthy, timeout=90, pause=0.2)

    async def restart_primary(self):
        """Restarts the primary too quickly for the Sentinels to fail it over."""
        primary = self.primary
        primary.kill()
        await self._start(primary, primary)

    async def restart_replica(self):
        replica = self.replicas[0]
        replica.kill()
        await self._start(replica, self.primary)

    async def stall_primary(self):
        with frozen(self.primary.pid):
            await asyncio.sleep(1.5)

    async def freeze_primary_until_replaced(self):
        old = self.primary
        with frozen(old.pid):
            new = await self.successor(old)
            [other] = [node for node in self.nodes if node not in (old, new)]
            await eventually(lambda: self._follows(other.client.info(), new), timeout=60, pause=0.2)

    async def fail_over_a_live_primary(self):
        """Forces a failover. For a while there are two primaries, and the old one still has a replica."""
        old = self.primary
        await self.begin_failover()
        await self.successor(old)

    async def begin_failover(self):
        """Tells the last Sentinel to lead a failover, and returns as soon as it has started."""

        def is_started():
            with suppress(redis.ResponseError):
                return self.sentinels[-1].client.execute_command("SENTINEL FAILOVER", NAME)

        await eventually(is_started, timeout=30, pause=0.5)

    async def lose_primary_with_its_last_writes(self, meanwhile=lambda: asyncio.sleep(1.5)):
        """Freezes the replicas during `meanwhile`, and then kills the primary before it has sent them those writes."""
        old = self.primary
        with frozen(*(replica.pid for replica in self.replicas)):
            old.client.publish("ballast", _BALLAST)
            result = await meanwhile()
            old.kill()
        await self._start(old, await self.successor(old))
        return result

    def _follows(self, info, primary):
        return info.get("master_port") == self.public_port(primary)

    async def successor(self, old, sentinels=None):
        """Waits until these Sentinels, or else all, name another primary, and returns it."""
        sentinels = sentinels or self.sentinels
        return await eventually(lambda: (new := self._named_by(sentinels)) is not old and new, timeout=90, pause=0.2)

    async def _start(self, node, primary):
        following = [] if node is primary else ["--replicaof", "127.0.0.1", str(self.public_port(primary))]
        node.command = self._commands[node] + following
        await node.start()
