"""How the commands word the last try to send to a destination or a callback."""

from types import SimpleNamespace

import pytest

from askrelay import callbacks, destinations


def last(result, status=None, reason=None):
    return {"at": "2026-01-31T09:12:40.118Z", "result": result, "status": status, "reason": reason}


@pytest.mark.parametrize(
    ("module", "result", "words"),
    [
        (callbacks, None, "nothing sent yet"),
        (callbacks, last("delivered", 200), "delivered at 2026-01-31T09:12Z"),
        (callbacks, last("failed", 302), "failed at 2026-01-31T09:12Z (HTTP 302, a redirect, which is never followed)"),
        (callbacks, last("failed", reason="timeout"), "failed at 2026-01-31T09:12Z (no reply in time)"),
        (destinations, None, "nothing sent yet"),
        (destinations, last("refused", 400, "No such chat"), "failed at 2026-01-31T09:12Z (400 No such chat)"),
        (destinations, last("retrying"), "failed at 2026-01-31T09:12Z (no reply), and is being retried"),
    ],
)
def test_a_last_result_says_when_and_why(module, result, words):
    assert module.last_result(SimpleNamespace(last=result, last_push=result)) == words
