"""What a push service's reply means for the push and for its subscription."""

import time
from dataclasses import dataclass
from email.utils import parsedate_to_datetime

from askrelay_core.store.pushes import PushResult

_LONGEST_BACK_OFF_SECONDS = 60
_LONGEST_RETRY_AFTER_SECONDS = 86_400


@dataclass(frozen=True, slots=True)
class Verdict:
    result: PushResult
    status: int | None
    retry_seconds: float = 0


def judge(status: int | None, retry_after: str | None, failures: int) -> Verdict:
    """`status` is None if there was no reply. `failures` counts the tries that have failed in a row."""
    if status is None or status >= 500 or status in (406, 408, 429):
        back_off = min(2 ** min(failures, 16), _LONGEST_BACK_OFF_SECONDS)
        return Verdict("retrying", status, max(back_off, min(_seconds(retry_after), _LONGEST_RETRY_AFTER_SECONDS)))
    if 200 <= status < 300:
        return Verdict("delivered", status)
    if status in (404, 410):
        return Verdict("gone", status)
    return Verdict("unauthorized" if status in (401, 403) else "refused", status)


def _seconds(retry_after: str | None) -> float:
    try:
        if retry_after and not retry_after.strip().isdecimal():
            return parsedate_to_datetime(retry_after).timestamp() - time.time()
        return float(retry_after or 0)
    except ValueError:
        return 0
