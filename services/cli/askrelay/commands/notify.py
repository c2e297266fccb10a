"""`askrelay notify`."""

from pathlib import Path

import click

from askrelay import shell
from askrelay.options import data_dir_option
from askrelay_client import Client
from askrelay_client.rules import Priority


@click.command()
@click.argument("message")
@shell.attach_option
@shell.to_option
@shell.priority_option
@shell.url_option
@data_dir_option
def notify(
    message: str,
    attachments: tuple[str, ...],
    to: str | None,
    priority: Priority | None,
    url: str | None,
    data_dir: Path | None,
) -> None:
    """Send a person a notice, which needs no answer.

    Exits 0 once it is stored, 2 for a mistake in the arguments or the settings, and 4 if the server is
    unreachable or refuses the token. The token is ASKRELAY_TOKEN, else the local server's.
    """
    with shell.exit_on_failure():
        Client(url, data_dir=data_dir).notify(message, to=to, priority=priority, attachments=attachments)
