"""How the commands word a destination and its last result."""

from askrelay.tables import format_last_result
from askrelay_core import views
from askrelay_core.push.destination import APPRISE
from askrelay_core.store.destinations import DestinationRecord

# A worker looks for work every second.
NO_WORKER_MS = 4_000


def describe(destination: DestinationRecord) -> str:
    """Returns where a destination is. An Apprise label names its service, and a chat's is only an account's name."""
    if destination.channel == APPRISE:
        return destination.label
    return f"{destination.channel.capitalize()} {destination.label}"


def last_result(destination: DestinationRecord) -> str:
    last = destination.last_push
    is_retrying = last is not None and last["result"] == "retrying"
    return format_last_result(last, _cause) + ", and is being retried" * is_retrying


def _cause(last: views.LastPush) -> str:
    return " ".join(str(part) for part in (last["status"], last["reason"]) if part) or "no reply"


def is_unattended(destination: DestinationRecord) -> bool:
    """Says whether it has been due for so long that no push worker can be sending on its channel."""
    return destination.overdue_ms > NO_WORKER_MS
