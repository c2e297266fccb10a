"""Sends questions to a chat, and edits their messages once they no longer stand."""

import asyncio
from contextlib import suppress

import structlog

from askrelay_core.errors import StoreAway, StoreError
from askrelay_core.push import policy
from askrelay_core.questions.model import Question
from askrelay_core.store import Store
from askrelay_core.store.chats import CHAT_GROUP, EDIT_LEASE_SECONDS, Address, Edit, Link, Sent
from askrelay_core.store.events import Event
from askrelay_push.chat.messages import closed_message, question_message, recounted_message, show_button
from askrelay_push.chat.offer import notes_of
from askrelay_push.chat.tickets import DECLINE
from askrelay_push.chat.transport import Failure, Message, Part, Transport
from askrelay_push.chat.words import CHAT_WORDS

log = structlog.get_logger()

_LINGER_SECONDS = 0.1
_POLL_SECONDS = 1.0
_QUESTIONS_ON_REQUEST = 5


class Outbox:
    def __init__(self, store: Store, transport: Transport) -> None:
        self._store, self._transport = store, transport
        self._edit_may_be_due = asyncio.Event()

    async def ask(
        self, address: Address, item: policy.Item, question: Question | None, reader: str | None = None
    ) -> None:
        """Send a question, which is None if its text must be hidden. Raises Failure."""
        message, ticket = question_message(item, question, address, self._transport.settings, reader)
        reference = await self._transport.post(address.chat, message)
        sent = Sent(reference, ticket.button(DECLINE), address.language, hides_text=question is None)
        notes = len(notes_of(question)) if question and ticket.seal else None
        version = question.version if question and question.content.approvers > 1 else None
        # Giving up here would send the question again, and leave this message with its buttons for good.
        while True:
            with suppress(StoreAway):
                await self._store.chats.record(
                    self._transport.channel, address.account, item.id, sent, notes, version=version
                )
                return

    async def show_pending(self, link: Link, cursor: str) -> None:
        """Send a few of a person's pending questions, and a button for the next few. Raises Failure."""
        address, words = link.address, CHAT_WORDS[link.address.language]
        questions, rest = await self._store.inbox.page(link.person, "pending", _QUESTIONS_ON_REQUEST, cursor or None)
        for question in reversed(questions):
            await self.ask(
                address,
                policy.Item("question", question.id, priority=question.content.priority),
                None if link.hide_text else question,
                link.person.name,
            )
        if rest:
            more = Message([[Part(words.more_pending)]], ([show_button(address.language, rest)],))
            await self._transport.post(address.chat, more)
        elif not questions:
            await self._transport.post(address.chat, Message([[Part(words.none_pending)]]))

    def look_for_edits(self) -> None:
        self._edit_may_be_due.set()

    async def follow_changes(self) -> None:
        """Queue the edits that the stream of changes calls for."""

        async def review(events: list[Event]) -> None:
            await self._store.chats.review(event.id for event in events if event.kind in ("question", "push"))
            self.look_for_edits()

        await self._store.events.handle(CHAT_GROUP, review, _LINGER_SECONDS)

    async def make_edits(self) -> None:
        async with asyncio.TaskGroup() as editing:
            while True:
                self._edit_may_be_due.clear()
                with suppress(StoreError):
                    edits, has_more = await self._store.chats.claim_edits(self._transport.channel)
                    # Each has a task of its own, so that a slow chat delays no other.
                    tasks = [editing.create_task(self._edit(edit)) for edit in edits]
                    if tasks and has_more:
                        await asyncio.wait(tasks, timeout=_POLL_SECONDS)
                    if has_more:
                        continue
                with suppress(TimeoutError):
                    async with asyncio.timeout(_POLL_SECONDS):
                        await self._edit_may_be_due.wait()

    async def _edit(self, edit: Edit) -> None:
        """Make one edit. After any error but the service's own, it is due again when its lease ends."""
        retry_in_ms = None
        try:
            try:
                async with asyncio.timeout(EDIT_LEASE_SECONDS - 2):
                    if edit.stays_open:
                        message = recounted_message(edit, self._transport.settings)
                    else:
                        message = closed_message(await self._store.chats.with_wording(edit))
                    await self._transport.edit(edit.sent.reference, message)
            except Failure as failure:
                log.warning(
                    "a chat message could not be edited", channel=self._transport.channel, reason=failure.reason
                )
                # A refusal is final: the person has deleted the message, or has blocked the bot.
                if failure.result != "refused":
                    retry_in_ms = policy.retry_delay_ms(edit.failures, failure.retry_after_seconds)
            await self._store.chats.finish_edit(edit, retry_in_ms)
        except StoreError:
            pass  # The connection logs it.
        except Exception as error:
            log.error("a chat message could not be edited", channel=self._transport.channel, cause=type(error).__name__)
