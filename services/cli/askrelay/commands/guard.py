"""`askrelay guard`."""

import shutil
from pathlib import Path
from urllib.parse import urlsplit

import click

from askrelay.guard.options import GuardOptions
from askrelay.guard.rules import Rules
from askrelay.options import data_dir_option, hold_option, no_open_option


def _globs(_: click.Context, __: click.Parameter, lists: tuple[str, ...]) -> tuple[str, ...]:
    """Takes `a,b` for two globs, and drops the quotes that are left when a shell's command goes into a host's file."""
    globs = [[word.strip("'\"") for word in each.replace(",", " ").split()] for each in lists]
    if not all(words and all(words) for words in globs):
        raise click.BadParameter("it is empty. Give a tool's name, or a glob such as 'write_*'.")
    return tuple(word for words in globs for word in words)


def _address(_: click.Context, __: click.Parameter, text: str | None) -> str | None:
    if text is None:
        return None
    try:
        parts = urlsplit(text.strip())
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid:
        raise click.BadParameter("it must be a whole address, such as https://example.com/mcp.")
    return text.strip()


# The first word that is no option starts the command, so that `--` may be left out.
@click.command(context_settings={"allow_interspersed_args": False})
@click.option(
    "--ask", multiple=True, callback=_globs, metavar="GLOB", help="Ask for these tools, whatever else is said."
)
@click.option("--allow", multiple=True, callback=_globs, metavar="GLOB", help="Run these tools without asking.")
@click.option("--server", callback=_address, metavar="URL", help="Guard this HTTP server, in place of a command.")
@click.option("--url", help="A remote askrelay (ASKRELAY_URL), with ASKRELAY_TOKEN.  [default: the local server]")
@click.option("--name", help="The agent's name on its cards.  [default: the working folder and the server]")
@hold_option
@no_open_option
@data_dir_option
@click.argument("command", nargs=-1, type=click.UNPROCESSED, metavar="[-- COMMAND...]")
def guard(
    ask: tuple[str, ...],
    allow: tuple[str, ...],
    server: str | None,
    url: str | None,
    name: str | None,
    hold: float | None,
    no_open: bool,
    data_dir: Path | None,
    command: tuple[str, ...],
) -> None:
    """Hold another MCP server's tool calls until you allow them.

    A host runs this in place of that server. Every tool needs an approval, except those that --allow names and those
    that the server marks read-only. Headers for --server go in ASKRELAY_GUARD_HEADERS, as lines of `Name: value`.

    \b
    askrelay guard -- npx -y @modelcontextprotocol/server-filesystem ~/notes
    """
    if bool(command) == bool(server):
        raise click.UsageError("Name one server to guard: its command after `--`, or its address with --server.")
    if command and command[0].startswith(("http://", "https://")):
        raise click.UsageError("Give a server's address with --server.")
    if "--" in command[1:] and not shutil.which(command[0]):
        raise click.UsageError(f"{command[0]!r} is no program. If the shell made it from a glob, quote the glob.")
    from askrelay.guard.start import run_guard

    run_guard(GuardOptions(command, server, Rules(ask, allow), url, name, hold, not no_open, data_dir))
