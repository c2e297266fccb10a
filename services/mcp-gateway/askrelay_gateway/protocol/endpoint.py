"""The /mcp endpoint. It authenticates a request, serves a tool call itself, and passes anything else to the SDK."""

import asyncio
import json
from collections.abc import Awaitable
from contextlib import suppress
from functools import partial

import structlog
from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.types import Message, Receive, Scope, Send

from askrelay_core import errors
from askrelay_core.http import old_transport
from askrelay_core.http.connections import disconnection_of
from askrelay_core.http.origins import require_own_origin
from askrelay_core.identity import LOCAL_TOKEN, Agent, Token
from askrelay_core.settings import Settings
from askrelay_core.store import Store
from askrelay_gateway.approvals.marks import HOST_SESSION_HEADER, hook_session
from askrelay_gateway.auth import Authenticator
from askrelay_gateway.holding.ask_service import AskService, CallCancelled, Caller, HeldCall
from askrelay_gateway.holding.delivery import Deliveries, Delivery
from askrelay_gateway.holding.disconnect import watch_for_disconnect
from askrelay_gateway.holding.hold_policy import HoldPolicy
from askrelay_gateway.presence import Presence
from askrelay_gateway.protocol.accept import JSON, accepting, negotiate
from askrelay_gateway.protocol.batch import read_batch, serve_batch
from askrelay_gateway.protocol.body import RequestBody
from askrelay_gateway.protocol.call_stream import RETRY_MS, CallStream, response_json
from askrelay_gateway.protocol.messages import PostedMessage, UrlOptions, revision_of, url_options
from askrelay_gateway.protocol.refusals import WrongMethod, refusal
from askrelay_gateway.protocol.request import McpRequest
from askrelay_gateway.protocol.resume import CallRequest, ResumeTicket
from askrelay_gateway.protocol.sdk import RequestInfo, SdkServer
from askrelay_gateway.protocol.session import SESSION_HEADER, Session
from askrelay_gateway.tools.catalog import TOOLS
from askrelay_gateway.tools.results import Result
from askrelay_gateway.tools.toolbox import Toolbox

log = structlog.get_logger()

_POST_ONLY = "/mcp takes each message as a POST, and has no standing stream."
_LOG_LEVEL_TIMEOUT_SECONDS = 1.0


class Endpoint:
    def __init__(
        self,
        store: Store,
        settings: Settings,
        authenticator: Authenticator,
        ask_service: AskService,
        presence: Presence,
        deliveries: Deliveries,
    ) -> None:
        self._deliveries = deliveries
        self._store = store
        self._settings = settings
        self._authenticator = authenticator
        self._ask_service = ask_service
        self._presence = presence
        self._toolbox = Toolbox(store, settings, ask_service)
        self.sdk = SdkServer(self._toolbox, store)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # The reply is awaited here, so that the parsed request is freed while a call is held.
        try:  # noqa: SIM105 - `suppress` would take 180 bytes for each held call.
            await (await self._reply(scope, receive, send))
        except ClientDisconnect:
            pass

    async def _reply(self, scope: Scope, receive: Receive, send: Send) -> Awaitable[None]:
        delivery = Delivery(self._deliveries, receive, send)
        request, send = negotiate(McpRequest(scope, receive, delivery), delivery.send)
        body = RequestBody(request)
        try:
            return await self._authenticate_and_route(request, body, send)
        except errors.AskrelayError as error:
            return await self._refuse(error, request, body, send)
        except asyncio.CancelledError:  # The server's time to stop has run out.
            return await self._refuse(errors.Stopped(), request, body, send)
        except ClientDisconnect:
            raise
        except Exception:
            log.exception("a request failed")
            return await self._refuse(errors.Crashed(), request, body, send)

    async def _refuse(
        self, error: errors.AskrelayError, request: McpRequest, body: RequestBody, send: Send
    ) -> Awaitable[None]:
        # The specification says that the refusal of a foreign Origin carries no id.
        request_id = None if isinstance(error, errors.ForeignOrigin) else await body.request_id()
        response = refusal(error, request_id, self._authenticator.challenge, sessionless=request.is_sessionless)
        return response(request.scope, request.receive, send)

    async def _authenticate_and_route(self, request: McpRequest, body: RequestBody, send: Send) -> Awaitable[None]:
        require_own_origin(request.headers, self._settings.public_url)
        secret = self._authenticator.secret_of(request)
        if request.method == "POST":
            try:
                return await self._post(request, body, secret, self._session(request), send)
            except errors.SessionEnded:
                # Some clients start their new session with the old one's header still set.
                await self._token(secret, None)
                if (await body.posted()).method != "initialize":
                    raise
                return await self._post(request, body, secret, None, send)
        if request.method == "GET" and "last-event-id" in request.headers and not request.is_sessionless:
            return await self._resume(request, secret, send)
        session = self._session(request)
        await self._token(secret, session)
        if request.method == "DELETE" and session:
            await self._ask_service.end_session(session.id, session.client)
            return Response()(request.scope, request.receive, send)
        raise WrongMethod(old_transport.ADVICE if request.method == "GET" and not session else _POST_ONLY)

    def _session(self, request: McpRequest) -> Session | None:
        header = None if request.is_sessionless else request.headers.get(SESSION_HEADER)
        return Session.read(self._signing_key, header) if header else None

    async def _token(
        self, secret: str | None, session: Session | None, recently_verified: Token | None = None
    ) -> Token:
        token = recently_verified or await self._authenticator.token_of(secret, session.id if session else None)
        if session and session.token_id != token.id:
            raise errors.SessionEnded
        return token

    async def _post(
        self, request: McpRequest, body: RequestBody, secret: str | None, session: Session | None, send: Send
    ) -> Awaitable[None]:
        options, recently_verified = url_options(request), self._authenticator.recently_verified(secret)
        # Authenticate before reading the body, so that a stranger cannot make us keep one in memory.
        token = await self._token(secret, session, recently_verified)
        posted = await body.posted()
        call_request = posted.as_tool_call(request, session)
        # The script that holds a call checks its token and session itself, which saves a trip to the store. For any
        # other request, they are checked here.
        if recently_verified and not (call_request and TOOLS[posted.params["name"]].holds_a_question):
            token = await self._token(secret, session)
        if isinstance(posted.body, list):
            batch = read_batch(posted.body, request, revision_of(request, session))
            return serve_batch(batch, partial(self._serve_part, request, options, token, session), request, send)
        if posted.method == "initialize" and not request.is_sessionless:
            session = Session.start(token, posted.params)
            send = _with_session(send, session.header(self._signing_key))
        caller = self._caller(request, options, posted, token, session, streams=call_request is not None)
        self._presence.record(caller.agent)

        if posted.is_bare_ping and request.is_sessionless:
            # This revision has no ping, but Crush sends one before each call and reconnects if it fails.
            pong = response_json(CallRequest(posted.message["id"], None, revision_of(request, None)), {})
            return Response(pong, media_type="application/json")(request.scope, request.receive, send)
        if posted.ends_handshake(request):
            # Every session sends one, and the SDK would start a server for it.
            return Response(status_code=202, media_type="application/json")(request.scope, request.receive, send)
        if call_request is None:
            await self._cancel_if_asked(posted, session)
            return self._through_sdk(request, body.raw, send, caller, options)

        signing_key = self._signing_key
        started = await self._toolbox.begin(TOOLS[posted.params["name"]], posted.params.get("arguments") or {}, caller)
        if not isinstance(started, HeldCall):
            if token is recently_verified:
                await self._token(secret, session)
            response = Response(response_json(call_request, started), media_type="application/json")
            return response(request.scope, request.receive, send)
        ticket = (
            ResumeTicket(call_request, started).signed(signing_key, secret)
            if caller.resumable and not started.approval
            else None
        )
        stream = CallStream(send, call_request, ticket, quiet=await self._is_quiet(call_request, started))
        return self._serve_stream(stream, started, request)

    async def _serve_part(
        self,
        request: McpRequest,
        options: UrlOptions,
        token: Token,
        session: Session | None,
        posted: PostedMessage,
        send: Send,
        disconnected: asyncio.Future[None],
    ) -> None:
        """Serves one message of a batch, as for a client that takes only JSON."""
        caller = self._caller(request, options, posted, token, session, streams=False)
        if caller.idempotency_key:
            caller = caller._replace(idempotency_key=json.dumps([caller.idempotency_key, posted.id]))
        self._presence.record(caller.agent)
        await self._cancel_if_asked(posted, session)
        scope, body = accepting(request.scope, JSON), json.dumps(posted.body).encode()
        await self.sdk.handle(scope, body, send, RequestInfo(caller, options.tools, disconnected))

    async def _cancel_if_asked(self, posted: PostedMessage, session: Session | None) -> None:
        if posted.method == "notifications/cancelled" and session:
            await self._ask_service.cancel_call(session.call(posted.params.get("requestId")))

    async def _resume(self, request: McpRequest, secret: str | None, send: Send) -> Awaitable[None]:
        """Resumes a held call from its last event id. Clients try only twice, so this works while the store is down."""
        event_id = request.headers["last-event-id"]
        if not self._store.prepared:
            # There is no signing key yet, so have the client retry. A stream that opens resets its count of tries.
            again = Response(f"id: {event_id}\nretry: {RETRY_MS}\ndata: \n\n", media_type="text/event-stream")
            return again(request.scope, request.receive, send)
        # A session from another store has ended. Report that first, instead of the bad event id that it leads to.
        self._session(request)
        ticket, events_sent = ResumeTicket.read(self._signing_key, secret, event_id)
        with suppress(errors.StoreError):
            await self._authenticator.token_of(secret, ticket.held.hold.session)
        try:
            started = await self._toolbox.resume(ticket.held, request.delivery)
        except CallCancelled:
            # Clients resume a stream that ends with no response, and this is how SSE tells them to stop.
            return Response(status_code=204)(request.scope, request.receive, send)
        quiet = await self._is_quiet(ticket.call_request, ticket.held)
        stream = CallStream(send, ticket.call_request, event_id.partition(".")[2], events_sent, quiet=quiet)
        return self._serve_stream(stream, started, request)

    def _serve_stream(self, stream: CallStream, started: Result | HeldCall, request: McpRequest) -> Awaitable[None]:
        # Nothing reads the headers from here on, and they would take 1.7 KB for as long as the call is held.
        request.scope["headers"].clear()
        return stream.serve(self._toolbox, started, request.delivery, disconnection_of(request.scope))

    async def _is_quiet(self, call_request: CallRequest, held: HeldCall) -> bool:
        """Says whether the session refuses debug log messages. The store is asked only if this call would send one."""
        if not (call_request.needs_a_message and held.hold.session) or held.approval:
            return False
        with suppress(errors.StoreError, TimeoutError):
            async with asyncio.timeout(_LOG_LEVEL_TIMEOUT_SECONDS):
                return await self._store.asking.is_quiet(held.hold.session)
        return True

    async def _through_sdk(
        self, request: McpRequest, body: bytes, send: Send, caller: Caller, options: UrlOptions
    ) -> None:
        with watch_for_disconnect(request.receive) as disconnected:
            await self.sdk.handle(request.scope, body, send, RequestInfo(caller, options.tools, disconnected))

    def _caller(
        self,
        request: McpRequest,
        options: UrlOptions,
        posted: PostedMessage,
        token: Token,
        session: Session | None,
        streams: bool,
    ) -> Caller:
        client = session.client if session else posted.client
        # Every host on a laptop shares the token `local`, so there the client's name says more.
        name = options.agent or (client if client and token.name == LOCAL_TOKEN else token.name)
        has_progress = streams and posted.progress_token is not None
        # Another host that is started from Claude Code's shell inherits the variable that has its session's id.
        host_session = request.headers.get(HOST_SESSION_HEADER) if session and client == "claude-code" else None
        return Caller(
            Agent(token, name, client, session.id if session else None, hook_session(token.id, host_session)),
            HoldPolicy(options.hold, self._settings.hold_seconds, client, has_progress, request.is_sessionless),
            request.delivery,
            call=session.call(posted.id) if session else None,
            idempotency_key=request.headers.get("idempotency-key"),
            resumable=streams and not request.is_sessionless,
        )

    @property
    def _signing_key(self) -> str:
        return self._store.installation.signing_key


def _with_session(send: Send, header: str) -> Send:
    async def send_with_session(message: Message) -> None:
        if message["type"] == "http.response.start" and message["status"] == 200:
            message["headers"] = [*message["headers"], (SESSION_HEADER.encode(), header.encode())]
        await send(message)

    return send_with_session
