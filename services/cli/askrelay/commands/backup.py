"""`askrelay backup`."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import IO

import click

from askrelay.local.private_files import private_file
from askrelay.local.store_access import with_store
from askrelay.options import data_dir_option
from askrelay_core.backup import write_backup
from askrelay_core.errors import ArchiveMissing, ObjectMissing, ObjectStoreError, SetupError
from askrelay_core.settings import load_settings
from askrelay_core.store import Store
from askrelay_core.store.snapshots import FormatRaised


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@click.option(
    "--skip-lost",
    is_flag=True,
    help="Leave out the ended questions, notices and parts of the audit trail that the object store has lost.",
)
@data_dir_option
def backup(file: Path, skip_lost: bool, data_dir: Path | None) -> None:
    """Write all stored state, keys and objects included, to FILE (- for stdout). The server may be running."""
    settings = load_settings(data_dir)
    if not (settings.redis_url or (settings.data_dir / "store").exists()):
        raise SetupError(f"{settings.data_dir} holds no store. Check --data-dir, or set ASKRELAY_REDIS_URL.")
    to_stdout = str(file) == "-"
    if to_stdout and sys.stdout.isatty():
        raise SetupError("A backup is binary. Redirect it to a file; with kubectl or compose, do not ask for a TTY.")
    lost: list[ObjectStoreError] = []

    async def write(store: Store, output: IO[bytes]) -> int:
        store_format = await store.snapshots.store_format()
        lost.clear()
        try:
            records = store.snapshots.records(store_format, lost.append if skip_lost else None)
            return await write_backup(records, store_format, output)
        except FormatRaised:
            if to_stdout:
                raise
            output.seek(0)
            output.truncate()
            return await write(store, output)
        except (ObjectMissing, ArchiveMissing) as error:
            raise SetupError(f"No backup was made. {error.message} To back up the rest, add --skip-lost.") from None
        except ObjectStoreError as error:
            raise SetupError(f"No backup was made. {error.message}") from None

    with nullcontext(sys.stdout.buffer) if to_stdout else private_file(file) as output:
        count = with_store(settings, lambda store: write(store, output), must_exist=True)
    if lost:
        click.echo(f"Lost objects that were left out: {len(lost):,}. The first: {lost[0].message}", err=True)
    click.echo(
        f"Backed up {count:,} records. The backup holds the signing keys and all text: keep it secret.", err=True
    )
