"""The `askuserquestion-mcp` command, which takes the place of the Go program of that name."""

import re

import click

from askrelay.stdio.options import BridgeOptions
from askrelay.stdio.start import run_bridge
from askrelay_core import __version__
from askrelay_core.logs import configure_standard_logs


class _GoFlags(click.Command):
    """Accepts flags as Go does: with one dash or two, and a switch with a value, as in `-no-open=false`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        words = []
        for word in args:
            flag = re.sub(r"^-(?=\w\w)", "--", word)
            if not re.fullmatch("--no-open=(0|f|false)", flag, re.IGNORECASE):
                words.append(re.sub("^--no-open=(1|t|true)$", "--no-open", flag, flags=re.IGNORECASE))
        return super().parse_args(ctx, words)


@click.command(cls=_GoFlags, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("--host", help="The address for the server to listen on.  [default: loopback, IPv4 and IPv6]")
@click.option("--no-open", is_flag=True, help="Print the inbox's address on stderr, and open no browser.")
@click.version_option(__version__, message="askuserquestion-mcp (askrelay) %(version)s")
def main(host: str | None, no_open: bool) -> None:
    """`askrelay stdio` with the tool AskUserQuestion alone."""
    configure_standard_logs()
    run_bridge(
        BridgeOptions(tools=("AskUserQuestion",), host=host or None, open_browser=not no_open, block_if_safe=True)
    )
