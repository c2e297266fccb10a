"""The records of an ask, a question and a notice, and their conversion to the views that the API sends."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, NamedTuple, cast

from askrelay_core import limits, views
from askrelay_core.clock import rfc3339
from askrelay_core.questions.attachments import Given
from askrelay_core.views import Status as Status

# The API sends these payload fields with every question, as null where its kind has no such field. They date from
# the first release. Any other payload field is sent only with the kind that has it.
ALWAYS_SENT = dict.fromkeys(("options", "questions", "permission", "sessionRules"))
# The mark of a follow-up: the card on which a person carries a finished turn on. The scripts know it by this.
FOLLOW_UP_MARK = "follow-up"
_COMMON_FIELDS = frozenset(
    ("type", "question", "context", "priority", "truncated", "agent", "agentTag", "attachments", "approvers")
)


@dataclass(frozen=True, slots=True)
class Content:
    """What the person is asked. `type` names a kind in `kinds.KINDS`, which defines the payload's fields."""

    type: str
    question: str
    context: str | None = None
    payload: Mapping[str, Any] = field(default_factory=dict)
    priority: views.Priority = "normal"
    attachments: tuple[views.Attachment, ...] = ()
    # How many different people must say yes (approvers.py).
    approvers: int = 1


@dataclass(frozen=True, slots=True)
class Ask:
    """An agent's valid request for a question."""

    content: Content
    timeout_ms: int
    to: str | None = None
    key: str | None = None
    wait: bool = True
    # True if the agent's host stops listening soon after the deadline. Nothing may then move the deadline.
    fixed_deadline: bool = False
    # Identifies the tool call that a hook asks about, so that a later event of that session can withdraw the question.
    mark: str | None = None
    # True if the agent gave no timeout. An escalation chain may then lengthen the default one.
    usual_timeout: bool = False
    # The store finds these files, and puts them in the content.
    attachments: tuple[Given, ...] = ()
    # The program's own data, which is given back to its token and never shown to people.
    metadata: dict[str, Any] | None = None
    # The question is cancelled once nobody has waited for it for this long.
    patience_ms: int | None = None

    @property
    def kept(self) -> bool:
        """Tells whether the question stays when its agent disconnects, because the agent means to come back."""
        return self.key is not None or not self.wait


class Lacks(IntEnum):
    """How much of an ended question is only in the object store. Each includes those before it. Redis stores these."""

    # What lists always leave out.
    BULK = 1
    # An approval's input, for which lists have its gist. A search looks in it.
    INPUT = 2
    # Some of what lists show: the question's text, its options or its route.
    WORDING = 3
    # Some of what its agent gets.
    ANSWER = 4


class Archived(NamedTuple):
    """The object that has all of a question, and what the question lacks without it."""

    object_name: str
    lacks: Lacks


class Presence(NamedTuple):
    """Whether a question's agent is waiting, and whether it has received the ending."""

    id: str
    idle_since: int | None
    collected_at: int | None

    def view(self) -> views.Presence:
        return _presence_fields(self)


class Question(NamedTuple):
    """A stored question. Times are milliseconds since the epoch, by the store's clock."""

    id: str
    status: Status
    version: int
    content: Content
    truncated: bool
    agent: views.Agent
    agent_tag: str
    to: list[str]
    created_at: int
    expires_at: int
    idle_since: int | None
    settled_at: int | None = None
    collected_at: int | None = None
    answer: Any = None
    note: str | None = None
    answered_by: str | None = None
    reason: str | None = None
    extendable: bool = True
    route: tuple[views.RouteStep, ...] = ()
    archived: Archived | None = None
    # Why that object could not be read, if it was needed.
    unavailable: views.Unavailable | None = None
    answer_attachments: tuple[views.Attachment, ...] = ()
    thread_version: int | None = None
    # Messages wait for the call that has read this question.
    has_mail: bool = False
    metadata: dict[str, Any] | None = None
    # These two are empty unless it needs several approvers.
    approvals: tuple[views.Yes, ...] = ()
    edit: views.Edit | None = None

    @property
    def pending(self) -> bool:
        return self.status == "pending"

    def view(self) -> views.Question:
        view: views.Question = {
            **_presence_fields(self),
            "status": self.status,
            "version": self.version,
            "type": self.content.type,
            "question": self.content.question,
            "context": self.content.context,
            **priority_field(self.content.priority),
            "truncated": self.truncated,
            "agent": self.agent,
            "agentTag": self.agent_tag,
            "to": self.to,
            "route": list(self.route),
            "createdAt": rfc3339(self.created_at),
            "expiresAt": rfc3339(self.expires_at),
            "extendable": self.extendable,
            "settledAt": _time(self.settled_at),
            "answer": self.answer,
            "note": self.note,
            "answeredBy": self.answered_by,
            "reason": self.reason,
            **_approvers_fields(self),
            **_follow_up_field(self.content),
            **thread_field(self.thread_version),
            **unavailable_field(self.unavailable),
            **attachments_field(self.content.attachments),
            **_answer_attachments_field(self.answer_attachments),
        }
        # The payload's fields are typed by its kind, and `schemas.py` adds them to the question's schema.
        cast("dict[str, Any]", view).update(ALWAYS_SENT, **self.content.payload)
        return view

    def view_for_token(self, *, listed: bool = False) -> views.Question:
        """Returns the view for the program that asked, which alone gets the metadata."""
        view = self.listed_view() if listed else self.view()
        if self.archived and self.archived.lacks is Lacks.ANSWER:
            # Only the start of the answer is at hand, and a program would take that for all of it.
            view["answer"] = view["note"] = None
        if "approvals" in view and self.status not in ("answered", "declined"):
            # A program or a model could take some of the yeses for a decision.
            view["approvals"] = []
            view.pop("edit", None)
        return view if self.metadata is None else cast(views.Question, {**view, "metadata": self.metadata})

    def listed_view(self) -> views.Question:
        """Returns the view for a list or an event, which has null in place of a very large field of the payload."""
        # It is imported here, since the stdio bridge loads this module and never lists a question.
        from pydantic_core import to_json

        view = self.view()
        for name, value in self.content.payload.items():
            if value and len(to_json(value)) > limits.LISTED_PAYLOAD_BYTES:
                view = cast(views.Question, {**view, name: None, "truncated": True})
        return view


@dataclass(frozen=True, slots=True)
class Notice:
    id: str
    message: str
    agent: views.Agent
    created_at: int
    priority: views.Priority = "normal"
    # The object that has the whole message, if this is only its opening, and why that could not be read.
    object_name: str | None = None
    unavailable: views.Unavailable | None = None
    attachments: tuple[views.Attachment, ...] = ()
    about: str | None = None
    thread_version: int | None = None

    def view(self) -> views.Notice:
        about: views.WithAbout = {"about": self.about} if self.about else {}
        return {
            **about,
            "id": self.id,
            "message": self.message,
            **priority_field(self.priority),
            "agent": self.agent,
            "createdAt": rfc3339(self.created_at),
            **thread_field(self.thread_version),
            **unavailable_field(self.unavailable),
            **attachments_field(self.attachments),
        }


def _presence_fields(of: Presence | Question) -> views.Presence:
    return {
        "id": of.id,
        "waiting": of.idle_since is None,
        "collectedAt": _time(of.collected_at),
        "idleSince": _time(of.idle_since),
    }


def _approvers_fields(question: Question) -> views.WithApprovers:
    if question.content.approvers == 1:
        return {}
    fields: views.WithApprovers = {"approvers": question.content.approvers, "approvals": list(question.approvals)}
    if question.edit:
        fields["edit"] = question.edit
    return fields


def _follow_up_field(content: Content) -> views.WithFollowUp:
    return {"followUp": True} if content.payload.get("followUp") else {}


def thread_field(version: int | None) -> views.WithThread:
    return {"threadVersion": version} if version else {}


def unavailable_field(why: views.Unavailable | None) -> views.WithUnavailable:
    return {"unavailable": why} if why else {}


def attachments_field(attachments: tuple[views.Attachment, ...]) -> views.WithAttachments:
    return {"attachments": list(attachments)} if attachments else {}


def _answer_attachments_field(attachments: tuple[views.Attachment, ...]) -> views.WithAnswerAttachments:
    return {"answerAttachments": list(attachments)} if attachments else {}


def priority_field(priority: views.Priority) -> views.WithPriority:
    """Returns the field for a view or a stored body. A normal priority has none."""
    return {} if priority == "normal" else {"priority": priority}


def payload_of(body: Mapping[str, Any]) -> dict[str, Any]:
    """Returns the payload's fields from a question's stored body, even if this version does not know its kind."""
    return {
        name: value
        for name, value in body.items()
        # The body has these two whatever its kind, as null where they do not apply.
        if name not in _COMMON_FIELDS and (value is not None or name not in ("options", "questions"))
    }


class Reason:
    """Why a question was cancelled. The app translates these exact sentences."""

    WITHDRAWN = "The agent withdrew the question."
    CALL_CANCELLED = "The agent's call was cancelled."
    CALL_CLOSED = "The agent closed its call."
    SESSION_ENDED = "The agent's session ended."
    TOKEN_REVOKED = "The agent's token was revoked."
    TOKEN_EXPIRED = "The agent's token expired."
    HOST_MOVED_ON = "The agent's host moved on."
    SERVER_STOPPED = "The server stopped while the agent was waiting."
    NEVER_CAME_BACK = "The agent did not come back for the answer."
    ASK_FAILED = "The agent was told that its ask had failed."


def _time(ms: int | None) -> str | None:
    return None if ms is None else rfc3339(ms)
