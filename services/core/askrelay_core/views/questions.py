"""Questions, notices, and the agents that send them."""

from typing import Any, Literal

from typing_extensions import TypedDict

from askrelay_core.views.formats import Id, Time

Status = Literal["pending", "answered", "declined", "expired", "cancelled"]
Priority = Literal["low", "normal", "urgent"]
Unavailable = Literal["away", "lost"]


class Agent(TypedDict):
    name: str
    client: str | None
    tokenName: str


class RouteStep(TypedDict):
    """One move of a question to other people, after it was asked."""

    kind: Literal["handover", "escalation", "orphaned"]
    at: Time
    by: str | None
    to: list[str]
    note: str | None


class Presence(TypedDict):
    """Whether an agent is there for a question's ending. These fields change without a new `version`."""

    id: Id
    waiting: bool
    collectedAt: Time | None
    idleSince: Time | None


class WithPriority(TypedDict, total=False):
    priority: Priority
    """Absent if it is normal."""


class WithUnavailable(TypedDict, total=False):
    unavailable: Unavailable
    """Why a part that is in the object store could not be read. Long texts may then be cut, or not searched."""


class WithFollowUp(TypedDict, total=False):
    followUp: bool
    """Present if these are the last words of an agent's turn. An answer carries it on, and it cannot be handed over."""


class WithThread(TypedDict, total=False):
    threadVersion: int
    """Rises with each change to the messages that were written on it. Absent if there have been none."""


class Attachment(TypedDict):
    id: Id
    name: str
    type: str
    """The media type, which askrelay finds from the content."""
    size: int


class WithAttachments(TypedDict, total=False):
    attachments: list[Attachment]
    """The files that the agent attached. Absent if there are none."""


class WithAnswerAttachments(TypedDict, total=False):
    answerAttachments: list[Attachment]
    """The files that the person attached to their answer or decline. Absent if there are none."""


class Yes(TypedDict):
    """One person's yes to a question that needs several."""

    person: str
    at: Time
    note: str | None


class Edit(TypedDict):
    """The latest edit of an approval that needs several people. Its input is the one that they are deciding on."""

    person: str
    at: Time
    version: int
    """A yes counts only if it names this version of the question, or a later one."""
    input: dict[str, Any]


class WithApprovers(TypedDict, total=False):
    approvers: int
    """How many different people must say yes. Absent if one is enough, and then so are `approvals` and `edit`."""
    approvals: list[Yes]
    """The yeses that count. The token that asked sees none, and no `edit`, until a person has ended the question."""
    edit: Edit


class Question(
    Presence,
    WithApprovers,
    WithFollowUp,
    WithPriority,
    WithThread,
    WithUnavailable,
    WithAttachments,
    WithAnswerAttachments,
):
    """A question, with the fields that belong to its type."""

    status: Status
    version: int
    type: str
    """The kind of question. A newer server may send one that is not among the examples."""
    question: str
    context: str | None
    truncated: bool
    """Something large, such as a long context, is left out. Reading the question by its id gives it whole."""
    agent: Agent
    agentTag: str
    """A few characters that tell agents of the same name apart."""
    to: list[str]
    route: list[RouteStep]
    createdAt: Time
    expiresAt: Time
    extendable: bool
    """Whether the person may move the deadline."""
    settledAt: Time | None
    answer: Any
    """Null unless the status is answered. Its shape follows the type."""
    note: str | None
    answeredBy: str | None
    reason: str | None


class QuestionPage(WithUnavailable):
    questions: list[Question]
    next: str | None


BulkOutcome = Literal[
    "allowed", "counted", "edited", "denied", "declined", "already_ended", "not_found", "not_approval", "failed"
]


class BulkResult(TypedDict):
    id: str
    outcome: BulkOutcome


class BulkResults(TypedDict):
    results: list[BulkResult]
    """One for each id that was sent, in the same order."""


class WithAbout(TypedDict, total=False):
    about: Id
    """The question on whose card the notice appears."""


class Notice(WithAbout, WithPriority, WithThread, WithUnavailable, WithAttachments):
    id: Id
    message: str
    agent: Agent
    createdAt: Time


class NoticePage(TypedDict):
    notices: list[Notice]
    next: str | None


class SeenAgent(Agent):
    """An agent that has been heard from in the last hour."""

    id: str
    tag: str | None
    seenAt: Time
    takesMessages: bool
    """Whether this person may write to it unprompted."""


class AgentList(TypedDict):
    agents: list[SeenAgent]


# What /v1 adds for an agent


class WithMetadata(TypedDict, total=False):
    metadata: dict[str, Any]
    """What the ask gave under this name. People never see it. Absent if it gave none."""


class Ignored(TypedDict, total=False):
    ignored: list[str]
    """The fields of the request's body that had no effect. Absent if there are none."""


class Replayed(TypedDict, total=False):
    replayed: bool
    """This ending was received before, under the same key."""


class NoticeReceipt(Ignored):
    id: Id
