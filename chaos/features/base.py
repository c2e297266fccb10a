"""What every feature has."""

import asyncio
import random


class Feature:
    name: str
    # Each pass is followed by a pause of up to this long.
    pause_seconds = 1

    def __init__(self, seed, ledger):
        self.dice, self.ledger = random.Random(f"{seed} {self.name}"), ledger

    async def set_up(self, deployment):
        """Runs before the first fault."""

    async def once(self, words):
        """Goes through the feature's steps, with words that nothing else has."""
        raise NotImplementedError

    async def read_back(self):
        """Runs after the last fault, to fetch what `faults` needs."""

    def faults(self, final, trail):
        """Returns the counts, given every question by its id and the audit trail."""
        raise NotImplementedError

    def background(self):
        """Returns coroutines that must run for as long as the feature does."""
        return []

    async def run(self, more_wanted):
        while more_wanted():
            with self.ledger.following(self.name, self.name) as words:
                await self.once(words)
            await self.linger(self.pause_seconds)

    async def linger(self, seconds=0.5):
        """Gives a fault time to come between two steps."""
        await asyncio.sleep(self.dice.uniform(0, seconds))
