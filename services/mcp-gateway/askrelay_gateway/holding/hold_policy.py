"""Decides how long a call may be held.

Each hold that runs out costs the model a turn, so holds are long. But a host that gives up on a call cancels it, which
withdraws the question, so a hold must end before the host's own timeout.
"""

import math
from typing import NamedTuple

from askrelay_core import limits
from askrelay_core.clock import parse_seconds
from askrelay_core.errors import BadRequest

# Most hosts give up after 60 s.
SHORT_HOLD_SECONDS = 50.0
# A held call sends a heartbeat this often, which is half of the silence after which hosts and proxies give up.
HEARTBEAT_SECONDS = 30.0
# Heartbeats fall on a multiple of this, so that many share a timer.
HEARTBEAT_GRID_SECONDS = 0.25
# The end of a hold that is long enough falls on a multiple of this, so that many share a trip to the store too.
_END_GRID_SECONDS, _ON_GRID_FROM_SECONDS = 0.5, 30
# An approval expires this long before its host's timeout, so that the host still receives the deny.
APPROVAL_MARGIN_SECONDS = 10


class HostLimit(NamedTuple):
    hold_seconds: float
    # The host times out on silence, so this hold is safe only in a call that lets us send progress.
    needs_progress: bool = False


HOST_LIMITS = {
    "claude-code": HostLimit(math.inf, needs_progress=True),
    "codex-mcp-client": HostLimit(280),
    "crush": HostLimit(math.inf),
    "gemini-cli-mcp-client": HostLimit(570),
    "opencode": HostLimit(math.inf, needs_progress=True),
}


def keeps_its_session(client: str | None) -> bool:
    """Says whether a client's session ends only when its agent has gone. Some frameworks open one for each call."""
    return (client or "").lower() in HOST_LIMITS


def end_of_hold(start: float, seconds: float) -> float:
    """Returns when a hold ends. It may be early, but never late, since its host may give up just after it."""
    end = start + seconds
    return end - end % _END_GRID_SECONDS if _ON_GRID_FROM_SECONDS <= seconds < math.inf else end


def read_hold(text: str, parameter: str = "hold") -> float | None:
    """Parses a URL's `hold` into seconds, which are infinite for `deadline`. Raises BadRequest."""
    text = text.strip().lower()
    try:
        return None if not text else math.inf if text == "deadline" else parse_seconds(text)
    except ValueError:
        raise BadRequest(
            f"`{parameter}` in the URL must be a number of seconds, or `deadline`: ?{parameter}=240"
        ) from None


class HoldPolicy(NamedTuple):
    """What decides the length of one call's hold.

    `requested` is `?hold=`, and is infinite for `deadline`. `configured` is ASKRELAY_HOLD_SECONDS.
    """

    requested: float | None
    configured: float | None = None
    client: str | None = None
    has_progress: bool = False
    # The client is on revision 2026-07-28, where no call can be resumed and closing a call cancels it.
    sessionless: bool = False

    @property
    def until_deadline(self) -> bool:
        """Whether the caller waits until the question has ended, and must never be told `pending`."""
        return self.requested == math.inf

    def seconds(self, *, asking: bool) -> float:
        chosen = self.configured if self.requested is None else self.requested
        if chosen is None:
            chosen = self._safe_for_host()
        # If a sessionless ask breaks, its agent has no id to come back with, so return `pending` and the id early.
        if asking and self.sessionless and not self.until_deadline:
            return min(chosen, SHORT_HOLD_SECONDS)
        return chosen

    @property
    def approval_timeout_ms(self) -> int:
        if self.until_deadline:
            return limits.DAY_MS
        seconds = SHORT_HOLD_SECONDS if self.requested is None else self.requested - APPROVAL_MARGIN_SECONDS
        return min(max(round(seconds * 1000), limits.MIN_TIMEOUT_MS), limits.MAX_TIMEOUT_MS)

    def _safe_for_host(self) -> float:
        host = HOST_LIMITS.get((self.client or "").lower())
        if host is None or (host.needs_progress and not self.has_progress):
            return SHORT_HOLD_SECONDS
        return host.hold_seconds
