"""People and groups, which share one namespace."""

import secrets
from collections.abc import Sequence

from askrelay_core.errors import Conflict
from askrelay_core.identity import Person, checked_name, name_key
from askrelay_core.store.connection import Connection
from askrelay_core.store.rows import encode


class People:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def add(self, name: str, *, admin: bool = False, groups: Sequence[str] = ()) -> Person:
        person = Person(name_key(name), checked_name(name), admin)
        reply = await self._connection.run(
            "add_person",
            id=secrets.token_hex(8),
            person=person.key,
            name=person.name,
            admin=admin,
            groups=encode({name_key(group): checked_name(group) for group in groups}),
        )
        if reply[0] == "taken":
            raise Conflict(f"The name {reply[1]!r} is taken: people and groups share one namespace.")
        return person
