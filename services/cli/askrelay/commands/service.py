"""`askrelay service`."""

import os
import time
from pathlib import Path

import click
import dotenv

from askrelay.local import background, instance, login_service, server_log
from askrelay.local.private_files import private_folder
from askrelay.local.stop_mark import record_stop
from askrelay.local.store_program import choose_program
from askrelay.options import data_dir_option, host_option
from askrelay_client.local_server import RunningServer
from askrelay_core.settings import Settings, load_settings, variable

_START_SECONDS = 60


@click.group()
def service() -> None:
    """Start the server at login."""


@service.command()
@host_option
@data_dir_option
def install(host: str | None, data_dir: Path | None) -> None:
    """Start the server now and at each login, with a systemd user unit or a launchd agent."""
    settings, manager = load_settings(data_dir), login_service.find_manager()
    if names := _only_in_shell(settings):
        click.echo(f"Warning: the service will not see {', '.join(names)}. Put that in {settings.file}.", err=True)
    if not settings.redis_url:
        # Find the store's program now, on the shell's PATH, and record it for the service, which has no PATH.
        choose_program(private_folder(settings.data_dir) / "store")
    login_service.install(manager, settings.data_dir, host)
    click.echo(f"Installed {manager.file}")

    running = instance.find(settings.data_dir)
    if running and not running.background:
        click.echo("askrelay is running in a terminal, so the service starts at your next login.")
        return
    record_stop(settings.data_dir)
    instance.stop(settings.data_dir)
    logged = server_log.size(settings.data_dir)
    manager.start()
    click.echo(f"askrelay is running at {_started(settings.data_dir, logged).address}, and starts at each login.")


@service.command()
@click.option("--data-dir", expose_value=False, hidden=True)
def remove() -> None:
    """Stop the service and remove it. Questions and settings stay."""
    manager = login_service.find_manager()
    if not manager.file.exists():
        click.echo("The service is not installed.")
        return
    try:
        manager.disable()
    finally:
        manager.file.unlink()
        click.echo(f"Removed {manager.file}")


def _only_in_shell(settings: Settings) -> list[str]:
    saved = {name.upper(): value for name, value in dotenv.dotenv_values(settings.file).items()}
    names = [variable(field) for field in Settings.model_fields if field not in ("data_dir", "url", "token")]
    return [name for name in names if os.environ.get(name, "") not in ("", saved.get(name))]


def _started(data_dir: Path, logged: int) -> RunningServer:
    give_up_at = time.monotonic() + _START_SECONDS
    while not ((running := instance.find(data_dir)) and background.is_healthy(running)):
        output = server_log.read(data_dir, logged)
        if server_log.exit_error(output) or time.monotonic() > give_up_at:
            raise background.start_error(data_dir, output)
        time.sleep(0.1)
    return running
