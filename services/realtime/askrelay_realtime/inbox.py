"""The routes with which a person reads, declines and extends questions, and reads notices."""

import uuid
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query, Request

from askrelay_core import views
from askrelay_core.http.api import DEFAULT_PAGE, Cursor, Limit, new_router
from askrelay_core.http.bodies import read_object
from askrelay_core.identity import SAMPLE_TOKEN, Agent, Device
from askrelay_core.questions import fields
from askrelay_core.questions.attachments import read_attachments
from askrelay_core.questions.model import Ask
from askrelay_core.questions.search import words_of
from askrelay_core.questions.validate import read_ask
from askrelay_core.settings import Settings
from askrelay_core.store import Store
from askrelay_core.store.inbox import Found
from askrelay_realtime.answers import note_and_answer_id
from askrelay_realtime.sessions import Sessions


def inbox_routes(store: Store, settings: Settings, sessions: Sessions) -> APIRouter:
    router = new_router(prefix="/api")
    signed_in = Depends(sessions.device)

    @router.get("/questions")
    async def list_questions(
        device: Annotated[Device, signed_in],
        status: Literal["pending", "settled"] = "pending",
        limit: Limit = DEFAULT_PAGE,
        cursor: Cursor = "",
        q: Annotated[str, Query(max_length=200)] = "",
    ) -> views.QuestionPage:
        if words := words_of(q):
            return (await store.inbox.search(device.person, status, words, limit, cursor or None)).view()
        return Found(*await store.inbox.page(device.person, status, limit, cursor or None)).view()

    @router.get("/questions/{question_id}")
    async def read_question(question_id: str, device: Annotated[Device, signed_in]) -> views.Question:
        return (await store.inbox.read(question_id, device.person)).view()

    @router.post("/questions/{question_id}/decline")
    async def decline(question_id: str, request: Request, device: Annotated[Device, signed_in]) -> views.Question:
        body = await read_object(request)
        files = await store.files.gather(device.person, read_attachments(body.get("attachments")))
        note, answer_id = note_and_answer_id(body)
        return (await store.inbox.settle(question_id, device, "declined", None, note, answer_id, files)).view()

    @router.post("/questions/{question_id}/extend")
    async def extend(question_id: str, request: Request, device: Annotated[Device, signed_in]) -> views.Question:
        expires_at = fields.moment((await sessions.body(request)).get("expiresAt"), "expiresAt")
        return (await store.inbox.extend(question_id, device.person, expires_at)).view()

    @router.post("/sample", status_code=201)
    async def ask_sample(request: Request, device: Annotated[Device, signed_in]) -> views.Question:
        given = read_ask(await sessions.body(request), settings.default_timeout)
        ask = Ask(given.content, given.timeout_ms, to=device.person.name, wait=False)
        return (await store.asking.ask(str(uuid.uuid4()), ask, Agent(SAMPLE_TOKEN, "askrelay"), None)).question.view()

    @router.get("/agents")
    async def list_agents(device: Annotated[Device, signed_in]) -> views.AgentList:
        return {"agents": await store.agents.connected(device.person)}

    @router.get("/notices")
    async def list_notices(
        device: Annotated[Device, signed_in], limit: Limit = DEFAULT_PAGE, cursor: Cursor = ""
    ) -> views.NoticePage:
        notices, next_cursor = await store.notices.page(device.person, limit, cursor or None)
        return {"notices": [notice.view() for notice in notices], "next": next_cursor}

    return router
