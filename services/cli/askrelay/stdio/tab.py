"""Shows a question to the person at this machine, by opening a browser tab or printing the inbox's address."""

import asyncio
import logging
import subprocess
import sys

import click
import httpx2

from askrelay.client.target import http_client
from askrelay.local import instance
from askrelay.local.data_dir import LocalToken
from askrelay.local.open_inbox import find_browser
from askrelay.local.store_access import with_store
from askrelay_core.errors import AskrelayError
from askrelay_core.identity import OWNER
from askrelay_core.settings import Settings

log = logging.getLogger(__name__)

# The server first waits for an open inbox to reconnect.
_CLAIM_SECONDS = 25


async def show(settings: Settings, question_id: str | None, *, open_browser: bool) -> None:
    running = instance.find(settings.data_dir)
    if running is None:
        return
    try:
        browser = await asyncio.to_thread(find_browser) if open_browser else None
        if browser:
            if not await _needs_tab(settings, running.address):
                return
            pairing = await asyncio.to_thread(with_store, settings, lambda store: store.devices.pair(OWNER))
            if await _open(pairing.link(running.address) + (f"&q={question_id}" if question_id else "")):
                return
    except (AskrelayError, OSError, httpx2.HTTPError) as error:
        log.warning(f"No browser was opened: {error}")
    # Hosts keep stderr in a log, so this is never a link that signs in.
    place = f"{running.public_url or running.address}/" + (f"#/q/{question_id}" if question_id else "")
    click.echo(f"A question is waiting at {place} (to sign a browser in, run `askrelay pair` once).", err=True)


async def _needs_tab(settings: Settings, address: str) -> bool:
    headers = {"Authorization": f"Bearer {LocalToken(settings).read()}"}
    async with http_client(direct=True) as http:
        response = await http.post(f"{address}/local/tab", headers=headers, timeout=_CLAIM_SECONDS)
    return bool(response.raise_for_status().json()["open"])


async def _open(link: str) -> bool:
    # Open it from a separate process, so that the browser neither inherits the host's pipes nor ends with the host.
    opener = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", "askrelay.local.open_tab"),
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    await opener.communicate(link.encode())
    return opener.returncode == 0
