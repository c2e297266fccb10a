"""The arguments and results that scripts of several subjects have in common."""

from typing import Literal, NamedTuple, Self

from askrelay_core.identity import Actor, Person

# The stored fields of a question, a notice or a device. The functions in rows.py read them.
Row = list[str | None]


class ActorArguments(NamedTuple):
    """Who makes a change, as `given_actor` in lua/lib/audit.lua reads it."""

    actor_kind: str
    actor_id: str | None
    actor_name: str | None
    actor_person: str | None

    @classmethod
    def of(cls, actor: Actor) -> Self:
        return cls(actor.kind, actor.id, actor.name, actor.person.name if actor.person else None)


class Found(NamedTuple):
    outcome: Literal["ok", "missing"]


class QuestionsLeft(NamedTuple):
    """How many questions a job in lua/lib/cancelling.lua has yet to end."""

    left: int


class WholeQuestion(NamedTuple):
    outcome: Literal["ok", "missing"]
    question: Row
    # The large parts of the question, which lists and events leave out.
    bulk: str | None


class RowPage(NamedTuple):
    rows: list[Row]
    next_cursor: str | None


class PersonRow(NamedTuple):
    key: str
    name: str
    admin: bool
    away_until: int | None

    def as_person(self) -> Person:
        return Person(self.key, self.name, self.admin, self.away_until)


class ValidNames(NamedTuple):
    """Some of the names that a question can go to, and how many more there are."""

    names: list[str]
    more: int

    def in_words(self) -> str:
        return ", ".join(self.names) + (f" and {self.more:,} more" if self.more else "")


class AdmissionArguments(NamedTuple):
    """What lua/lib/admission.lua checks before a question or a notice is stored."""

    token: str
    secret: str | None
    # The recipient's name key, or None for the token's default.
    to: str | None
    # When the caller gives up, on the store's clock. A request that arrives later is refused.
    not_after: int
    max_per_minute: int
    # The token's share, or None for a quarter of `maxmemory`.
    max_bytes: int | None
    # A digest of the request's Idempotency-Key.
    retry: str | None
    fingerprint: str


class Refusal(NamedTuple):
    """Why a question or a notice was not stored."""

    outcome: Literal[
        "unauthorized",
        "token_expired",
        "late",
        "bad_recipient",
        "too_fast",
        "over_share",
        "full",
        "retry_conflict",
        "file_gone",
    ]
    # For `bad_recipient`. `empty_group` is set if the token may ask that group, but it has no members.
    empty_group: str | None
    valid: ValidNames
    # For `too_fast`.
    wait_ms: int
    # For `over_share`: what the token holds, what this request would add, and its share.
    held_bytes: int
    needed_bytes: int
    max_bytes: int
    # For `retry_conflict`: what the Idempotency-Key was first used for.
    earlier_id: str
