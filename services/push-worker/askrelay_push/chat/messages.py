"""The messages that a bot sends, and what it edits them into. These do no I/O."""

from typing import cast

from askrelay_core.push.policy import Item
from askrelay_core.questions.approvers import as_decided, is_no
from askrelay_core.questions.model import Notice, Question
from askrelay_core.settings import Settings
from askrelay_core.store.chats import Address, Edit
from askrelay_push.approval import approval_text
from askrelay_push.channel import Push
from askrelay_push.chat.offer import LONGEST_TEXT, Offer, answer_in_words, block, offer_for, phrase, prose
from askrelay_push.chat.tickets import DECLINE, SHOW, Ticket, read_button, ticket_for
from askrelay_push.chat.transport import Button, Line, Message, Part
from askrelay_push.chat.words import CHAT_WORDS
from askrelay_push.notification import notification_for
from askrelay_push.wording import WORDING

_LONGEST_EXCERPT = 600
_LONGEST_ANSWER = 300
# A row of buttons on a phone has room for five numbers, or for two short words.
_NUMBER, _SHORT_WORD = 2, 10


def question_message(
    item: Item, question: Question | None, address: Address, settings: Settings, reader: str | None = None
) -> tuple[Message, Ticket]:
    """Return the message that asks a question, which is None if its text must be hidden, and the message's ticket.

    `reader` is the person's name, if they may have said yes to it already.
    """
    offer = offer_for(question, address.language) if question else None
    ticket = ticket_for(item.id, address.account, offer.seal if offer else "")
    return _open_message(item, question, offer, ticket, address.language, settings, reader), ticket


def recounted_message(edit: Edit, settings: Settings) -> Message:
    """Return a message that stays open, with the yeses that its question has by now."""
    question, language = None if edit.sent.hides_text else edit.question, edit.sent.language
    ticket, _ = cast(tuple[Ticket, str], read_button(edit.sent.ticket))
    item = Item("question", ticket.question_id, priority=question.content.priority if question else "normal")
    offer = offer_for(question, language) if question and ticket.seal else None
    return _open_message(item, question, offer, ticket, language, settings, edit.reader)


def _open_message(
    item: Item,
    question: Question | None,
    offer: Offer | None,
    ticket: Ticket,
    language: str,
    settings: Settings,
    reader: str | None,
) -> Message:
    wording, words = WORDING[language], CHAT_WORDS[language]
    lines = [_title(question, language, item)]
    if offer:
        lines += offer.lines if offer.choices else [*offer.lines, [Part(words.reply_to_answer)]]
    elif question:
        lines += [_excerpt(question, language), [Part(words.not_shown_whole)]]
    else:
        lines.append([Part(wording.open_to_answer)])
    if not offer:
        lines.append(_link(settings, language, f"q/{item.id}"))
    choices = [
        Button(choice.label, ticket.button(index)) for index, choice in enumerate(offer.choices if offer else ())
    ]
    if question and question.content.approvers > 1:
        has_said_yes = any(yes["person"] == reader for yes in question.approvals)
        lines.append(_count(question, language) + ([Part(words.your_part_is_done)] if has_said_yes else []))
        # The first choice is the yes, in each kind that can need several people.
        choices = choices[1:] if has_said_yes else choices
    return Message(lines, (*_rows(choices), [Button(words.decline, ticket.button(DECLINE))]))


def other_message(push: Push, language: str, settings: Settings) -> Message:
    """Return the message for a notice, a summary or a test."""
    shown = notification_for(push, language)
    if isinstance(push.subject, Notice):
        text = prose(push.subject.message)
        excerpt = _cut(text, LONGEST_TEXT)
        is_whole = excerpt == text and not (push.subject.object_name or push.subject.attachments)
        rest = [] if is_whole else [[Part(WORDING[language].open_to_read)], _link(settings, language, shown.route)]
        if about := push.subject.about:
            rest = [[Part(CHAT_WORDS[language].about_a_question)], _link(settings, language, f"q/{about}")]
        return Message([phrase("{agent}", agent=shown.title), block(excerpt), *rest])
    if shown.kind == "test":
        return Message([[Part(CHAT_WORDS[language].test)]])
    lines = [[Part(shown.title, "bold")], [Part(shown.body)], _link(settings, language, shown.route)]
    # With no public address a phone cannot open the app, so a summary must lead to its questions in the chat too.
    has_questions = any(item.kind == "question" for item in push.items)
    return Message(lines, ([show_button(language)],) if has_questions else ())


def show_button(language: str, cursor: str = "") -> Button:
    return Button(CHAT_WORDS[language].show, SHOW + cursor)


def closed_message(edit: Edit) -> Message:
    """Return what a message becomes: the same text, with how it ended in place of its buttons."""
    language, question = edit.sent.language, edit.question
    words = CHAT_WORDS[language]
    if question is None:
        return Message([[Part(words.ended, "bold")]])
    if edit.why == "ended":
        last = ending(question, language, with_answer=not edit.sent.hides_text)
    else:
        last = [Part(what_changed(question, language) if edit.why == "changed" else words.not_yours, "bold")]
        # A note that was written since is not for this reader, or not for this message. Nor is an edit for one who
        # has lost the question.
        question = question._replace(route=(), edit=question.edit if edit.why == "changed" else None)
    if edit.sent.hides_text:
        return Message([_title(None, language), last])
    offer = offer_for(question, language)
    return Message([_title(question, language), *(offer.lines if offer else [_excerpt(question, language)]), last])


def ending(question: Question, language: str, *, with_answer: bool = False) -> Line:
    words, person = CHAT_WORDS[language], question.answered_by or ""
    match question.status:
        case "answered" if question.approvals and not is_no(question.answer):
            return phrase(words.all_said_yes, bold=True, people=_who_said_yes(question))
        case "answered" if question.content.type == "permission" and "updatedInput" in (question.answer or {}):
            return phrase(words.allowed_with_edits, bold=True, person=person)
        case "answered":
            if with_answer and (answer := answer_in_words(question, language)):
                return phrase(words.answered_with, bold=True, person=person, answer=_cut(answer, _LONGEST_ANSWER))
            return phrase(words.answered, bold=True, person=person)
        case "declined":
            return phrase(words.declined, bold=True, person=person)
        case "expired":
            return [Part(words.expired, "bold")]
    reason = words.reasons.get(question.reason or "", question.reason)
    return [Part(words.cancelled, "bold"), *([Part(f" {reason}")] if reason else [])]


def what_changed(question: Question, language: str) -> str:
    """Say why a message no longer offers what is being decided."""
    words = CHAT_WORDS[language]
    last_note_at = max((move["at"] for move in question.route if move["note"]), default="")
    return words.edited_since if question.edit and question.edit["at"] >= last_note_at else words.changed


def _count(question: Question, language: str) -> Line:
    words = CHAT_WORDS[language]
    count = Part(words.yeses.format(count=len(question.approvals), needed=question.content.approvers), "bold")
    return [count, *(phrase(words.yeses_from, people=_who_said_yes(question)) if question.approvals else ())]


def _who_said_yes(question: Question) -> str:
    return _cut(", ".join(yes["person"] for yes in question.approvals), _LONGEST_ANSWER)


def _title(question: Question | None, language: str, item: Item | None = None) -> Line:
    wording = WORDING[language]
    title = wording.asks if question else wording.hidden_question
    agent = str(question.agent["name"]) if question else ""
    if item and item.is_reminder:
        title = wording.reminder.format(title)
    if item and item.priority == "urgent":
        title = wording.urgent.format(title)
    return phrase(title, bold=True, agent=agent)


def _excerpt(question: Question, language: str) -> Line:
    if permission := as_decided(question).payload.get("permission"):
        return block(approval_text(permission, WORDING[language]))
    return block(_cut(prose(question.content.question), _LONGEST_EXCERPT))


def _cut(text: str, length: int) -> str:
    start = text.encode("utf-16-le")[: 2 * length].decode("utf-16-le", "ignore")
    return text if start == text else f"{start}…"


def _link(settings: Settings, language: str, route: str) -> Line:
    if settings.public_url:
        return [Part(f"{settings.public_url}/#/{route}", "link")]
    return [Part(CHAT_WORDS[language].on_the_server), Part(f"http://localhost:{settings.port}/#/{route}", "link")]


def _rows(buttons: list[Button]) -> list[list[Button]]:
    longest = max((len(button.label) for button in buttons), default=0)
    in_a_row = 5 if longest <= _NUMBER else 2 if longest <= _SHORT_WORD else 1
    return [buttons[start : start + in_a_row] for start in range(0, len(buttons), in_a_row)]
