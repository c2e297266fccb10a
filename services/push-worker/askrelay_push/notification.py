"""What a push says, on any channel: a title, a line of text and a link."""

from collections import Counter
from dataclasses import dataclass, replace

from askrelay_core.push.policy import Item
from askrelay_core.questions.approvers import as_decided
from askrelay_core.questions.kinds import kind_of
from askrelay_core.questions.model import Notice, Question
from askrelay_push.approval import approval_text
from askrelay_push.channel import Push
from askrelay_push.preview import Preview, preview
from askrelay_push.wording import WORDING, Wording


@dataclass(frozen=True, slots=True)
class Notification:
    # `question`, `notice`, `summary` or `test`.
    kind: str
    title: str
    body: str
    # The screen of the app that it opens.
    route: str
    id: str | None = None
    # The kind of question, if it may be answered with the notification's own buttons.
    actions: str | None = None

    def link(self, app_origin: str) -> str:
        return f"{app_origin}/#/{self.route}"


def notification_for(push: Push, language: str) -> Notification:
    words = WORDING.get(language, WORDING["en"])
    shown = _summary(push.items, words) if len(push.items) > 1 else _single(push, words)
    is_urgent = any(item.priority == "urgent" for item in push.items)
    return replace(shown, title=words.urgent.format(shown.title)) if is_urgent else shown


def _single(push: Push, words: Wording) -> Notification:
    [item] = push.items
    shown = _with_text(push.subject, words) if push.subject else _without_text(item, words)
    return replace(shown, title=words.reminder.format(shown.title)) if item.is_reminder else shown


def _with_text(subject: Question | Notice, words: Wording) -> Notification:
    if isinstance(subject, Notice):
        return Notification("notice", str(subject.agent["name"]), preview(subject.message).text, "notices", subject.id)
    question, content = subject, as_decided(subject)
    approval = content.payload.get("permission")
    shown = Preview(approval_text(approval, words), whole=False) if approval else preview(content.question)
    has_more = (
        content.context or content.attachments or question.truncated or any(move["note"] for move in question.route)
    )
    fits = shown.whole and not has_more
    actions = content.type if fits and kind_of(content.type).has_notification_buttons else None
    return Notification("question", _title(question, words), shown.text, f"q/{question.id}", question.id, actions)


def _title(question: Question, words: Wording) -> str:
    agent, needed = question.agent["name"], question.content.approvers
    title = words.asks.format(agent=agent)
    if question.edit:
        title = words.edited.format(person=question.edit["person"], agent=agent)
    return words.approvals.format(title=title, count=len(question.approvals), needed=needed) if needed > 1 else title


def _without_text(item: Item, words: Wording) -> Notification:
    match item.kind:
        case "question":
            return Notification("question", words.hidden_question, words.open_to_answer, f"q/{item.id}", item.id)
        case "notice":
            return Notification("notice", words.hidden_notice, words.open_to_read, "notices", item.id)
        case "test":
            return Notification("test", words.test_title, words.test_body, "settings")


def _summary(items: list[Item], words: Wording) -> Notification:
    counts = Counter("reminder" if item.is_reminder else item.kind for item in items)
    phrases = {"question": words.questions, "reminder": words.reminders, "notice": words.notices}
    *others, last = [forms[count > 1].format(count=count) for kind, forms in phrases.items() if (count := counts[kind])]
    title = words.both.format(", ".join(others), last) if others else last
    if counts["question"] or counts["reminder"]:
        return Notification("summary", title, words.open_to_answer, "")
    return Notification("summary", title, words.open_to_read, "notices")
