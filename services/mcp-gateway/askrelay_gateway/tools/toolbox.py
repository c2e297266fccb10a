"""Runs the tools' calls. A call has two steps, so that a transport can open its stream between them."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from askrelay_core.errors import AskrelayError, NotFound, OverLimit, StoreAway, StoreRefused
from askrelay_core.identity import Token
from askrelay_core.messages import Reader
from askrelay_core.questions.model import Question
from askrelay_core.questions.validate import Arguments
from askrelay_core.settings import Settings
from askrelay_core.store import Store
from askrelay_core.store.asking import AskResult
from askrelay_core.store.bodies import Unreadable
from askrelay_gateway.approvals.decisions import prompt_failure, prompt_result
from askrelay_gateway.holding.ask_service import AskService, Caller, HeldCall, StillPending
from askrelay_gateway.holding.delivery import Delivery
from askrelay_gateway.tools import results
from askrelay_gateway.tools.results import Failure, Ignored, Result
from askrelay_gateway.tools.tool import Tool, ToolCall, WithMail


class Toolbox:
    def __init__(self, store: Store, settings: Settings, ask_service: AskService) -> None:
        self._store = store
        self._settings = settings
        self._ask_service = ask_service

    async def begin(self, tool: Tool, arguments: Arguments, caller: Caller) -> Result | HeldCall:
        """Runs a tool. Returns its result, or the held call that `finish` must wait for."""
        ignored = tool.ignored(arguments, until_deadline=caller.policy.until_deadline)
        try:
            started = await tool.run(ToolCall(arguments, caller, self._ask_service, self._store, self._settings))
        except AskrelayError as error:
            started = tool.result_format.refuse(Failure(error.message, isinstance(error, StoreAway | OverLimit)))
        if isinstance(started, HeldCall):
            if ignored or caller.policy.until_deadline:
                return started._replace(ignored=ignored, until_deadline=caller.policy.until_deadline)
            return started
        if isinstance(started, AskResult):
            question = started.question
            result = _result_for(question, ignored, caller.policy.until_deadline, replayed=started.replayed)
            return await _for_caller(result, caller, question.id) if question.has_mail else result
        if isinstance(started, WithMail):
            return await _for_caller(results.with_ignored(ignored, started.result), caller, started.question_id)
        return results.with_ignored(ignored, started)

    async def resume(self, held: HeldCall, delivery: Delivery) -> Result | HeldCall:
        """Does what `begin` does, for a call whose stream broke."""
        try:
            started = await self._ask_service.resume(held)
        except (NotFound, StoreRefused, Unreadable) as error:
            return results.STATUS.refuse(Failure(error.message))
        if isinstance(started, HeldCall):
            return started
        return await _result_of(held, started.question, delivery)

    async def finish(
        self,
        held: HeldCall,
        delivery: Delivery,
        disconnected: asyncio.Future[Any],
        heartbeat: Callable[[], Awaitable[None]] | None = None,
    ) -> Result | None:
        """Waits, and returns the call's result, or None if `AskService.wait` says that there is nothing to send."""
        try:
            outcome = await self._ask_service.wait(held, disconnected, heartbeat)
        except (NotFound, Unreadable) as error:
            refuse = prompt_failure if held.approval else results.STATUS.refuse
            return refuse(Failure(error.message, may_retry=True))
        if outcome is None:
            return None
        if held.approval:
            return prompt_result(outcome if isinstance(outcome, Question) else None, held.approval)
        return await _result_of(held, outcome, delivery)


def _result_for(question: Question, ignored: Ignored | None, until_deadline: bool, *, replayed: bool = False) -> Result:
    result = results.with_ignored(ignored, results.from_question(question, replayed=replayed))
    return results.with_attachments(question, result, in_text=not until_deadline)


async def _result_of(held: HeldCall, outcome: Question | StillPending, delivery: Delivery) -> Result:
    if isinstance(outcome, Question):
        result = _result_for(outcome, held.ignored, held.until_deadline)
    else:
        result = results.with_ignored(held.ignored, results.pending(held.question_id, outcome.expires_at))
    if not outcome.has_mail:
        return result
    token = Token(held.hold.token_id, "", held.hold.unchecked)
    return await _with_messages(result, delivery, token, held.hold.reader, held.question_id)


async def _for_caller(result: Result, caller: Caller, question_id: str | None) -> Result:
    return await _with_messages(result, caller.delivery, caller.agent.token, caller.reader_in_passing(), question_id)


async def _with_messages(
    result: Result, delivery: Delivery, token: Token, reader: Reader, question_id: str | None
) -> Result:
    # The messages can wait for the next call, and the result may not.
    with suppress(AskrelayError):
        taken = await delivery.take(token, reader, question_id, is_explicit=False)
        return results.with_messages(result, taken.messages, more=taken.more)
    return result
