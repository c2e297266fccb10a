"""Telegram and Slack: the workers' bots, the accounts that people link, and the messages that show questions."""

import secrets
import uuid
from collections.abc import Iterable
from typing import NamedTuple

from pydantic_core import from_json

from askrelay_core.identity import Actor, Device, Person, digest
from askrelay_core.push.destination import SLACK, TELEGRAM
from askrelay_core.questions.model import Lacks, Question
from askrelay_core.store.bodies import Bodies
from askrelay_core.store.connection import Connection
from askrelay_core.store.devices import CODE_MINUTES
from askrelay_core.store.rows import encode, question_from
from askrelay_core.store.scripts import chats as scripts
from askrelay_core.store.scripts.chats import Bot as Bot
from askrelay_core.store.scripts.chats import Linked as Linked
from askrelay_core.store.scripts.chats import Listening as Listening
from askrelay_core.store.scripts.chats import Staleness as Staleness

CHATS = (TELEGRAM, SLACK)
# The consumer group, on the stream of changes, of the workers that have a bot.
CHAT_GROUP = "chat"
# A worker that has not finished an edit in this time is assumed dead.
EDIT_LEASE_SECONDS = 20


class Address(NamedTuple):
    """Where a chat destination is reached: the service's ids of the account and of its direct chat with the bot."""

    account: str
    chat: str
    language: str

    @classmethod
    def parse(cls, stored: str) -> "Address":
        return cls(*from_json(stored))


class Sent(NamedTuple):
    """A message that shows a question, with all that is needed to take a reply to it and to edit it."""

    # What the channel's transport knows the message by.
    reference: str
    ticket: str
    language: str
    hides_text: bool


class Link(NamedTuple):
    """A chat account that is a person's destination."""

    person: Person
    actor: Actor
    address: Address
    hide_text: bool


class Edit(NamedTuple):
    """A message that one worker has leased, until it calls `finish_edit`."""

    id: str
    why: Staleness
    sent: Sent
    failures: int
    question: Question | None
    reader: str | None = None

    @property
    def stays_open(self) -> bool:
        """Tells whether the message only needs a newer count of yeses, and keeps its buttons."""
        return self.why == "counted"


def link_url(bot: Bot, code: str) -> str:
    """Returns the link that opens a chat with the bot. Only Telegram's can carry the code."""
    return f"{bot.url}?start={code}" if bot.channel == TELEGRAM else bot.url


class Chats:
    def __init__(self, connection: Connection, bodies: Bodies) -> None:
        self._connection = connection
        self._bodies = bodies

    async def bots(self) -> list[Bot]:
        """Returns the bots that push workers have, so that a process with no token knows them too."""
        return (await scripts.list_bots(self._connection, channels=encode(CHATS))).bots

    async def listen(
        self, channel: str, worker: str, most: int, seconds: float, bot: Bot | None, fault: str | None
    ) -> Listening:
        """Takes or renews a lease on a bot's events, or with 0 seconds gives it up. An empty `fault` means none."""
        return await scripts.listen_to_chat(
            self._connection,
            channel=channel,
            worker=worker,
            most=most,
            lease=round(seconds * 1000),
            name=bot.name if bot else None,
            url=bot.url if bot else None,
            fault=fault,
        )

    async def new_code(
        self,
        channel: str,
        person_key: str,
        *,
        after_ms: int | None = None,
        hide_text: bool | None = None,
        by: Device | None = None,
    ) -> str:
        """Makes a code of 128 bits that links one account. It stops working if the device `by` is signed out.

        An account that is linked already keeps each option that is None.
        """
        code = secrets.token_hex(16)
        await scripts.create_chat_code(
            self._connection,
            code=digest(code),
            channel=channel,
            person=person_key,
            made_on=by.id if by else None,
            after=after_ms,
            hide_text=None if hide_text is None else int(hide_text),
            lifetime=CODE_MINUTES * 60_000,
        )
        return code

    async def linked_by(self, code_digest: str, person: Person) -> str | None:
        """Returns the id of the destination that a person's code has linked. It is forgotten when the code expires."""
        return (await scripts.read_chat_code(self._connection, code=code_digest, person=person.key)).destination

    async def link(self, channel: str, code: str, event: str, address: Address, label: str, notice: str) -> Linked:
        """Spends a code, and announces the link to its person with `notice`."""
        return await scripts.link_chat(
            self._connection,
            code=digest(code),
            channel=channel,
            account=address.account,
            event=f"{address.account} {event}",
            id=secrets.token_hex(8),
            address=encode(list(address)),
            label=label,
            notice_id=str(uuid.uuid4()),
            notice=encode({"message": notice, "agent": {"name": "askrelay", "client": None, "tokenName": "askrelay"}}),
        )

    async def linked(self, channel: str, account: str, reference: str | None) -> tuple[Link | None, Sent | None]:
        """Returns an account's link, and the record of the message that has this reference."""
        message = _message_id(channel, reference) if reference else None
        found = await scripts.read_chat_link(self._connection, channel=channel, account=account, message=message)
        if found.outcome == "missing":
            return None, None
        # An admin may read any question in the app, but in a chat they are only a recipient.
        person = Person(found.person.key, found.person.name, admin=False)
        link = Link(
            person, Actor(channel, found.id, found.label, person), Address.parse(found.address), found.hide_text
        )
        return link, Sent(*from_json(found.sent)) if found.sent else None

    async def record(
        self,
        channel: str,
        account: str,
        question_id: str,
        sent: Sent,
        notes: int | None,
        *,
        version: int | None = None,
        was_answered: bool = False,
    ) -> None:
        """Keeps track of a message until it has been edited. It is stale once the question has other than `notes`.

        `version` is given if the message shows a count of yeses, which is then kept up to date.
        """
        await scripts.record_chat_message(
            self._connection,
            id=_message_id(channel, sent.reference),
            channel=channel,
            account=account,
            question=question_id,
            notes=notes,
            version=version,
            sent=encode(list(sent)),
            was_answered=was_answered,
        )

    async def review(self, question_ids: Iterable[str]) -> None:
        """Queues the edits that changes to these questions call for."""
        if distinct := list(set(question_ids)):
            await scripts.review_chat_messages(self._connection, questions=encode(distinct))

    async def claim_edits(self, channel: str) -> tuple[list[Edit], bool]:
        """Returns some edits that are due, and whether there may be more."""
        found = await scripts.claim_chat_edits(self._connection, channel=channel, lease=EDIT_LEASE_SECONDS * 1000)
        return [_edit_from(row) for row in found.edits], found.has_more

    async def with_wording(self, edit: Edit) -> Edit:
        """Adds the text and the answer of a question that has been archived meanwhile, if they are to be had."""
        return (
            edit._replace(question=await self._bodies.wanting(edit.question, Lacks.WORDING)) if edit.question else edit
        )

    async def finish_edit(self, edit: Edit, retry_in_ms: int | None = None) -> None:
        shown = edit.question.version if edit.question and edit.stays_open else None
        await scripts.finish_chat_edit(
            self._connection, id=edit.id, retry_in=retry_in_ms, failures=edit.failures + 1, shown_version=shown
        )


def _message_id(channel: str, reference: str) -> str:
    return digest(f"{channel} {reference}")[:32]


def _edit_from(row: scripts.EditRow) -> Edit:
    question = question_from(row.question) if row.question else None
    sent = Sent(*from_json(row.sent))
    return Edit(
        row.id, row.why, sent._replace(hides_text=sent.hides_text or row.hide_text), row.failures, question, row.reader
    )
