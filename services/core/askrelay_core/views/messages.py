"""People's messages to agents."""

from typing_extensions import TypedDict

from askrelay_core.views.formats import Id, Time
from askrelay_core.views.questions import Attachment, Notice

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


class WithReplies(TypedDict, total=False):
    messages: list[Message]
    """The replies on the card that have not been collected. Absent if there are none."""
