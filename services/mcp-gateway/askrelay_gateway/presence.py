"""Tells the store which agents are connected, at most once a minute for each."""

import time

from askrelay_core.identity import Agent
from askrelay_core.store import Store
from askrelay_core.store.batching import Batcher
from askrelay_gateway.holding.background_writes import BackgroundWrites
from askrelay_gateway.holding.waiters import Waiters

_EVERY_SECONDS = 60
# No call waits for this write, so it can linger this many times as long as a hold: a second at most.
_LINGER_FACTOR = 20


class Presence:
    def __init__(self, store: Store, waiters: Waiters) -> None:
        self._agents = store.agents
        self._waiters = waiters
        self._writes = BackgroundWrites()
        self._notes: Batcher[Agent, None] = Batcher(self._note)
        # Hashes, since the agents themselves would take 600 bytes each.
        self._recorded: set[int] = set()
        self._forget_at = 0.0

    def record(self, agent: Agent) -> None:
        if time.monotonic() > self._forget_at:
            self._recorded.clear()
            self._forget_at = time.monotonic() + _EVERY_SECONDS
        identity = hash((agent.token.id, agent.name, agent.client, agent.session, agent.hook_session))
        if identity not in self._recorded:
            self._recorded.add(identity)
            self._notes.submit(agent, self._waiters.linger * _LINGER_FACTOR)

    async def _note(self, agents: list[Agent]) -> list[None]:
        self._writes.start(lambda: self._agents.note(agents))
        return [None] * len(agents)
