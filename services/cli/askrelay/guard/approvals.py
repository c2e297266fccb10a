"""Gets a person's allow for a tool call. Allows live only in this process, and each is spent before its tool runs."""

import asyncio
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from askrelay.guard import exact_json, hold, results
from askrelay.guard.cards import Cards
from askrelay.guard.exact_json import Json
from askrelay.guard.hold import Hold
from askrelay.guard.messages import at
from askrelay.guard.results import NoResult

if TYPE_CHECKING:
    from askrelay.guard.card import Card


@dataclass(frozen=True, slots=True)
class Allow:
    """`edit` is the arguments to use in place of the model's. `notes` are for the model."""

    edit: Json | None = None
    notes: tuple[str, ...] = ()


@dataclass(slots=True)
class _Approval:
    """A card, and the identical calls that wait for it."""

    key: str
    tool: str
    card: "Card"
    waiters: list[Hold] = field(default_factory=list)
    # The one call that gets the ending.
    taker: Hold | None = None
    giving_up: asyncio.TimerHandle | None = None


class Approvals:
    def __init__(self, cards: Cards) -> None:
        self._cards = cards
        self._open: dict[str, _Approval] = {}
        self._allowed_for_session: set[str] = set()

    async def get(self, tool: str, arguments: Json, waiter: Hold) -> Allow:
        """Returns an allow, which no other call gets. Raises NoResult if there is none."""
        key = exact_json.dumps([tool, arguments], sort_keys=True)
        while True:
            if (approval := self._open.get(key)) and approval.card.seconds_since_ending > hold.KEEP_SECONDS:
                self._forget(approval)
            if key not in self._open and tool in self._allowed_for_session:
                return Allow()
            approval = self._open.get(key) or self._ask(key, tool, arguments)
            await self._wait(approval, waiter)
            ending = approval.card.ending
            if ending is None:
                raise NoResult(results.not_asked(approval.card.failure))
            is_covered = ending["status"] == "cancelled" and tool in self._allowed_for_session
            if not (is_covered or _is_allow(ending)):
                raise NoResult(results.not_allowed(ending))
            if approval.taker is not waiter:
                raise NoResult(results.TAKEN)
            if approval.card.seconds_since_ending <= hold.KEEP_SECONDS:
                return _allow_in(ending, arguments)

    def _ask(self, key: str, tool: str, arguments: Json) -> _Approval:
        card = self._cards.ask(
            {
                "permission": {"toolName": tool, "input": exact_json.as_shown(arguments)},
                "sessionRules": [f"{self._cards.server}: {tool[:200]}(*)"],
            }
        )
        approval = self._open[key] = _Approval(key, tool, card)
        card.following.add_done_callback(lambda _: self._on_ending(approval))
        return approval

    async def _wait(self, approval: _Approval, waiter: Hold) -> None:
        if approval.giving_up:
            approval.giving_up.cancel()
        approval.waiters.append(waiter)
        try:
            await waiter.wait([approval.card], results.WAITING_FOR_APPROVAL)
            # The newest call takes it, since the host may have given up on an older one without saying so.
            approval.taker = approval.taker or approval.waiters[-1]
            self._forget(approval)
        except asyncio.CancelledError:
            if approval.waiters == [waiter]:
                loop = asyncio.get_running_loop()
                approval.giving_up = loop.call_later(hold.AFTER_CANCEL_SECONDS, approval.card.withdraw)
            raise
        finally:
            approval.waiters.remove(waiter)

    def _on_ending(self, approval: _Approval) -> None:
        ending = approval.card.ending
        if ending is None or ending["status"] == "cancelled":
            return self._forget(approval)
        asyncio.get_running_loop().call_later(hold.KEEP_SECONDS, self._forget, approval)
        if _is_allow(ending) and ending["answer"].get("forSession"):
            self._allowed_for_session.add(approval.tool)
            for other in self._open.values():
                if other.tool == approval.tool:
                    other.card.withdraw()

    def _forget(self, approval: _Approval) -> None:
        if self._open.get(approval.key) is approval:
            del self._open[approval.key]


def _is_allow(ending: Json) -> bool:
    return (ending["status"], at(ending, "answer", "behavior")) == ("answered", "allow")


def _allow_in(ending: Json, arguments: Json) -> Allow:
    notes = (results.written(ending["answeredBy"], ending["note"]),) if ending["note"] else ()
    updated = at(ending, "answer", "updatedInput")
    edit = arguments if updated is None else exact_json.with_edits(arguments, updated)
    if exact_json.dumps(edit, sort_keys=True) == exact_json.dumps(arguments, sort_keys=True):
        return Allow(None, notes)
    return Allow(edit, (results.edited(ending["answeredBy"], edit), *notes))
