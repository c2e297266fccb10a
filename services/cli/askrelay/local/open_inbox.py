"""Opens the inbox in a browser, signed in."""

import sys
import threading

import click

from askrelay.local.browser import find_browser
from askrelay_core.identity import OWNER
from askrelay_core.store import Store


async def show_inbox(store: Store, address: str, *, open_browser: bool) -> bool:
    """Prints how to sign in, and opens the inbox if asked to. Returns whether a browser was opened."""
    # Output that is not a terminal may be a log, where a sign-in link must never go.
    if sys.stdout.isatty():
        click.echo(f"  Sign in  {(await store.devices.pair(OWNER)).link(address)}")
    else:
        click.echo("  Sign in  askrelay pair")
    if not (open_browser and (browser := find_browser())):
        return False
    link = (await store.devices.pair(OWNER)).link(address)
    # Some browsers' commands return only when their window closes.
    opening = threading.Thread(target=browser.open, args=[link], daemon=True)
    opening.start()
    opening.join(0.5)
    return True
