"""People, their sessions and devices, and the places where they are alerted."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from askrelay_core.views.formats import Time

PushResult = Literal["delivered", "retrying", "gone", "unauthorized", "refused"]
PairingState = Literal["waiting", "used", "gone"]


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
