"""Asks questions and waits for them to end, for the MCP tools, the REST routes and the hooks alike.

`ask`, `ask_approval`, `start_waiting` and `resume` each return a HeldCall if there is something to wait for. Pass that
to `wait`.
"""

import asyncio
import itertools
import time
import uuid
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, NamedTuple

import structlog

from askrelay_core.errors import ReplyLost, StoreAway, StoreError, StoreRefused, Unconfirmed
from askrelay_core.identity import AGENT, SERVER, Actor, Agent, digest
from askrelay_core.messages import NO_READER, Reader
from askrelay_core.questions.model import Ask, Content, Question, Reason
from askrelay_core.store import Store
from askrelay_core.store.asking import AskResult, Held, HoldRequest, Wait, unknown_question
from askrelay_core.store.batching import Batcher, together_or_alone
from askrelay_core.store.scripts.asking import ReleaseReply
from askrelay_gateway.holding.background_writes import BackgroundWrites
from askrelay_gateway.holding.delivery import Delivery
from askrelay_gateway.holding.hold_policy import (
    APPROVAL_MARGIN_SECONDS,
    SHORT_HOLD_SECONDS,
    HoldPolicy,
    end_of_hold,
    keeps_its_session,
)
from askrelay_gateway.holding.waiters import StopReason, Waiters
from askrelay_gateway.tools.results import Ignored

log = structlog.get_logger()

# How long a question stays pending with nobody waiting (its patience), if its agent may have gone for good.
_PATIENCE_MS = 5 * 60_000
# `askrelay stdio` sends an approval again, with its Idempotency-Key, for this long after losing the server.
_RETRY_PATIENCE_MS = round(SHORT_HOLD_SECONDS * 1000)
_NOT_ACCEPTED = f"The question was not accepted. {StoreAway.default}"


class CallCancelled(Exception):
    """The call that a client wants to resume is one that it has cancelled."""


class Caller(NamedTuple):
    """The agent that makes a request, and what is known of that request."""

    agent: Agent
    policy: HoldPolicy
    delivery: Delivery
    # Identifies the request within its session, so that a cancellation can find it.
    call: str | None = None
    idempotency_key: str | None = None
    # The reply is a stream with event ids, from which the client can resume the call.
    resumable: bool = False
    # A request to /v1, whose program may know nothing of messages.
    is_rest: bool = False

    def reader(self) -> Reader:
        """Returns how this call takes messages when it asks for them."""
        if self.idempotency_key:
            return Reader(self.agent.mailbox, digest(self.agent.token.id + self.idempotency_key)[:32], repeats=True)
        return Reader(self.agent.mailbox, self.call and self.call.replace(":", "-"))

    def reader_in_passing(self) -> Reader:
        """Returns how this call takes messages beside its own result."""
        if self.policy.until_deadline:
            return NO_READER
        return Reader(only_looks=True) if self.is_rest else self.reader()

    def hold(self, seconds: float, reader: Reader, holder: str | None = None) -> HoldRequest:
        until = end_of_hold(time.time(), seconds)
        return HoldRequest(
            self.agent.token.id, until, self.agent.session, self.call, self.agent.token.unchecked, holder, reader
        )


class HeldCall(NamedTuple):
    """A call that is kept open for a question. `expires_at` is None if the store was unreachable."""

    question_id: str
    hold: HoldRequest
    expires_at: int | None
    # If the gateway is stopping or full, close the stream for the client to resume, instead of returning `pending`.
    resume_on_drain: bool = False
    withdraw_on_close: bool = False
    # Set for an approval, to what was asked. Nobody can come back for its answer, so its question ends with the call.
    approval: Content | None = None
    # A `time.monotonic()` from just before the store confirmed the hold, or 0 if it has not confirmed it.
    seen_at: float = 0
    # Identifies this wait in the store. It is set if the agent may not have the question's id yet.
    holder: str | None = None
    # The arguments that the call's result must name as unused.
    ignored: Ignored | None = None
    # The call is on `hold=deadline`, where a program may take all of the result's text as the answer.
    until_deadline: bool = False


class StillPending(NamedTuple):
    expires_at: int | None
    has_mail: bool = False


class AskService:
    def __init__(self, store: Store, waiters: Waiters) -> None:
        self._asking = store.asking
        self._waiters = waiters
        self._writes = BackgroundWrites()
        self._releases: Batcher[Wait, ReleaseReply | None] = Batcher(self._release)
        self._holder_numbers = itertools.count()

    async def ask(self, ask: Ask, caller: Caller) -> AskResult | HeldCall:
        if not ask.wait:
            return await self.ask_without_waiting(ask, caller)
        policy, seen_at = caller.policy, time.monotonic()
        hold = caller.hold(
            policy.seconds(asking=True), caller.reader_in_passing(), None if ask.kept else self._new_holder()
        )
        result = await self._store_question(ask, caller, hold, None if ask.kept or caller.resumable else _PATIENCE_MS)
        if not result.held:
            return result
        question = result.question
        return HeldCall(
            question.id,
            hold.checked(),
            question.expires_at,
            _should_resume_on_drain(policy),
            policy.sessionless,
            seen_at=seen_at,
            holder=hold.holder,
        )

    async def ask_without_waiting(self, ask: Ask, caller: Caller) -> AskResult:
        """Stores a question, and holds no call for it."""
        return await self._store_question(ask, caller, None, ask.patience_ms)

    async def ask_approval(self, content: Content, caller: Caller, mark: str | None = None) -> Question | HeldCall:
        ask = Ask(content, caller.policy.approval_timeout_ms, fixed_deadline=True, mark=mark)
        # The hold outlasts the question, so it runs out only if the store is unreachable at the deadline.
        hold = caller.hold(ask.timeout_ms / 1000 + APPROVAL_MARGIN_SECONDS / 2, NO_READER, self._new_holder())
        result = await self._store_question(ask, caller, hold, _RETRY_PATIENCE_MS if caller.idempotency_key else 0)
        question = result.question
        return HeldCall(question.id, hold.checked(), question.expires_at, approval=content) if result.held else question

    def _new_holder(self) -> str:
        return f"{self._waiters.gateway}:{next(self._holder_numbers)}"

    async def _store_question(
        self, ask: Ask, caller: Caller, hold: HoldRequest | None, patience_ms: int | None = None
    ) -> AskResult:
        question_id, agent = str(uuid.uuid4()), caller.agent
        reader = hold.reader if hold else caller.reader_in_passing()
        try:
            result = await self._asking.ask(question_id, ask, agent, hold, caller.idempotency_key, patience_ms, reader)
        except StoreError as error:
            # The store may have saved the question before it failed. Without a key the agent could never find that card
            # again, so it is cancelled.
            has_key = ask.key or caller.idempotency_key
            if not has_key:
                self._writes.start(lambda: self._asking.cancel(question_id, agent.token, Reason.ASK_FAILED))
                if isinstance(error, ReplyLost):
                    raise StoreAway(f"{_NOT_ACCEPTED} If a card was made, it will be cancelled.") from None
            elif ask.fixed_deadline and hold and hold.holder:
                # An approval's host is told no, and may never send it again. The sweep spares a card with a holder.
                self._writes.start(partial(self._asking.drop_call, question_id, hold.holder))
            if isinstance(error, Unconfirmed | StoreRefused):
                raise
            raise StoreAway(_NOT_ACCEPTED) from None
        if result.question.id == question_id:
            log.info("asked", question=question_id, token=agent.token.id)
        return result

    async def start_waiting(self, question_id: str, caller: Caller) -> AskResult | HeldCall:
        """Starts to wait for a question that was asked before."""
        hold = caller.hold(caller.policy.seconds(asking=False), caller.reader_in_passing())
        return await self._hold(HeldCall(question_id, hold, None, _should_resume_on_drain(caller.policy)))

    async def resume(self, held: HeldCall) -> AskResult | HeldCall:
        """Resumes a call whose stream broke. Raises CallCancelled if the client has cancelled it."""
        holder = self._new_holder()
        started = await self._hold(held._replace(hold=held.hold._replace(holder=holder), holder=holder))
        if isinstance(started, AskResult) and started.call_cancelled:
            raise CallCancelled
        return started

    async def _hold(self, held: HeldCall) -> AskResult | HeldCall:
        """Records the hold. If the store is unreachable the call is held anyway, and checked once it is back."""
        seen_at = time.monotonic()
        try:
            result = await self._asking.hold(held.question_id, held.hold, self._waiters.linger)
        except StoreAway:
            return held
        if not isinstance(result, Held):
            return result
        return held._replace(hold=held.hold.checked(), expires_at=result.expires_at, seen_at=seen_at)

    async def wait(
        self, held: HeldCall, disconnected: asyncio.Future[Any], heartbeat: Callable[[], Awaitable[None]] | None = None
    ) -> Question | StillPending | None:
        """Waits until the question ends or the hold does, and tells the store how the call ended.

        Returns None if there is nothing to send: the client has disconnected, has cancelled, or is to resume on another
        replica. Raises NotFound if the question does not exist.
        """
        question_id, hold = held.question_id, held.hold
        outcome = await self._waiters.wait(
            question_id, hold, held.seen_at, disconnected, heartbeat, needs_room=not held.approval
        )
        result: Question | StillPending | None = None
        if isinstance(outcome, Question):
            result = await self._asking.with_answer(outcome)
        if outcome is StopReason.UNKNOWN_QUESTION:
            raise unknown_question(question_id)
        if outcome is StopReason.CALL_CANCELLED:
            return None
        if held.approval and isinstance(outcome, StopReason):
            if outcome is StopReason.DRAINING:
                await self._withdraw(held, Reason.SERVER_STOPPED, SERVER)
            else:
                await self._withdraw(held, Reason.CALL_CLOSED, AGENT)
            return None if outcome is StopReason.CALLER_GONE else StillPending(held.expires_at)
        handed_off = outcome is StopReason.DRAINING or outcome is StopReason.NO_ROOM
        if outcome is StopReason.HOLD_OVER or (handed_off and not held.resume_on_drain):
            released = await self._releases.submit((question_id, hold))
            result = StillPending(
                (released and released.expires_at) or held.expires_at, bool(released and released.has_mail)
            )
        if held.withdraw_on_close and disconnected.done():
            await self._withdraw(held, Reason.CALL_CLOSED, AGENT)
        elif outcome is StopReason.CALLER_GONE and held.holder:
            self._writes.start(partial(self._asking.drop_call, question_id, held.holder))
        return result

    async def _release(self, waiters: list[Wait]) -> list[ReleaseReply | None]:
        """Ends holds. A reply is None if the store is slow or fails, since `pending` can be said without it."""
        replies = await self._writes.start_and_wait_briefly(lambda: together_or_alone(self._asking.release, waiters))
        if replies is None:
            return [None] * len(waiters)
        return [None if isinstance(reply, BaseException) else reply for reply in replies]

    async def _withdraw(self, held: HeldCall, reason: str, by: Actor) -> None:
        await self._writes.start_and_wait_briefly(
            lambda: self._asking.withdraw(held.question_id, held.hold.token_id, reason, by)
        )

    async def cancel_call(self, call: str) -> None:
        at = time.time()
        await self._writes.start_and_wait_briefly(lambda: self._asking.cancel_call(call, at))

    async def move_on(self, session: str, mark: str) -> None:
        """Withdraws the approvals whose mark starts with `mark`, since their host has gone past those tool calls."""
        await self._writes.start_and_wait_briefly(lambda: self._asking.move_on(session, mark))

    async def end_session(self, session: str, client: str | None) -> None:
        patience_ms = None if keeps_its_session(client) else _PATIENCE_MS
        await self._writes.start_and_wait_briefly(lambda: self._asking.end_session(session, patience_ms))


def _should_resume_on_drain(policy: HoldPolicy) -> bool:
    # Returning `pending` is safer where the caller accepts it, since a resume needs another replica to be up within the
    # client's two tries.
    return policy.until_deadline and not policy.sessionless
