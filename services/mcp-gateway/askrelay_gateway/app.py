"""The gateway service, which serves /mcp and /v1."""

import asyncio
import os

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from askrelay_core.metrics import Gauge
from askrelay_core.settings import Settings
from askrelay_core.store import Store
from askrelay_gateway.auth import Authenticator
from askrelay_gateway.holding.ask_service import AskService
from askrelay_gateway.holding.delivery import Deliveries, Delivery
from askrelay_gateway.holding.waiters import Waiters
from askrelay_gateway.presence import Presence
from askrelay_gateway.protocol.endpoint import Endpoint
from askrelay_gateway.rest.routes import rest_api


class Gateway:
    def __init__(self, store: Store, settings: Settings, *, allow_tokenless: bool = False) -> None:
        self._waiters = Waiters(store, _room_for_waiters(settings))
        authenticator = Authenticator(store, settings, allow_tokenless=allow_tokenless)
        shared = (store, settings, authenticator, AskService(store, self._waiters), Presence(store, self._waiters))
        deliveries = Deliveries(store, self._waiters)
        self._mcp = Endpoint(*shared, deliveries)
        self._rest = _with_delivery(rest_api(*shared), deliveries)

    def app_for(self, scope: Scope) -> ASGIApp | None:
        if scope["type"] != "http":
            return None
        path = scope["path"]
        app = self._mcp if path in ("/mcp", "/mcp/") else self._rest if path.startswith("/v1/") else None
        return _with_connection_close(app) if app and self._waiters.full else app

    async def run(self) -> None:
        async with asyncio.TaskGroup() as jobs:
            jobs.create_task(self._waiters.run())
            jobs.create_task(self._mcp.sdk.run())

    def gauges(self) -> list[Gauge]:
        return [
            Gauge("waiters", "Calls that this gateway is holding.", len(self._waiters)),
            Gauge("waiters_limit", "How many calls this gateway will hold.", self._waiters.limit),
        ]

    async def drain(self) -> None:
        self._waiters.drain()


def _room_for_waiters(settings: Settings) -> int:
    """Returns how many calls this process may hold.

    Each held call is an open file, and some files must be left for the store, the health probes and the calls that are
    turned away.
    """
    open_files = os.sysconf("SC_OPEN_MAX") if hasattr(os, "sysconf") else -1
    return min(settings.max_waiters, open_files * 3 // 4) if open_files > 0 else settings.max_waiters


def _with_delivery(app: ASGIApp, deliveries: Deliveries) -> ASGIApp:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        scope["delivery"] = delivery = Delivery(deliveries, receive, send)
        await app(scope, receive, delivery.send)

    return serve


def _with_connection_close(app: ASGIApp) -> ASGIApp:
    """Has each response close its connection, for a gateway that is full.

    An idle connection uses up a file too, and the client's next connection may reach a replica that has room.
    """

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_and_close(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], (b"connection", b"close")]
            await send(message)

        await app(scope, receive, send_and_close)

    return serve
