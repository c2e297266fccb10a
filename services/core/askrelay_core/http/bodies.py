"""Reading a JSON request body within the limits."""

import asyncio
import json
from contextlib import nullcontext
from typing import Any, NoReturn

import structlog
from starlette.requests import ClientDisconnect, Request

from askrelay_core import limits
from askrelay_core.errors import BadRequest, Cause, Invalid, TooLarge, TooSlow
from askrelay_core.questions.fields import is_too_deep

log = structlog.get_logger()

# The server sets this in a request's scope once all of its body is there.
HAS_ARRIVED = "has_arrived"
TOO_SLOW = f"The request body did not arrive within the limit of {limits.BODY_SECONDS} s."
_TOO_DEEP = f"The request's JSON is nested deeper than the limit of {limits.JSON_DEPTH}."


async def read_body(request: Request, most_bytes: int = limits.BODY_BYTES) -> bytes:
    if int(request.headers.get("content-length", 0)) > most_bytes:
        raise _too_large(most_bytes)
    body, more = bytearray(), True
    try:
        # Most bodies come with their head, and need no timer.
        async with nullcontext() if request.scope.get(HAS_ARRIVED) else asyncio.timeout(limits.BODY_SECONDS):
            while more:
                message = await request.receive()
                if message["type"] == "http.disconnect":
                    raise ClientDisconnect
                body += message["body"]
                more = message["more_body"]
                if len(body) > most_bytes:
                    raise _too_large(most_bytes)
    except TimeoutError:
        log.info("refused a request", cause=TOO_SLOW)
        raise TooSlow(TOO_SLOW) from None
    return bytes(body)


def _too_large(most_bytes: int) -> TooLarge:
    limit = f"{most_bytes // 2**20} MiB" if most_bytes >= 2**20 else f"{most_bytes // 1024} KiB"
    return TooLarge(f"The request body is over the limit of {limit}.")


async def read_object(request: Request) -> dict[str, Any]:
    """Reads a body that must be a JSON object. An empty body counts as an empty object."""
    value = parse_json(await read_body(request) or b"{}")
    if not isinstance(value, dict):
        raise Invalid("The request body must be a JSON object.", Cause.MALFORMED)
    return value


def parse_json(body: bytes) -> Any:
    """Parses JSON. Unlike pydantic's parser it accepts a lone surrogate, so that a later error can name the field."""
    try:
        value = _DECODER.decode(body.decode(json.detect_encoding(body), "surrogatepass"))
    except RecursionError:
        raise BadRequest(_TOO_DEEP, Cause.TOO_DEEP) from None
    except ValueError as error:
        raise BadRequest(f"The request body is not valid JSON: {error}.", Cause.MALFORMED) from None
    if body.count(b"{") + body.count(b"[") > limits.JSON_DEPTH and is_too_deep(value):
        raise BadRequest(_TOO_DEEP, Cause.TOO_DEEP)
    return value


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON value")


_DECODER = json.JSONDecoder(parse_constant=_refuse_constant)
