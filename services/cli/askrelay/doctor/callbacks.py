"""Checks tokens' callbacks."""

import shlex

from askrelay.callbacks import last_result
from askrelay.destinations import NO_WORKER_MS
from askrelay.doctor.findings import Finding, fault, note, ok
from askrelay_core.store.callbacks import CallbackRecord


def check_callback(callback: CallbackRecord) -> Finding:
    name = f"The callback of {'the revoked token ' * callback.is_revoked}{callback.token.name}"
    resend = f"`askrelay token callback {shlex.quote(callback.token.name)} --resend`"
    if callback.waiting and callback.overdue_ms > NO_WORKER_MS:
        text = f"{name} is due, and no push worker has taken it."
        return fault("callbacks", text, "Start a push worker of this version.")
    if callback.is_failing or callback.failed:
        counts = f"Endings waiting: {callback.waiting:,}. Given up on: {callback.failed:,}."
        text = f"{name} has not had every ending. Its last result: {last_result(callback)}. {counts}"
        return fault("callbacks", text, f"Check the receiver at {callback.label}, and then run {resend}.")
    if callback.last is None:
        return note("callbacks", f"{name} has been sent nothing yet.", "Ask a question with that token, and answer it.")
    return ok("callbacks", f"{name} is up to date. Its last result: {last_result(callback)}.")
