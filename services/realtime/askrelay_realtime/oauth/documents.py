"""Fetches a client's metadata document: askrelay's only request to an address of an agent's choice."""

import asyncio
import ipaddress
import socket
import ssl
import time
from collections import deque
from collections.abc import Callable

import aiohttp
from aiohttp.abc import AbstractResolver
from yarl import URL

from askrelay_core.errors import OverLimit
from askrelay_realtime.oauth.refusals import BadMetadata

MOST_BYTES = 16 * 1024
SECONDS = 5.0
MOST_IN_A_MINUTE = 30
_LONGEST_URL = 500
_KEPT_SECONDS = 300

_GLOBAL_UNICAST = ipaddress.ip_network("2000::/3")
# 6to4 and Teredo addresses carry an IPv4 address, which may be private.
_TUNNELS = (ipaddress.ip_network("2002::/16"), ipaddress.ip_network("2001::/32"))


def is_public(host: str) -> bool:
    address = ipaddress.ip_address(host)
    if address.version == 6 and (address not in _GLOBAL_UNICAST or any(address in each for each in _TUNNELS)):
        return False
    return address.is_global and not address.is_multicast


class _NotPublic(OSError):
    pass


class Documents:
    def __init__(
        self,
        resolver: AbstractResolver | None = None,
        may_connect: Callable[[str], bool] = is_public,
        tls: ssl.SSLContext | bool = True,
    ) -> None:
        self._resolver, self._may_connect, self._tls = resolver, may_connect, tls
        # Each document by its URL, with when it was fetched. The limit on fetches also bounds this.
        self._kept: dict[str, tuple[float, bytes]] = {}
        self._fetched_at: deque[float] = deque(maxlen=MOST_IN_A_MINUTE)

    async def get(self, client_id: str) -> bytes:
        """Returns the document at this URL, or raises BadMetadata."""
        url, now = _checked_url(client_id), time.monotonic()
        self._kept = {key: kept for key, kept in self._kept.items() if now - kept[0] < _KEPT_SECONDS}
        if client_id in self._kept:
            return self._kept[client_id][1]
        if len(self._fetched_at) == MOST_IN_A_MINUTE and now - self._fetched_at[0] < 60:
            raise OverLimit(f"At most {MOST_IN_A_MINUTE} metadata documents are fetched in a minute.")
        self._fetched_at.append(now)
        try:
            async with asyncio.timeout(SECONDS):
                document = await self._fetch(url)
        except TimeoutError:
            raise _refusal(f"did not arrive within {SECONDS:g} s") from None
        except aiohttp.ClientSSLError:
            raise _refusal("is on a server whose TLS could not be verified") from None
        except (aiohttp.ClientError, OSError, ValueError) as error:
            is_private = isinstance(getattr(error, "os_error", None), _NotPublic)
            raise _refusal("is not at a public address" if is_private else "could not be reached") from None
        self._kept[client_id] = now, document
        return document

    def forget(self, client_id: str) -> None:
        self._kept.pop(client_id, None)

    async def _fetch(self, url: URL) -> bytes:
        connector = aiohttp.TCPConnector(resolver=self._resolver, socket_factory=self._open_socket, ssl=self._tls)
        headers = {"Accept": "application/json", "Accept-Encoding": "identity", "User-Agent": "askrelay"}
        async with (
            aiohttp.ClientSession(connector=connector, auto_decompress=False) as http,
            http.get(url, headers=headers, allow_redirects=False) as response,
        ):
            if response.status != 200:
                raise _refusal(f"came with the status {response.status}, and only 200 counts")
            document = b""
            async for chunk in response.content.iter_chunked(MOST_BYTES):
                document += chunk
                if len(document) > MOST_BYTES:
                    raise _refusal(f"is over the limit of {MOST_BYTES // 1024} KiB")
            return document

    def _open_socket(self, target: aiohttp.AddrInfoType) -> socket.socket:
        # This checks the very address that is about to be connected to, since a name can resolve differently twice.
        family, kind, protocol, _, address = target
        if not self._may_connect(str(address[0])):
            raise _NotPublic("not a public address")
        return socket.socket(family, kind, protocol)


def _checked_url(client_id: str) -> URL:
    try:
        url = URL(client_id, encoded=True)
        is_plain = url.host and url.port == 443 and "@" not in url.raw_authority and "#" not in client_id
        has_path = url.raw_path != "/" and not {".", ".."} & set(url.parts)
    except ValueError:
        is_plain = has_path = False
    is_text = len(client_id) <= _LONGEST_URL and all("!" <= each <= "~" and each != "\\" for each in client_id)
    if not (client_id.startswith("https://") and is_plain and has_path and is_text):
        raise _refusal("must be at an HTTPS address on port 443, with a path, and with no user or fragment")
    return url


def _refusal(fault: str) -> BadMetadata:
    return BadMetadata(f"The client's metadata document {fault}.")
