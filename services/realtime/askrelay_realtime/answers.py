"""The route that takes an answer. Every question comes this way, so it goes round FastAPI and its middleware."""

import re
from typing import Any

from pydantic_core import to_json
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from askrelay_core import limits
from askrelay_core.errors import AskrelayError, Crashed
from askrelay_core.http.api import error_response
from askrelay_core.http.bodies import read_object
from askrelay_core.questions import fields
from askrelay_core.questions.answers import check_answer, check_note
from askrelay_core.questions.attachments import read_attachments
from askrelay_core.questions.model import Question
from askrelay_core.store import Store
from askrelay_realtime.refusals import refusal_response
from askrelay_realtime.sessions import Sessions


class Answers:
    def __init__(self, store: Store, sessions: Sessions) -> None:
        self._store = store
        self._sessions = sessions
        self.route = Route("/api/questions/{question_id}/answer", self, methods=["POST"])

    def takes(self, scope: Scope) -> bool:
        return scope["method"] == "POST" and bool(self.route.path_regex.fullmatch(scope["path"]))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        try:
            question = await self._answer(scope["path"].split("/")[3], request)
            response = Response(to_json(question.view()), media_type="application/json")
        except AskrelayError as error:
            response = await refusal_response(request, error)
        except ClientDisconnect:
            response = Response(status_code=400)
        except Exception:
            await error_response(Crashed())(scope, receive, send)
            raise
        await response(scope, receive, send)

    async def _answer(self, question_id: str, request: Request) -> Question:
        device, content = await self._store.inbox.content(question_id, self._sessions.cookie_of(request))
        body = await read_object(request)
        attached, extras = read_attachments(body.get("attachments")), note_and_answer_id(body)
        # A screenshot can be the whole answer to an open question.
        is_only_files = attached and content.type == "text" and fields.typed_text(body.get("answer"), "answer") is None
        checked = "" if is_only_files else check_answer(content, body.get("answer"))
        files = await self._store.files.gather(device.person, attached)
        edit_at = fields.optional_text(body.get("editAt"), "editAt", limits.KEY_LENGTH, '"2026-01-31T09:12:40.118Z"')
        return await self._store.inbox.settle(
            question_id, device, "answered", checked, *extras, files, version=_version(body), edit_at=edit_at
        )


def note_and_answer_id(body: dict[str, Any]) -> tuple[str | None, str | None]:
    answer_id = fields.optional_text(body.get("answerId"), "answerId", limits.KEY_LENGTH, '"k3v9x2"')
    return check_note(body.get("note")), answer_id


def _version(body: dict[str, Any]) -> int | None:
    """Reads the version that a yes has seen. Anything else names none, since most questions ignore this field."""
    given = str(body.get("version"))
    return int(given) if re.fullmatch(r"[0-9]{1,9}", given) else None
