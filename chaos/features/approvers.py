"""Questions that need two people. One says yes from two devices at once, and the other agrees, edits or refuses."""

import asyncio

from features.base import Feature
from kinds import ALLOW, DENY
from ledger import ending
from wire import Unexpected


class Approvers(Feature):
    name = "approvers"

    def __init__(self, *arguments):
        super().__init__(*arguments)
        # After each yes: the question's id, how many people had said yes to its latest input, and its status.
        self.after_a_yes = []

    async def set_up(self, deployment):
        self.people = [await deployment.add_person(name, "ops") for name in ("Ana", "Bo")]
        self.program = await deployment.add_token("deploys", to=["ops"], approvers=2)

    async def once(self, words):
        first, second = self.dice.sample(self.people, 2)
        kind, yes, no = self.dice.choice([("permission", ALLOW, DENY), ("yesno", True, False)])
        id_ = await self.program.ask(words, kind)
        await asyncio.gather(self._yes(first, id_, yes, people=1), self._yes(first, id_, yes, people=1))
        await self.linger()
        if self.dice.random() < 0.2:
            await second.settle(id_, no)
        elif kind == "permission" and self.dice.random() < 0.5:
            edited = ALLOW | {"updatedInput": {"command": f"edited {words}"}}
            edit = (await self._yes(second, id_, edited, people=1))["edit"]
            await self.linger()
            # This one has not seen the edit, so it must not count.
            stale = await first.settle(id_, ALLOW)
            self.after_a_yes.append((id_, 1, stale.body.get("question", stale.body).get("status")))
            await self._yes(first, id_, ALLOW, people=2, version=edit["version"], editAt=edit["at"])
            # Nobody has agreed to the input as it was asked, so that ending would be nobody's.
            self.ledger.sent.discard((id_, ending("answered", ALLOW)))
        else:
            await self._yes(second, id_, yes, people=2)
        await self.program.ending(words, id_)

    async def _yes(self, person, question_id, answer, people, **more):
        reply = await person.settle(question_id, answer, **more)
        if reply.status != 200:
            raise Unexpected(f"a yes to {question_id}: {reply}")
        self.after_a_yes.append((question_id, people, reply.body["status"]))
        return reply.body

    def faults(self, final, trail):
        asked = {id_ for id_, _, _ in self.after_a_yes} & final.keys()
        agreed = [id_ for id_ in asked if final[id_]["answer"] not in (None, False, DENY)]
        alone = {id_ for id_ in agreed if len({yes["person"] for yes in final[id_]["approvals"]}) < 2}
        alone |= {id_ for id_, people, status in self.after_a_yes if people < 2 and status == "answered"}
        return {
            "ended by one person's yes": [*alone],
            "yeses lost": [id_ for id_, people, status in self.after_a_yes if people == 2 and status != "answered"],
        }
