"""`askrelay pair`."""

import json
from pathlib import Path

import click
import segno

from askrelay.local.instance import local_address
from askrelay.local.store_access import with_store
from askrelay.options import data_dir_option
from askrelay_core.clock import written_duration
from askrelay_core.http.origins import phone_problem
from askrelay_core.settings import load_settings
from askrelay_core.store.devices import CODE_MINUTES, CODE_MS, parse_lifetime

_WARNINGS = {
    "loopback": "a phone cannot reach {address}, so this link works only on this machine.",
    "plain_http": "{address} is plain HTTP, where a phone can sign in but can neither install the app nor get pushes.",
}
_REMEDY = "For a phone, put askrelay behind HTTPS and start it with --public-url (see docs/phone.md)."


@click.command()
@click.argument("person", required=False)
@click.option("--json", "as_json", is_flag=True, help="Print {code, url}.")
@click.option(
    "--lasts",
    type=parse_lifetime,
    metavar="DURATION",
    help="How long the link works, up to 7d. Above 10m it has no short code, and replaces their last such link.",
)
@click.option("--withdraw", is_flag=True, help="End their link that lasts over 10m, and make none.")
@data_dir_option
def pair(person: str | None, as_json: bool, lasts: int | None, withdraw: bool, data_dir: Path | None) -> None:
    """Sign a browser in as PERSON, or as the owner: print a link, its QR code and a short code to type."""
    settings = load_settings(data_dir)
    if withdraw:
        if lasts or as_json:
            raise click.UsageError("--withdraw makes no link, so it takes neither --lasts nor --json.")
        had_one = with_store(settings, lambda store: store.devices.withdraw_invitation(person))
        click.echo("Withdrew the invitation." if had_one else "They have no unused invitation that lasts over 10m.")
        return
    pairing = with_store(settings, lambda store: store.devices.invite(person, None, lasts or CODE_MS))
    address = settings.public_url or local_address(settings)
    link = pairing.link(address)
    if problem := phone_problem(address):
        click.echo(f"Warning: {_WARNINGS[problem].format(address=address)} {_REMEDY}\n", err=True)
    if as_json:
        click.echo(json.dumps({"code": pairing.short_code, "url": link}))
        return
    segno.make(link, error="L").terminal(compact=True, border=2)
    click.echo(f"\nScan the QR code, or open\n\n  {link}\n")
    if pairing.short_code:
        click.echo(f"or go to {address} and type\n\n  {click.style(pairing.short_code, bold=True)}\n")
    within = written_duration(lasts) if lasts else f"{CODE_MINUTES} minutes"
    click.echo(f"This signs in one browser as {pairing.person}, within {within}.")
