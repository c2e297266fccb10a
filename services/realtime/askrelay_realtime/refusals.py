"""A refusal as the app gets it: the usual error body, and what the app needs to say it in its own words."""

from fastapi import Request
from fastapi.responses import JSONResponse

from askrelay_core import views
from askrelay_core.errors import AskrelayError
from askrelay_core.store.bodies import Unreadable
from askrelay_core.store.inbox import AlreadyEnded, Edited


async def refusal_response(_: Request, error: AskrelayError) -> JSONResponse:
    refusal: views.Refusal = {"error": {"code": error.code, "message": error.message}}
    if error.cause:
        refusal["error"] |= {"cause": error.cause, "facts": error.facts}
    if isinstance(error, AlreadyEnded | Edited | Unreadable):
        refusal["question"] = error.question.view()
    return JSONResponse(refusal, error.status)
