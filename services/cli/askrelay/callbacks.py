"""How the commands word a token's callback and its last result."""

from collections.abc import Sequence

from askrelay.tables import echo_table, format_last_result
from askrelay_core import views
from askrelay_core.store.callbacks import CallbackRecord

_FAULTS: dict[views.CallbackFault | None, str] = {
    "timeout": "no reply in time",
    "unreachable": "no connection",
    "tls": "TLS failed, or its certificate is not trusted",
    "broken": "the connection broke",
    "unreadable": "the object store could not be read",
}


def last_result(callback: CallbackRecord) -> str:
    return format_last_result(callback.last, _cause)


def _cause(last: views.LastCallback) -> str:
    status = last["status"]
    redirect = ", a redirect, which is never followed" * (status in range(300, 400))
    return f"HTTP {status}{redirect}" if status else _FAULTS[last["reason"]]


def echo_callbacks(callbacks: Sequence[CallbackRecord]) -> None:
    rows = [("NAME", "CALLBACK", "WAITING", "FAILED", "LAST RESULT")]
    for each in callbacks:
        name = each.token.name + " (revoked)" * each.is_revoked
        rows.append((name, each.label, str(each.waiting), str(each.failed), last_result(each)))
    echo_table(rows)
