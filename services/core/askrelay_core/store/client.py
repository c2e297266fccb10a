"""Makes a Redis client from ASKRELAY_REDIS_URL. Connection does the retrying, so the client does none."""

import asyncio
from typing import Any
from urllib.parse import unquote, urlsplit

from redis.asyncio import Redis, Sentinel, SentinelConnectionPool
from redis.asyncio.connection import parse_url
from redis.asyncio.retry import Retry
from redis.asyncio.sentinel import MasterNotFoundError
from redis.backoff import NoBackoff
from redis.exceptions import RedisError

from askrelay_core.errors import SetupError

_SENTINEL_PORT = 26379
_OPTIONS: dict[str, Any] = {
    "protocol": 2,
    "decode_responses": True,
    "socket_timeout": 5,
    "socket_connect_timeout": 2,
    "retry": Retry(NoBackoff(), 0),
}
# A Sentinel or a server that does not reply at once is passed over.
_IMPATIENT: dict[str, Any] = {"socket_timeout": 0.5, "socket_connect_timeout": 0.5}


class _Sentinels(Sentinel):
    def __init__(self, addresses: list[tuple[str, int]], own: dict[str, Any], for_servers: dict[str, Any]) -> None:
        super().__init__(addresses, sentinel_kwargs=own | _IMPATIENT)
        self._for_servers = for_servers | _IMPATIENT

    def client_of(self, host: str, port: int) -> Redis:
        return Redis(host=host, port=port, **self._for_servers)

    async def discover_master(self, service_name: str) -> tuple[str, int]:
        """Takes the newest word of a majority. redis-py takes the first, even from a Sentinel that is cut off."""
        asking = [asyncio.create_task(_primaries(sentinel)) for sentinel in self.sentinels]
        views, faults = [], set()
        try:
            for reply in asyncio.as_completed(asking):
                if isinstance(primaries := await reply, Exception):
                    faults.add(str(primaries))
                elif service_name in primaries:
                    views.append(primaries[service_name])
                if len(views) > len(asking) / 2 and _address_in(views):
                    break
        finally:
            for task in asking:
                task.cancel()
        if address := _address_in(views):
            return address
        raise MasterNotFoundError(" ".join([f"No Sentinel names a running primary for {service_name!r}.", *faults]))


async def _primaries(sentinel: Redis) -> Any:
    try:
        return await sentinel.sentinel_masters()
    except (RedisError, OSError) as error:
        return error


def _address_in(views: list[dict[str, Any]]) -> tuple[str, int] | None:
    newest = max(views, key=lambda view: (view["config-epoch"], not view["is_sdown"]), default=None)
    return (newest["ip"], newest["port"]) if newest and not newest["is_sdown"] else None


class _Pool(SentinelConnectionPool):
    async def get_master_address(self) -> Any:
        """Hangs up on an old primary. One that is cut off from the Sentinels keeps a subscription open, and silent."""
        address = await self.sentinel_manager.discover_master(self.service_name)
        # Of several lookups at once only the first may hang up, or it would be on the others' new connections.
        old, self.master_address = self.master_address, address
        if old not in (None, address):
            await self.disconnect()
        return address


def new_client(url: str) -> Redis:
    try:
        return _through_sentinel(url) if "+sentinel://" in url else Redis.from_url(url, **_OPTIONS)
    except (ValueError, TypeError):
        # The error's own message is left out, since it may quote the password.
        raise SetupError(
            "ASKRELAY_REDIS_URL is not a URL such as redis://:password@host:6379/0 or "
            "redis+sentinel://:password@host1:26379,host2:26379/name. Percent-encode any of / ? # @ in the password."
        ) from None


def _through_sentinel(url: str) -> Redis:
    scheme, _, rest = url.partition("+sentinel://")
    place, _, query = rest.partition("?")
    authority, name, *database = place.rstrip("/").split("/")
    credentials, _, hosts = authority.rpartition("@")
    addresses = [urlsplit(f"//{host.strip()}") for host in hosts.split(",")]
    if not name or not all(address.hostname for address in addresses) or not "".join(database or "0").isdecimal():
        raise ValueError

    options: dict[str, Any] = dict(parse_url(f"{scheme}://{credentials}@primary/{''.join(database)}?{query}"))
    del options["host"]
    options.pop("connection_class", None)
    tls: dict[str, Any] = {"ssl": scheme == "rediss"} | {
        option: value for option, value in options.items() if option.startswith("ssl_")
    }
    for_sentinels = _OPTIONS | tls | {"password": options.pop("sentinel_password", None)}
    for_servers: dict[str, Any] = _OPTIONS | options | tls
    sentinels = _Sentinels(
        [(str(address.hostname), address.port or _SENTINEL_PORT) for address in addresses], for_sentinels, for_servers
    )
    client: Redis = sentinels.master_for(unquote(name), connection_pool_class=_Pool, **for_servers)
    return client
