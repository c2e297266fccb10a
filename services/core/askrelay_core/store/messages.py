"""People's messages to agents: sending one, reading a thread, and handing them to their agent."""

import secrets
import uuid
from collections.abc import Sequence
from typing import NamedTuple

from pydantic_core import from_json

from askrelay_core import errors, limits, views
from askrelay_core.errors import Cause
from askrelay_core.identity import Device, Person, Token, digest, name_digest
from askrelay_core.messages import Message, Reader, WrittenOn
from askrelay_core.questions.attachments import Given
from askrelay_core.questions.model import attachments_field
from askrelay_core.store.asking import unknown_question
from askrelay_core.store.bodies import Bodies
from askrelay_core.store.connection import Connection
from askrelay_core.store.files import Files, unknown_file
from askrelay_core.store.packed import Parts
from askrelay_core.store.rows import encode, notice_from
from askrelay_core.store.scripts import messages as scripts
from askrelay_core.store.scripts.shared import ActorArguments

# A message that was handed out is offered again after this long, unless its response is known to have been sent.
LEASE_SECONDS = 5
_QUOTE_LENGTH = 80


class Taken(NamedTuple):
    messages: list[Message]
    # Some did not fit, and wait for the next call.
    more: bool = False


class Messages:
    def __init__(self, connection: Connection, bodies: Bodies, files: Files) -> None:
        self._files = files
        self._connection = connection
        self._bodies = bodies

    async def send(
        self,
        kind: WrittenOn,
        subject: str,
        device: Device,
        text: str,
        reply_id: str | None,
        attachments: Sequence[Given] = (),
    ) -> Message:
        """Stores a message on the question, notice or agent `subject`. The same `reply_id` again stores nothing."""
        person = device.person
        unique = encode([person.key, kind, subject, reply_id or secrets.token_hex(16)])
        message_id = str(uuid.UUID(digest(unique)[:32], version=4))
        found = await scripts.find_addressee(
            self._connection, id=message_id, kind=kind, subject=subject, person=person.key
        )
        if found.message:
            return _message_from(found.message)
        if found.outcome != "ok":
            raise _refusal(found.outcome, kind)
        agent, quote = _agent_and_quote(kind, found.body)
        files = await self._files.gather(person, attachments)
        attached = attachments_field(files.views)
        about = None if kind == "agent" else subject
        body = {"agent": agent, "text": text, "from": person.name, "on": kind, "about": about, "quote": quote}
        reply = await scripts.send_message(
            self._connection,
            id=message_id,
            kind=kind,
            subject=subject,
            person=person.key,
            actor=ActorArguments.of(device),
            name_digest=name_digest(agent["name"]),
            body=encode({**body, **attached}),
            files=files.ids,
            gist=encode({"type": "message", "agent": agent, **attached}),
            said=encode({"note": text}),
            max_uncollected=limits.UNCOLLECTED_MESSAGES,
            max_in_thread=limits.MESSAGES_IN_THREAD,
        )
        if reply.message is None:
            raise _refusal(reply.outcome, kind)
        return _message_from(reply.message)

    async def thread(self, kind: WrittenOn, subject: str, person: Person) -> views.Thread:
        reply = await scripts.read_thread(
            self._connection, kind=kind, subject=subject, person=person.key, admin=person.admin
        )
        if reply.outcome != "ok":
            raise _refusal(reply.outcome, kind)
        notices = map(notice_from, reply.notices)
        return {
            "messages": [_message_from(row).sent_view() for row in reply.messages],
            "notices": [(await self._bodies.notice(each) if each.object_name else each).view() for each in notices],
        }

    async def take(self, token: Token, reader: Reader, question_id: str | None, *, is_explicit: bool) -> Taken:
        """Hands out the messages that wait for an agent. Call `confirm` once it is known whether they were sent.

        `is_explicit` says that the agent has asked for its messages, and did not only make some other call.
        """
        if reader.mailbox is None:
            return Taken([])
        reply = await scripts.take_messages(
            self._connection,
            token=token.id,
            secret=token.unchecked,
            reader=reader,
            question=question_id,
            is_explicit=is_explicit,
            lease=LEASE_SECONDS * 1000,
        )
        if reply.outcome == "unauthorized":
            raise errors.Unauthorized
        if reply.outcome == "token_expired":
            raise errors.TokenExpired
        if reply.outcome == "missing":
            raise unknown_question(str(question_id))
        return Taken(sorted(map(_message_from, reply.messages), key=lambda message: message.created_at), reply.more)

    async def confirm(self, ids: Sequence[str], *, arrived: bool) -> None:
        await scripts.confirm_messages(self._connection, ids=encode(ids), arrived=arrived)

    async def show_replies(self, question_id: str, token: Token, *, after_wait: bool) -> list[Message]:
        """Returns the replies on a card that nobody has collected, and does not collect them."""
        reply = await scripts.show_replies(self._connection, id=question_id, token=token.id, after_wait=after_wait)
        return [_message_from(row) for row in reply.messages]


def _agent_and_quote(kind: WrittenOn, stored: str) -> tuple[views.Agent, str | None]:
    if kind == "agent":
        card = from_json(stored)
        return {"name": card["name"], "client": card["client"], "tokenName": card["tokenName"]}, None
    body = Parts.stored(stored, None, None, None)[0].body
    text = " ".join(body["question" if kind == "question" else "message"].split())
    return body["agent"], text[:_QUOTE_LENGTH] + "…" * (len(text) > _QUOTE_LENGTH)


def _message_from(row: scripts.MessageRow) -> Message:
    body = from_json(row.body)
    written = body["text"], body["from"], body["on"], body["about"], body["quote"], body.get("attachments", [])
    return Message(row.id, *written, row.created_at, row.collected_at, row.unreachable)


def _refusal(outcome: str, kind: WrittenOn) -> errors.AskrelayError:
    match outcome, kind:
        case "missing", "question":
            return errors.NotFound("You have no question with that id.", Cause.UNKNOWN_QUESTION)
        case "missing", "notice":
            return errors.NotFound("You have no notice with that id.", Cause.UNKNOWN_NOTICE)
        case "missing", _:
            return errors.NotFound("No agent with that id is connected. GET /api/agents lists them.", Cause.AGENT_GONE)
        case "forbidden", _:
            text = "Only the default recipient of an agent's token may write to it unprompted."
            return errors.Forbidden(text, Cause.NOT_ITS_PERSON)
        case "signed_out", _:
            return errors.SignedOut()
        case "revoked", _:
            return errors.Conflict("This agent's token is gone, so it could never collect a message.", Cause.AGENT_GONE)
        case "file_gone", _:
            return unknown_file()
        case "too_many_waiting", _:
            limit = limits.UNCOLLECTED_MESSAGES
            text = f"{limit} messages already wait for this agent. Send more once it has collected them."
            return errors.OverLimit(text, Cause.TOO_MANY_UNCOLLECTED, limit=limit)
        case "thread_full", _:
            limit = limits.MESSAGES_IN_THREAD
            return errors.Conflict(f"This thread is at its limit of {limit} messages.", Cause.THREAD_FULL, limit=limit)
        case _:
            return errors.StoreFull()
