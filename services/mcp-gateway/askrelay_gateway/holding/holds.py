"""Asking and waiting, for any transport: how a hold begins, and what each way of ending it does."""

import asyncio
import time
import uuid
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

import structlog

from askrelay_core.errors import StoreAway
from askrelay_core.identity import Agent
from askrelay_core.questions.model import Ask, Question, Reason
from askrelay_core.store import Store
from askrelay_core.store.asking import Hold, Sighting, unknown_question
from askrelay_gateway.holding.errands import Errands
from askrelay_gateway.holding.hosts import HoldRule
from askrelay_gateway.holding.waiters import Unanswered, Waiters

log = structlog.get_logger()


@dataclass(frozen=True, slots=True)
class Caller:
    """`call` names this request within its session, for a cancel to find."""

    agent: Agent
    rule: HoldRule
    call: str | None = None
    idempotency_key: str | None = None

    def hold(self, *, asking: bool) -> Hold:
        until = time.time() + self.rule.seconds(asking=asking)
        return Hold(self.agent.token.id, until, self.agent.session, self.call, self.agent.token.unchecked)


@dataclass(frozen=True, slots=True)
class Held:
    """A call that has something to wait for. `expires_at` is unknown if the store was away."""

    question_id: str
    hold: Hold
    expires_at: int | None
    # A drain closes the stream for the client to resume, in place of returning `pending`.
    resume_on_drain: bool = False
    withdraw_on_close: bool = False


@dataclass(frozen=True, slots=True)
class StillPending:
    expires_at: int | None


class Holds:
    def __init__(self, store: Store, waiters: Waiters) -> None:
        self._asking = store.asking
        self._waiters = waiters
        self._errands = Errands()

    async def ask(self, ask: Ask, caller: Caller) -> Sighting | Held:
        question_id, agent = str(uuid.uuid4()), caller.agent
        hold = caller.hold(asking=True) if ask.wait else None
        try:
            sighting = await self._asking.ask(question_id, ask, agent, hold, caller.idempotency_key)
        except StoreAway as away:
            # The store may have taken it and failed to say so. Only a key would lead back to that card.
            if not (ask.key or caller.idempotency_key):
                self._errands.start(lambda: self._asking.cancel(question_id, agent.token, Reason.ASK_FAILED))
            raise StoreAway(f"The question was not accepted. {away.message}") from None
        log.info("asked", question=sighting.question.id, token=agent.token.id)
        return _held(sighting, hold, caller.rule, asking=True) if hold else sighting

    async def join(self, question_id: str, caller: Caller) -> Sighting | Held:
        """Starts to wait for a question that was asked before."""
        hold = caller.hold(asking=False)
        sighting = await self.rejoin(question_id, hold)
        if sighting is None:
            return Held(question_id, hold, None, _resumes(caller.rule))
        return _held(sighting, hold, caller.rule, asking=False)

    async def rejoin(self, question_id: str, hold: Hold) -> Sighting | None:
        """None if the store is away. That does not stop a wait: the waiter looks again when it is back."""
        try:
            return await self._asking.hold(question_id, hold)
        except StoreAway:
            return None

    async def wait(
        self, held: Held, gone: asyncio.Future[Any], beat: Callable[[], Awaitable[None]] | None = None
    ) -> Question | StillPending | None:
        """None if there is nothing to send: the caller has gone, or is to resume on another replica."""
        question_id, hold = held.question_id, held.hold
        outcome = await self._waiters.wait(question_id, hold, gone, beat)
        result: Question | StillPending | None = outcome if isinstance(outcome, Question) else None
        if outcome is Unanswered.UNKNOWN_QUESTION:
            raise unknown_question(question_id)
        if outcome is Unanswered.HOLD_OVER or (outcome is Unanswered.DRAINING and not held.resume_on_drain):
            expires_at = await self._errands.finish_soon(lambda: self._asking.release(question_id, hold))
            result = StillPending(expires_at or held.expires_at)
        if held.withdraw_on_close and gone.done():
            await self._errands.finish_soon(
                lambda: self._asking.withdraw(question_id, hold.token_id, Reason.CALL_CLOSED)
            )
        return result

    async def cancel_call(self, call: str) -> None:
        at = time.time()
        await self._errands.finish_soon(lambda: self._asking.cancel_call(call, at))

    async def end_session(self, session: str) -> None:
        await self._errands.finish_soon(lambda: self._asking.end_session(session))


def _held(sighting: Sighting, hold: Hold, rule: HoldRule, *, asking: bool) -> Sighting | Held:
    if not sighting.held:
        return sighting
    question = sighting.question
    return Held(question.id, hold, question.expires_at, _resumes(rule), withdraw_on_close=asking and rule.sessionless)


def _resumes(rule: HoldRule) -> bool:
    # `pending` is the safer hand-off, since it needs no replica to be up within the client's two tries.
    return rule.blocks and not rule.sessionless
