"""The guarded server, on either transport. This matches its replies to requests, and hands on all the rest."""

import asyncio
import itertools
import secrets
from collections.abc import AsyncIterator, Callable
from typing import NamedTuple, Protocol

from askrelay.guard import exact_json, messages
from askrelay.guard.exact_json import Json
from askrelay.guard.messages import at
from askrelay.stdio.messages import INTERNAL_ERROR, is_id


class Transport(Protocol):
    # The server's program or host name. An argument, a URL's path or its query could hold a secret.
    label: str

    def send(self, message: Json, tool: Json | None = None) -> None:
        """Queues a message. With a call, `tool` is its tool as the server lists it."""

    def lines(self) -> AsyncIterator[bytes]:
        """Yields each message of the server on one line, until the server has gone."""

    async def close(self) -> int:
        """Ends the server or its session, and returns its exit status."""


class Received(NamedTuple):
    """A message, with the line that it came in. A message that the guard has made or changed has no line."""

    message: Json
    line: bytes | None = None


class Upstream:
    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        self._replies: dict[object, asyncio.Future[Received]] = {}
        self._own_prefix, self._own_numbers = f"askrelay-{secrets.token_hex(4)}-", itertools.count(1)
        self._has_gone = False
        # What the server calls itself, once it has said so.
        self.name: str | None = None
        self.label = transport.label

    def new_id(self) -> str:
        """Returns an id for a request of the guard's own. No request of the host has it."""
        return f"{self._own_prefix}{next(self._own_numbers)}"

    def send(self, message: Json) -> None:
        self._transport.send(message)

    async def request(self, message: Json, tool: Json | None = None) -> Received:
        """Sends a request once, and returns the reply. If this is cancelled, it tells the server."""
        request_id = message["id"]
        # A library that the task has called may have swallowed its cancellation.
        if (task := asyncio.current_task()) and task.cancelling():
            raise asyncio.CancelledError
        if self._has_gone:
            return _gone(request_id)
        reply: asyncio.Future[Received] = asyncio.get_running_loop().create_future()
        self._replies[request_id] = reply
        self._transport.send(message, tool)
        try:
            return await reply
        except asyncio.CancelledError as cancelled:
            # The host's own notice comes as the cancellation's message, so that its reason reaches the server.
            params = cancelled.args[0] if cancelled.args else {}
            self.send(messages.notification(messages.CANCELLED, params | {"requestId": request_id}))
            raise
        finally:
            if self._replies.get(request_id) is reply:
                del self._replies[request_id]

    async def read(self, on_message: Callable[[Received], None]) -> None:
        """Reads until the server has gone. `on_message` gets whatever is not an awaited reply."""
        async for line in self._transport.lines():
            for received in _messages_in(line):
                request_id = None if "method" in received.message else received.message.get("id")
                reply = self._replies.get(request_id) if is_id(request_id) else None
                if reply and not reply.done():
                    self.name = self.name or _name_in(received.message.get("result"))
                    reply.set_result(received)
                    # Let the reply reach the host before whatever the server sent next.
                    await asyncio.sleep(0)
                elif not str(request_id).startswith(self._own_prefix):
                    on_message(received)
        self._has_gone = True
        for request_id, reply in self._replies.items():
            if not reply.done():
                reply.set_result(_gone(request_id))


def _name_in(result: object) -> str | None:
    name = at(result, "serverInfo", "name") or at(result, "_meta", messages.SERVER, "name")
    return name if isinstance(name, str) else None


def _gone(request_id: object) -> Received:
    text = "the server exited before it replied. It may have done some or all of the work."
    return Received(messages.error(request_id, INTERNAL_ERROR, text))


def _messages_in(line: bytes) -> list[Received]:
    """Splits a batch. A line that is no message comes back as an empty one, so that the host still gets the line."""
    try:
        parsed = exact_json.loads(line.decode("utf-8-sig", errors="replace"), lenient=True)
    except ValueError:
        parsed = None
    if isinstance(parsed, list) and parsed and all(isinstance(each, dict) for each in parsed):
        return [Received(each) for each in parsed]
    return [Received(parsed if isinstance(parsed, dict) else {}, line)]
