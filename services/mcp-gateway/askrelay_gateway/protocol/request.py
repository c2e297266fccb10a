"""A request to /mcp. Each of its headers is read once, since the endpoint looks at about a dozen."""

from functools import lru_cache
from typing import Any

from mcp.server.streamable_http import check_accept_headers
from mcp_types import DEFAULT_NEGOTIATED_VERSION
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.types import Receive, Scope

from askrelay_gateway.holding.delivery import Delivery

VERSION_HEADER = "mcp-protocol-version"
# A longer header or query is parsed each time, so that no client can fill a cache with large ones.
LONGEST_CACHED = 256


class _IndexedHeaders(Headers):
    """Starlette's own search the list for each name, and raise an exception inside for one that is missing."""

    def __init__(self, raw: list[tuple[bytes, bytes]]) -> None:
        super().__init__(raw=raw)
        self._first = dict(reversed(raw))

    def get(self, key: str, default: Any = None) -> Any:
        value = self._first.get(key.lower().encode())
        return default if value is None else value.decode("latin-1")


class McpRequest(Request):
    def __init__(self, scope: Scope, receive: Receive, delivery: Delivery) -> None:
        super().__init__(scope, receive)
        # In the scope it would close a cycle, which only the garbage collector could free.
        self.delivery = delivery
        self._headers = headers = _IndexedHeaders(scope["headers"])
        # The client is on revision 2026-07-28.
        self.is_sessionless = headers.get(VERSION_HEADER, DEFAULT_NEGOTIATED_VERSION) not in HANDSHAKE_PROTOCOL_VERSIONS
        accept = headers.get("accept", "")
        read = _accepted if len(accept) <= LONGEST_CACHED else _accepted.__wrapped__
        self.takes_json, self.takes_stream = read(accept)


@lru_cache(64)
def _accepted(accept: str) -> tuple[bool, bool]:
    return check_accept_headers(Request({"type": "http", "headers": [(b"accept", accept.encode("latin-1"))]}))
