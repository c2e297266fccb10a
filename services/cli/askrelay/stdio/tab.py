"""Shows a question to the person at this machine, by opening a browser tab or printing the inbox's address."""

import asyncio
import logging

import click
import httpx2

from askrelay.local.browser import find_browser
from askrelay.stdio.child import run_in_child
from askrelay_client.local_server import find_running, read_local_token
from askrelay_client.outcomes import Refused
from askrelay_client.settings import ClientSettings
from askrelay_client.target import http_client
from askrelay_core.errors import AskrelayError

log = logging.getLogger(__name__)

# The server first waits for an open inbox to reconnect.
_CLAIM_SECONDS = 25


async def show(settings: ClientSettings, question_id: str | None, *, open_browser: bool) -> None:
    running = find_running(settings.data_dir)
    if running is None:
        return
    try:
        browser = await asyncio.to_thread(find_browser) if open_browser else None
        if browser:
            if await _needs_tab(settings, running.address):
                await run_in_child("open_tab", settings.data_dir, address=running.address, question_id=question_id)
            return
    except (AskrelayError, Refused, OSError, httpx2.HTTPError) as error:
        log.warning(f"No browser was opened: {error}")
    # Hosts keep stderr in a log, so this is never a link that signs in.
    place = f"{running.public_url or running.address}/" + (f"#/q/{question_id}" if question_id else "")
    click.echo(f"A question is waiting at {place} (to sign a browser in, run `askrelay pair` once).", err=True)


async def _needs_tab(settings: ClientSettings, address: str) -> bool:
    headers = {"Authorization": f"Bearer {read_local_token(settings.data_dir)}"}
    async with http_client(direct=True, tls=False) as http:
        response = await http.post(f"{address}/local/tab", headers=headers, timeout=_CLAIM_SECONDS)
    return bool(response.raise_for_status().json()["open"])
