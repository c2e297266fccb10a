"""Makes the guard's cards, says on each which server and agent it is for, and withdraws them all at the end."""

import asyncio
import re
from typing import TYPE_CHECKING

from askrelay.guard.exact_json import Json
from askrelay.guard.options import GuardOptions
from askrelay.guard.upstream import Upstream
from askrelay.stdio.start import folder_name
from askrelay_core.errors import SetupError

if TYPE_CHECKING:
    from askrelay.guard.card import Card
    from askrelay.guard.inbox import Inbox

_WITHDRAW_SECONDS = 3
_NAME_LENGTH = 64
# This leaves room for the server in the agent's name.
_FOLDER_LENGTH = 30


class Cards:
    def __init__(self, options: GuardOptions, upstream: Upstream) -> None:
        self._options, self._upstream = options, upstream
        self._inbox: Inbox | None = None
        self._open: set[Card] = set()
        self.is_closed = False
        # What the host calls itself.
        self.client: str | None = None

    @property
    def inbox(self) -> "Inbox":
        """Raises AskrelayError or OSError if askrelay's settings cannot be read."""
        if self._inbox is None:
            # It is imported only now, so that a guard that asks nothing never loads an HTTP client.
            from askrelay.guard.inbox import Inbox

            self._inbox = Inbox(self._options)
        return self._inbox

    @property
    def server(self) -> str:
        return _as_name(self._upstream.name or self._upstream.label)

    def ask(self, ask: Json) -> "Card":
        """Raises SetupError once the guard is stopping."""
        from askrelay.guard.card import Card

        if self.is_closed:
            raise SetupError("The guard is stopping.")
        agent = self._options.name or " · ".join(filter(None, [(folder_name() or "")[:_FOLDER_LENGTH], self.server]))
        origin = f"MCP server: {self.server}" + (f" ({self._upstream.label})" if self._upstream.name else "")
        origin += f"\nHost: {_as_name(self.client)}" if self.client else ""
        context = "\n\n".join(filter(None, [ask.get("context"), origin]))
        card = Card(self.inbox, agent, ask | {"context": context})
        self._open.add(card)
        card.following.add_done_callback(lambda _: self._open.discard(card))
        return card

    async def close(self) -> None:
        self.is_closed = True
        for card in self._open:
            card.withdraw()
        if self._open:
            await asyncio.wait([card.following for card in self._open], timeout=_WITHDRAW_SECONDS)


def _as_name(claimed: str) -> str:
    """Cuts a name that a program gave itself to a few words, which can make neither a link nor a line of their own."""
    return re.sub(r"[^\w .@/:-]+", " ", claimed[:_NAME_LENGTH]).strip()
