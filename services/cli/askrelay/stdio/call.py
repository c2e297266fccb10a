"""Carries one tool call through the server's restarts, and returns a result before the host's timeout."""

import asyncio
import base64
import json
import logging
import math
import time
import uuid
from collections.abc import Callable
from contextlib import suppress

from askrelay.stdio.attaching import Attaching
from askrelay.stdio.gateway_session import RETRY_SECONDS, GatewaySession, is_stream, result_of, retry_while_away
from askrelay.stdio.messages import Json
from askrelay.stdio.servers import ServerAway
from askrelay_core.errors import AskrelayError, Invalid, SetupError
from askrelay_core.questions.validate import read_priority, read_question_id
from askrelay_gateway.holding.hold_policy import APPROVAL_MARGIN_SECONDS, SHORT_HOLD_SECONDS, HoldPolicy
from askrelay_gateway.tools import results
from askrelay_gateway.tools.catalog import TOOLS
from askrelay_gateway.tools.definitions import wait_for_answer
from askrelay_gateway.tools.tool import WaitsFor

log = logging.getLogger(__name__)

# A hold ends 10 s or more before its host's timeout. This much of that is allowed for the server's reply to arrive.
_GRACE_SECONDS = 3
# However short the hold, a server gets this long to start.
_START_SECONDS = 20
_FAULT_PAUSE_SECONDS = 5


class BridgedCall:
    def __init__(
        self,
        gateway: GatewaySession,
        name: str,
        arguments: Json,
        attaching: Attaching,
        policy: HoldPolicy,
        on_asked: Callable[[str | None], None],
    ) -> None:
        self._gateway = gateway
        self._name = name
        # A newer gateway may have a tool that this version lacks. Its call is treated as one that asks a question.
        self._tool = tool = TOOLS.get(name)
        self._waits_for = tool.waits_for if tool else WaitsFor.NEW_QUESTION
        self._arguments = arguments
        self._attaching = attaching
        self._policy = policy
        is_low = tool is not None and read_priority(tool.shapes, arguments) == "low"
        # This is called once, when the call has put a new question in the inbox that the person should be told of.
        self._on_asked = None if is_low or self._waits_for is WaitsFor.EARLIER_QUESTION else on_asked
        self._retry_key = str(uuid.uuid4())
        self._request_id: int | None = None
        self._question_id: str | None = None
        self._expires_at: int | None = None
        if self._waits_for is WaitsFor.EARLIER_QUESTION:
            with suppress(Invalid):
                self._question_id = read_question_id(arguments)
        self._now = asyncio.get_running_loop().time
        self._began = self._now()
        hold = policy.seconds(asking=False)
        if self._waits_for is WaitsFor.APPROVAL:
            hold = policy.approval_timeout_ms / 1000 + APPROVAL_MARGIN_SECONDS
        self._hold_ends = self._began + hold
        self._timer = asyncio.timeout(None)
        self._cause = "it does not reply"
        self._is_held = False

    @property
    def is_waiting(self) -> bool:
        """Whether the server has accepted the call, so that it now waits only for a person."""
        return self._is_held or self._is_asked

    async def result(self) -> Json:
        """Raises Invalid if a file cannot be attached."""
        try:
            async with self._timer:
                self._wait_for_server()
                return await self._keep_trying()
        except TimeoutError:
            return self._unreachable()
        except (SetupError, OSError) as error:
            log.error(str(error))
            return self._failure(str(error), may_retry=False)

    def refused(self, error: Invalid) -> Json:
        """Returns the result of a call whose files cannot be attached."""
        failure = results.Failure(f"{error.message} The call was not sent, so nobody has seen it.")
        return self._result_format.refuse(failure)

    async def withdraw(self) -> None:
        """Tells the gateway that the host cancelled the call."""
        with suppress(AskrelayError, OSError):
            await retry_while_away(self._withdraw)

    async def _withdraw(self) -> None:
        if self._request_id is not None:
            await self._gateway.cancel(self._request_id)
        if self._question_id is not None:
            # The gateway forgets a call soon after a restart breaks it, so the cancellation above may find nothing. A
            # new wait, whose cancellation is sent first, withdraws the question in any case.
            await self._gateway.connect(start=False)
            await self._gateway.cancel(request_id := next(self._gateway.ids))
            wait = _wait_params(self._question_id)
            async with self._gateway.post("tools/call", wait, request_id, hold=0) as response:
                await result_of(response)

    @property
    def _is_asked(self) -> bool:
        return self._question_id is not None and self._waits_for is not WaitsFor.EARLIER_QUESTION

    @property
    def _result_format(self) -> results.ResultFormat:
        return self._tool.result_format if self._tool else results.STATUS

    async def _keep_trying(self) -> Json:
        while True:
            try:
                return await self._attempt()
            except (ServerAway, SetupError) as away:
                # Once a question exists, its agent must get the id, so keep trying even after a set-up error.
                if isinstance(away, SetupError) and not self._is_asked:
                    raise
                if str(away) != self._cause:
                    log.warning(f"Waiting for askrelay's server ({away}).")
                self._cause = str(away)
                pause = RETRY_SECONDS if isinstance(away, ServerAway) else _FAULT_PAUSE_SECONDS
            if self._is_held:
                self._is_held = False
                self._wait_for_server()
            await asyncio.sleep(pause)

    async def _attempt(self) -> Json:
        await self._gateway.connect(start=self._question_id is None)
        if self._attaching.has_unsent:
            await self._upload()
        params: Json = {"name": self._name, "arguments": self._arguments}
        if self._question_id is not None:
            params = _wait_params(self._question_id)
        if self._policy.has_progress:
            params["_meta"] = {"progressToken": 1}
        if self._question_id is not None or self._request_id is None:
            self._request_id = next(self._gateway.ids)
        sent = self._now()
        # The host's timeout has been running since the call began, so a late attempt asks for only the time that is
        # left. A prompt one lets the server choose the hold.
        left = max(self._hold_ends - sent, 0)
        hold = left if sent - self._began > RETRY_SECONDS and left < math.inf else None
        async with self._gateway.post(
            "tools/call", params, self._request_id, hold=hold, retry_key=self._retry_key
        ) as response:
            if is_stream(response):
                self._is_held = True
                self._give_up_at(self._host_limit)
                if self._waits_for is WaitsFor.APPROVAL:
                    self._announce(None)

            def read_event_id(event_id: str) -> None:
                self._question_id, seconds, expires_at = read_ticket(event_id)
                self._expires_at = expires_at or self._expires_at
                if hold is None and self._policy.requested is None:
                    self._hold_ends = sent + seconds
                    self._give_up_at(self._host_limit)
                self._announce(self._question_id)

            result = await result_of(response, read_event_id)
        outcome = result.get("structuredContent") or {}
        if outcome.get("status") == "pending":
            self._announce(outcome["id"])
            is_early = self._is_held and self._now() < self._hold_ends - _GRACE_SECONDS
            if is_early and not outcome.get("messages"):
                raise ServerAway("it is stopping")
        return result if params.get("arguments") is self._arguments else self._with_ignored(result)

    async def _upload(self) -> None:
        """Uploads the files. Every later attempt sends the same ids, so the server knows it for the same call."""
        patience_ends = self._timer.when() or math.inf
        # A slow line is not a server that is away, so an upload may take as long as the host waits.
        self._give_up_at(max(patience_ends, self._host_limit))
        cause, self._cause = self._cause, "the attachments take too long to upload; attach smaller ones"
        try:
            self._arguments = await self._attaching.send(self._gateway)
        except ServerAway:
            self._cause = cause
            self._give_up_at(patience_ends)
            raise
        self._cause = cause
        self._wait_for_server()

    def _with_ignored(self, result: Json) -> Json:
        """Names the ignored arguments in a result that came from a later wait, or that the bridge made itself."""
        if self._tool is None:
            return result
        ignored = self._tool.ignored(self._arguments, until_deadline=self._policy.until_deadline)
        return results.with_ignored(ignored, result)

    @property
    def _host_limit(self) -> float:
        # An approval's hold lasts until the host's own timeout, so the bridge must give up before it.
        return self._hold_ends + (-_GRACE_SECONDS if self._waits_for is WaitsFor.APPROVAL else _GRACE_SECONDS)

    def _announce(self, question_id: str | None) -> None:
        if self._on_asked:
            self._on_asked(question_id)
            self._on_asked = None

    def _wait_for_server(self) -> None:
        """Sets how long the call keeps trying to reach the server."""
        patience = SHORT_HOLD_SECONDS
        if self._policy.until_deadline and self._expires_at:
            # This caller cannot come back with an id, so it waits until the question's deadline.
            patience = max(patience, self._expires_at / 1000 - time.time())
        limit = self._host_limit
        if self._question_id is None and self._waits_for is not WaitsFor.APPROVAL:
            limit = max(limit, self._began + _START_SECONDS)
        self._give_up_at(min(self._now() + patience, limit))

    def _give_up_at(self, when: float) -> None:
        if not self._timer.expired():
            self._timer.reschedule(None if when == math.inf else when)

    def _unreachable(self) -> Json:
        if self._question_id is not None and not self._policy.until_deadline:
            return self._with_ignored(results.pending(self._question_id, self._expires_at))
        fault = f"askrelay's server cannot be reached ({self._cause}). `askrelay doctor` says more."
        return self._failure(fault, may_retry=True)

    def _failure(self, fault: str, *, may_retry: bool) -> Json:
        if self._result_format is results.STATUS:
            kept = f' The question, "{self._question_id}", may still be open.' if self._question_id else ""
            fault += f"{kept} There is no answer, and this is not approval. Tell the user."
        return self._result_format.refuse(results.Failure(fault, may_retry))


def _wait_params(question_id: str) -> Json:
    return {"name": wait_for_answer.TOOL.name, "arguments": {"id": question_id}}


def read_ticket(event_id: str) -> tuple[str, float, int | None]:
    """Reads the question's id, the hold's seconds and the deadline from an event id.

    The gateway's `protocol.resume` writes the ticket, which is signed but not encrypted.
    """
    with suppress(ValueError, IndexError):
        match json.loads(base64.urlsafe_b64decode(event_id.split(".")[1] + "==")):
            case [_, _, str(question_id), int() | None as expires_at, _, int() | float() as seconds, *_]:
                return question_id, seconds, expires_at
    raise SetupError("The server does not reply as this version of askrelay does. Check --url (ASKRELAY_URL).")
