"""`askrelay user`."""

import shlex
from pathlib import Path

import click

from askrelay.local.store_access import with_store
from askrelay.options import data_dir_option
from askrelay.tables import echo_table, format_minute
from askrelay_core.identity import name_key
from askrelay_core.settings import load_settings
from askrelay_core.store import Store
from askrelay_core.store.people import PersonRecord, Roster
from askrelay_core.store.scripts.identities import Account
from askrelay_core.store.tokens import TokenRecord


@click.group()
def user() -> None:
    """Manage the people who answer, and their groups."""


@user.command()
@click.argument("name")
@click.option("--admin", is_flag=True, help="They may manage people and tokens, and read every question.")
@click.option("--group", multiple=True, metavar="GROUP", help="A group to join, made if it is new. Repeat for more.")
@data_dir_option
def add(name: str, admin: bool, group: tuple[str, ...], data_dir: Path | None) -> None:
    """Add a person."""
    record = with_store(load_settings(data_dir), lambda store: store.people.add(name, admin=admin, groups=group))
    click.echo(f"Added {_described(record)}. `askrelay pair {shlex.quote(record.person.name)}` signs them in.")


@user.command("set")
@click.argument("name")
@click.option("--admin/--no-admin", default=None, help="Make them an admin, or no longer one.")
@click.option("--join", multiple=True, metavar="GROUP", help="A group to join, made if it is new.")
@click.option("--leave", multiple=True, metavar="GROUP", help="A group to leave.")
@data_dir_option
def set_person(
    name: str, admin: bool | None, join: tuple[str, ...], leave: tuple[str, ...], data_dir: Path | None
) -> None:
    """Change a person's groups, or whether they are an admin. It applies to pending questions too."""
    if admin is None and not (join or leave):
        raise click.UsageError("Give --admin, --no-admin, --join or --leave.")
    record = with_store(
        load_settings(data_dir), lambda store: store.people.update(name, admin=admin, join=join, leave=leave)
    )
    click.echo(f"Now {_described(record)}.")


@user.command("list")
@data_dir_option
def list_people(data_dir: Path | None) -> None:
    """List the people and their groups."""

    async def read(store: Store) -> tuple[Roster, list[Account]]:
        return await store.people.roster(), await store.identities.all()

    roster, accounts = with_store(load_settings(data_dir), read)
    rows: list[tuple[str, ...]] = [("NAME", "ADMIN", "GROUPS", "DEVICES", "AWAY UNTIL")]
    for record in roster.people:
        person = record.person
        away = format_minute(person.away_until) if person.away_until else ""
        rows.append((person.name, "yes" if person.admin else "no", ", ".join(record.groups), str(record.devices), away))
    if accounts:
        labels = {each.person: each.label + f" ({each.state})" * (each.state != "admitted") for each in accounts}
        rows = [(*rows[0], "SIGN-ON"), *((*row, labels.get(row[0], "")) for row in rows[1:])]
    echo_table(rows)
    for record in roster.people:
        if record.invited_until:
            click.echo(f"{record.person.name} has an invitation until {format_minute(record.invited_until)}.")
    if empty := [name for name, members in roster.groups.items() if not members]:
        click.echo(f"\nGroups with no members, which cannot be asked: {', '.join(empty)}")


@user.command()
@click.argument("name")
@data_dir_option
def remove(name: str, data_dir: Path | None) -> None:
    """Remove a person, with their devices and their own tokens, or remove a group.

    A pending question that has nobody left goes to the admins.
    """

    async def remove_name(store: Store) -> tuple[str | None, list[TokenRecord]]:
        before = await store.tokens.all()
        return await store.people.remove(name), before

    successor, before = with_store(load_settings(data_dir), remove_name)
    owned = [found.token.name for found in before if name_key(found.owner or "") == name_key(name)]
    asking = [found.token.name for found in before if name_key(name) in map(name_key, found.to)]
    tokens = [token for token in asking if token not in owned]
    click.echo(f"Removed {name.strip()}." + (f" Revoked their tokens: {', '.join(owned)}." if owned else ""))
    if tokens:
        advice = "`askrelay token set` changes whom a token may ask."
        click.echo(f"Warning: these tokens were made to ask them: {', '.join(tokens)}. {advice}", err=True)
    if successor:
        click.echo(
            f"{successor} takes their place: questions that name nobody, `askrelay pair` and `serve` go to {successor}."
        )


@user.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@data_dir_option
def unlink(names: tuple[str, ...], data_dir: Path | None) -> None:
    """Forget which account at the identity provider is a person's, so that they can link another.

    They stay signed in, and until they link again the provider has no say over them.
    """

    async def unlink_each(store: Store) -> None:
        for name in names:
            was_linked = await store.identities.unlink(name)
            click.echo(f"Unlinked {name.strip()}." if was_linked else f"{name.strip()} has no account linked.")

    with_store(load_settings(data_dir), unlink_each)


def _described(record: PersonRecord) -> str:
    groups = " and ".join(map(repr, record.groups)) or "no group"
    return f"{record.person.name} ({'an' if record.person.admin else 'not an'} admin, in {groups})"
