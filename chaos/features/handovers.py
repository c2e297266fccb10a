"""One person hands a question to another, and then tries to answer it anyway."""

from collections import Counter

from features.base import Feature


class HandOvers(Feature):
    name = "hand-overs"

    def __init__(self, *arguments):
        super().__init__(*arguments)
        # For each hand-over that was acknowledged: the statuses of the giver's answer and then of the receiver's.
        self.handed = {}

    async def set_up(self, deployment):
        self.giver, self.receiver = await deployment.add_person("Giver"), await deployment.add_person("Receiver")
        self.program = await deployment.add_token("hand-overs", to=["Giver"])

    async def once(self, words):
        id_ = await self.program.ask(words)
        await self.giver.expect(200, "POST", f"/api/questions/{id_}/handover", {"to": "Receiver", "handoverId": words})
        await self.linger()
        self.handed[id_] = [(await person.settle(id_, words)).status for person in (self.giver, self.receiver)]
        await self.program.ending(words, id_)

    def faults(self, final, trail):
        audited = Counter(record["id"] for record in trail if record["event"] == "handed_over")
        routed = Counter(id_ for id_ in self.handed.keys() & final.keys() for _ in final[id_]["route"])
        in_both = audited & routed
        return {
            "hand-overs lost": [
                id_ for id_, statuses in self.handed.items() if statuses != [404, 200] or id_ not in in_both
            ],
            "handed over twice": [id_ for id_, count in (audited | routed).items() if count > 1],
        }
