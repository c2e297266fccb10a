"""What a browser gets on its socket, or by polling."""

from typing_extensions import TypedDict

from askrelay_core.views.formats import Id
from askrelay_core.views.questions import Notice, Presence, Question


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
