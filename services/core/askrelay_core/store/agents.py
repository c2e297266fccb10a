"""Which agents are connected. A gateway holds no connection between calls, so that means heard from lately."""

import json
from typing import Any

from askrelay_core.clock import rfc3339
from askrelay_core.identity import Agent, Person, digest
from askrelay_core.store.connection import Connection
from askrelay_core.store.rows import encode


class Agents:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def note(self, agent: Agent) -> None:
        card = agent.card()
        await self._connection.run(
            "note_agent",
            id=agent.session or digest(encode(card))[:24],
            token=agent.token.id,
            card=encode(card | {"tag": agent.tag}),
        )

    async def connected(self, person: Person) -> list[dict[str, Any]]:
        _, rows = await self._connection.run("list_agents", person=person.key)
        return [json.loads(card) | {"seenAt": rfc3339(int(seen_at))} for card, seen_at in rows]
