"""Answers the elicitations that a server sends as requests, as it does before revision 2026-07-28."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from askrelay.guard import forms, messages
from askrelay.guard.cards import Cards
from askrelay.guard.upstream import Received, Upstream
from askrelay.stdio.messages import INTERNAL_ERROR, result_reply
from askrelay_core.errors import AskrelayError

if TYPE_CHECKING:
    from askrelay.guard.card import Card

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class _Open:
    card: "Card"
    # The host's requests that were with the server when it asked, and have not been cancelled. Nothing says which of
    # them it is for.
    causes: set[object]


class Elicitations:
    def __init__(self, cards: Cards, upstream: Upstream, to_host: Callable[[Received], None]) -> None:
        self._cards, self._upstream, self._to_host = cards, upstream, to_host
        self._open: dict[object, _Open] = {}
        # The host's own `elicitation` capability.
        self.host_capability: object = None

    def may_delay(self, request_id: object) -> bool:
        return any(request_id in each.causes for each in self._open.values())

    def ask(self, received: Received, causes: set[object]) -> None:
        # A server that has restarted numbers its requests anew.
        self.cancel(received.message["id"])
        try:
            card = self._cards.ask(forms.question_for(received.message.get("params")))
        except (AskrelayError, OSError) as error:
            return self._do_without_inbox(received, str(error))
        self._open[received.message["id"]] = _Open(card, causes)
        card.following.add_done_callback(lambda _: self._on_ending(received, card))

    def cancel(self, elicitation_id: object) -> bool:
        """Withdraws an elicitation that its server has cancelled. Returns False if the id is not one of those."""
        found = self._open.pop(elicitation_id, None)
        if found:
            found.card.withdraw()
        return found is not None

    def on_given_up(self, request_id: object) -> None:
        """Withdraws the elicitations that can only have been for requests that were cancelled or have failed."""
        for each in self._open.values():
            if each.causes == {request_id}:
                each.card.withdraw()
            each.causes.discard(request_id)

    def _on_ending(self, received: Received, card: "Card") -> None:
        request = received.message
        found = self._open.get(request["id"])
        if found is None or found.card is not card:
            return
        del self._open[request["id"]]
        if card.ending:
            self._upstream.send(result_reply(request["id"], forms.result_of(request.get("params"), card.ending)))
        else:
            self._do_without_inbox(received, card.failure)

    def _do_without_inbox(self, received: Received, cause: str) -> None:
        request = received.message
        log.warning(forms.not_shown(cause))
        if forms.host_can_show(request.get("params"), self.host_capability):
            self._to_host(received)
        else:
            self._upstream.send(messages.error(request["id"], INTERNAL_ERROR, forms.not_shown(cause)))
