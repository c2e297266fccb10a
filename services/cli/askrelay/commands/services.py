"""One service to a process, for running several of each."""

import socket
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from askrelay.commands.options import data_dir_option, host_option, port_option
from askrelay.process import listen, run
from askrelay_core.errors import SetupError
from askrelay_core.settings import Settings, load_settings
from askrelay_core.store import Store
from askrelay_core.upkeep import Upkeep

if TYPE_CHECKING:
    from askrelay_core.http.server import Service

_METRICS_PORT = 9090

MakeService = Callable[[Store, Settings], "Service"]


@click.command()
@host_option
@port_option
@data_dir_option
def gateway(host: str | None, port: int | None, data_dir: Path | None) -> None:
    """Run the service that agents call. Needs ASKRELAY_REDIS_URL."""
    from askrelay_gateway.app import Gateway

    _run_alone(Gateway, load_settings(data_dir, port=port), host)


@click.command()
@host_option
@port_option
@data_dir_option
def realtime(host: str | None, port: int | None, data_dir: Path | None) -> None:
    """Run the service that browsers call. Needs ASKRELAY_REDIS_URL."""
    from askrelay_realtime.app import Realtime

    _run_alone(Realtime, load_settings(data_dir, port=port), host)


@click.command()
@host_option
@port_option
@data_dir_option
def push_worker(host: str | None, port: int | None, data_dir: Path | None) -> None:
    """Run the service that sends Web Push. Needs ASKRELAY_REDIS_URL."""
    from askrelay_push.app import PushWorker

    _run_alone(PushWorker, load_settings(data_dir, port=port), host)


def _run_alone(make_service: MakeService, settings: Settings, host: str | None) -> None:
    if not settings.redis_url:
        raise SetupError("A single service needs ASKRELAY_REDIS_URL. Only `askrelay serve` brings a store of its own.")
    run(_serve(make_service, settings, listen(host, settings, _METRICS_PORT)))


async def _serve(make_service: MakeService, settings: Settings, sockets: list[socket.socket]) -> None:
    from askrelay_core.http.server import Server

    async with Store(settings.redis_url, settings) as store:
        await Server([make_service(store, settings)], store, settings, Upkeep(store, settings)).run_until_stopped(
            sockets
        )
