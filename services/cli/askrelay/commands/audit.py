"""`askrelay audit`."""

import sys
from pathlib import Path

import click

from askrelay.local.store_access import with_store
from askrelay.options import data_dir_option
from askrelay_core.audit.export import Format, export, read_since
from askrelay_core.errors import SetupError
from askrelay_core.settings import load_settings
from askrelay_core.store import Store
from askrelay_core.visible import made_visible


@click.command()
@click.option("--since", default="", metavar="WHEN", help="A date or a time, in UTC unless it says, or a duration: 7d.")
@click.option("--format", "form", type=click.Choice(["jsonl", "csv"], case_sensitive=False), default="jsonl")
@data_dir_option
def audit(since: str, form: Format, data_dir: Path | None) -> None:
    """Print who asked, who answered, what and when, and each change to people and tokens. Oldest first."""
    settings, start = load_settings(data_dir), read_since(since)
    if not (settings.redis_url or (settings.data_dir / "store").exists()):
        raise SetupError(f"{settings.data_dir} holds no store. Check --data-dir, or set ASKRELAY_REDIS_URL.")

    async def print_all(store: Store) -> None:
        async for piece in export(store.audit.pages(start), form):
            text = made_visible(piece.replace("\r\n", "\n")) if sys.stdout.isatty() else piece
            click.echo(text.encode(), nl=False)

    with_store(settings, print_all, must_exist=True)
