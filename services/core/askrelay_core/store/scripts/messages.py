"""The scripts for people's messages to agents."""

from typing import Literal, NamedTuple

from askrelay_core.messages import Reader, WrittenOn
from askrelay_core.store.connection import Connection
from askrelay_core.store.scripts.declare import script
from askrelay_core.store.scripts.shared import ActorArguments, Row


class MessageRow(NamedTuple):
    id: str
    body: str
    created_at: int
    collected_at: int | None
    # Its agent's session has ended, or its token was revoked. Only `read_thread` works this out.
    unreachable: bool


class Addressee(NamedTuple):
    outcome: Literal["ok", "sent", "missing", "forbidden"]
    # For `ok`: a question's or a notice's body, or an agent's card.
    body: str
    # For `sent`.
    message: MessageRow | None


@script
async def find_addressee(connection: Connection, *, id: str, kind: WrittenOn, subject: str, person: str) -> Addressee:
    """Reads what the message `id` is to be written on."""


class SendReply(NamedTuple):
    outcome: Literal[
        "ok", "missing", "forbidden", "signed_out", "revoked", "file_gone", "full", "too_many_waiting", "thread_full"
    ]
    message: MessageRow | None


@script
async def send_message(
    connection: Connection,
    *,
    id: str,
    kind: WrittenOn,
    subject: str,
    person: str,
    actor: ActorArguments,
    name_digest: str,
    body: str,
    gist: str,
    said: str,
    files: str | None,
    max_uncollected: int,
    max_in_thread: int,
) -> SendReply:
    """Stores a message. `gist` and `said` are its agent and its text, for the audit trail."""


class ThreadReply(NamedTuple):
    outcome: Literal["ok", "missing", "forbidden"]
    messages: list[MessageRow]
    notices: list[Row]


@script
async def read_thread(
    connection: Connection, *, kind: WrittenOn, subject: str, person: str, admin: bool
) -> ThreadReply:
    """Reads a thread, oldest first."""


class TakeReply(NamedTuple):
    outcome: Literal["ok", "unauthorized", "token_expired", "missing"]
    messages: list[MessageRow]
    # Some did not fit.
    more: bool


@script
async def take_messages(
    connection: Connection,
    *,
    token: str,
    secret: str | None,
    reader: Reader,
    question: str | None,
    is_explicit: bool,
    lease: int,
) -> TakeReply:
    """Hands out messages for `lease` milliseconds, with the replies on the card of `question`."""


@script
async def confirm_messages(connection: Connection, *, ids: str, arrived: bool) -> None:
    """Ends the lease of messages that were handed out. `ids` is a JSON array."""


class MessageList(NamedTuple):
    messages: list[MessageRow]


@script
async def show_replies(connection: Connection, *, id: str, token: str, after_wait: bool) -> MessageList:
    """Reads a card's uncollected replies. With `after_wait`, they end no further wait on /v1."""
