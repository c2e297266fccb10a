"""Serves a host's requests through the gateway: listing the tools, calling them and ending the session."""

import asyncio
import logging
import math
from contextlib import suppress
from typing import TYPE_CHECKING

from askrelay.local.stop_mark import was_stopped
from askrelay.stdio.gateway_session import GatewaySession, retry_while_away
from askrelay.stdio.messages import Json
from askrelay.stdio.options import BridgeOptions
from askrelay.stdio.originals import Originals
from askrelay.stdio.servers import LocalServer, RemoteServer
from askrelay.stdio.settings import load_bridge_settings
from askrelay_client.local_server import find_running
from askrelay_core.errors import AskrelayError

if TYPE_CHECKING:
    from askrelay.stdio.tool_calls import ToolCalls

log = logging.getLogger(__name__)

# Codex gives a server 10 s to start and list its tools, and then does without it.
_LIST_SECONDS = 7
_SHUTDOWN_SECONDS = 5


class Bridge:
    """The table of tools is imported by the first call, since the gateway lists them and most sessions call none."""

    def __init__(self, options: BridgeOptions, client_info: Json) -> None:
        self._settings = settings = load_bridge_settings(options.data_dir, options.url)
        self._client = client_info["name"]
        self._options = options.for_client(self._client)
        server = RemoteServer(settings) if settings.url else LocalServer(settings, options.host)
        self._gateway = GatewaySession(server, self._options, client_info)
        self._originals = Originals(self._gateway)
        self._calls: ToolCalls | None = None

    @property
    def calls(self) -> "ToolCalls":
        if self._calls is None:
            from askrelay.stdio.tool_calls import ToolCalls

            self._calls = ToolCalls(self._gateway, self._originals, self._settings, self._options, self._client)
        return self._calls

    @property
    def waiting_calls(self) -> int:
        return self._calls.waiting if self._calls else 0

    async def list_tools(self) -> Json:
        try:
            async with asyncio.timeout(_LIST_SECONDS):
                return await retry_while_away(self._gateway.list_tools)
        except TimeoutError:
            log.warning("askrelay's server has not replied yet, so the tools are listed without it.")
        from askrelay_gateway.tools.catalog import tools_to_list

        tools = tools_to_list(self._options.tools, until_deadline=self._options.hold == math.inf)
        return {"tools": [tool.listing() for tool in tools]}

    def remove_files(self) -> None:
        self._originals.remove()

    async def end_session(self) -> None:
        # A local server that is down is restarted for this only if it crashed and may have questions to withdraw.
        folder, has_asked = self._settings.data_dir, self._calls and self._calls.has_asked
        if not (self._settings.url or find_running(folder)) and (was_stopped(folder) or not has_asked):
            return
        try:
            async with asyncio.timeout(_SHUTDOWN_SECONDS):
                with suppress(AskrelayError):
                    await retry_while_away(self._gateway.end)
        except TimeoutError:
            log.warning("askrelay's server did not hear that this session ended, so its questions stay.")

    async def finish_withdrawals(self) -> None:
        if self._calls and self._calls.withdrawals:
            await asyncio.wait(self._calls.withdrawals, timeout=_SHUTDOWN_SECONDS)
