"""Resume tickets. A held call's SSE event id carries all that another replica needs to take the call over."""

import time
from functools import lru_cache
from typing import NamedTuple, Self

from mcp_types.version import is_version_at_least

from askrelay_core.access_tokens import read_access_token
from askrelay_core.errors import BadRequest
from askrelay_core.identity import digest
from askrelay_core.messages import Reader
from askrelay_core.signing import sign, verify
from askrelay_core.store.asking import HoldRequest
from askrelay_gateway.holding.ask_service import HeldCall
from askrelay_gateway.tools.results import Ignored


class CallRequest(NamedTuple):
    """The `tools/call` request that a stream replies to."""

    request_id: str | int
    progress_token: str | int | None
    revision: str

    @property
    def needs_a_message(self) -> bool:
        """Whether the event id needs a log message to carry it, since older clients fail on an event with no data."""
        return self.progress_token is None and _predates_empty_events(self.revision)


@lru_cache(16)
def _predates_empty_events(revision: str) -> bool:
    return not is_version_at_least(revision, "2025-11-25")


class ResumeTicket(NamedTuple):
    """What resumes a held call. An event id is `EVENT-NUMBER.SIGNED-TICKET`."""

    call_request: CallRequest
    held: HeldCall

    def signed(self, signing_key: str, secret: str | None) -> str:
        call_request, held, hold = self.call_request, self.held, self.held.hold
        fields = [
            [call_request.request_id, call_request.progress_token, call_request.revision],
            [hold.token_id, hold.until, hold.session, hold.call],
            held.question_id,
            held.expires_at,
            held.resume_on_drain,
            # The seconds that are left, for `askrelay stdio`, whose clock may differ from ours.
            round(hold.until - time.time(), 1),
            held.ignored,
            held.until_deadline,
            [hold.reader.mailbox, hold.reader.receipt],
        ]
        return sign(signing_key, _binding(secret), fields)

    @classmethod
    def read(cls, signing_key: str, secret: str | None, event_id: str) -> tuple[Self, int]:
        number, _, signed = event_id.partition(".")
        fields = verify(signing_key, _binding(secret), signed)
        if fields is None or not (number.isdecimal() and len(number) < 10):
            # This is not a 404, which would tell the client that its session has ended.
            raise BadRequest("Last-Event-ID names no call of this token. Call wait_for_answer with the question's id.")
        # A later version may add fields.
        call_request, hold, question_id, expires_at, resume_on_drain, *later = fields
        # The ticket proves only that the secret was good when the call began.
        unchecked = None if secret is None else digest(secret)
        held = HeldCall(question_id, HoldRequest(*hold[:4])._replace(unchecked=unchecked), expires_at, resume_on_drain)
        if len(later) > 1 and later[1]:
            held = held._replace(ignored=Ignored(*later[1]))
        if len(later) > 2 and later[2]:
            held = held._replace(until_deadline=True)
        if len(later) > 3:
            mailbox, receipt = later[3]
            held = held._replace(hold=held.hold._replace(reader=Reader(mailbox, receipt, repeats=True)))
        return cls(CallRequest(*call_request[:3]), held), int(number)


def _binding(secret: str | None) -> str:
    # A ticket is tied to the token's secret, so that it can be checked while the store is unreachable. An OAuth
    # host may have refreshed its secret since the call began, so there it is tied to the part that stays the same.
    access = read_access_token(secret)
    return f"resume family {access.family}" if access else f"resume {digest(secret or '')}"
