"""Notices, each sent until askrelay says that it has it."""

from collections import Counter

from features.base import Feature


class Notices(Feature):
    name, pause_seconds = "notices", 0.3

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.accepted, self.listed = set(), Counter()

    async def set_up(self, deployment):
        self.person = await deployment.add_person("Reader")
        self.program = await deployment.add_token("notices", to=["Reader"])

    async def once(self, words):
        await self.program.expect(201, "POST", "/v1/notices", {"message": words}, {"Idempotency-Key": words})
        self.accepted.add(words)

    async def read_back(self):
        self.listed.update([notice["message"] async for notice in self.person.listed("notices")])

    def faults(self, final, trail):
        return {
            "notices lost": [*self.accepted - self.listed.keys()],
            "notices doubled": [words for words, count in self.listed.items() if count > 1],
        }
