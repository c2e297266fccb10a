"""`askrelay serve`."""

import importlib
import sys
from pathlib import Path

import click

from askrelay.local import instance, server_log
from askrelay.local.data_dir import save_address
from askrelay.local.open_inbox import show_inbox
from askrelay.local.stop_mark import forget_stop
from askrelay.local.store_access import store_url, with_store
from askrelay.options import data_dir_option, host_option, no_open_option, port_option
from askrelay.process import listen, run
from askrelay.quick_start import importing
from askrelay_core.errors import SetupError
from askrelay_core.settings import Settings, data_folder, load_settings
from askrelay_core.signals import on_stop_signals


@click.command()
@host_option
@port_option
@data_dir_option
@click.option("--public-url", help="The address at which other machines reach this server; '' clears it.")
@no_open_option
# `stdio` and the login service pass this flag. Such a server writes to the log, and a newer version may replace it.
@click.option("--background", is_flag=True, hidden=True)
def serve(
    host: str | None, port: int | None, data_dir: Path | None, public_url: str | None, no_open: bool, background: bool
) -> None:
    """Run everything in one process, and open the inbox."""
    if background:
        server_log.redirect_output(data_folder(data_dir))
    settings = load_settings(data_dir, port=port, public_url=public_url)
    with instance.find_or_lock(settings.data_dir) as running:
        if running is None:
            return _start(settings, host, open_browser=not no_open, background=background)
    if (
        host not in (None, running.host)
        or port not in (None, running.port)
        or (public_url is not None and settings.public_url != running.public_url)
    ):
        raise SetupError(
            f"askrelay is already running at {running.address}, with other flags. Run `askrelay stop` first."
        )
    click.echo(f"askrelay is already running at {running.address}")
    with_store(settings, lambda store: show_inbox(store, running.address, open_browser=not no_open))


def _start(settings: Settings, host: str | None, *, open_browser: bool, background: bool) -> None:
    # Until the server installs its own handlers, a signal must still run the clean-up, or the private store would be
    # left running.
    on_stop_signals(lambda *_: sys.exit())
    # Listen before the slow imports: a client that resumes after a restart is then queued, not refused.
    sockets = listen(host, settings)
    running = instance.write_record(settings, host, background=background)
    forget_stop(settings.data_dir)
    with store_url(settings, meanwhile=_import_services) as (url, jobs):
        if save_address(settings) and settings.public_url:
            click.echo("A public URL is now set, so hosts with no token are refused: run `askrelay connect HOST`.")
        from askrelay.local.all_in_one import serve_all

        if background:
            jobs.append(lambda: server_log.keep_trimmed(settings.data_dir))
        run(serve_all(settings, url, sockets, running.address, jobs, open_browser=open_browser))


def _import_services() -> None:
    with importing():
        importlib.import_module("askrelay.local.all_in_one")
