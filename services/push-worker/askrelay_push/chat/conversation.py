"""What a press or a message does. Any event may come twice, and the second time changes nothing more."""

import asyncio
import re
import time
from collections.abc import Coroutine
from typing import Any, Literal

import structlog

from askrelay_core.errors import Invalid, NotFound, StoreAway
from askrelay_core.identity import display_name
from askrelay_core.questions.answers import check_answer
from askrelay_core.questions.model import Lacks, Question
from askrelay_core.store import Store
from askrelay_core.store.bodies import Unreadable
from askrelay_core.store.chats import Address, Link, Sent
from askrelay_core.store.inbox import AlreadyEnded, Edited
from askrelay_push.chat.messages import ending, what_changed
from askrelay_push.chat.offer import notes_of, offer_for, phrase
from askrelay_push.chat.outbox import Outbox
from askrelay_push.chat.tickets import DECLINE, SHOW, Ticket, read_button
from askrelay_push.chat.transport import Event, Failure, Line, Part, Press, Transport, Written, utf16_length
from askrelay_push.chat.words import CHAT_WORDS, PENDING_COMMANDS, language_of

log = structlog.get_logger()

# A code is pasted alone, after /start, or inside its link, and often with quotes or backticks.
_CODE = re.compile(r"(?<![0-9a-z])[0-9a-f]{32}(?![0-9a-z])")
_SHOW_BUTTON = re.compile(rf"{SHOW}([0-9]{{0,16}})")
# Anyone can write to a bot, so strangers get only this many words back in a minute, and fewer each.
_STRANGER_REPLIES, _STRANGER_REPLIES_EACH = 60, 5


class Refusal(Exception):
    """Why a linked person's press or message does nothing, in words for them."""

    def __init__(self, why: str | Line) -> None:
        self.why = [Part(why)] if isinstance(why, str) else why


class Conversation:
    def __init__(self, store: Store, transport: Transport, outbox: Outbox, tasks: asyncio.TaskGroup) -> None:
        self._store, self._transport, self._outbox, self._tasks = store, transport, outbox, tasks
        self._channel = transport.channel
        self._minute, self._strangers_told = 0, list[str]()

    async def handle(self, event: Event) -> None:
        """Apply an event. It returns once the store has the result, and does not wait for the person to be told."""
        while True:
            try:
                return await self._apply(event)
            except StoreAway:
                continue
            except Exception as error:
                # An event that can never be applied must not hold up those behind it.
                log.error("a chat event could not be handled", channel=self._channel, cause=type(error).__name__)
                return self._tell_stranger(event, "failed")

    async def _apply(self, event: Event) -> None:
        link, sent = await self._store.chats.linked(self._channel, event.account, event.about)
        # A reply from a linked person is an answer, even if it looks like a code.
        may_be_code = isinstance(event, Written) and event.chat and not (link and event.about)
        if isinstance(event, Written) and may_be_code and (code := _CODE.search((event.text or "").lower())):
            return await self._link(event, code[0], link)
        if link is None:
            return self._tell_stranger(event, "not_linked")
        try:
            if isinstance(event, Press):
                await self._press(event, link)
            elif isinstance(event, Written):
                await self._read(event, link, sent)
            said = None
        except Refusal as refusal:
            said = [Part(f"{CHAT_WORDS[link.address.language].nothing_changed} "), *refusal.why]
        self._later(self._transport.respond(event, said, link.address.chat))

    async def _link(self, event: Written, code: str, old: Link | None) -> None:
        name, tag = await self._transport.profile(event)
        address = Address(event.account, event.chat, language_of(tag))
        words, label = CHAT_WORDS[address.language], display_name(name.replace("`", "'")) or event.account
        notice = words.link_notice.format(service=self._channel.capitalize(), account=label)
        linked = await self._store.chats.link(self._channel, code, event.id, address, label, notice)
        if linked.outcome == "bad_code" and old is None:
            return self._tell_stranger(event, "bad_code")
        said = {"ok": words.linked, "taken": words.taken, "bad_code": words.bad_code}[linked.outcome]
        self._later(self._transport.respond(event, phrase(said, person=linked.person_name), event.chat))

    async def _press(self, event: Press, link: Link) -> None:
        if event.chat == link.address.chat and (show := _SHOW_BUTTON.fullmatch(event.data)):
            return self._later(self._outbox.show_pending(link, show[1]))
        button = read_button(event.data)
        if not (button and button[0].is_for(event.account) and event.chat == link.address.chat):
            raise Refusal(CHAT_WORDS[link.address.language].forwarded)
        await self._settle(event, link, *button)

    async def _read(self, event: Written, link: Link, sent: Sent | None) -> None:
        words = CHAT_WORDS[link.address.language]
        if event.about is None:
            # Even with one question pending, this might have been meant for another that has just ended.
            if (event.text or "").strip(" /").lower() not in PENDING_COMMANDS:
                raise Refusal(words.not_a_reply)
            return self._later(self._outbox.show_pending(link, ""))
        # A worker may have died between sending a message and recording it.
        buttons = [sent.ticket] if sent else await self._transport.buttons_replied_to(event)
        button = next(filter(None, map(read_button, buttons)), None)
        if not (button and button[0].is_for(event.account)):
            raise Refusal(words.not_a_question)
        await self._settle(event, link, button[0], None)

    async def _settle(self, event: Event, link: Link, ticket: Ticket, action: str | None) -> None:
        """Answer the ticket's question with a button's action, or else with the text of the event. Raises Refusal."""
        language = link.address.language
        try:
            question = await self._store.inbox.read(ticket.question_id, link.person, Lacks.ANSWER)
            await self._record(event, link, ticket, question)
            status: Literal["answered", "declined"] = "declined" if action == DECLINE else "answered"
            answer = None if action == DECLINE else self._answer(event, ticket, action, question, language)
            # The seal has shown that the message has the question as it is in this version.
            await self._store.inbox.settle(
                question.id, link.actor, status, answer, None, f"{self._channel} {event.id}", version=question.version
            )
        except Edited:
            raise Refusal(CHAT_WORDS[language].edited_since) from None
        except NotFound:
            raise Refusal(CHAT_WORDS[language].not_yours) from None
        except (AlreadyEnded, Unreadable) as ended:
            raise Refusal(ending(ended.question, language)) from None
        await self._record(event, link, ticket, question, was_answered=True)

    def _answer(self, event: Event, ticket: Ticket, action: str | None, question: Question, language: str) -> Any:
        words, offer = CHAT_WORDS[language], offer_for(question, language)
        text = event.text if isinstance(event, Written) else None
        if not ticket.seal:
            why = words.not_shown_whole
        elif not offer or offer.seal != ticket.seal:
            why = what_changed(question, language)
        elif offer.choices or action is not None:
            if action is not None and int(action) < len(offer.choices):
                return check_answer(question.content, offer.choices[int(action)].answer)
            why = words.use_the_buttons
        elif text and utf16_length(text) > self._transport.longest_reply:
            why = words.too_long
        else:
            try:
                return check_answer(question.content, text)
            except Invalid:
                why = words.only_text
        raise Refusal(why if question.pending else ending(question, language))

    async def _record(
        self, event: Event, link: Link, ticket: Ticket, question: Question, *, was_answered: bool = False
    ) -> None:
        """Have the event's message edited when it no longer stands, even if its sender never recorded it."""
        if event.about:
            offer = offer_for(question, link.address.language)
            is_current = offer is not None and offer.seal == ticket.seal
            notes = len(notes_of(question)) if is_current else -1 if ticket.seal else None
            # Its count of yeses is taken to be the first that its input had.
            oldest = question.edit["version"] if question.edit else 1
            version = oldest if is_current and question.content.approvers > 1 else None
            sent = Sent(event.about, ticket.button(DECLINE), link.address.language, link.hide_text)
            await self._store.chats.record(
                self._channel, event.account, question.id, sent, notes, version=version, was_answered=was_answered
            )
            self._outbox.look_for_edits()

    def _tell_stranger(self, event: Event, what: Literal["not_linked", "bad_code", "failed"]) -> None:
        if (minute := int(time.monotonic() // 60)) != self._minute:
            self._minute, self._strangers_told = minute, []
        told = self._strangers_told
        if len(told) < _STRANGER_REPLIES and told.count(event.account) < _STRANGER_REPLIES_EACH:
            told.append(event.account)
            self._later(self._say_in_their_language(event, what))

    async def _say_in_their_language(self, event: Event, what: str) -> None:
        _, tag = await self._transport.profile(event)
        await self._transport.respond(event, [Part(getattr(CHAT_WORDS[language_of(tag)], what))], event.chat)

    def _later(self, work: Coroutine[Any, Any, None]) -> None:
        """Do work that no answer depends on, so that a slow or limited service holds up no other event."""

        async def attempt() -> None:
            try:
                await work
            except Exception as error:
                reason = error.reason if isinstance(error, Failure) else type(error).__name__
                log.warning("a chat could not be written to", channel=self._channel, reason=reason)

        self._tasks.create_task(attempt())
