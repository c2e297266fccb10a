"""The connected agents. An agent has no connection between calls, so it counts if it was heard from lately."""

import json
from collections.abc import Sequence

from askrelay_core import views
from askrelay_core.clock import rfc3339
from askrelay_core.identity import Agent, Person, digest
from askrelay_core.store.connection import Connection
from askrelay_core.store.rows import encode
from askrelay_core.store.scripts import agents as scripts


class Agents:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def note(self, agents: Sequence[Agent]) -> None:
        entries = [
            {
                "id": agent.session or digest(encode(agent.card()))[:24],
                "token": agent.token.id,
                "mailbox": agent.mailbox,
                "hook_session": agent.hook_session,
                "card": encode({**agent.card(), "tag": agent.tag}),
            }
            for agent in agents
        ]
        await scripts.note_agents(self._connection, agents=encode(entries))

    async def connected(self, person: Person) -> list[views.SeenAgent]:
        found = await scripts.list_agents(self._connection, person=person.key)
        return [
            json.loads(agent.card)
            | {"id": agent.id, "seenAt": rfc3339(agent.seen_at), "takesMessages": agent.may_write}
            for agent in found.agents
        ]
