"""Tells the store which agents are connected, at most once a minute for each."""

import time

from askrelay_core.identity import Agent
from askrelay_core.store import Store
from askrelay_gateway.holding.errands import Errands

_EVERY_SECONDS = 60


class Presence:
    def __init__(self, store: Store) -> None:
        self._agents = store.agents
        self._errands = Errands()
        self._noted: set[Agent] = set()
        self._forget_at = 0.0

    def note(self, agent: Agent) -> None:
        if time.monotonic() > self._forget_at:
            self._noted.clear()
            self._forget_at = time.monotonic() + _EVERY_SECONDS
        if agent not in self._noted:
            self._noted.add(agent)
            self._errands.start(lambda: self._agents.note(agent))
