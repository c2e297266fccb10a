"""The routes with which a person reads and settles questions, and reads notices."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Request

from askrelay_core import limits
from askrelay_core.http.bodies import read_object
from askrelay_core.identity import Device
from askrelay_core.questions import fields
from askrelay_core.questions.answers import check_answer, check_note
from askrelay_core.store import Store
from askrelay_realtime.sessions import Sessions

Limit = Annotated[int, Query(ge=1, le=limits.PAGE)]
Cursor = Annotated[str, Query(pattern=r"^[0-9]{0,16}$")]

_DEFAULT_PAGE = 50


def inbox_routes(store: Store, sessions: Sessions) -> APIRouter:
    router = APIRouter(prefix="/api")
    signed_in = Depends(sessions.device)

    @router.get("/questions")
    async def list_questions(
        device: Annotated[Device, signed_in],
        status: Literal["pending", "settled"] = "pending",
        limit: Limit = _DEFAULT_PAGE,
        cursor: Cursor = "",
    ) -> dict[str, Any]:
        questions, next_cursor = await store.inbox.page(device.person, status, limit, cursor or None)
        return {"questions": [question.view() for question in questions], "next": next_cursor}

    @router.get("/questions/{question_id}")
    async def read_question(question_id: str, device: Annotated[Device, signed_in]) -> dict[str, Any]:
        return (await store.inbox.read(question_id, device.person)).view()

    @router.post("/questions/{question_id}/answer")
    async def answer(question_id: str, request: Request, device: Annotated[Device, signed_in]) -> dict[str, Any]:
        body = await read_object(request)
        question = await store.inbox.read(question_id, device.person, whole=False)
        checked = check_answer(question.content, body.get("answer"))
        return (await store.inbox.settle(question_id, device, "answered", checked, *_extras(body))).view()

    @router.post("/questions/{question_id}/decline")
    async def decline(question_id: str, request: Request, device: Annotated[Device, signed_in]) -> dict[str, Any]:
        body = await read_object(request)
        return (await store.inbox.settle(question_id, device, "declined", None, *_extras(body))).view()

    @router.get("/notices")
    async def list_notices(
        device: Annotated[Device, signed_in], limit: Limit = _DEFAULT_PAGE, cursor: Cursor = ""
    ) -> dict[str, Any]:
        notices, next_cursor = await store.notices.page(device.person, limit, cursor or None)
        return {"notices": [notice.view() for notice in notices], "next": next_cursor}

    return router


def _extras(body: dict[str, Any]) -> tuple[str | None, str | None]:
    answer_id = fields.optional_text(body.get("answerId"), "answerId", limits.KEY_LENGTH, '"k3v9x2"')
    return check_note(body.get("note")), answer_id
