"""Tokens' callbacks: what an admin does to one, and what a worker does to send its queue."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from pydantic_core import from_json

from askrelay_core import callbacks, errors, views
from askrelay_core.clock import rfc3339
from askrelay_core.identity import COMMAND, Actor, Token, checked_token_name, name_key
from askrelay_core.questions.model import Lacks
from askrelay_core.store.audit import new_change_id
from askrelay_core.store.bodies import Bodies, Unreadable
from askrelay_core.store.connection import Connection
from askrelay_core.store.messages import Messages
from askrelay_core.store.rows import encode, question_from
from askrelay_core.store.scripts import callbacks as scripts
from askrelay_core.store.scripts.callbacks import ClaimedEnding as ClaimedEnding
from askrelay_core.store.scripts.shared import ActorArguments

# A worker that has not finished a try in this time is assumed dead, and another takes over.
LEASE_SECONDS = 20


@dataclass(frozen=True, slots=True)
class CallbackRecord:
    token: Token
    label: str
    waiting: int
    failed: int
    last: views.LastCallback | None
    # The token is gone, and its callback goes once nothing waits.
    is_revoked: bool
    # For how long it has been due with no worker looking at it.
    overdue_ms: int

    @property
    def is_failing(self) -> bool:
        return bool(self.waiting and self.last and self.last["result"] != "delivered")

    def view(self) -> views.Callback:
        return {"label": self.label, "waiting": self.waiting, "failed": self.failed, "last": self.last}


async def read_callbacks(connection: Connection) -> list[CallbackRecord]:
    rows = sorted((await scripts.list_callbacks(connection)).callbacks, key=lambda row: name_key(row.name))
    return [
        CallbackRecord(
            Token(row.token, row.name), row.label, row.waiting, row.failed, _last(row.last), row.is_revoked, row.overdue
        )
        for row in rows
    ]


def _last(text: str | None) -> views.LastCallback | None:
    if not text:
        return None
    last = from_json(text)
    status = int(last["status"]) if "status" in last else None
    return {"at": rfc3339(int(last["at"])), "result": last["result"], "status": status, "reason": last.get("reason")}


class Callbacks:
    def __init__(self, connection: Connection, bodies: Bodies, messages: Messages) -> None:
        self._connection = connection
        self._bodies = bodies
        self._messages = messages

    async def all(self) -> list[CallbackRecord]:
        return await read_callbacks(self._connection)

    async def named(self, name: str) -> CallbackRecord | None:
        """Returns the callback of a token, or else of a revoked one of that name."""
        found = [
            record for record in await self.all() if name_key(record.token.name) == name_key(checked_token_name(name))
        ]
        return min(found, key=lambda record: record.is_revoked, default=None)

    async def set(self, name: str, url: str, by: Actor = COMMAND) -> str:
        """Gives a token a callback, or its callback a new address. Returns the new secret."""
        address, secret = callbacks.read_address(url), callbacks.new_secret()
        reply = await scripts.set_callback(
            self._connection,
            name_key=name_key(checked_token_name(name)),
            url=address.url,
            label=address.label,
            secret=secret,
            change_id=new_change_id(),
            actor=ActorArguments.of(by),
        )
        if reply.outcome == "missing":
            raise errors.no_token(name)
        return secret

    async def remove(self, name: str, by: Actor = COMMAND) -> None:
        """Removes a token's callback. The endings that it has yet to get are never sent."""
        await self._run_to_the_end(scripts.remove_callback, name, by)

    async def resend(self, name: str, by: Actor = COMMAND) -> None:
        """Gives the failed endings three more days, and has them sent at once with all that wait."""
        await self._run_to_the_end(scripts.resend_callbacks, name, by)

    async def claim(self) -> tuple[list[ClaimedEnding], float | None]:
        """Leases what is due. Also returns the seconds until more is, or None if no token has a callback."""
        claims, wait_ms = await scripts.claim_callbacks(self._connection, lease=LEASE_SECONDS * 1000)
        return claims, None if wait_ms is None else wait_ms / 1000

    async def message(self, claim: ClaimedEnding) -> tuple[str, bytes]:
        """Returns a post's `webhook-id` and its body. Raises Unreadable if a later try may have more to send."""
        question = await self._bodies.needing(question_from(claim.question, claim.bulk), Lacks.ANSWER)
        try:
            question = await self._bodies.needing(question, Lacks.BULK)
        except Unreadable as error:
            if error.question.unavailable != "lost":
                raise
            question = error.question
        data: dict[str, object] = {**question.view_for_token()}
        if question.thread_version and (
            replies := await self._messages.show_replies(claim.id, Token(claim.token, claim.name), after_wait=False)
        ):
            data["messages"] = [reply.view() for reply in replies]
        # A restore can make a question pending again, and its second ending must not pass for a repeat of the first.
        message_id = f"msg_{question.id}_{question.settled_at}"
        return message_id, encode({"type": "question.ended", "timestamp": data["settledAt"], "data": data}).encode()

    async def finish(self, claim: ClaimedEnding, tried: callbacks.Try) -> bool:
        """Records a try, and returns whether more waits for that callback."""
        finished = await scripts.finish_callback(
            self._connection,
            token=claim.token,
            id=claim.id,
            claimed_at=claim.claimed_at,
            lapses_at=claim.lapses_at,
            result=tried.result(claim.waited),
            status=tried.status,
            reason=tried.fault,
            was_sent=tried.fault != "unreadable",
            retry_in=callbacks.back_off_ms(claim.tries),
            pause=tried.pause_ms,
        )
        return finished.has_more

    async def _run_to_the_end(self, step: Callable[..., Awaitable[scripts.Progress]], name: str, by: Actor) -> None:
        key, change_id, outcome = name_key(checked_token_name(name)), new_change_id(), "more"
        while outcome == "more":
            (outcome,) = await step(self._connection, name_key=key, change_id=change_id, actor=ActorArguments.of(by))
        if outcome == "missing":
            raise errors.no_token(name)
        if outcome == "no_callback":
            message = f"The token {name!r} has no callback. `askrelay token list` shows which have one."
            raise errors.NotFound(message, errors.Cause.NO_CALLBACK, name=name)
