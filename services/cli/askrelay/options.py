"""Options that several commands take."""

from pathlib import Path

import click

from askrelay_core.errors import BadRequest


def _hold(text: str) -> float | None:
    from askrelay_gateway.holding.hold_policy import read_hold

    try:
        return read_hold(text)
    except BadRequest:
        raise click.BadParameter(
            f"{text!r} is not a number of seconds, a duration such as 8h, or `deadline`."
        ) from None


data_dir_option = click.option(
    "--data-dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="The data folder (ASKRELAY_DATA_DIR).",
)
hold_option = click.option(
    "--hold", type=_hold, metavar="SECONDS|deadline", help="How long a call blocks.  [default: by host]"
)
host_option = click.option("--host", help="The address to listen on.  [default: loopback, IPv4 and IPv6]")
port_option = click.option("--port", type=click.IntRange(1, 65_535), help="The port (PORT).  [default: 3010]")
no_open_option = click.option("--no-open", is_flag=True, help="Do not open the inbox in a browser.")
