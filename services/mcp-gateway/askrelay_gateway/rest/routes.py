"""The routes of /v1. They ask and wait through `AskService`, as the tools do."""

from functools import cache
from typing import Literal

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse, Response

from askrelay_core import views
from askrelay_core.errors import Invalid, Unauthorized
from askrelay_core.http.api import DEFAULT_PAGE, Cursor, Limit, error_response, new_api
from askrelay_core.http.bodies import read_object
from askrelay_core.http.connections import disconnection_of
from askrelay_core.http.files import receive_file, send_file
from askrelay_core.http.origins import require_own_origin
from askrelay_core.identity import Agent, Token, display_name
from askrelay_core.questions import validate
from askrelay_core.questions.model import Question, Reason
from askrelay_core.settings import Settings
from askrelay_core.store import Store
from askrelay_core.store.asking import unknown_question
from askrelay_gateway.approvals.hook_events import HookEvent
from askrelay_gateway.approvals.hooks import Hooks
from askrelay_gateway.auth import Authenticator
from askrelay_gateway.holding.ask_service import AskService, Caller, HeldCall
from askrelay_gateway.holding.disconnect import watch_for_disconnect
from askrelay_gateway.holding.hold_policy import HoldPolicy, read_hold
from askrelay_gateway.presence import Presence
from askrelay_gateway.rest.openapi import document

_HOOK_CLIENT = "claude-code"


def rest_api(
    store: Store, settings: Settings, authenticator: Authenticator, ask_service: AskService, presence: Presence
) -> FastAPI:
    api, hooks = new_api(), Hooks(store, ask_service)

    async def token_of(request: Request) -> Token:
        require_own_origin(request.headers, settings.public_url)
        return await authenticator.token_of(authenticator.secret_of(request), None)

    def caller_of(request: Request, token: Token, event: HookEvent | None = None) -> Caller:
        name = display_name(request.query_params.get("agent")) or (event and event.folder) or token.name
        agent = Agent(token, name, _HOOK_CLIENT, event.session(token.id)) if event else Agent(token, name)
        presence.record(agent)
        policy = HoldPolicy(read_hold(request.query_params.get("hold", "")) if event else None)
        return Caller(
            agent,
            policy,
            request.scope["delivery"],
            idempotency_key=request.headers.get("idempotency-key"),
            is_rest=True,
        )

    async def whole(question: Question, token: Token) -> views.Question:
        """Returns the question with the large fields that only a single read gives."""
        return (await store.asking.read(question.id, token) if question.truncated else question).view_for_token()

    @api.exception_handler(Unauthorized)
    async def challenge(_: Request, error: Unauthorized) -> Response:
        response = error_response(error)
        response.headers.update(authenticator.challenge)
        return response

    # Making the schemas takes a moment, so it waits for the first request.
    described = cache(document)

    @api.get("/v1/openapi.json")
    async def describe() -> Response:
        return JSONResponse(described())

    @api.post("/v1/questions")
    async def ask(request: Request) -> Response:
        token = await token_of(request)
        body = await read_object(request)
        result = await ask_service.ask_without_waiting(validate.read_posted_ask(body), caller_of(request, token))
        replayed: views.Replayed = {"replayed": True} if result.replayed else {}
        ignored = _ignored(validate.POSTED_ASK, body)
        return JSONResponse({**await whole(result.question, token), **ignored, **replayed}, 201)

    @api.get("/v1/questions")
    async def list_own(
        request: Request,
        status: Literal["pending", "settled"] = "pending",
        limit: Limit = DEFAULT_PAGE,
        cursor: Cursor = "",
    ) -> Response:
        questions, following = await store.asking.page(await token_of(request), status, limit, cursor or None)
        listed = [question.view_for_token(listed=True) for question in questions]
        return JSONResponse(views.QuestionPage(questions=listed, next=following))

    @api.get("/v1/questions/{question_id}")
    async def read(request: Request) -> Response:
        token, question_id = await token_of(request), _question_id(request)
        if seconds := read_hold(request.query_params.get("wait", ""), "wait"):
            caller = Caller(Agent(token, token.name), HoldPolicy(seconds), request.scope["delivery"], is_rest=True)
            begun = await ask_service.start_waiting(question_id, caller)
            if isinstance(begun, HeldCall):
                gone = disconnection_of(request.scope)
                await ask_service.wait(begun, gone)
                # The caller has gone, and reading the question would mark its ending as collected.
                if gone.done():
                    return Response(status_code=400)
        question = await store.asking.read(question_id, token)
        if question.thread_version and (
            replies := await store.messages.show_replies(question_id, token, after_wait=bool(seconds))
        ):
            messages = views.WithReplies(messages=[reply.view() for reply in replies])
            return JSONResponse({**question.view_for_token(), **messages})
        return JSONResponse(question.view_for_token())

    @api.delete("/v1/questions/{question_id}")
    async def cancel(request: Request) -> Response:
        token = await token_of(request)
        return JSONResponse(
            await whole(await store.asking.cancel(_question_id(request), token, Reason.WITHDRAWN), token)
        )

    @api.post("/v1/notices")
    async def notify(request: Request) -> Response:
        caller = caller_of(request, await token_of(request))
        body = await read_object(request)
        message, to, priority = validate.read_notice(body)
        files = validate.read_notice_attachments(body)
        about = validate.read_about(body)
        sent = await store.notices.send(message, to, caller.agent, caller.idempotency_key, priority, files, about=about)
        receipt: views.NoticeReceipt = {"id": sent.id, **_ignored(validate.NOTICE, body)}
        if about != sent.about:
            receipt["ignored"] = [*receipt.get("ignored", ()), "about"]
        return JSONResponse(receipt, 201)

    @api.get("/v1/messages")
    async def collect(request: Request) -> Response:
        caller, query = caller_of(request, await token_of(request)), request.query_params
        seconds = read_hold(query.get("wait", ""), "wait") or 0
        about = _checked_id(query["about"]) if query.get("about") else None
        with watch_for_disconnect(request.receive) as gone:
            taken = await caller.delivery.take_when_there_are(caller.agent.token, caller.reader(), seconds, gone, about)
        found = views.MessageList(messages=[message.view() for message in taken.messages])
        return JSONResponse(found, headers={"Cache-Control": "no-store"})

    @api.post("/v1/files")
    async def upload(request: Request) -> Response:
        return JSONResponse(await receive_file(store.files, request, await token_of(request)), 201)

    @api.get("/v1/files/{file_id}")
    async def download(request: Request) -> Response:
        return await send_file(store.files, request.path_params["file_id"], await token_of(request))

    @api.post("/v1/hooks/claude-code")
    async def hook(request: Request) -> Response:
        token = await token_of(request)
        event = HookEvent(await read_object(request))
        caller, follows_up = caller_of(request, token, event), request.query_params.get("follow_up") == "1"
        with watch_for_disconnect(request.receive) as gone:
            return JSONResponse(await hooks.handle(event, caller, gone, follows_up=follows_up))

    return api


def _ignored(shapes: validate.Shapes, body: validate.Arguments) -> views.Ignored:
    names = validate.ignored_by(shapes, body)
    return {"ignored": names} if names else {}


def _question_id(request: Request) -> str:
    return _checked_id(request.path_params["question_id"])


def _checked_id(given: str) -> str:
    try:
        return validate.read_id(given)
    except Invalid:
        raise unknown_question(repr(given[:40])) from None
