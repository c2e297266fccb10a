"""Runs all the services in one process, on one port."""

import socket
from contextlib import suppress

import click

from askrelay.connect.for_the_app import set_ups
from askrelay.local.data_dir import LocalToken
from askrelay.local.open_inbox import show_inbox
from askrelay.local.tabs import Tabs
from askrelay_core import __version__
from askrelay_core.errors import StoreError
from askrelay_core.http.server import Job, Server, Service
from askrelay_core.settings import Settings
from askrelay_core.store import Store
from askrelay_core.upkeep import Upkeep
from askrelay_gateway.app import Gateway
from askrelay_push.app import PushWorker
from askrelay_realtime.app import Realtime


async def serve_all(
    settings: Settings,
    url: str,
    sockets: list[socket.socket],
    address: str,
    jobs: list[Job],
    *,
    open_browser: bool,
) -> None:
    async with Store(url, settings) as store:
        upkeep = Upkeep(store, settings, provision=LocalToken(settings).register)
        realtime = Realtime(store, settings, set_ups)
        tabs = Tabs(settings, realtime)

        async def greet() -> None:
            await upkeep.reached_store.wait()
            click.echo(f"askrelay {__version__} is running. Ctrl+C or `askrelay stop` stops it.")
            click.echo(f"  Inbox    {address}" + (f" and {settings.public_url}" if settings.public_url else ""))
            click.echo(f"  Agents   {address}/mcp (`askrelay connect HOST` prints the set-up)")
            click.echo(f"  Data     {settings.data_dir}")
            with suppress(StoreError):
                if await show_inbox(store, address, open_browser=open_browser):
                    tabs.expect_new_tab()

        services: list[Service] = [
            Gateway(store, settings, allow_tokenless=not settings.public_url),
            tabs,
            realtime,
            PushWorker(store, settings),
        ]
        await Server(services, store, settings, upkeep).run_until_stopped(sockets, greet, *jobs)
