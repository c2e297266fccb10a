"""The bridge's side of its connection to the host: it runs each request as a task, and sends the replies."""

import asyncio
import itertools
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress

from askrelay.stdio.lines import LineWriter
from askrelay.stdio.messages import (
    INTERNAL_ERROR,
    Json,
    Malformed,
    Message,
    Notification,
    Request,
    Response,
    RpcError,
    is_id,
    read_line,
    result_reply,
)
from askrelay.stdio.revisions import Caller, Revisions

log = logging.getLogger(__name__)

_CANCEL_AGAIN_SECONDS = 0.1

# Serves `tools/list` and `tools/call`. It fails a request by raising RpcError.
ToolsHandler = Callable[[Request, Caller], Awaitable[Json]]
# A message's reply: now, later, or none.
_Reply = Json | asyncio.Task[Json] | None


class HostConnection:
    def __init__(self, writer: LineWriter, handler: ToolsHandler) -> None:
        self._writer = writer
        self._handler = handler
        self._revisions = Revisions()
        # The requests that are being served and have not been cancelled. Ids are kept as text, since some hosts cancel
        # the request 7 as "7".
        self._serving: dict[asyncio.Task[Json], str] = {}
        self._replying: set[asyncio.Task[None]] = set()
        self._own_ids = itertools.count(1)
        self._own_requests: dict[str, asyncio.Future[Json | None]] = {}

    @property
    def open_requests(self) -> int:
        return sum(not task.done() for task in self._serving)

    async def read(self, lines: AsyncIterator[bytes]) -> None:
        """Returns when the lines end. Requests that are open then go on."""
        async for line in lines:
            read = read_line(line)
            replies = [self._receive(message) for message in (read if isinstance(read, list) else [read])]
            replying = asyncio.create_task(self._reply(replies, is_batch=isinstance(read, list)))
            self._replying.add(replying)
            replying.add_done_callback(self._replying.discard)

    def notify(self, method: str, params: Json) -> None:
        self._writer.send({"jsonrpc": "2.0", "method": method, "params": params})

    async def request(self, method: str, seconds: float) -> Json | None:
        """Asks the host. Returns None if it refuses, or has not replied in time."""
        request_id = next(self._own_ids)
        reply: asyncio.Future[Json | None] = asyncio.get_running_loop().create_future()
        self._own_requests[str(request_id)] = reply
        self._writer.send({"jsonrpc": "2.0", "id": request_id, "method": method})
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    return await reply
            return None
        finally:
            if self._own_requests.pop(str(request_id), None):
                self.notify("notifications/cancelled", {"requestId": request_id})

    def _receive(self, message: Message) -> _Reply:
        match message:
            case Request():
                return self._begin(message)
            case Notification("notifications/initialized"):
                self._revisions.initialized()
            case Notification("notifications/cancelled", {"requestId": request_id}) if is_id(request_id):
                for task in [task for task, its_id in self._serving.items() if its_id == str(request_id)]:
                    del self._serving[task]
                    _cancel(task)
            case Response(request_id, result):
                if (waiting := self._own_requests.pop(str(request_id), None)) and not waiting.done():
                    waiting.set_result(result)
            case Malformed(reply) if reply:
                log.warning("The host sent a malformed request (id %r): %s", reply["id"], reply["error"]["message"])
                return reply
        return None

    def _begin(self, request: Request) -> _Reply:
        try:
            admitted = self._revisions.admit(request)
        except RpcError as error:
            return error.reply_to(request.id)
        if not isinstance(admitted, Caller):
            return result_reply(request.id, admitted)
        task = asyncio.create_task(self._serve(request, admitted))
        self._serving[task] = str(request.id)
        return task

    async def _serve(self, request: Request, caller: Caller) -> Json:
        try:
            return result_reply(request.id, self._revisions.completed(request, await self._handler(request, caller)))
        except RpcError as error:
            return error.reply_to(request.id)
        except Exception:
            log.exception("The bridge failed to serve %s.", request.method)
            return RpcError(INTERNAL_ERROR, "Internal server error").reply_to(request.id)

    async def _reply(self, replies: list[_Reply], *, is_batch: bool) -> None:
        """Sends a line's replies once all are there. A request that the host has cancelled gets none."""
        tasks = [reply for reply in replies if isinstance(reply, asyncio.Task)]
        if tasks:
            await asyncio.wait(tasks)
        ready = [reply for reply in replies if isinstance(reply, dict)]
        ready += [task.result() for task in tasks if self._serving.pop(task, None) is not None]
        if ready:
            self._writer.send(ready if is_batch else ready[0])


def _cancel(task: asyncio.Task[Json]) -> None:
    # The HTTP library can take a cancellation for one of its own, if both come while it connects.
    if task.cancel():
        task.get_loop().call_later(_CANCEL_AGAIN_SECONDS, _cancel, task)
