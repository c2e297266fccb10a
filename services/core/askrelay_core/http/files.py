"""Taking a file from a request and sending one in a response, a piece at a time. Both services' routes use these."""

import asyncio
import math
import re
from collections.abc import AsyncIterator
from urllib.parse import quote

import structlog
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response, StreamingResponse
from starlette.types import Send

from askrelay_core import limits, views
from askrelay_core.errors import AskrelayError, Cause, Invalid, TooSlow
from askrelay_core.files.naming import IMAGES
from askrelay_core.identity import Person, Token
from askrelay_core.store.files import File, Files

log = structlog.get_logger()

# The connection keeps what a slow reader has not taken, so it is given little at a time.
_SENT_AT_ONCE = 64 * 1024
# Even a browser that is sent straight to a file runs nothing in it, and gives it no origin.
_INERT = {
    "Content-Security-Policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Download(StreamingResponse):
    """A response that is cut off if its source fails, so that the client never takes a part for the whole."""

    async def stream_response(self, send: Send) -> None:
        try:
            await super().stream_response(send)
        except AskrelayError as error:
            log.error("a download was cut off", cause=error.message)


async def receive_file(files: Files, request: Request, by: Token | Person) -> views.Attachment:
    if request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        raise Invalid("The body must be the file itself, not a form: use `curl --data-binary @FILE`.", Cause.MALFORMED)
    length = request.headers.get("content-length")
    file = await files.upload(by, request.query_params.get("name"), int(length) if length else None, _body(request))
    return file.view()


async def send_file(files: Files, file_id: str, reader: Token | Person) -> Response:
    file = await files.find(file_id, reader)
    # The first part is read before the headers go, so that an outage gets its own status and message.
    ahead = [await files.part(file, 0)]

    async def parts() -> AsyncIterator[bytes]:
        for number in range(math.ceil(file.size / limits.FILE_PART_BYTES)):
            part = ahead.pop() if ahead else await files.part(file, number)
            for start in range(0, len(part), _SENT_AT_ONCE):
                yield part[start : start + _SENT_AT_ONCE]
            del part

    headers = _INERT | {"Content-Length": str(file.size), "Content-Disposition": _disposition(file)}
    return Download(parts(), headers=headers, media_type=file.type)


def _disposition(file: File) -> str:
    plain = re.sub(r"[^A-Za-z0-9 ._()+-]", "_", file.name)
    how = "inline" if file.type in IMAGES else "attachment"
    return f"{how}; filename=\"{plain}\"; filename*=UTF-8''{quote(file.name, safe='')}"


async def _body(request: Request) -> AsyncIterator[bytes]:
    """Yields the body. It may come slowly, as from a phone, as long as it keeps coming."""
    loop = asyncio.get_running_loop()
    deadline, more = loop.time() + limits.UPLOAD_SECONDS, True
    while more:
        try:
            async with asyncio.timeout(min(limits.BODY_SECONDS, deadline - loop.time())):
                message = await request.receive()
        except TimeoutError:
            raise TooSlow(
                f"The file stalled for {limits.BODY_SECONDS} s, or took over {limits.UPLOAD_SECONDS // 60} minutes in "
                "all. Upload it again."
            ) from None
        if message["type"] == "http.disconnect":
            raise ClientDisconnect
        more = message["more_body"]
        yield message["body"]
