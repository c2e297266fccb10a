"""Runs one service, or several on one port, with their health routes and background work."""

import asyncio
import socket
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Protocol

import uvicorn
from starlette.types import ASGIApp, Receive, Scope, Send

from askrelay_core import __version__
from askrelay_core.errors import StoreAway
from askrelay_core.http.api import new_api
from askrelay_core.signals import on_stop_signals
from askrelay_core.upkeep import Upkeep

_SHUTDOWN_SECONDS = 5


class Service(Protocol):
    def app_for(self, scope: Scope) -> ASGIApp | None:
        """What serves a request, if it is this service's."""

    async def run(self) -> None:
        """Its background work, until cancelled."""

    def drain(self) -> None:
        """The process is about to stop."""


class Server(uvicorn.Server):
    def __init__(self, services: Sequence[Service], upkeep: Upkeep) -> None:
        self._services = services
        self._upkeep = upkeep
        self._api = new_api()
        self._api.get("/health")(self._health)
        self._api.get("/ready")(self._ready)
        super().__init__(
            uvicorn.Config(
                self._route,
                interface="asgi3",
                lifespan="off",
                ws="websockets-sansio",
                ws_max_size=64 * 1024,
                log_config=None,
                access_log=False,
                server_header=False,
                # The rule for local agents needs the real peer, which a forwarding header would replace.
                proxy_headers=False,
                # Longer than proxies and clients keep an idle connection, so that they close it first.
                timeout_keep_alive=130,
                timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
            )
        )

    async def run_until_stopped(self, sockets: list[socket.socket], *jobs: Callable[[], Awaitable[None]]) -> None:
        """Serves until SIGTERM or SIGINT. A background job that fails stops the process with its error."""

        async def watch(job: Callable[[], Awaitable[None]]) -> None:
            try:
                await job()
            except Exception:
                self.should_exit = True
                raise

        on_stop_signals(self.handle_exit)
        everything = [self._upkeep.run, *(service.run for service in self._services), *jobs]
        tasks = [asyncio.create_task(watch(job)) for job in everything]
        # Requests that are already queued on the socket should find the store prepared.
        await asyncio.wait([asyncio.create_task(self._upkeep.reached_store.wait())], timeout=1)
        await self.serve(sockets)
        for task in tasks:
            task.cancel()
        for result in await asyncio.gather(*tasks, return_exceptions=True):
            if isinstance(result, Exception):
                raise result

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        for service in self._services:
            service.drain()
        await super().shutdown(sockets)

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        # uvicorn's own raises the signal again when it is done, which would skip our clean-up.
        yield

    async def _route(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["path"] not in ("/health", "/ready"):
            for service in self._services:
                if app := service.app_for(scope):
                    return await app(scope, receive, send)
        await self._api(scope, receive, send)

    async def _health(self) -> dict[str, str]:
        return {"status": "ok", "version": __version__}

    async def _ready(self) -> dict[str, str]:
        if self.should_exit:
            raise StoreAway("This process is stopping.")
        if not self._upkeep.reached_store.is_set():
            raise StoreAway("This process has not reached its store (Redis) yet; its log says why.")
        return {"status": "ready"}
