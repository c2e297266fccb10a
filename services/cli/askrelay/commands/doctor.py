"""`askrelay doctor`."""

import logging
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click
from structlog.testing import capture_logs

from askrelay.doctor.findings import Finding, fault, note, ok
from askrelay.doctor.network import check_public_url, check_remote, check_vapid_subject
from askrelay.doctor.server import check_log, check_server
from askrelay.doctor.sign_on import check_provider
from askrelay.doctor.store import check_store
from askrelay.local import instance
from askrelay.options import data_dir_option
from askrelay_client.target import find_target
from askrelay_core.errors import SetupError
from askrelay_core.settings import data_folder, load_settings

_COLOURS = {"ok": "green", "note": "yellow", "FAULT": "red"}
_INDENT = " " * 22


@click.command()
@data_dir_option
def doctor(data_dir: Path | None) -> None:
    """Say what is wrong, and how to mend it. Changes nothing, and exits 1 if it finds a fault."""
    # Logs are silenced, since the findings say the same more clearly.
    logging.disable()
    click.get_current_context().with_resource(capture_logs())
    levels: Counter[str] = Counter()
    for finding in _examine(data_folder(data_dir)):
        levels[finding.level] += 1
        level = click.style(f"{finding.level:<6}", fg=_COLOURS[finding.level])
        click.echo(f"{level} {finding.subject:<14} {_printable(finding.text)}")
        if finding.remedy:
            click.echo(f"{_INDENT}-> {_printable(finding.remedy)}")
    click.echo(f"\nFaults: {levels['FAULT']}." if levels["FAULT"] else "\nNo fault found.")
    sys.exit(1 if levels["FAULT"] else 0)


def _examine(folder: Path) -> Iterator[Finding]:
    running = instance.find(folder)
    try:
        with capture_logs() as warnings:
            settings = load_settings(folder)
    except (SetupError, OSError) as error:
        yield fault("settings", str(error), "Mend that, and run this again: the other checks need the settings.")
        yield from check_log(folder, running)
        return
    yield ok("settings", f"The data folder is {folder}.")
    for warning in warnings:
        yield note("settings", warning["event"], "Correct that name, or remove the line.")
    if settings.url and (target := find_target(settings.for_clients)):
        yield from check_remote(target)
        if running is None:
            return
    yield from check_server(settings, running)
    yield from check_log(folder, running)
    yield from check_public_url(settings, running)
    yield from check_vapid_subject(settings)
    yield from check_provider(settings)
    yield from check_store(settings, running)


def _printable(text: str) -> str:
    """Blanks control characters, so that no log, device name or other server's reply can drive the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
