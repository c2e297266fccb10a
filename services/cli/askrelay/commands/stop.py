"""`askrelay stop`."""

from pathlib import Path

import click

from askrelay.local import instance
from askrelay.local.stop_mark import record_stop
from askrelay.local.store_access import stop_leftover_store
from askrelay.options import data_dir_option
from askrelay_core.settings import data_folder


@click.command()
@data_dir_option
def stop(data_dir: Path | None) -> None:
    """Stop the local server. Pending questions stay for its next start."""
    # The settings are not loaded, since a mistake in their file must not keep the server from being stopped.
    folder = data_folder(data_dir)
    record_stop(folder)
    was_running = instance.stop(folder)
    stop_leftover_store(folder)
    click.echo("askrelay has stopped." if was_running else "askrelay is not running.")
