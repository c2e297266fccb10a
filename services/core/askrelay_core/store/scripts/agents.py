"""The scripts for the list of connected agents."""

from typing import NamedTuple

from askrelay_core.store.connection import Connection
from askrelay_core.store.scripts.declare import script


@script
async def note_agents(connection: Connection, *, agents: str) -> None:
    """Records that agents were heard from.

    `agents` is a JSON array of {id, token, mailbox, hook_session, card}. A card is JSON that Lua never opens.
    """


class AgentRow(NamedTuple):
    id: str
    card: str
    seen_at: int
    may_write: bool


class AgentList(NamedTuple):
    agents: list[AgentRow]


@script
async def list_agents(connection: Connection, *, person: str) -> AgentList:
    """Lists the recently heard agents that may ask this person."""
