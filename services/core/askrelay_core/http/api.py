"""A FastAPI app whose every error has askrelay's shape."""

from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from askrelay_core.errors import AskrelayError, Crashed, Invalid


def error_response(error: AskrelayError, **beside: Any) -> JSONResponse:
    return JSONResponse({"error": {"code": error.code, "message": error.message}, **beside}, error.status)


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
        body = {"code": HTTPStatus(error.status_code).name.lower(), "message": f"{error.detail}."}
        return JSONResponse({"error": body}, error.status_code, error.headers)

    @api.exception_handler(ClientDisconnect)
    async def gone(_: Request, __: ClientDisconnect) -> Response:
        return Response(status_code=400)

    @api.exception_handler(Exception)
    async def crashed(_: Request, __: Exception) -> Response:
        return error_response(Crashed())

    return api
