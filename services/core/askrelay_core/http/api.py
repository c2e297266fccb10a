"""A FastAPI app whose every error has askrelay's shape."""

from collections.abc import Callable
from http import HTTPStatus
from typing import Annotated, Any

from fastapi import APIRouter, FastAPI, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from fastapi.routing import APIRoute
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from typing_extensions import is_typeddict

from askrelay_core import limits, views
from askrelay_core.errors import AskrelayError, Crashed, Invalid

# The parameters of a route that returns pages.
Limit = Annotated[int, Query(ge=1, le=limits.PAGE)]
Cursor = Annotated[str, Query(pattern=r"^[0-9]{0,16}$")]
DEFAULT_PAGE = 50


class _UncheckedRoute(APIRoute):
    """Sends a handler's reply as it is, although its annotation names a type in `views`.

    FastAPI would validate each reply against that type, which costs CPU and drops the fields of a question's payload.
    """

    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        if is_typeddict(endpoint.__annotations__.get("return")):
            options["response_model"] = dict[str, Any]
        super().__init__(path, endpoint, **options)


def new_router(**options: Any) -> APIRouter:
    """Returns a router for handlers that return the types in `views`."""
    return APIRouter(route_class=_UncheckedRoute, **options)


def error_response(error: AskrelayError) -> JSONResponse:
    return JSONResponse(views.Error(error={"code": error.code, "message": error.message}), error.status, error.headers)


def new_api() -> FastAPI:
    api = FastAPI(openapi_url=None, redirect_slashes=False)

    @api.exception_handler(AskrelayError)
    async def refused(_: Request, error: AskrelayError) -> Response:
        return error_response(error)

    @api.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> Response:
        return error_response(Invalid("; ".join(f"`{f['loc'][-1]}`: {f['msg']}" for f in error.errors()) + "."))

    @api.exception_handler(HTTPException)
    async def unrouted(_: Request, error: HTTPException) -> Response:
        body: views.ErrorDetail = {"code": HTTPStatus(error.status_code).name.lower(), "message": f"{error.detail}."}
        return JSONResponse(views.Error(error=body), error.status_code, error.headers)

    @api.exception_handler(ClientDisconnect)
    async def gone(_: Request, __: ClientDisconnect) -> Response:
        return Response(status_code=400)

    @api.exception_handler(Exception)
    async def crashed(_: Request, __: Exception) -> Response:
        return error_response(Crashed())

    return api
