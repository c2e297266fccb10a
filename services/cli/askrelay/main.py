"""The `askrelay` command."""

from typing import Any

import click

from askrelay.commands.backup import backup, restore
from askrelay.commands.connect import connect
from askrelay.commands.pair import pair
from askrelay.commands.serve import serve, stop
from askrelay.commands.services import gateway, push_worker, realtime
from askrelay.commands.token import token
from askrelay_core import __version__
from askrelay_core.errors import AskrelayError
from askrelay_core.logs import configure_logs


class _Main(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or (args[0].startswith("-") and args[0] not in ("-h", "--help", "--version")):
            args = ["serve", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        configure_logs()
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (AskrelayError, OSError) as error:
            raise click.ClickException(str(error)) from None


@click.group(
    cls=_Main,
    commands=[serve, stop, pair, connect, token, backup, restore, gateway, realtime, push_worker],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, message="askrelay %(version)s")
def main() -> None:
    """Lets any MCP agent put a question to a person. With no command, runs `serve`."""
