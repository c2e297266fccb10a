"""Takes a host's request to its reply: the approval, if it needs one, and then each round with the server.

On revision 2026-07-28 a server may reply `input_required`, and is then called again with the answers. The guard answers
the elicitations. For the rest it gives the host a random `requestState` of its own, which works once and only for the
same call. So a continuation needs no second approval, and no made-up state gets a tool run without one.
"""

import asyncio
import secrets
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from askrelay.guard import exact_json, forms, hold, messages, results
from askrelay.guard.approvals import Allow, Approvals
from askrelay.guard.cards import Cards
from askrelay.guard.exact_json import Json
from askrelay.guard.hold import Hold
from askrelay.guard.messages import at
from askrelay.guard.results import NoResult
from askrelay.guard.rules import Rules
from askrelay.guard.tool_list import ToolList
from askrelay.guard.upstream import Received, Upstream
from askrelay.stdio.messages import result_reply

if TYPE_CHECKING:
    from askrelay.guard.card import Card

_CONTINUATION = ("inputResponses", "requestState")


@dataclass(eq=False, slots=True)
class _Run:
    """One run of a tool, or one read of a prompt or a resource, across its rounds."""

    key: str
    tool: Json | None = None
    allow: Allow | None = None
    # The server's last `input_required` result, the cards for its elicitations, and the answers so far.
    asked: Json | None = None
    cards: dict[str, "Card"] = field(default_factory=dict)
    responses: Json = field(default_factory=dict)
    expiry: asyncio.TimerHandle | None = None

    @property
    def unanswered(self) -> Json:
        wanted = at(self.asked, "inputRequests")
        return {name: wanted[name] for name in wanted if name not in self.responses} if isinstance(wanted, dict) else {}


class Runs:
    def __init__(self, upstream: Upstream, cards: Cards, rules: Rules) -> None:
        self._upstream, self._cards, self._rules = upstream, cards, rules
        self._approvals = Approvals(cards)
        self.tools = ToolList(upstream, rules)
        # Runs whose next round is the host's to start, by the state that it was given.
        self._with_host: dict[str, _Run] = {}
        # Runs whose call ended while a form was open. The same call takes one up again.
        self._paused: list[_Run] = []
        # What the model is yet to be told about a call that the server turned into a task.
        self._tasks: dict[str, _Run] = {}

    async def reply_to(self, request: Json, waiter: Hold, host_elicitation: object) -> Received:
        """Raises NoResult. `host_elicitation` is the host's own capability of that name."""
        run = self._continued(request) or self._rejoined(request) or await self._begin(request, waiter)
        while True:
            if run.cards:
                await self._wait_for_forms(run, waiter, host_elicitation)
                if run.unanswered:
                    return self._hand_to_host(request, run)
            sent = self._next_round(request, run)
            received = await self._upstream.request(sent, run.tool)
            result = received.message.get("result")
            if at(result, "resultType") == "input_required" and self._take_over(run, received.message["result"]):
                if run.cards:
                    continue
                return self._hand_to_host(request, run)
            return self._finished(request, run, received, waiter)

    async def _begin(self, request: Json, waiter: Hold) -> _Run:
        run = _Run(_key_of(request))
        if request["method"] == messages.CALL:
            params = request["params"]
            run.tool = await self.tools.find(params)
            if self._rules.need_approval(params["name"], run.tool):
                run.allow = await self._approvals.get(params["name"], params.get("arguments") or {}, waiter)
        return run

    def _continued(self, request: Json) -> _Run | None:
        state = at(request, "params", "requestState")
        run = self._with_host.get(state) if isinstance(state, str) else None
        if run is None or run.key != _key_of(request):
            return None
        del self._with_host[state]
        run.responses |= {
            name: given for name in run.unanswered if (given := at(request, "params", "inputResponses", name))
        }
        return run

    def _rejoined(self, request: Json) -> _Run | None:
        run = next((run for run in self._paused if run.key == _key_of(request)), None)
        if run:
            self._paused.remove(run)
            if run.expiry:
                run.expiry.cancel()
            if any(card.seconds_since_ending > hold.KEEP_SECONDS for card in run.cards.values()):
                self._drop(run)
                return None
        return run

    def _next_round(self, request: Json, run: _Run) -> Json:
        if run.allow is None and run.asked is None:
            return request
        # The person saw neither of these, so only the guard's own go with what they allowed.
        params = {name: value for name, value in request["params"].items() if name not in _CONTINUATION}
        if run.allow and run.allow.edit is not None:
            params["arguments"] = run.allow.edit
        if run.asked is None:
            return request | {"params": params}
        if run.responses:
            params["inputResponses"] = run.responses
        if "requestState" in run.asked:
            params["requestState"] = run.asked["requestState"]
        return request | {"id": self._upstream.new_id(), "params": params}

    def _take_over(self, run: _Run, asked: Json) -> bool:
        """Asks the elicitations of an `input_required` result. Returns False if the result is to pass as it is."""
        run.asked, run.responses = asked, {}
        run.cards = {
            name: self._cards.ask(forms.question_for(wanted.get("params")))
            for name, wanted in run.unanswered.items()
            if at(wanted, "method") == messages.ELICIT
        }
        return bool(run.cards or run.allow)

    async def _wait_for_forms(self, run: _Run, waiter: Hold, host_elicitation: object) -> None:
        try:
            await waiter.wait(list(run.cards.values()), results.WAITING_FOR_FORM)
        except NoResult:
            self._pause(run, None)
            raise
        except asyncio.CancelledError:
            self._pause(run, hold.AFTER_CANCEL_SECONDS)
            raise
        cards, run.cards = run.cards, {}
        for name, card in cards.items():
            elicitation = run.unanswered[name].get("params")
            if card.ending:
                run.responses[name] = forms.result_of(elicitation, card.ending)
            elif not forms.host_can_show(elicitation, host_elicitation):
                raise NoResult(f"[not finished] {forms.not_shown(card.failure)} Tell the user.")

    def _pause(self, run: _Run, seconds: float | None) -> None:
        self._paused.append(run)
        if seconds is not None:
            run.expiry = asyncio.get_running_loop().call_later(seconds, self._drop, run)

    def _drop(self, run: _Run) -> None:
        if run in self._paused:
            self._paused.remove(run)
        for card in run.cards.values():
            card.withdraw()

    def _hand_to_host(self, request: Json, run: _Run) -> Received:
        state = secrets.token_urlsafe()
        self._with_host[state] = run
        asyncio.get_running_loop().call_later(hold.KEEP_SECONDS, self._with_host.pop, state, None)
        result = {name: value for name, value in (run.asked or {}).items() if name != "inputRequests"}
        result |= {"requestState": state} | ({"inputRequests": run.unanswered} if run.unanswered else {})
        return Received(result_reply(request["id"], result))

    def _finished(self, request: Json, run: _Run, received: Received, waiter: Hold) -> Received:
        reply = received.message
        task_id = at(reply, "result", "task", "taskId")
        if isinstance(task_id, str) and run.allow and run.allow.notes:
            self._tasks[task_id] = run
        elif request["method"] == "tasks/result":
            run = self._tasks.get(str(at(request, "params", "taskId")), run)
        allow = run.allow or Allow()
        if notes := [*allow.notes, *waiter.notes]:
            reply = results.with_notes(reply, notes, run.tool, self._cards.client, is_edit=allow.edit is not None)
        if reply is received.message and reply["id"] == request["id"]:
            return received
        return Received(reply | {"id": request["id"]})


def _key_of(request: Json) -> str:
    """Returns a text that is equal for requests that ask for the same thing."""
    named = [at(request, "params", name) for name in ("name", "uri")]
    return exact_json.dumps([request["method"], named, at(request, "params", "arguments") or {}], sort_keys=True)
