"""The scripts for Telegram and Slack. A `code` and a message's id are digests, and times are milliseconds."""

from typing import Literal, NamedTuple

from askrelay_core.store.connection import Connection
from askrelay_core.store.scripts.declare import script
from askrelay_core.store.scripts.shared import PersonRow, Row

Staleness = Literal["ended", "lost", "changed", "counted"]


class Bot(NamedTuple):
    channel: str
    # Both are empty until the service has accepted the token. `url` opens a direct chat with the bot.
    name: str
    url: str
    # Why answers cannot come in, or "" if they can.
    fault: str


class Bots(NamedTuple):
    bots: list[Bot]


@script
async def list_bots(connection: Connection, *, channels: str) -> Bots:
    """Lists those bots of `channels`, a JSON array, that a worker has."""


class Listening(NamedTuple):
    has_lease: bool
    # What the last worker with a lease said.
    is_working: bool


@script
async def listen_to_chat(
    connection: Connection,
    *,
    channel: str,
    worker: str,
    most: int,
    lease: int,
    name: str | None,
    url: str | None,
    fault: str | None,
) -> Listening:
    """Gives a worker a lease, unless `most` others have one. A lease of 0 gives it up. None leaves a fact as it is."""


@script
async def create_chat_code(
    connection: Connection,
    *,
    code: str,
    channel: str,
    person: str,
    made_on: str | None,
    after: int | None,
    hide_text: int | None,
    lifetime: int,
) -> None:
    """Stores a link code. It is valid only while the device `made_on`, if there is one, is signed in."""


class CodeUse(NamedTuple):
    destination: str | None


@script
async def read_chat_code(connection: Connection, *, code: str, person: str) -> CodeUse:
    """Reads the id of the destination that this person's code has linked, if it has."""


class Linked(NamedTuple):
    outcome: Literal["ok", "bad_code", "taken"]
    # Whose the account is now.
    person_name: str


@script
async def link_chat(
    connection: Connection,
    *,
    code: str,
    channel: str,
    account: str,
    event: str,
    id: str,
    address: str,
    label: str,
    notice_id: str,
    notice: str,
) -> Linked:
    """Makes an account a destination, and stores `notice` for its person. The same `event` again changes nothing."""


class LinkRow(NamedTuple):
    outcome: Literal["ok", "missing"]
    id: str
    person: PersonRow
    address: str
    label: str
    hide_text: bool
    sent: str | None


@script
async def read_chat_link(connection: Connection, *, channel: str, account: str, message: str | None) -> LinkRow:
    """Reads an account's destination, and the `sent` of a message."""


@script
async def record_chat_message(
    connection: Connection,
    *,
    id: str,
    channel: str,
    account: str,
    question: str,
    notes: int | None,
    version: int | None,
    sent: str,
    was_answered: bool,
) -> None:
    """Records an open message, unless it is known already. lua/lib/chats.lua describes the fields."""


@script
async def review_chat_messages(connection: Connection, *, questions: str) -> None:
    """Looks again at the open messages of `questions`, a JSON array of ids."""


class EditRow(NamedTuple):
    id: str
    why: Staleness
    sent: str
    # Whether the destination hides text by now.
    hide_text: bool
    # The name of the person whom the account is linked to by now.
    reader: str | None
    failures: int
    # None if the question has been erased.
    question: Row | None


class Edits(NamedTuple):
    edits: list[EditRow]
    has_more: bool


@script
async def claim_chat_edits(connection: Connection, *, channel: str, lease: int) -> Edits:
    """Leases some of the messages that no longer stand."""


@script
async def finish_chat_edit(
    connection: Connection, *, id: str, retry_in: int | None, failures: int, shown_version: int | None
) -> None:
    """Closes a message, or with `retry_in` leaves it for another try. With `shown_version` it stays open."""
