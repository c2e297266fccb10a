"""Asks a question and waits for its ending, through any faults on the way."""

import time
import uuid
from contextlib import suppress
from datetime import datetime
from typing import NoReturn

import anyio

from askrelay_client.api_connection import ApiConnection, log
from askrelay_client.outcomes import Error, Json, Refused

# A wait is silent, and the most impatient proxies cut a silent request at 30 s.
WAIT_SECONDS = 25
_SECONDS_BETWEEN_WAITS = 0.25
_WITHDRAW_SECONDS = 3


async def ask_and_wait(api: ApiConnection, body: Json, patience: float) -> Json:
    """Returns the question once it has ended. If this is cancelled, it withdraws a question that has no key."""
    idempotency_key = str(uuid.uuid4())
    try:
        return await wait_for_ending(api, await post(api, body, idempotency_key, patience), patience)
    except anyio.get_cancelled_exc_class():
        if "key" not in body:
            await _withdraw(api, body, idempotency_key)
        raise


async def post(api: ApiConnection, body: Json, idempotency_key: str, patience: float) -> Json:
    try:
        question = await api.request(
            "POST", "/v1/questions", body=body, idempotency_key=idempotency_key, patience=patience
        )
    except Refused as error:
        if lacks_approvals(body, error):
            raise Refused("This askrelay server is too old to take approvals. Upgrade it.", "invalid") from None
        raise
    api.question_id = question["id"]
    if question.get("approvers", 1) < body.get("approvers", 1):
        await _refuse_old_server(api, "ask several approvers")
    if body.get("metadata") and "metadata" not in question:
        await _refuse_old_server(api, "keep metadata")
    if question.get("replayed"):
        log.warning(
            "This key had its reply at %s, so nobody was asked again. For a new decision, use a new key.",
            question["settledAt"],
        )
    return question


def lacks_approvals(body: Json, refusal: Refused) -> bool:
    """Says whether an ask was refused by the first release, which does not know `permission` and misses a question."""
    return "permission" in body and str(refusal).startswith("`question` is required")


async def wait_for_ending(api: ApiConnection, question: Json, patience: float) -> Json:
    first_seen, logged = time.time(), set[str]()
    if question["status"] == "pending":
        log.info("Waiting for %s to answer, until %s.", ", ".join(question["to"]), question["expiresAt"])
    while question["status"] == "pending":
        # This machine's clock may be wrong, so the deadline is worked out from the question's lifetime. It is
        # worked out each time, since the person can extend it.
        lifetime = datetime.fromisoformat(question["expiresAt"]) - datetime.fromisoformat(question["createdAt"])
        deadline, began = first_seen + lifetime.total_seconds(), time.monotonic()
        question = await api.request("GET", api.question_path, wait=WAIT_SECONDS, patience=patience, until=deadline)
        _log_replies(question, logged)
        if question["status"] == "pending":
            await pause_after_wait(began)
    return question


async def pause_after_wait(began: float) -> None:
    """Pauses if a wait has returned at once, as it does from a replica that is stopping."""
    await anyio.sleep(max(0, began + _SECONDS_BETWEEN_WAITS - time.monotonic()))


def _log_replies(question: Json, logged: set[str]) -> None:
    """Logs each reply on the card once. A caller that only waits has no other way to see that the person asked back."""
    for message in question.get("messages", ()):
        if message["id"] not in logged:
            logged.add(message["id"])
            log.warning("%s wrote, without answering: %s", message["from"], message["text"])


async def _refuse_old_server(api: ApiConnection, needed: str) -> NoReturn:
    """Withdraws a question from a server that has ignored a field on which the program relies."""
    with suppress(Error):
        await api.request("DELETE", api.question_path, patience=_WITHDRAW_SECONDS)
    message = f"This askrelay server is too old to {needed}, so this question does not count. Upgrade it."
    raise Refused(message, "invalid", api.question_id)


async def _withdraw(api: ApiConnection, body: Json, idempotency_key: str) -> None:
    with anyio.move_on_after(_WITHDRAW_SECONDS, shield=True), suppress(Error):
        # The ask may have arrived although its reply did not. Sending it again is the only way to learn its id.
        if api.question_id is None:
            await post(api, body, idempotency_key, patience=0)
        ended = await api.request("DELETE", api.question_path, patience=1)
        if ended["status"] == "cancelled":
            log.info("The question is withdrawn.")
        return
    if api.question_id:
        log.warning("The question %s could not be withdrawn, and stays until its deadline.", api.question_id)
