"""Serves a host's requests through the gateway: listing the tools, calling them and ending the session."""

import asyncio
import itertools
import logging
import math
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

from askrelay.local import instance
from askrelay.local.background import ignore_project_variables, was_stopped
from askrelay.stdio.attaching import Attaching, HostRoots
from askrelay.stdio.call import BridgedCall
from askrelay.stdio.gateway_session import GatewaySession, retry_while_away
from askrelay.stdio.messages import Json
from askrelay.stdio.options import BridgeOptions
from askrelay.stdio.originals import Originals
from askrelay.stdio.servers import LocalServer, RemoteServer
from askrelay_core.errors import AskrelayError, Invalid
from askrelay_core.identity import OWNER, name_key
from askrelay_core.settings import data_folder, load_settings
from askrelay_gateway.holding.hold_policy import HoldPolicy
from askrelay_gateway.tools.catalog import tools_to_list
from askrelay_gateway.tools.definitions import read_attachment

log = logging.getLogger(__name__)

# Codex gives a server 10 s to start and list its tools, and then does without it.
_LIST_SECONDS = 7
_PROGRESS_SECONDS = 15
_SHUTDOWN_SECONDS = 5

Progress = Callable[[int], None]


class Bridge:
    def __init__(self, options: BridgeOptions, client_info: Json) -> None:
        ignore_project_variables(data_folder(options.data_dir))
        self._settings = settings = load_settings(options.data_dir, url=options.url)
        self._client = client_info["name"]
        self._options = options.for_client(self._client)
        server = RemoteServer(settings) if settings.url else LocalServer(settings, options.host)
        self._gateway = GatewaySession(server, self._options, client_info)
        self._originals = Originals(self._gateway)
        self._withdrawals: set[asyncio.Task[None]] = set()
        self._tabs: set[asyncio.Task[None]] = set()
        self._calls: set[BridgedCall] = set()
        self._has_asked = False

    @property
    def waiting_calls(self) -> int:
        return sum(call.is_waiting for call in self._calls)

    async def list_tools(self) -> Json:
        try:
            async with asyncio.timeout(_LIST_SECONDS):
                return await retry_while_away(self._gateway.list_tools)
        except TimeoutError:
            log.warning("askrelay's server has not replied yet, so the tools are listed without it.")
        tools = tools_to_list(self._options.tools, until_deadline=self._options.hold == math.inf)
        return {"tools": [tool.listing() for tool in tools]}

    async def call_tool(self, tool: str, arguments: Json, progress: Progress | None, host_roots: HostRoots) -> Json:
        policy = HoldPolicy(self._options.hold, self._settings.hold_seconds, self._client, progress is not None)
        attaching = Attaching(tool, arguments)
        call = BridgedCall(
            self._gateway,
            tool,
            arguments,
            attaching,
            policy,
            lambda question_id: self._on_asked(question_id, arguments),
        )
        self._calls.add(call)
        sending_progress = asyncio.create_task(_send_progress(progress))
        try:
            with attaching:
                await attaching.open(self._settings.data_dir, host_roots)
                result = await call.result()
            # A program that holds to the deadline takes all of a result's text for its content.
            if tool == read_attachment.TOOL.name and not policy.until_deadline:
                return await self._originals.with_path(arguments, result)
            return result
        except Invalid as error:
            return call.refused(error)
        except asyncio.CancelledError:
            _start_task(self._withdrawals, call.withdraw())
            raise
        finally:
            sending_progress.cancel()
            self._calls.discard(call)

    def remove_files(self) -> None:
        self._originals.remove()

    async def end_session(self) -> None:
        # A local server that is down is restarted for this only if it crashed and may have questions to withdraw.
        folder = self._settings.data_dir
        if not (self._settings.url or instance.find(folder)) and (was_stopped(folder) or not self._has_asked):
            return
        try:
            async with asyncio.timeout(_SHUTDOWN_SECONDS):
                with suppress(AskrelayError):
                    await retry_while_away(self._gateway.end)
        except TimeoutError:
            log.warning("askrelay's server did not hear that this session ended, so its questions stay.")

    async def finish_withdrawals(self) -> None:
        if self._withdrawals:
            await asyncio.wait(self._withdrawals, timeout=_SHUTDOWN_SECONDS)

    def _on_asked(self, question_id: str | None, arguments: Json) -> None:
        self._has_asked = True
        if not self._settings.url and name_key(str(arguments.get("to") or OWNER)) == OWNER:
            # It is imported here because it loads the store's client, which a bridge to a remote server never needs.
            from askrelay.stdio import tab

            open_browser = self._options.open_browser
            _start_task(self._tabs, tab.show(self._settings, question_id, open_browser=open_browser))


async def _send_progress(progress: Progress | None) -> None:
    """Sends progress on the bridge's own clock, so that a host that times out on silence waits through a restart."""
    if progress:
        for count in itertools.count(1):
            progress(count)
            await asyncio.sleep(_PROGRESS_SECONDS)


def _start_task(tasks: set[asyncio.Task[None]], work: Coroutine[Any, Any, None]) -> None:
    task = asyncio.create_task(work)
    tasks.add(task)
    task.add_done_callback(tasks.discard)
