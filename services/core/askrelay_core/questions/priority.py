"""Reads how much a question or a notice should interrupt a person, in the words that models use for it."""

from askrelay_client.rules import priority_named
from askrelay_core.questions import fields
from askrelay_core.views import Priority as Priority

PRIORITIES: tuple[Priority, ...] = ("low", "normal", "urgent")


def priority_from(value: object) -> Priority | None:
    """Returns the priority that a value means: `normal` if it is left out, and None if it has no one meaning."""
    stated = fields.stated(fields.single(fields.stated(value)))
    if stated is None or stated is False:
        return "normal"
    if not isinstance(stated, str):
        return None
    return priority_named(stated)
