"""What a new question and a new notice share: the limits on them, and the errors for a refusal."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Literal, Protocol, TypeVar

from askrelay_core import errors
from askrelay_core.identity import Agent, digest, name_key
from askrelay_core.settings import Settings
from askrelay_core.sizes import format_size
from askrelay_core.store.connection import PATIENCE_SECONDS, Connection
from askrelay_core.store.files import unknown_file
from askrelay_core.store.rows import encode
from askrelay_core.store.scripts.asking import AskReply
from askrelay_core.store.scripts.shared import AdmissionArguments, Refusal

_SPARE_SECONDS = 0.5


class _Refusable(Protocol):
    @property
    def refusal(self) -> Refusal | None: ...


Reply = TypeVar("Reply", bound=_Refusable)


async def admit(
    connection: Connection,
    settings: Settings,
    action: Literal["ask", "notify"],
    agent: Agent,
    to: str | None,
    content: object,
    idempotency_key: str | None,
    run: Callable[[AdmissionArguments], Awaitable[Reply]],
) -> Reply:
    """Calls `run`, which stores a question or a notice, and raises the error for its refusal if it has one.

    `content` goes into the fingerprint, which tells a retry from another request. `action` goes into the digest of
    the Idempotency-Key, so that an ask and a notice can use the same one.
    """
    recipient = name_key(to) if to else None
    give_up_at = time.time() + PATIENCE_SECONDS
    try:
        # The connection must give up first, since only it knows whether the script may have run.
        async with asyncio.timeout(PATIENCE_SECONDS + _SPARE_SECONDS):
            while True:
                arguments = AdmissionArguments(
                    token=agent.token.id,
                    secret=agent.token.unchecked,
                    to=recipient,
                    not_after=connection.store_time(give_up_at),
                    max_per_minute=settings.max_asks_per_minute,
                    max_bytes=settings.max_bytes_per_token,
                    retry=digest(encode([action, agent.token.id, idempotency_key])) if idempotency_key else None,
                    fingerprint=digest(encode([content, recipient])),
                )
                reply = await run(arguments)
                if reply.refusal is None:
                    return reply
                # While there is time left, `late` only means that our idea of the store's clock was stale.
                if reply.refusal.outcome != "late" or time.time() >= give_up_at:
                    raise _error_for(reply.refusal, to, settings)
    except TimeoutError:
        raise errors.ReplyLost from None


def raise_if_not_asked(reply: AskReply, approvers: int, settings: Settings) -> None:
    """Raises the error for a refusal that only a question can get."""
    match reply.outcome:
        case "key_conflict":
            raise errors.Conflict(
                f"`key` already names the question {reply.earlier_id}, which has other arguments. "
                "Use a new key, or wait for that question by its id."
            )
        case "too_many":
            raise errors.OverLimit(
                f"This token is at its limit of {settings.max_pending_per_token:,} pending questions "
                "(ASKRELAY_MAX_PENDING_PER_TOKEN). Wait for an answer, or cancel one."
            )
        case "too_few":
            raise errors.Invalid(
                f"This question needs a yes from {approvers} different people, and only {reply.people} "
                f"could answer it, as {', '.join(reply.names)}. Name a large enough group in `to`, "
                "or have an admin add people."
            )
        case "session_ended":
            raise errors.SessionEnded


def _error_for(refusal: Refusal, to: str | None, settings: Settings) -> errors.AskrelayError:
    match refusal.outcome:
        case "bad_recipient" if not (refusal.valid.names or refusal.valid.more):
            return errors.Invalid(
                "This token can ask nobody: the names that it was made for are removed, or are empty groups. "
                "An admin can fill the group, or make a new token."
            )
        case "bad_recipient" if refusal.empty_group:
            return errors.Invalid(
                f"The group {refusal.empty_group!r} has no members. Valid names for `to`: {refusal.valid.in_words()}."
            )
        case "bad_recipient":
            return errors.Invalid(
                f"`to` names {to!r}, who is unknown or whom this token may not ask. "
                f"Valid names: {refusal.valid.in_words()}. Leave `to` out for the default."
            )
        case "too_fast":
            return errors.OverLimit(
                f"This token is at its limit of {settings.max_asks_per_minute:,} questions and notices a minute "
                f"(ASKRELAY_MAX_ASKS_PER_MINUTE). Try again in {refusal.wait_ms // 1000 + 1} s."
            )
        case "retry_conflict":
            return errors.Conflict(
                f"This Idempotency-Key was used for {refusal.earlier_id}, with other arguments. "
                "Give each request its own."
            )
        case "over_share" if refusal.needed_bytes > refusal.max_bytes:
            return errors.TooLarge(
                f"This would take {format_size(refusal.needed_bytes)} of askrelay's store, and a token may hold "
                f"{format_size(refusal.max_bytes)} in all (ASKRELAY_MAX_BYTES_PER_TOKEN). Send less text."
            )
        case "over_share":
            return errors.OverShare(
                f"This token holds {format_size(refusal.held_bytes)} of askrelay's store, and has no room for this in "
                f"its share of {format_size(refusal.max_bytes)} (ASKRELAY_MAX_BYTES_PER_TOKEN). Its ended questions "
                "and notices count too, as do its owner's other tokens. "
                "An admin can raise the limit, or erase those with `askrelay purge`."
            )
        case "file_gone":
            return unknown_file()
        case "full":
            return errors.StoreFull()
        case "unauthorized":
            return errors.Unauthorized()
        case "token_expired":
            return errors.TokenExpired()
        case "late":
            return errors.StoreAway()
