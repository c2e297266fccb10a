"""The JSON that the services send, defined once.

mypy holds the code that builds each reply to these types, and nothing checks them at run time. `schemas.py` turns
them into the OpenAPI document's schemas and the app's types, docstrings included. After a change here, run
`scripts/api_types.py`.
"""

from typing import Annotated, Any, Literal, NamedTuple, NotRequired

# Before Python 3.12, pydantic cannot read the standard library's TypedDict.
from typing_extensions import TypedDict


class _Format(NamedTuple):
    """Gives a string its JSON Schema format without importing pydantic, which would slow the command's start."""

    name: str

    def __get_pydantic_json_schema__(self, *_: object) -> dict[str, str]:
        return {"type": "string", "format": self.name}


Time = Annotated[str, _Format("date-time")]
Id = Annotated[str, _Format("uuid")]
Status = Literal["pending", "answered", "declined", "expired", "cancelled"]
Priority = Literal["low", "normal", "urgent"]
PushResult = Literal["delivered", "retrying", "gone", "unauthorized", "refused"]
Unavailable = Literal["away", "lost"]
CallbackResult = Literal["delivered", "retrying", "failed"]
CallbackFault = Literal["timeout", "unreachable", "tls", "broken", "unreadable"]
PairingState = Literal["waiting", "used", "gone"]


# Questions, notices and the agents that send them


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


# People's messages to agents


_Sender = TypedDict("_Sender", {"from": str})


class Message(_Sender):
    """What a person wrote to an agent. It is never an answer or an approval."""

    id: Id
    text: str
    about: Id | None
    """The question or notice that it replies to."""
    createdAt: Time
    attachments: list[Attachment]


class MessageList(TypedDict):
    messages: list[Message]


class SentMessage(Message):
    collectedAt: Time | None
    unreachable: bool
    """It was not collected, and its agent's session has ended or its token was revoked."""


class Thread(TypedDict):
    messages: list[SentMessage]
    notices: list[Notice]
    """The agent's notices about the question."""


# What /v1 adds for an agent


class WithReplies(TypedDict, total=False):
    messages: list[Message]
    """The replies on the card that have not been collected. Absent if there are none."""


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


# Events


class Removed(TypedDict):
    """A question that this person may no longer read."""

    id: Id


class Viewing(TypedDict):
    """A teammate has opened or closed a question's card."""

    id: Id
    person: str
    open: bool


class Events(TypedDict):
    """The data of each event that a browser gets, by the event's name."""

    resync: None
    question: Question
    notice: Notice
    waiting: Presence
    removed: Removed
    viewing: Viewing


class Changes(TypedDict):
    """The same events, as pairs of a name and its data, for a browser that polls."""

    events: list[tuple[str, object]]
    next: str
    more: bool


# People and their devices


class Person(TypedDict):
    name: str
    admin: bool
    awayUntil: Time | None
    groups: list[str]


class SessionDevice(TypedDict):
    id: str
    name: str


QuietSetting = TypedDict("QuietSetting", {"from": str, "until": str, "timeZone": str, "allowUrgent": bool})


class QuietHours(QuietSetting):
    """A person's quiet hours, with the stretch of them that is in force, or else the next one."""

    startsAt: Time
    endsAt: Time


SignOnMode = Literal["offered", "only"]


class SignOn(TypedDict):
    provider: str | None
    """The host name of the identity provider, or null if there is none."""
    only: bool
    """Whether invitations are off."""


class SignOnAccount(TypedDict):
    account: str | None
    """The address or name of the account at the provider that this person has linked."""
    admitted: bool


class SignOnLink(TypedDict):
    url: str
    """Where the browser must go next."""


class Session(TypedDict):
    person: Person
    device: SessionDevice
    team: bool
    """Whether there are two people or more."""
    quietHours: NotRequired[QuietHours]
    withoutFiles: NotRequired[bool]
    """The server has no object store, so it takes no files."""
    personalTokens: NotRequired[bool]
    """People may make tokens of their own."""
    signOn: NotRequired[SignOnMode]
    """The server has an identity provider. With `only`, invitations are off."""
    purgedAt: NotRequired[Time]
    """When `askrelay purge` last ran. What was loaded of history and notices before then may have been erased."""


class LastPush(TypedDict):
    at: Time
    result: PushResult
    status: int | None
    reason: str | None
    """Why it failed, in the service's own words if it gave any."""


class Device(SessionDevice):
    current: bool
    createdAt: Time
    seenAt: Time
    hideText: bool
    subscribed: bool
    lastPush: LastPush | None


class DeviceList(TypedDict):
    devices: list[Device]


class Destination(TypedDict):
    """A place where a person or a group is alerted, other than a browser."""

    id: str
    channel: str
    label: str
    """Tells it from the others, and holds no secret."""
    owner: str
    isGroup: bool
    afterMs: int
    hideText: bool
    createdAt: Time
    lastPush: LastPush | None


class DestinationList(TypedDict):
    destinations: list[Destination]


class OwnDestinations(DestinationList):
    bots: list[str]
    """The chats that a person can connect on this server."""


class Pairing(TypedDict):
    id: str
    code: str | None
    """The short code. An invitation that lasts over 10 minutes has none."""
    url: str
    qr: str
    """An SVG, as a data: address."""
    expiresAt: Time
    problem: Literal["loopback", "plain_http"] | None


class PairingFate(TypedDict):
    state: PairingState
    usedBy: str | None
    """The name of the device that the code signed in."""


class ChatLink(TypedDict):
    """A code that links one Telegram or Slack account to the person who asked for it."""

    id: str
    """Names the code, and cannot be used in its place."""
    code: str
    url: str
    """Opens a chat with the bot. Telegram's carries the code, and in Slack the person pastes it."""
    qr: str
    """`url` as an SVG, in a data: address."""
    bot: str
    expiresAt: Time


class ChatLinkFate(TypedDict):
    destinationId: str | None
    """The destination that the code has linked, or null while it is unused and once it has expired."""


class VapidKey(TypedDict):
    publicKey: str


class TestPush(TypedDict):
    devices: int


class Recipient(TypedDict):
    name: str
    kind: Literal["person", "group"]
    away: bool


class RecipientList(TypedDict):
    recipients: list[Recipient]


# The admin's records


class LinkedAccount(TypedDict):
    account: str
    state: Literal["admitted", "lapsed", "suspended", "refused"]


class Access(TypedDict):
    invitedUntil: NotRequired[Time]
    """When their unused invitation ends, if it was made to last over 10 minutes."""
    signOn: NotRequired[LinkedAccount]
    """Their account at the identity provider, if they have linked one."""


class PersonRecord(Person, Access):
    devices: int


class Group(TypedDict):
    name: str
    members: list[str]


class Team(TypedDict):
    people: list[PersonRecord]
    groups: list[Group]


class LastCallback(TypedDict):
    at: Time
    result: CallbackResult
    status: int | None
    """The receiver's HTTP status, or null if it gave none."""
    reason: CallbackFault | None
    """Why there is no status. With `unreadable`, a part of the question could not be read from the object store."""


class Callback(TypedDict):
    """Where the endings of a token's questions are posted."""

    label: str
    """The address without its password, path and query, any of which may be a secret."""
    waiting: int
    failed: int
    last: LastCallback | None


class CallbackSecret(TypedDict):
    name: str
    secret: str


class Token(TypedDict):
    name: str
    to: list[str]
    approvers: NotRequired[int]
    """The fewest people who must say yes to each of its questions. Absent if one is enough."""
    owner: NotRequired[str]
    """The person whose token it is. Absent if an admin made it."""
    returnsTo: NotRequired[str]
    """Present for an OAuth grant: the `site` to which its person consented."""
    expiresAt: NotRequired[Time]
    createdAt: Time
    lastUsedAt: Time | None
    pending: int
    storedBytes: int
    """What the token holds in Redis."""
    maxBytes: int | None
    """Its share, or null if there is no limit."""
    callback: NotRequired[Callback]


class TokenList(TypedDict):
    tokens: list[Token]


class SetUpStep(TypedDict):
    where: str
    """What to do with the text, in English."""
    text: str


class HostSetUp(TypedDict):
    id: str
    title: str
    steps: list[SetUpStep]


class SetUps(TypedDict):
    placeholder: str
    """What stands in the steps where the token's secret belongs."""
    hosts: list[HostSetUp]


class Secret(TypedDict):
    name: str
    token: str


class Consent(TypedDict):
    """What a person is asked to allow, when a host connects by OAuth."""

    person: str
    client: str | None
    """The name that the client gives itself."""
    publisher: str | None
    """The host of its metadata document, if it has one."""
    site: str
    """Who gets the code: a host, `localhost`, or an app's scheme and a colon."""
    redirectUri: str
    denyUrl: str


class Consented(TypedDict):
    url: str


# `from` is a keyword, so this one cannot be written as a class.
Step = TypedDict("Step", {"from": str, "to": str, "afterMs": int})


class StepList(TypedDict):
    escalations: list[Step]


# Errors


class ErrorDetail(TypedDict):
    code: str
    message: str


class Error(TypedDict):
    error: ErrorDetail


class Facts(TypedDict, total=False):
    """The names and numbers that the app's sentence for a refusal needs. Each cause comes with its own."""

    name: str
    field: str
    limit: int


class RefusalDetail(ErrorDetail, total=False):
    cause: str
    facts: Facts


class Refusal(TypedDict):
    """An error as the app gets it, with what the app needs to say it in the reader's language.

    It has the question if the request was refused because that had already ended, had been edited, or could not be
    read whole.
    """

    error: RefusalDetail
    question: NotRequired[Question]
