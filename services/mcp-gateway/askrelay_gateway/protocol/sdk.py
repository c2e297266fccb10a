"""The official SDK's server, which handles all of the protocol except a held call's stream."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.streamable_http import REQUEST_CANCELLED
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings
from mcp.shared.exceptions import MCPError
from starlette.requests import Request
from starlette.types import Message, Receive, Scope, Send

from askrelay_core import __version__
from askrelay_core.errors import StoreError
from askrelay_core.store import Store
from askrelay_gateway.holding.ask_service import Caller, HeldCall
from askrelay_gateway.holding.background_writes import BackgroundWrites
from askrelay_gateway.tools.catalog import TOOLS, listing_with_recipients
from askrelay_gateway.tools.instructions import INSTRUCTIONS
from askrelay_gateway.tools.tool import Tool
from askrelay_gateway.tools.toolbox import Toolbox

SERVER_INFO = {"name": "askrelay", "version": __version__}
_RECIPIENTS_TIMEOUT_SECONDS = 1.0

Context = ServerRequestContext[Any, Request]


@dataclass(frozen=True, slots=True)
class RequestInfo:
    """What the endpoint has found out about a request, for the handlers here."""

    caller: Caller
    tools: list[Tool]
    disconnected: asyncio.Future[None]


class SdkServer:
    def __init__(self, toolbox: Toolbox, store: Store) -> None:
        self._toolbox = toolbox
        self._store = store
        server: Server[Any] = Server(
            SERVER_INFO["name"],
            version=SERVER_INFO["version"],
            instructions=INSTRUCTIONS,
            get_tool_input_schema=lambda name: TOOLS[name].input_schema if name in TOOLS else None,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
        )
        # This declares the logging capability, which a held call's first event needs on older revisions.
        server.add_request_handler("logging/setLevel", types.SetLevelRequestParams, self._set_level)
        self._manager = StreamableHTTPSessionManager(
            server,
            stateless=True,
            json_response=True,
            # The endpoint checks Origin and Host. The SDK's allow-list would answer 421 behind a proxy.
            security_settings=TransportSecuritySettings(enable_dns_rebinding_protection=False),
        )
        self._running = asyncio.Event()
        self._writes = BackgroundWrites()

    async def run(self) -> None:
        async with self._manager.run():
            self._running.set()
            await asyncio.Future()

    async def handle(self, scope: Scope, body: bytes, send: Send, info: RequestInfo) -> None:
        await self._running.wait()
        await self._manager.handle_request({**scope, "request_info": info}, _replay(body, info.disconnected), send)

    async def _list_tools(self, context: Context, _: object) -> types.ListToolsResult:
        info, askable = _info_of(context), None
        # A host that cannot list the tools gives up on the server, so if the store is slow, list them without the
        # recipients' names.
        with suppress(StoreError, TimeoutError):
            async with asyncio.timeout(_RECIPIENTS_TIMEOUT_SECONDS):
                askable = await self._store.people.askable(info.caller.agent.token)
        listings = [listing_with_recipients(tool, askable) for tool in info.tools]
        return types.ListToolsResult.model_validate({"tools": listings})

    async def _call_tool(self, context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        """Serves a call from a client that accepts no event stream, and refuses a call of an unknown tool."""
        if params.name not in TOOLS:
            raise MCPError(types.INVALID_PARAMS, f"Unknown tool {params.name!r}. The tools are {', '.join(TOOLS)}.")
        info = _info_of(context)
        started = await self._toolbox.begin(TOOLS[params.name], params.arguments or {}, info.caller)
        if isinstance(started, HeldCall):
            result = await self._toolbox.finish(
                started._replace(resume_on_drain=False), info.caller.delivery, info.disconnected
            )
            if result is None:
                # A JSON reply cannot be empty, so send what the SDK sends for a cancelled request.
                raise MCPError(REQUEST_CANCELLED, "The call was cancelled.")
            started = result
        return types.CallToolResult.model_validate(started)

    async def _set_level(self, context: Context, params: types.SetLevelRequestParams) -> types.EmptyResult:
        if session := _info_of(context).caller.agent.session:
            # Hosts set the level as they connect, and some give up on a server that refuses.
            await self._writes.start_and_wait_briefly(
                lambda: self._store.asking.set_quiet(session, quiet=params.level != "debug")
            )
        return types.EmptyResult()


def _info_of(context: Context) -> RequestInfo:
    assert context.request is not None
    info: RequestInfo = context.request.scope["request_info"]
    return info


def _replay(body: bytes, disconnected: asyncio.Future[None]) -> Receive:
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def receive() -> Message:
        if unread:
            return unread.pop()
        await asyncio.wait([disconnected])
        return {"type": "http.disconnect"}

    return receive
