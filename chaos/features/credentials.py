"""What the features that give and end a credential share."""

from features.base import Feature


class Credentials(Feature):
    pause_seconds = 2

    def __init__(self, *arguments):
        super().__init__(*arguments)
        # For each use of a credential: its name, whether askrelay had said that it was good, and whether it worked.
        self.uses = []

    async def check(self, words, caller, path, *, is_good):
        """Uses a credential a little later, and says whether it worked."""
        await self.linger()
        status = (await caller.request("GET", path)).status
        assert status < 500, f"{words} got {status}, which is no refusal"
        works = status == 200
        self.uses.append((words, is_good, works))
        return works

    def faults(self, final, trail):
        return {
            f"{self.name} lost": [words for words, is_good, works in self.uses if is_good and not works],
            f"{self.name} that outlived their end": [words for words, good, works in self.uses if works and not good],
        }
