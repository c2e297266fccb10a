"""A receiver for the token's callback that keeps failing too, and the endings that never reach it."""

import asyncio
import random
from contextlib import suppress

from askrelay_core.identity import BOOTSTRAP_TOKEN
from harness.receiver import Receiver
from harness.waiting import eventually
from ledger import ending_of

# An ending that was refused many times in a row is rightly not tried again for up to 5 minutes.
_PATIENCE_SECONDS = 330


class Callbacks(Receiver):
    async def connect(self, admin):
        self.secret = (await admin.admin("PUT", "tokens/callback", {"url": self.url}, name=BOOTSTRAP_TOKEN))["secret"]

    async def misbehave(self, seed, more_wanted):
        """Goes down, stalls, and refuses or redirects some posts, each for a few seconds at a time."""
        dice, accept = random.Random(f"{seed} receiver"), self.reply
        while more_wanted():
            for fault in dice.sample(("down", "slow", "refusing"), 3):
                if fault == "down":
                    await self.stop()
                elif fault == "slow":
                    self.is_open.clear()
                else:
                    self.reply = lambda question: random.choice((204, 307, 500))
                await asyncio.sleep(dice.uniform(1, 3))
                if fault == "down":
                    await self.start()
                self.is_open.set()
                self.reply = accept
                await asyncio.sleep(2)

    async def faults(self, program, final, ledger):
        """Also tells the ledger of each ending that was posted, so one that differs counts as a second ending."""
        ended = set(await program.listed("settled", limit=200))
        ended |= {
            id_ for id_, question in final.items() if question["token"] == BOOTSTRAP_TOKEN and ending_of(question)
        }
        with suppress(AssertionError):
            await eventually(lambda: ended <= self.taken.keys(), _PATIENCE_SECONDS, pause=0.5)
        for question in (post.event["data"] for post in self.posts):
            # The questions of the people in the chats are not the ledger's.
            if question["id"] in final:
                ledger.saw(question, "callback")
        return {
            "endings never called back": [*ended - self.taken.keys()],
            "callbacks unverified": ["a post"] * self.unverified,
        }
