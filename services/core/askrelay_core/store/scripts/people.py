"""The scripts for people, groups and escalation chains. lua/lib/changes.lua explains `change_id`."""

from typing import Literal, NamedTuple

from askrelay_core.store.connection import Connection
from askrelay_core.store.scripts.declare import script
from askrelay_core.store.scripts.identities import AccountState
from askrelay_core.store.scripts.shared import ActorArguments, Found, PersonRow, ValidNames


class PersonDetails(NamedTuple):
    person: PersonRow
    group_names: list[str]
    device_count: int
    invited_until: int | None
    account: str | None
    account_state: AccountState | None


class AddPersonReply(NamedTuple):
    outcome: Literal["ok", "taken", "missing"]
    person: PersonDetails
    # The name that is taken.
    name: str


@script
async def add_person(
    connection: Connection, *, name: str, name_key: str, admin: bool, groups: str, change_id: str, actor: ActorArguments
) -> AddPersonReply:
    """Adds a person. `groups` is a JSON object from name keys to names."""


class UpdatePersonReply(NamedTuple):
    outcome: Literal["ok", "taken", "missing", "no_group", "last_admin"]
    person: PersonDetails
    # The name that a refusal is about.
    name: str


@script
async def update_person(
    connection: Connection,
    *,
    name_key: str,
    admin: int | None,
    join: str,
    leave: str,
    only: bool,
    change_id: str,
    actor: ActorArguments,
) -> UpdatePersonReply:
    """Changes a person. `admin` is 0, 1, or None for no change. `join` and `leave` are like `add_person`'s `groups`.

    With `only`, the person also leaves every group that is not in `join`.
    """


class RemoveNameReply(NamedTuple):
    outcome: Literal["ok", "missing", "last_admin"]
    # The name of the default person, if this removal has changed who that is.
    new_default: str | None
    # The last admin's name.
    name: str


@script
async def remove_name(
    connection: Connection, *, name_key: str, change_id: str, actor: ActorArguments
) -> RemoveNameReply:
    """Removes a person or a group."""


class SetAwayReply(NamedTuple):
    outcome: Literal["ok", "missing", "past"]


@script
async def set_away(
    connection: Connection, *, person: str, ends_at: int | None, change_id: str, actor: ActorArguments
) -> SetAwayReply:
    """Marks a person as away until `ends_at`, or as back."""


class PeopleList(NamedTuple):
    people: list[PersonDetails]
    group_names: list[str]


@script
async def list_people(connection: Connection) -> PeopleList:
    """Lists every person and every group."""


class TeamAndGroups(NamedTuple):
    is_team: bool
    group_names: list[str]
    # When the last purge was. It comes with these because a browser's session has all three.
    purged_at: int | None


@script
async def read_team_and_groups(connection: Connection, *, person: str) -> TeamAndGroups:
    """Says whether there are two people or more, and which groups this person is in."""


class AskableNames(NamedTuple):
    default: str | None
    valid: ValidNames | None


@script
async def list_askable(connection: Connection, *, token: str, secret: str | None) -> AskableNames:
    """Lists whom a token may ask, if there is a team."""


class SetEscalationReply(NamedTuple):
    outcome: Literal["ok", "unknown_source", "unknown_target", "loop"]
    source: str
    target: str
    valid: ValidNames
    # The names around the loop.
    path: list[str]


@script
async def set_escalation(
    connection: Connection, *, source: str, target: str, after: int, change_id: str, actor: ActorArguments
) -> SetEscalationReply:
    """Sets the escalation step from one name key to another, which is taken after `after` milliseconds."""


@script
async def remove_escalation(connection: Connection, *, source: str, change_id: str, actor: ActorArguments) -> Found:
    """Removes the escalation step that starts at this name key."""


class StepRow(NamedTuple):
    source: str
    target: str
    after_ms: int


class StepList(NamedTuple):
    steps: list[StepRow]


@script
async def list_escalations(connection: Connection) -> StepList:
    """Lists every escalation step."""
