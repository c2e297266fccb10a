"""The route with which a person allows, denies or declines many questions in one request."""

import asyncio
from dataclasses import dataclass
from typing import Any, Literal

import structlog
from fastapi import APIRouter, Request, Response

from askrelay_core import limits, views
from askrelay_core.errors import Cause, Invalid, NotFound, StoreRefused
from askrelay_core.http.api import new_router
from askrelay_core.http.bodies import read_object
from askrelay_core.identity import Person
from askrelay_core.questions import fields
from askrelay_core.questions.answers import check_note
from askrelay_core.questions.approvers import is_no
from askrelay_core.questions.kinds.permission import Approval
from askrelay_core.questions.model import Question
from askrelay_core.store import Store
from askrelay_core.store.bodies import Unreadable
from askrelay_core.store.inbox import AlreadyEnded, Edited
from askrelay_realtime.sessions import Sessions

log = structlog.get_logger()

# Each ending returns its question whole, which may be 4 MiB, so only this many are under way at once.
_AT_ONCE = 10
_ID_EXAMPLE = '"0b8f6c1e-7d52-4a39-9c41-5e2f8a7d3b60"'
_IDS_EXAMPLE = f"[{_ID_EXAMPLE}]"


@dataclass(frozen=True, slots=True)
class _Order:
    ids: list[str]
    action: Literal["allow", "deny", "decline"]
    note: str | None
    answer_id: str


def bulk_routes(store: Store, sessions: Sessions) -> APIRouter:
    router = new_router(prefix="/api")

    @router.post("/questions/bulk")
    async def settle_many(request: Request, response: Response) -> views.BulkResults:
        await sessions.device(request, response)
        order, cookie = _read_order(await read_object(request)), sessions.cookie_of(request)
        distinct = list(dict.fromkeys(order.ids))
        outcomes: dict[str, views.BulkOutcome] = {}
        for start in range(0, len(distinct), _AT_ONCE):
            part = distinct[start : start + _AT_ONCE]
            found = await asyncio.gather(*(_settle(store, cookie, question_id, order) for question_id in part))
            outcomes.update(zip(part, found, strict=True))
        return {"results": [{"id": question_id, "outcome": outcomes[question_id]} for question_id in order.ids]}

    return router


def _read_order(body: dict[str, Any]) -> _Order:
    ids, action = body.get("ids"), body.get("action")
    if not isinstance(ids, list):
        raise fields.refusal("ids", "must be an array of questions' ids", _IDS_EXAMPLE)
    if len(ids) > limits.BULK_IDS:
        rule = f"has {len(ids):,} items, and the limit is {limits.BULK_IDS}; send them in parts"
        raise fields.refusal("ids", rule, _IDS_EXAMPLE, Cause.MALFORMED, limits.BULK_IDS)
    if action not in ("allow", "deny", "decline"):
        raise fields.refusal("action", "must be allow, deny or decline", '"deny"')
    return _Order(
        [fields.whole_text(each, f"ids[{at}]", limits.BODY_BYTES, _ID_EXAMPLE) for at, each in enumerate(ids)],
        action,
        check_note(body.get("note")),
        fields.text(body.get("answerId"), "answerId", limits.KEY_LENGTH, '"k3v9x2"'),
    )


async def _settle(store: Store, cookie: str, question_id: str, order: _Order) -> views.BulkOutcome:
    """Settles one question as its own route would. A sign-out or an outage is raised, and fails the whole request."""
    if fields.id_in(question_id) != question_id:
        return "not_found"
    try:
        device, content = await store.inbox.content(question_id, cookie)
        if order.action == "decline":
            question = await store.inbox.settle(question_id, device, "declined", None, order.note, order.answer_id)
        elif content.type == Approval.name:
            decision = {"behavior": order.action}
            question = await store.inbox.settle(question_id, device, "answered", decision, order.note, order.answer_id)
        else:
            return "not_approval"
    except NotFound:
        return "not_found"
    except AlreadyEnded:
        return "already_ended"
    except Edited:
        return "edited"
    except (Invalid, StoreRefused, Unreadable, ValueError) as error:
        # Its record is damaged or out of reach, or the note is too long for it. That must not fail the others.
        log.error("could not settle a question", question=question_id, cause=type(error).__name__)
        return "failed"
    # Others may since have ended a question on which this yes was counted, and a retry must not take that for its own.
    if order.action == "allow" and question.content.approvers > 1 and not _was_allowed_by(device.person, question):
        return "counted"
    return _outcome_of(question)


def _was_allowed_by(person: Person, question: Question) -> bool:
    return question.status == "answered" and question.answered_by == person.name and not is_no(question.answer)


def _outcome_of(question: Question) -> views.BulkOutcome:
    """Reads the outcome from the question, since this `answerId` may first have come with another action."""
    if question.status == "declined":
        return "declined"
    if question.content.type != Approval.name:
        return "already_ended"
    return "allowed" if question.answer["behavior"] == "allow" else "denied"
