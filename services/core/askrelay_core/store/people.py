"""People and groups, which share one namespace. `by` is who makes a change."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from askrelay_core import views
from askrelay_core.clock import rfc3339
from askrelay_core.errors import Cause, Conflict, Invalid, NotFound, SignedOut
from askrelay_core.identity import COMMAND, Actor, Askable, Device, Person, Token, checked_name, name_key
from askrelay_core.questions import fields
from askrelay_core.store.audit import new_change_id
from askrelay_core.store.connection import Connection
from askrelay_core.store.rows import encode
from askrelay_core.store.scripts import people as scripts
from askrelay_core.store.scripts.shared import ActorArguments

_LONGEST_AWAY_YEARS = 10


@dataclass(frozen=True, slots=True)
class PersonRecord:
    person: Person
    groups: list[str]
    devices: int
    invited_until: int | None
    sign_on: views.LinkedAccount | None

    def view(self) -> views.PersonRecord:
        access: views.Access = {"invitedUntil": rfc3339(self.invited_until)} if self.invited_until else {}
        if self.sign_on:
            access["signOn"] = self.sign_on
        return {**self.person.view(self.groups), "devices": self.devices, **access}


@dataclass(frozen=True, slots=True)
class Roster:
    people: list[PersonRecord]
    groups: dict[str, list[Person]]


class People:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def add(
        self, name: str, *, admin: bool = False, groups: Sequence[str] = (), by: Actor = COMMAND
    ) -> PersonRecord:
        """Adds a person, and creates any of `groups` that does not exist yet."""
        reply = await scripts.add_person(
            self._connection,
            name=_new_name(name),
            name_key=name_key(name),
            admin=admin,
            groups=_by_key(groups),
            change_id=new_change_id(),
            actor=ActorArguments.of(by),
        )
        _raise_if_refused(reply, name)
        return _record(reply.person)

    async def update(
        self,
        name: str,
        *,
        admin: bool | None = None,
        join: Sequence[str] = (),
        leave: Sequence[str] = (),
        only: bool = False,
        by: Actor = COMMAND,
    ) -> PersonRecord:
        """Changes a person. With `only`, they leave every group that is not in `join`."""
        reply = await scripts.update_person(
            self._connection,
            name_key=name_key(checked_name(name)),
            admin=None if admin is None else int(admin),
            join=_by_key(join),
            leave=_by_key(leave),
            only=only,
            change_id=new_change_id(),
            actor=ActorArguments.of(by),
        )
        _raise_if_refused(reply, name)
        return _record(reply.person)

    async def remove(self, name: str, by: Actor = COMMAND) -> str | None:
        """Removes a person or a group. If that was the default person, returns the name of the new one."""
        reply = await scripts.remove_name(
            self._connection,
            name_key=name_key(checked_name(name)),
            change_id=new_change_id(),
            actor=ActorArguments.of(by),
        )
        _raise_if_refused(reply, name)
        return reply.new_default

    async def set_away(self, device: Device, until: int | None) -> None:
        if until is not None and until / 1000 > time.time() + _LONGEST_AWAY_YEARS * 365 * 86_400:
            raise Invalid(
                f"`until` must be within {_LONGEST_AWAY_YEARS} years.", Cause.TOO_FAR, limit=_LONGEST_AWAY_YEARS
            )
        reply = await scripts.set_away(
            self._connection,
            person=device.person.key,
            ends_at=until,
            change_id=new_change_id(),
            actor=ActorArguments.of(device),
        )
        if reply.outcome == "missing":
            raise SignedOut
        if reply.outcome == "past":
            raise Invalid("`until` is in the past. Give a later time, or null to be back now.", Cause.PAST)

    async def all(self) -> list[PersonRecord]:
        return (await self.roster()).people

    async def roster(self) -> Roster:
        """Lists everyone, by name. Its cost grows with the team, so no ask or inbox load calls it."""
        found = await scripts.list_people(self._connection)
        people = sorted(map(_record, found.people), key=lambda record: record.person.key)
        groups: dict[str, list[Person]] = {name: [] for name in sorted(found.group_names, key=name_key)}
        for record in people:
            for group in record.groups:
                groups[group].append(record.person)
        return Roster(people, groups)

    async def team_and_groups(self, person: Person) -> scripts.TeamAndGroups:
        """Returns whether there are two people or more, and the names of this person's groups."""
        return await scripts.read_team_and_groups(self._connection, person=person.key)

    async def askable(self, token: Token) -> Askable | None:
        """Returns whom a token may ask, or None while there is only one person."""
        reply = await scripts.list_askable(self._connection, token=token.id, secret=token.unchecked)
        return Askable(reply.default, reply.valid.names, reply.valid.more) if reply.valid else None


def _new_name(name: str) -> str:
    if fields.given(checked_name(name)) is None:
        raise Invalid(
            f"{name!r} cannot be a name: agents send that word for an argument that they leave out.",
            Cause.RESERVED_NAME,
            name=name,
        )
    return checked_name(name)


def _by_key(groups: Sequence[str]) -> str:
    return encode({name_key(group): _new_name(group) for group in groups})


def _record(row: scripts.PersonDetails) -> PersonRecord:
    sign_on: views.LinkedAccount | None = None
    if row.account_state:
        sign_on = {"account": row.account or "", "state": row.account_state}
    return PersonRecord(row.person.as_person(), row.group_names, row.device_count, row.invited_until, sign_on)


def _raise_if_refused(
    reply: scripts.AddPersonReply | scripts.UpdatePersonReply | scripts.RemoveNameReply, name: str
) -> None:
    match reply.outcome:
        case "taken":
            raise Conflict(
                f"The name {reply.name!r} is taken: people and groups share one namespace.",
                Cause.NAME_TAKEN,
                name=reply.name,
            )
        case "missing":
            raise NotFound(
                f"No person is named {name!r}. `askrelay user list` shows them.", Cause.UNKNOWN_NAME, name=name
            )
        case "no_group":
            raise NotFound(
                f"No group is named {reply.name!r}. `askrelay user list` shows them.",
                Cause.UNKNOWN_NAME,
                name=reply.name,
            )
        case "last_admin":
            raise Conflict(
                f"{reply.name} is the last admin. Make somebody else an admin first.", Cause.LAST_ADMIN, name=reply.name
            )
