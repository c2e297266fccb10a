"""The team, its tokens and their callbacks, and a host's access."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from askrelay_core.views.formats import Time
from askrelay_core.views.people import Person

CallbackResult = Literal["delivered", "retrying", "failed"]
CallbackFault = Literal["timeout", "unreachable", "tls", "broken", "unreadable"]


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
