"""`askrelay push-worker`."""

from pathlib import Path

import click

from askrelay.options import data_dir_option, host_option, port_option
from askrelay.quick_start import importing
from askrelay.single_service import run_single_service
from askrelay_core.settings import load_settings


@click.command()
@host_option
@port_option
@data_dir_option
def push_worker(host: str | None, port: int | None, data_dir: Path | None) -> None:
    """Run the service that sends Web Push. Needs ASKRELAY_REDIS_URL."""
    with importing():
        from askrelay_push.app import PushWorker

    run_single_service(PushWorker, load_settings(data_dir, port=port), host)
