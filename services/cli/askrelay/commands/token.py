"""`askrelay token`."""

import shlex
from pathlib import Path

import click

from askrelay.callbacks import echo_callbacks
from askrelay.local.data_dir import LocalToken
from askrelay.local.store_access import with_store
from askrelay.options import data_dir_option
from askrelay.tables import echo_table, format_minute
from askrelay_core import limits
from askrelay_core.callbacks import GIVE_UP_MS, read_address
from askrelay_core.clock import parse_duration
from askrelay_core.identity import LOCAL_TOKEN, name_key
from askrelay_core.settings import load_settings
from askrelay_core.sizes import format_size
from askrelay_core.store import Store
from askrelay_core.store.callbacks import CallbackRecord
from askrelay_core.store.tokens import TokenRecord

_WORTH_A_PURGE = 1024 * 1024


@click.group()
def token() -> None:
    """Manage agents' tokens. A token can ask, and can never answer."""


@token.command()
@click.argument("name")
@click.option(
    "--to",
    multiple=True,
    metavar="NAME",
    help="Whom it may ask; the first is its default.  [default: anyone]",
)
@click.option(
    "--approvers",
    type=click.IntRange(1, limits.APPROVERS),
    default=1,
    metavar="N",
    help="How many different people must say yes to each of its questions. Above 1, it can ask only for a yes.",
)
@data_dir_option
def create(name: str, to: tuple[str, ...], approvers: int, data_dir: Path | None) -> None:
    """Make a token and print it. It is shown this once."""
    click.echo(with_store(load_settings(data_dir), lambda store: store.tokens.create(name, to, approvers=approvers)))


@token.command("set")
@click.argument("name")
@click.option("--to", multiple=True, metavar="NAME", help="Whom it may ask from now on; the first is its default.")
@click.option("--anyone", is_flag=True, help="Let it ask anyone.")
@data_dir_option
def set_token(name: str, to: tuple[str, ...], anyone: bool, data_dir: Path | None) -> None:
    """Replace the list of whom a token may ask. It keeps its secret and its questions."""
    if bool(to) == anyone:
        raise click.UsageError("Give either --to or --anyone.")
    record = with_store(load_settings(data_dir), lambda store: store.tokens.update(name, to))
    click.echo(f"{record.token.name} may now ask {', '.join(record.to) or 'anyone'}.")


@token.command("list")
@data_dir_option
def list_tokens(data_dir: Path | None) -> None:
    """List the tokens, without their secrets."""

    async def read(store: Store) -> tuple[list[TokenRecord], list[CallbackRecord]]:
        await store.tokens.count_usage()
        return await store.tokens.all(), await store.callbacks.all()

    records, callbacks = with_store(load_settings(data_dir), read)
    rows = [("NAME", "MAY ASK", "PENDING", "CREATED", "LAST USED", "HOLDS", "OWNER", "EXPIRES")]
    for record in records:
        may_ask = ", ".join(record.to) or "anyone"
        if record.approvers > 1:
            may_ask += f" ({record.approvers} approvers)"
        used = format_minute(record.last_used_at) if record.last_used_at else "never"
        holds = format_size(record.stored_bytes) + (f" of {format_size(record.max_bytes)}" if record.max_bytes else "")
        created, owner = format_minute(record.created_at), record.owner or ""
        expires = format_minute(record.token.expires_at) if record.token.expires_at else ""
        rows.append((record.token.name, may_ask, str(record.pending), created, used, holds, owner, expires))
    echo_table(rows if any(record.owner for record in records) else [row[:-2] for row in rows])
    if callbacks:
        click.echo()
        echo_callbacks(callbacks)


@token.command()
@click.argument("name")
@click.argument("url", required=False)
@click.option("--resend", is_flag=True, help="Send the endings that have failed again, and those that wait, now.")
@click.option("--remove", is_flag=True, help="Remove the callback. Endings that wait are never sent.")
@data_dir_option
def callback(name: str, url: str | None, resend: bool, remove: bool, data_dir: Path | None) -> None:
    """Have each ending of a token's questions posted to URL, and print the secret that signs them.

    The secret is shown this once. Giving a URL again makes a new one.
    """
    if (url is not None) + resend + remove != 1:
        raise click.UsageError("Give one of a URL, --resend and --remove. `askrelay token list` shows the callbacks.")
    settings = load_settings(data_dir)
    if url is not None:
        label = read_address(url).label
        click.echo(with_store(settings, lambda store: store.callbacks.set(name, url)))
        click.echo(f"Endings go to {label}, signed with this secret. It is not shown again.", err=True)
        if settings.retention_days * 86_400_000 < GIVE_UP_MS:
            days = f"ASKRELAY_RETENTION_DAYS is {settings.retention_days:g}"
            click.echo(f"{days}, so a receiver that is down for longer than that misses endings.", err=True)
        return

    async def change(store: Store) -> int:
        before = await store.callbacks.named(name)
        await (store.callbacks.resend if resend else store.callbacks.remove)(name)
        return before.waiting + before.failed if before else 0

    unsent = with_store(settings, change)
    click.echo(f"Endings to send now: {unsent}." if resend else f"Removed the callback. Endings not sent: {unsent}.")


@token.command()
@click.argument("name")
@click.option(
    "--grace",
    type=parse_duration,
    is_flag=False,
    flag_value="1h",
    metavar="[DURATION]",
    help="Keep the old secret working for this long; 1h if no duration follows.",
)
@data_dir_option
def rotate(name: str, grace: int | None, data_dir: Path | None) -> None:
    """Give a token a new secret and print it. The token keeps its questions."""
    settings = load_settings(data_dir)
    secret = with_store(settings, lambda store: store.tokens.rotate(name, grace or 0))
    if name_key(name) == LOCAL_TOKEN:
        LocalToken(settings).write(secret)
    click.echo(secret)


@token.command()
@click.argument("name")
@data_dir_option
def revoke(name: str, data_dir: Path | None) -> None:
    """Remove a token, and cancel its pending questions."""
    settings = load_settings(data_dir)
    revoked = with_store(settings, lambda store: store.tokens.revoke(name))
    if name_key(name) == LOCAL_TOKEN:
        LocalToken(settings).forget()
    click.echo(f"Revoked {revoked.name}. Pending questions cancelled: {revoked.pending - revoked.left}.")
    if revoked.left:
        click.echo(f"The store stopped replying. The server will cancel the other {revoked.left}.", err=True)
    if revoked.stored_bytes >= _WORTH_A_PURGE:
        purge = shlex.join(["askrelay", "purge", "--token", revoked.name])
        rest = "The server moves most of that to the object store" if settings.files_url else "That stays as history"
        click.echo(f"It held {format_size(revoked.stored_bytes)} in Redis. {rest}; `{purge}` erases it.", err=True)
