"""The `askrelay` command."""

import importlib
import pkgutil
import signal
from contextlib import nullcontext
from typing import Any

import click

from askrelay import commands
from askrelay.quick_start import importing, leave_trio_out
from askrelay_core import __version__
from askrelay_core.errors import AskrelayError
from askrelay_core.logs import configure_logs, configure_standard_logs

# These must start quickly, so they log through `logging` alone, and nothing that they import may use structlog.
_LIGHT_COMMANDS = ("ask", "guard", "notify", "stdio")


class _Main(click.Group):
    _owns_the_process = False

    def __call__(self, *args: Any, **options: Any) -> Any:
        """Runs as a process of its own. A program that calls `main` instead keeps its modules and its collector."""
        self._owns_the_process = True
        return super().__call__(*args, **options)

    def main(self, *args: Any, **options: Any) -> Any:
        # On Windows click would put a variable's value, or files' names, in place of a question's words.
        return super().main(*args, windows_expand_args=False, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name.replace("_", "-") for module in pkgutil.iter_modules(commands.__path__)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        name = cmd_name.replace("-", "_")
        command: click.Command = getattr(importlib.import_module(f"{commands.__name__}.{name}"), name)
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or (args[0].startswith("-") and args[0] not in ("-h", "--help", "--version")):
            args = ["serve", *args]
        # Until these commands install their own handler, click would turn Ctrl+C into exit 1, which means that the
        # person said no.
        if args[0] in ("ask", "notify") and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, signal.SIG_DFL)
        return super().parse_args(ctx, args)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        is_light = args[0] in _LIGHT_COMMANDS
        if is_light and self._owns_the_process:
            leave_trio_out()
        with importing() if self._owns_the_process else nullcontext():
            (configure_standard_logs if is_light else configure_logs)()
            return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (AskrelayError, OSError) as error:
            raise click.ClickException(str(error)) from None


@click.group(
    cls=_Main,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, message="askrelay %(version)s")
def main() -> None:
    """Lets any MCP agent put a question to a person. With no command, runs `serve`."""
