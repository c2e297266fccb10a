"""Limits on a request that is still arriving. uvicorn has none: it reads a head of any size, for any time.

Only a connection that owes us bytes has a record here, so a held call or a WebSocket costs nothing and is never cut.
A held call learns here that its connection has closed.
"""

import enum
import errno
import os
from asyncio import Future, Transport
from collections import Counter
from dataclasses import dataclass
from typing import Any, cast

import structlog
from starlette.types import Scope
from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol
from uvicorn.server import ServerState

from askrelay_core import limits
from askrelay_core.errors import AskrelayError, HeadersTooLarge, TooSlow, UrlTooLong
from askrelay_core.http.api import error_response
from askrelay_core.http.bodies import HAS_ARRIVED, TOO_SLOW
from askrelay_core.http.first_write import FirstWrite

log = structlog.get_logger()

# A route that reads its body has this long to refuse a slow one itself, in its own format.
_ROUTE_SECONDS = 2
# A client that is still sending would lose our refusal if we closed at once, so its bytes are discarded for this long.
_LINGER_SECONDS = 5
_LOG_SECONDS = 10
_CLOSED = "closed"
_UPLOAD_PATHS = ("/v1/files", "/api/files")


class _Awaited(enum.Enum):
    HEAD = enum.auto()
    BODY = enum.auto()
    NEXT_REQUEST = enum.auto()
    HANG_UP = enum.auto()


@dataclass(slots=True)
class _Wait:
    awaited: _Awaited
    allowed_seconds: int
    # Counted by `tick` and not read from a clock, so that time in which the process was frozen does not count.
    seconds: int = 0
    # The bytes since the request began, or since the last piece of its body. Trailers are bounded like headers.
    size: int = 0


class Connections(ServerState):
    """uvicorn's shared state, plus the connections that the server is waiting for."""

    def __init__(self) -> None:
        super().__init__()
        self.waits: dict[BoundedHttp, _Wait] = {}
        # How many connections were closed for each cause since the last log line.
        self.closed: Counter[str] = Counter()
        self._was_out_of_files = False
        self._quiet_seconds = 0

    def tick(self) -> None:
        """Closes the connections that are overdue. Call it once a second."""
        if _is_out_of_files():
            self._was_out_of_files = True
            for connection in [*self.connections]:
                if isinstance(connection, BoundedHttp):
                    connection.close_if_unused()
        for connection, wait in [*self.waits.items()]:
            wait.seconds += 1
            if wait.seconds > wait.allowed_seconds:
                connection.time_out(wait)
        self._quiet_seconds -= 1
        if self._quiet_seconds <= 0 and (self.closed or self._was_out_of_files):
            self._log()

    def _log(self) -> None:
        if self._was_out_of_files:
            log.error(
                "the process is out of open files, so it refuses new connections; raise its limit (ulimit -n)",
                limit=os.sysconf("SC_OPEN_MAX") if hasattr(os, "sysconf") else None,
            )
        for cause, count in self.closed.items():
            log.info("closed connections", cause=cause, count=count)
        self.closed.clear()
        self._was_out_of_files, self._quiet_seconds = False, _LOG_SECONDS


def disconnection_of(scope: Scope) -> Future[None]:
    """Returns a future that is done once a request's connection has closed. All its requests share it: never cancel it.

    ASGI's own way is to wait in `receive`, which takes a task of 1.5 KB for each held call.
    """
    closed: Future[None] = scope[_CLOSED]
    return closed


class _Pipeline(list[Any]):
    """The requests behind the one being served. uvicorn's deque takes 760 bytes for each connection, even empty."""

    __slots__ = ()

    def appendleft(self, request: Any) -> None:
        self.insert(0, request)


class BoundedHttp(HttpToolsProtocol):
    server_state: Connections

    def connection_made(self, transport: Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.pipeline = cast(Any, _Pipeline())
        self._closed: Future[None] = self.loop.create_future()
        self._await_head()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_waiting()
        self._closed.set_result(None)
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        """Feeds the parser no more than a head may take, since it keeps all of a header until that ends."""
        while data and not self.transport.is_closing() and self.transport.get_protocol() is self:
            wait = self._await_head()
            if wait.awaited is _Awaited.HANG_UP:
                return None
            room = limits.HEAD_BYTES - wait.size
            if room <= 0:
                is_url = len(getattr(self, "url", b"")) > limits.HEAD_BYTES // 2
                return self._refuse(UrlTooLong() if is_url else HeadersTooLarge())
            piece, data = data[:room], data[room:]
            wait.size += len(piece)
            super().data_received(piece)

    def on_message_begin(self) -> None:
        self._await_head()
        super().on_message_begin()
        cast(Scope, self.scope)[_CLOSED] = self._closed

    def on_headers_complete(self) -> None:
        self._await(_Awaited.BODY, limits.BODY_SECONDS + _ROUTE_SECONDS)
        super().on_headers_complete()
        if self.cycle and self.cycle.scope is self.scope:
            self.cycle.transport = cast(Transport, FirstWrite(self.transport, self.loop))

    def on_body(self, body: bytes) -> None:
        wait = self.server_state.waits[self]
        wait.size = 0
        # A file may take long, as long as it keeps coming. Its route bounds the whole.
        if self._is_serving and self.scope["path"] in _UPLOAD_PATHS and self.scope["method"] == "POST":
            wait.seconds = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._stop_waiting()
        cast(Scope, self.scope)[HAS_ARRIVED] = True
        # uvicorn pauses for a large body until the next `receive`, and a paused connection is never seen to close.
        if not self.pipeline:
            self.flow.resume_reading()
        # If the body ends after the response, uvicorn has dropped its timer for an idle connection.
        if self.cycle and self.cycle.response_complete:
            self._await(_Awaited.NEXT_REQUEST, self.timeout_keep_alive)
        super().on_message_complete()

    def handle_websocket_upgrade(self) -> None:
        self._stop_waiting()
        super().handle_websocket_upgrade()

    def time_out(self, wait: _Wait) -> None:
        if self.pipeline or (self._is_serving and wait.awaited is not _Awaited.BODY):
            # These bytes follow a request that is still being served, and may not have been read yet.
            wait.seconds = 0
        elif wait.awaited is _Awaited.BODY:
            self._close(TOO_SLOW)
        elif wait.awaited is not _Awaited.HEAD:
            self._close(None)
        elif wait.size:
            self._refuse(TooSlow(f"The request's headers did not arrive within the limit of {limits.HEAD_SECONDS} s."))
        else:
            self._close(f"The client sent nothing within the limit of {limits.HEAD_SECONDS} s.")

    def close_if_unused(self) -> None:
        """Gives back the file of a connection that is idle, or that has waited a second with no request to serve."""
        wait = self.server_state.waits.get(self)
        if not self._is_serving and (wait is None or wait.seconds) and not self.transport.get_write_buffer_size():
            self._close("The process was out of open files, and the connection had no request under way.")

    @property
    def _is_serving(self) -> bool:
        return self.cycle is not None and not self.cycle.response_complete

    def _await(self, awaited: _Awaited, seconds: int) -> _Wait:
        wait = self.server_state.waits[self] = _Wait(awaited, seconds)
        return wait

    def _await_head(self) -> _Wait:
        """Starts to wait for a request's line and headers, unless a request is already arriving."""
        wait = self.server_state.waits.get(self)
        if wait is None or wait.awaited is _Awaited.NEXT_REQUEST:
            return self._await(_Awaited.HEAD, limits.HEAD_SECONDS)
        return wait

    def _stop_waiting(self) -> None:
        self.server_state.waits.pop(self, None)

    def _refuse(self, error: AskrelayError) -> None:
        if self._is_serving or self.transport.is_closing():
            return self._close(error.message)
        self.server_state.closed[error.message] += 1
        response = error_response(error)
        headers = b"".join(b"%b: %b\r\n" % header for header in [*response.raw_headers, (b"connection", b"close")])
        self.transport.write(STATUS_LINE[error.status] + headers + b"\r\n" + response.body)
        self.transport.write_eof()
        self._await(_Awaited.HANG_UP, _LINGER_SECONDS)

    def _close(self, cause: str | None) -> None:
        if cause:
            self.server_state.closed[cause] += 1
        self._stop_waiting()
        self.transport.close()


def _is_out_of_files() -> bool:
    """The event loop drops new connections in silence when there is no file for them, so this has to try."""
    try:
        os.close(os.open(os.devnull, os.O_RDONLY))
    except OSError as error:
        return error.errno in (errno.EMFILE, errno.ENFILE)
    return False
