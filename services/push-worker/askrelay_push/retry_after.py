"""Reads a reply's Retry-After header."""

import time
from email.utils import parsedate_to_datetime


def seconds_to_wait(retry_after: str | None) -> float:
    """Read a Retry-After header, which holds seconds or a date. Anything else counts as no wait."""
    try:
        if retry_after and not retry_after.strip().isdecimal():
            return parsedate_to_datetime(retry_after).timestamp() - time.time()
        return float(retry_after or 0)
    except (ValueError, OverflowError):
        return 0
