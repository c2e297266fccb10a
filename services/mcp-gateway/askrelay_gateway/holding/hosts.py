"""How long a call may be held.

Each hold that runs out costs the model a turn, so holds are long. But a host that gives up on a call
cancels it, which withdraws the question, so they end before the host's own limit.
"""

import math
from dataclasses import dataclass

# Most hosts give up after 60 s.
SHORT_HOLD_SECONDS = 50.0


@dataclass(frozen=True, slots=True)
class Host:
    hold_seconds: float
    # Its limit is on silence, so the hold is safe only in a call that lets us send progress.
    needs_progress: bool = False


HOSTS = {
    "claude-code": Host(math.inf, needs_progress=True),
    "codex-mcp-client": Host(280),
    "crush": Host(math.inf),
    "gemini-cli-mcp-client": Host(570),
    "opencode": Host(math.inf, needs_progress=True),
}


@dataclass(frozen=True, slots=True)
class HoldRule:
    """`requested` is `?hold=`, infinite for `deadline`. `configured` is ASKRELAY_HOLD_SECONDS."""

    requested: float | None
    configured: float | None
    client: str | None
    has_progress: bool
    # Revision 2026-07-28: nothing can be resumed, and closing a call cancels it.
    sessionless: bool

    @property
    def blocks(self) -> bool:
        """The caller expects an ending, and never `pending`."""
        return self.requested == math.inf

    def seconds(self, *, asking: bool) -> float:
        chosen = next(s for s in (self.requested, self.configured, self._safe_for_host()) if s is not None)
        # If such a call breaks, its agent has no id to come back with, so hand the id over early.
        if asking and self.sessionless and not self.blocks:
            return min(chosen, SHORT_HOLD_SECONDS)
        return chosen

    def _safe_for_host(self) -> float:
        host = HOSTS.get((self.client or "").lower())
        if host is None or (host.needs_progress and not self.has_progress):
            return SHORT_HOLD_SECONDS
        return host.hold_seconds
