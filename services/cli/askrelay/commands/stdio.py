"""`askrelay stdio`."""

from pathlib import Path

import click

from askrelay.options import data_dir_option, hold_option, host_option, no_open_option
from askrelay.stdio.options import BridgeOptions
from askrelay.stdio.start import run_bridge


def _tools(_: click.Context, __: click.Parameter, lists: tuple[str, ...]) -> tuple[str, ...]:
    if not lists:
        return ()
    from askrelay_gateway.tools.catalog import TOOLS

    known = {name.lower(): name for name in TOOLS}
    try:
        return tuple(known[word.lower()] for word in " ".join(lists).replace(",", " ").split())
    except KeyError as unknown:
        raise click.BadParameter(f"{unknown} is no tool. The tools are {', '.join(TOOLS)}.") from None


@click.command()
@click.option("--url", help="A remote server (ASKRELAY_URL), with ASKRELAY_TOKEN.  [default: the local server]")
@click.option("--name", help="The agent's name on its cards.  [default: the working folder]")
@click.option("--tools", multiple=True, callback=_tools, metavar="A,B", help="List only these tools.")
@hold_option
@host_option
@no_open_option
@data_dir_option
def stdio(
    url: str | None,
    name: str | None,
    tools: tuple[str, ...],
    hold: float | None,
    host: str | None,
    no_open: bool,
    data_dir: Path | None,
) -> None:
    """Speak MCP on stdin and stdout, for a host to run.

    It uses the local server, and starts that in the background if it is not running.
    """
    run_bridge(BridgeOptions(data_dir, url, name, tools, hold, host, open_browser=not no_open))
