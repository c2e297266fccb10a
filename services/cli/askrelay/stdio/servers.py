"""Finds the gateway and the token to use, and starts the local server if it is not running."""

import asyncio
import logging

from askrelay.local.stop_mark import was_stopped
from askrelay.stdio.child import run_in_child
from askrelay_client.addresses import is_loopback
from askrelay_client.local_server import find_running
from askrelay_client.settings import ClientSettings
from askrelay_client.target import Target, find_target, local_target
from askrelay_core import __version__

log = logging.getLogger(__name__)

# After `askrelay stop`, a waiting agent leaves the server down for this long. That gives the user time to run `askrelay
# serve` with other flags, or `askrelay restore`.
_STAY_STOPPED_SECONDS = 30


class ServerAway(Exception):
    """The server cannot be reached now, and may be soon. The argument is the cause."""


class RemoteServer:
    def __init__(self, settings: ClientSettings) -> None:
        self._settings = settings

    async def find(self, *, start: bool) -> Target:
        target = await asyncio.to_thread(find_target, self._settings)
        assert target is not None
        return target


class LocalServer:
    def __init__(self, settings: ClientSettings, host: str | None) -> None:
        self._settings = settings
        self._host = host
        self._starting: asyncio.Task[None] | None = None

    async def find(self, *, start: bool) -> Target:
        """Returns the server, and starts it if need be. With `start`, it does so even just after `askrelay stop`."""
        data_dir = self._settings.data_dir
        if self._starting is None:
            self._starting = self._begin(first=True)
        elif self._starting.done() and not find_running(data_dir):
            if not start and was_stopped(data_dir, _STAY_STOPPED_SECONDS):
                raise ServerAway("it was stopped with `askrelay stop`")
            self._starting = self._begin(first=False)
        if not self._starting.done():
            await asyncio.shield(self._starting)
        # Look it up each time, since another program may take the port once the server has gone.
        running = find_running(data_dir)
        if running is None:
            raise ServerAway("it is not running")
        self._host = running.host
        target = local_target(self._settings, running)
        # A server that has just started may not have written the token's file yet.
        if target.token is None:
            raise ServerAway(f"{target.token_problem} {target.token_remedy}")
        return target

    def _begin(self, *, first: bool) -> asyncio.Task[None]:
        starting = asyncio.create_task(self._start(first=first))
        # Mark a failure as seen. The caller may have given up, and the next attempt will report the same failure.
        starting.add_done_callback(lambda _: starting.exception())
        return starting

    async def _start(self, *, first: bool) -> None:
        data_dir = self._settings.data_dir
        running = find_running(data_dir)
        if running is None or (first and running.version != __version__):
            # The child reads the settings anew, so a file that has been mended, or a new port, takes effect.
            await run_in_child("start_server", data_dir, host=self._host, may_replace=first)
            running = find_running(data_dir)
        if running is None or self._host in (None, running.host):
            return
        if not (is_loopback(self._host) and running.host is None):
            log.warning(f"--host is ignored: the server already runs at {running.address}. Run `askrelay stop` first.")
