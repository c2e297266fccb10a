"""What agents do to questions: ask, wait, cancel, and end their session."""

import asyncio
import json
import math
import time
from collections.abc import Awaitable, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal, NamedTuple

from askrelay_core import errors
from askrelay_core.identity import Actor, Agent, Token, digest
from askrelay_core.messages import NO_READER, Reader
from askrelay_core.questions.approvers import with_floor
from askrelay_core.questions.model import Ask, Lacks, Question, Reason
from askrelay_core.settings import Settings
from askrelay_core.store.admission import admit, raise_if_not_asked
from askrelay_core.store.batching import Batcher, together_or_alone
from askrelay_core.store.bodies import Bodies
from askrelay_core.store.connection import Argument, Connection
from askrelay_core.store.files import Files
from askrelay_core.store.rows import audit_gist, encode, fingerprint_parts, question_body, question_from
from askrelay_core.store.scripts import asking as scripts
from askrelay_core.store.scripts.shared import ActorArguments, AdmissionArguments, Row

# A waiting call must renew its lease this often, and its own record every third time (lua/lib/waiting.lua).
LEASE_RENEWAL_SECONDS, ROUNDS_PER_CALL_RENEWAL = 5.0, 3
# When Redis has just restarted, a gateway that is alive looks dead until it has subscribed again.
_RESUBSCRIBE_SECONDS = 1.0


class HoldRequest(NamedTuple):
    """What the store needs to know to hold one call."""

    token_id: str
    # When the hold ends, as a `time.time()` value. It is infinite for a hold that lasts until the deadline.
    until: float
    session: str | None = None
    call: str | None = None
    # As in Token: the digest of a secret that the script must check.
    unchecked: str | None = None
    # GATEWAY:NUMBER, for a call whose agent may not have the question's id yet (lua/lib/holders.lua).
    holder: str | None = None
    reader: Reader = NO_READER

    def checked(self) -> "HoldRequest":
        """Returns the request for later checks, once a script has accepted the secret and recorded the holder."""
        return HoldRequest(self.token_id, self.until, self.session, self.call, None, None, self.reader)


# A question's id, and a call that waits for it.
Wait = tuple[str, HoldRequest]


class Held(NamedTuple):
    """The question is pending, and the call should now wait for it."""

    expires_at: int


class AskResult(NamedTuple):
    """A question as its agent finds it, after an ask or at the start of a hold."""

    question: Question
    # The question is pending, and the call should now wait for it.
    held: bool
    # The agent's `key` led to an answer that it had already received.
    replayed: bool = False
    # The host has already cancelled this call.
    call_cancelled: bool = False


class Watched(NamedTuple):
    # The waiters that should stop, by index, each with its question or the reason for none.
    finished: dict[int, Question | Literal["missing", "call_cancelled"]]
    # The questions whose endings they will get. Pass these to `collect`.
    to_collect: list[str]


def unknown_question(question_id: str) -> errors.NotFound:
    return errors.NotFound(
        f"There is no question with the id {question_id} for this token. Use the id that its ask returned."
    )


def _with_mail(row: Row, has_mail: bool) -> Question:
    question = question_from(row)
    return question._replace(has_mail=True) if has_mail else question


class Asking:
    def __init__(self, connection: Connection, settings: Settings, bodies: Bodies, files: Files) -> None:
        self._files = files
        self._connection = connection
        self._bodies = bodies
        self._settings = settings
        self._holds: Batcher[Wait, scripts.HoldReply] = Batcher(partial(together_or_alone, self._start_holds))

    async def ask(
        self,
        question_id: str,
        ask: Ask,
        agent: Agent,
        hold: HoldRequest | None,
        idempotency_key: str | None = None,
        patience_ms: int | None = None,
        reader: Reader = NO_READER,
    ) -> AskResult:
        """Stores a question as `question_id`, unless a key or a broken call leads to an earlier one.

        If the call breaks before its agent has the id, the question ends after `patience_ms` with nobody waiting.
        """
        holder = hold.holder if hold else None
        # An Idempotency-Key says which request this is, and an approval's deadline belongs to its own call.
        may_rejoin = holder and not (idempotency_key or ask.fixed_deadline)
        asker = [agent.token.id, agent.name, agent.client, agent.session, ask.timeout_ms]
        files = await self._files.gather(agent.token, ask.attachments)
        content = replace(ask.content, attachments=files.views) if files.ids else ask.content
        also_compared = [["attachments", files.fingerprint]] if files.ids else []
        # An ask that got an earlier one's metadata back would carry on the wrong piece of work.
        if ask.metadata is not None:
            also_compared.append(["metadata", json.dumps(ask.metadata, sort_keys=True)])
        rejoin = False

        # The annotation is quoted, or Python would build it again on every ask.
        def run(admission: AdmissionArguments) -> "Awaitable[scripts.AskReply]":
            body, bulk = question_body(question_id, content, agent)
            return scripts.ask(
                self._connection,
                admission=admission,
                id=question_id,
                body=body,
                bulk=bulk,
                files=files.ids,
                metadata=None if ask.metadata is None else encode(ask.metadata),
                approvers=content.approvers if content.approvers > 1 else None,
                gist=audit_gist(content, agent.card()),
                is_default_timeout=ask.usual_timeout and not ask.fixed_deadline,
                priority=None if content.priority == "normal" else content.priority,
                remind_before=None if content.priority == "low" else self._settings.remind_before,
                timeout=ask.timeout_ms if ask.fixed_deadline else max(ask.timeout_ms, self._settings.min_timeout),
                fixed=ask.fixed_deadline,
                mark=ask.mark,
                max_pending=self._settings.max_pending_per_token,
                key=digest(encode([agent.token.id, agent.name, ask.key])) if ask.key else None,
                kept=ask.kept,
                hold=hold is not None,
                session=agent.session,
                call=hold.call if hold else None,
                held_until=self._held_until(hold) if hold else None,
                holder=holder,
                patience=patience_ms,
                asker=encode(asker) if may_rejoin else None,
                rejoin=rejoin,
                reader=reader,
            )

        def send() -> "Awaitable[scripts.AskReply]":
            compared = fingerprint_parts(content, ask.key) + also_compared
            return admit(self._connection, self._settings, "ask", agent, ask.to, compared, idempotency_key, run)

        reply = await send()
        if reply.outcome == "below_floor":
            content = with_floor(content, reply.people)
            reply = await send()
        if reply.outcome == "broken_duplicate":
            await asyncio.sleep(_RESUBSCRIBE_SECONDS)
            rejoin = True
            reply = await send()
        raise_if_not_asked(reply, content.approvers, self._settings)
        question = await self.with_answer(_with_mail(reply.question, reply.has_mail))
        return AskResult(question, reply.outcome == "held", reply.replayed)

    async def hold(self, question_id: str, hold: HoldRequest, linger: float = 0) -> Held | AskResult:
        """Starts a hold, or returns the question if there is nothing to wait for.

        It waits up to `linger` seconds for other holds, with which it then shares one script.
        """
        reply = await self._holds.submit((question_id, hold), linger)
        if reply.outcome == "held":
            return Held(reply.expires_at)
        if reply.outcome == "missing":
            raise unknown_question(question_id)
        question = await self.with_answer(_with_mail(reply.question, reply.has_mail))
        return AskResult(question, held=False, call_cancelled=reply.outcome == "call_cancelled")

    async def _start_holds(self, waiters: list[Wait]) -> list[scripts.HoldReply]:
        replies: list[scripts.HoldReply] = []
        while rest := waiters[len(replies) :]:
            replies += (await scripts.hold(self._connection, waiters=self._encoded(rest))).replies
        return replies

    async def read(self, question_id: str, token: Token) -> Question:
        """Returns the whole question. If it has ended, its agent now counts as having received the ending.

        While the object store is away, a question whose answer is in Redis comes without what is not, and says so.
        """
        reply = await scripts.read_own_question(
            self._connection, id=question_id, token=token.id, secret=token.unchecked
        )
        if reply.outcome == "missing":
            raise unknown_question(question_id)
        question = await self.with_answer(question_from(reply.question, reply.bulk))
        return await self._bodies.wanting(question, Lacks.BULK)

    async def page(
        self, token: Token, index: Literal["pending", "settled"], limit: int, cursor: str | None
    ) -> tuple[list[Question], str | None]:
        """Returns a page of a token's questions and the next cursor. That does not count as receiving their endings."""
        page = await scripts.list_own_questions(
            self._connection, token=token.id, secret=token.unchecked, index=index, limit=limit, cursor=cursor
        )
        if page.outcome == "unauthorized":
            raise errors.Unauthorized
        if page.outcome == "token_expired":
            raise errors.TokenExpired
        return await self._bodies.listed([question_from(row) for row in page.rows]), page.next_cursor

    async def with_answer(self, question: Question) -> Question:
        """Adds a long answer, which leaves Redis only after its agent has had it once. Raises Unreadable."""
        return await self._bodies.needing(question, Lacks.ANSWER)

    async def watch(self, waiters: Sequence[Wait]) -> Watched:
        """Checks each waiter.

        Pass a question that it finds to `with_answer`. That is not done here, where one slow read would hold up all.
        """
        watched, first = Watched({}, []), 0
        while first < len(waiters):
            reply = await scripts.watch(self._connection, waiters=self._encoded(waiters[first:]))
            for index, outcome, row, has_mail in reply.finished:
                watched.finished[first + index] = (
                    outcome if outcome in ("missing", "call_cancelled") else _with_mail(row, has_mail)
                )
                if outcome == "ended":
                    watched.to_collect.append(waiters[first + index][0])
            first += reply.checked
        return watched

    async def collect(self, question_ids: list[str]) -> None:
        """Records that their agents have received these questions' endings."""
        await scripts.collect(self._connection, ids=encode(question_ids))

    async def renew(self, waiters: Sequence[Wait], *, with_calls: bool) -> list[int]:
        """Renews leases, far more cheaply than `watch`. Returns the indexes of expired ones, which need `watch`."""
        ids = encode([question_id for question_id, _ in waiters])
        calls = encode([hold.call for _, hold in waiters]) if with_calls else None
        return (await scripts.renew(self._connection, ids=ids, calls=calls)).lapsed

    async def release(self, waiters: list[Wait]) -> list[scripts.ReleaseReply]:
        """Ends holds whose questions are still pending. Returns each question's deadline as it is now."""
        replies: list[scripts.ReleaseReply] = []
        while rest := waiters[len(replies) :]:
            replies += (await scripts.release(self._connection, waiters=self._encoded(rest))).replies
        return replies

    async def cancel(self, question_id: str, token: Token, reason: str, reader: Reader = NO_READER) -> Question:
        reply = await scripts.cancel(
            self._connection, id=question_id, token=token.id, secret=token.unchecked, reason=reason, reader=reader
        )
        if reply.outcome == "missing":
            raise unknown_question(question_id)
        return await self.with_answer(_with_mail(reply.question, reply.has_mail))

    async def withdraw(self, question_id: str, token_id: str, reason: str, by: Actor) -> None:
        """Cancels a question unless it is kept."""
        await scripts.withdraw(
            self._connection, id=question_id, token=token_id, reason=reason, actor=ActorArguments.of(by)
        )

    async def drop_call(self, question_id: str, holder: str) -> None:
        """Records that the call which asked has lost its connection, so that the same ask may rejoin it."""
        await scripts.drop_call(self._connection, id=question_id, holder=holder)

    async def stay_connected(self, gateway: str) -> None:
        """Runs until cancelled. Meanwhile the store can tell that this gateway's process is alive."""
        async for _ in self._connection.listen(f"gateway:{gateway}"):
            pass

    async def cancel_call(self, call: str, at: float | None = None) -> None:
        at_ms = self._connection.store_time(at or time.time())
        await scripts.cancel_call(self._connection, call=call, at=at_ms, reason=Reason.CALL_CANCELLED)

    async def end_session(self, session: str, patience_ms: int | None = None) -> None:
        """Ends a session. A question whose id its agent has ends only after `patience_ms` with nobody waiting."""
        reply = await scripts.end_session(
            self._connection, session=session, reason=Reason.SESSION_ENDED, patience=patience_ms
        )
        while reply.left:
            reply = await scripts.continue_cancelling(self._connection, job=f"session:{session}")

    async def move_on(self, session: str, mark: str) -> None:
        """Cancels the questions that a session's hooks asked with a mark that starts with `mark`."""
        cursor: str | None = "0"
        last_order = None
        while cursor is not None:
            cursor, last_order = await scripts.move_on(
                self._connection,
                session=session,
                mark=mark,
                reason=Reason.HOST_MOVED_ON,
                cursor=cursor,
                last_order=last_order,
            )

    async def count_stop(self, session: str, *, was_carried_on: bool) -> int:
        """Records that a session's turn has stopped. Returns how many times in a row hooks have carried it on."""
        return (await scripts.count_stop(self._connection, session=session, was_carried_on=was_carried_on)).times

    async def has_marked(self, session: str) -> bool:
        """Says whether a session's hooks have asked a question whose deadline is ahead, or only just past."""
        return (await scripts.has_marked(self._connection, session=session)).is_set

    async def set_quiet(self, session: str, *, quiet: bool) -> None:
        await scripts.set_quiet(self._connection, session=session, quiet=quiet)

    async def is_quiet(self, session: str) -> bool:
        """Says whether a session has asked to be sent no log messages at the debug level."""
        return (await scripts.is_quiet(self._connection, session=session)).is_set

    def _encoded(self, waiters: Sequence[Wait]) -> str:
        return encode([self._waiter(question_id, hold) for question_id, hold in waiters])

    def _waiter(self, question_id: str, hold: HoldRequest) -> dict[str, Argument]:
        arguments: dict[str, Argument] = {
            "id": question_id,
            "token": hold.token_id,
            "secret": hold.unchecked,
            "call": hold.call,
            "session": hold.session,
            "holder": hold.holder,
            "held_until": self._held_until(hold),
            **hold.reader._asdict(),
        }
        return {name: value for name, value in arguments.items() if value is not None and value is not False}

    def _held_until(self, hold: HoldRequest) -> int | None:
        return None if math.isinf(hold.until) else self._connection.store_time(hold.until)
