"""`askrelay realtime`."""

from functools import partial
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
def realtime(host: str | None, port: int | None, data_dir: Path | None) -> None:
    """Run the service that browsers call. Needs ASKRELAY_REDIS_URL."""
    with importing():
        from askrelay.connect.for_the_app import set_ups
        from askrelay_realtime.app import Realtime

    run_single_service(partial(Realtime, set_ups=set_ups), load_settings(data_dir, port=port), host)
