"""Passes messages between the host and the server.

The server's lines reach the host as they came. The host's are parsed, checked and written anew, so the server reads
exactly what the guard has examined.
"""

import asyncio
import logging
import math
from dataclasses import dataclass

from askrelay.guard import exact_json, messages, results
from askrelay.guard.cards import Cards
from askrelay.guard.elicitations import Elicitations
from askrelay.guard.exact_json import Json
from askrelay.guard.hold import Hold
from askrelay.guard.messages import at, is_request
from askrelay.guard.options import GuardOptions
from askrelay.guard.results import NoResult
from askrelay.guard.runs import Runs
from askrelay.guard.upstream import Received, Upstream
from askrelay.stdio.lines import LineWriter
from askrelay.stdio.messages import INVALID_REQUEST, PARSE_ERROR, is_id
from askrelay_core.errors import AskrelayError

log = logging.getLogger(__name__)

PROGRESS_SECONDS = 10.0
_PROGRESS = "notifications/progress"
# Progress must rise, and the server's own may follow the guard's. So the guard's rises by next to nothing.
_PROGRESS_STEP = 2**-20


@dataclass(slots=True)
class _Request:
    method: str
    hold: Hold
    reply: asyncio.Task[Received]
    # The params of the last progress that the host was sent. It is None if the host has asked for none.
    progress: Json | None


class Proxy:
    def __init__(self, options: GuardOptions, upstream: Upstream, host: LineWriter) -> None:
        self._options, self._upstream, self._host = options, upstream, host
        self.cards = Cards(options, upstream)
        self._runs = Runs(upstream, self.cards, options.rules)
        self._elicitations = Elicitations(self.cards, upstream, self._to_host)
        self._requests: dict[object, _Request] = {}
        self._batches: set[asyncio.Task[None]] = set()

    def from_host(self, line: bytes) -> None:
        if not line.strip():
            return None
        try:
            parsed = exact_json.loads(line.decode("utf-8-sig"))
        except ValueError as error:
            return self._to_host(_refusal(None, PARSE_ERROR, f"a line is not JSON in UTF-8 ({error})."))
        if isinstance(parsed, list) and parsed:
            replies = [reply for message in parsed if (reply := self._take(message, alone=False))]
            batch = asyncio.create_task(self._reply_together(replies))
            self._batches.add(batch)
            batch.add_done_callback(self._batches.discard)
        elif isinstance(reply := self._take(parsed, alone=True), Received):
            self._to_host(reply)

    def from_server(self, received: Received) -> None:
        message = received.message
        method, params = message.get("method"), message.get("params")
        if method == messages.ELICIT and is_request(message):
            with_server = {request_id for request_id, each in self._requests.items() if not each.hold.is_waiting}
            return self._elicitations.ask(received, with_server)
        cancelled = at(params, "requestId") if method == messages.CANCELLED else None
        if is_id(cancelled) and self._elicitations.cancel(cancelled):
            return None
        if method == "notifications/tools/list_changed":
            self._runs.tools.forget()
        elif method == _PROGRESS and isinstance(params, dict) and type(params.get("progress")) in (int, float):
            for request in self._requests.values():
                if request.progress and request.progress["progressToken"] == params.get("progressToken"):
                    request.progress = params
        self._to_host(received)

    async def send_progress(self) -> None:
        """Keeps a host that times out on silence waiting, for each request that a person is holding up."""
        while True:
            await asyncio.sleep(PROGRESS_SECONDS)
            for request_id, request in self._requests.items():
                if request.progress and (request.hold.is_waiting or self._elicitations.may_delay(request_id)):
                    step = {
                        "progress": request.progress["progress"] + _PROGRESS_STEP,
                        "message": "Waiting for a person",
                    }
                    request.progress |= step
                    self._to_host(Received(messages.notification(_PROGRESS, request.progress)))

    async def finish_replies(self) -> None:
        # A subscription's reply comes only when it ends.
        replies = [request.reply for request in self._requests.values() if request.method != "subscriptions/listen"]
        if unfinished := [*replies, *self._batches]:
            await asyncio.wait(unfinished)

    def _take(self, message: Json, *, alone: bool) -> Received | asyncio.Task[Received] | None:
        """Acts on one message of the host. Returns its reply, or the task that makes it, if it gets one."""
        if fault := messages.fault_in(message):
            request_id = at(message, "id") if at(message, "method") is not None else None
            return _refusal(request_id if is_id(request_id) else None, INVALID_REQUEST, fault)
        if is_request(message):
            if message["id"] in self._requests:
                return _refusal(message["id"], INVALID_REQUEST, "an open request already has this `id`.")
            return self._start(message, alone=alone)
        cancelled = at(message, "params", "requestId") if message.get("method") == messages.CANCELLED else None
        if is_id(cancelled) and cancelled in self._requests:
            # If the request has reached the server, this notice follows it there.
            self._requests.pop(cancelled).reply.cancel(message["params"])
            self._elicitations.on_given_up(cancelled)
        else:
            # A request is sent by its own task, so this takes its turn behind those that came before it.
            asyncio.get_running_loop().call_soon(self._upstream.send, message)
        return None

    def _start(self, request: Json, *, alone: bool) -> asyncio.Task[Received]:
        token = at(request, "params", "_meta", "progressToken")
        # Only a tool's result can tell the model to call again.
        requested = self._options.hold if request["method"] == messages.CALL else math.inf
        hold = Hold(self.cards, requested, has_progress=is_id(token))
        reply = asyncio.create_task(self._reply_to(request, hold, alone=alone))
        progress = {"progressToken": token, "progress": 0} if is_id(token) else None
        self._requests[request["id"]] = _Request(request["method"], hold, reply, progress)
        return reply

    async def _reply_to(self, request: Json, hold: Hold, *, alone: bool) -> Received:
        if request["method"] == "tools/list":
            self._runs.tools.forget()
        try:
            reply = await self._runs.reply_to(request, hold, self._introduce(request))
        except NoResult as reason:
            reply = Received(results.no_result(request, "\n".join([str(reason), *hold.notes])))
        except (AskrelayError, OSError) as error:
            reply = Received(results.no_result(request, results.not_asked(str(error))))
        except Exception as error:
            log.exception("A request has failed.")
            reply = Received(results.no_result(request, f"[failed] The guard has a fault. {error} Tell the user."))
        del self._requests[request["id"]]
        if "error" in reply.message:
            self._elicitations.on_given_up(request["id"])
        if alone:
            self._to_host(reply)
        return reply

    def _introduce(self, request: Json) -> object:
        """Notes what a request says of the host, and declares elicitation in it. Returns the host's own capability."""
        capabilities = messages.capabilities_in(request)
        if capabilities is not None:
            params = request["params"]
            name = at(params, "clientInfo", "name") or at(params, "_meta", messages.CLIENT, "name")
            self.cards.client = name if isinstance(name, str) else self.cards.client
            self._elicitations.host_capability = capabilities.get("elicitation")
            messages.declare_elicitation(capabilities)
        return self._elicitations.host_capability

    async def _reply_together(self, replies: list[Received | asyncio.Task[Received]]) -> None:
        if tasks := [reply for reply in replies if not isinstance(reply, Received)]:
            await asyncio.wait(tasks)
        done = [
            (reply if isinstance(reply, Received) else reply.result()).message
            for reply in replies
            if isinstance(reply, Received) or not reply.cancelled()
        ]
        if done:
            self._host.write(exact_json.dumps(done).encode())

    def _to_host(self, received: Received) -> None:
        self._host.write(received.line or exact_json.dumps(received.message).encode())


def _refusal(request_id: object, code: int, fault: str) -> Received:
    log.warning("A message of the host was not passed on: %s", fault)
    return Received(messages.error(request_id, code, f"{fault} It was not passed on."))
