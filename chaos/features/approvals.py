"""What the two ways in which a host asks for an approval share."""

import asyncio
import itertools
import json
from collections import Counter

from features.base import Feature
from kinds import ALLOW, words_of
from people import Desk

# What `connect` writes. No card reaches this deadline, so it cannot hide one that should have been withdrawn.
LONG_HOLD = 28_800
# This leaves a person one second.
_SHORT_HOLD = 11
REFUSED = {"behavior": "deny"}


def input_of(tool):
    return {"command": f"run {tool}"}


class _Approver(Desk):
    """Leaves a card alone unless its host says what is to become of it."""

    def __init__(self, person, deployment, inputs):
        super().__init__(person, deployment)
        self.inputs, self.fates = inputs, {}

    def fate_of(self, card):
        self.inputs[card["id"]] = card["permission"]["input"]
        return self.fates.get(words_of(card))


class Approvals(Feature):
    """Each request names a tool of its own, by which its card is found."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        # How often each tool was asked for, and each (tool, decision) that a host was told a person had made.
        self.calls, self.decisions = Counter(), []
        # The input on each card that the person saw, by its id.
        self.inputs = {}

    async def set_up(self, deployment):
        self.desk = _Approver(await deployment.add_person(self.name), deployment, self.inputs)
        self.program = await deployment.add_token(self.name, to=[self.name])

    def background(self):
        return [self.desk.run()]

    async def request(self, tool, hold):
        """Asks once, as a host does. Returns an allow whole, REFUSED for a person's no, or None."""
        raise NotImplementedError

    async def run(self, more_wanted):
        await super().run(more_wanted)
        # The cards of a gateway that has just been killed have some 25 s left.
        while await self.desk.person.pending():  # noqa: ASYNC110
            await asyncio.sleep(1)

    async def ask(self, tool, hold=LONG_HOLD, fate=None):
        self.calls[tool] += 1
        self.desk.fates[tool] = fate
        try:
            if decision := await self.request(tool, hold):
                self.decisions.append((tool, decision))
            return decision
        finally:
            del self.desk.fates[tool]

    async def until_decided(self, words):
        """Two devices race to allow, edit or deny. After an allow the same request comes again, and is declined."""
        for number in itertools.count():
            if decision := await self.ask(tool := f"{words}.{number}", fate="race"):
                break
            await self.linger()
        if decision != REFUSED:
            self.ledger.may_repeat.add(tool)
            await self.ask(tool, fate="decline")

    async def meet_silence(self, words):
        await self.ask(words, _SHORT_HOLD)

    async def hang_up(self, words):
        call = asyncio.create_task(self.ask(words))
        try:
            await asyncio.wait([call], timeout=self.dice.choice((0.005, 0.05, 1)))
            if call.done():
                call.result()
        finally:
            call.cancel()

    def faults(self, final, trail):
        cards = {id_: card for id_, card in final.items() if card["token"] == self.name}
        given = Counter(
            _key(card["words"], self._decision_on(id_, card))
            for id_, card in cards.items()
            if card["status"] in ("answered", "declined")
        )
        untrue = [*map(json.loads, Counter(itertools.starmap(_key, self.decisions)) - given)]
        return {
            f"{self.name} allowed by nobody": [tool for tool, decision in untrue if decision != REFUSED],
            f"{self.name} denied by nobody": [tool for tool, decision in untrue if decision == REFUSED],
            f"{self.name} shown twice": [*Counter(card["words"] for card in cards.values()) - self.calls],
            f"{self.name} left pending": [id_ for id_, card in cards.items() if card["status"] == "pending"],
        }

    def _decision_on(self, question_id, card):
        answer = card["answer"] or REFUSED
        if answer["behavior"] != "allow":
            return REFUSED
        return ALLOW | {"updatedInput": answer.get("updatedInput", self.inputs.get(question_id))}


def _key(tool, decision):
    return json.dumps([tool, decision], sort_keys=True)
