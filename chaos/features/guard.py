"""A host calls a guarded tool twice with the same arguments, while a person allows, edits and denies."""

import json
from collections import Counter

from features.base import Feature
from harness.guard import GuardHost, text_of
from people import Desk

_TOOL = "write"


class _Guardian(Desk):
    def __init__(self, person, deployment, inputs):
        super().__init__(person, deployment, always_races=True)
        self.inputs = inputs

    def fate_of(self, card):
        self.inputs[card["id"]] = card["permission"]["input"]
        return "answer"


class Guard(Feature):
    name = "guard"

    def __init__(self, *arguments):
        super().__init__(*arguments)
        # The input on each card that the person saw, by its id, and the arguments of each run of the tool.
        self.inputs, self.runs = {}, []

    async def set_up(self, deployment):
        self.desk = _Guardian(await deployment.add_person("Guardian"), deployment, self.inputs)
        token = (await deployment.add_token("guard", to=["Guardian"])).token
        host = GuardHost(deployment.services["gateway"][0], "--url", deployment.url, "--hold", 3, ASKRELAY_TOKEN=token)
        self.host = await deployment.enter_async_context(host)
        self.ledger.may_repeat.add(_TOOL)

    def background(self):
        return [self.desk.run()]

    async def once(self, words):
        for _ in range(2):
            while text_of(await self.host.call(_TOOL, command=words)).startswith("[not run"):
                await self.linger(0.2)

    async def read_back(self):
        self.runs = self.host.runs(_TOOL)

    def faults(self, final, trail):
        answers = {id_: final[id_]["answer"] or {} for id_ in self.inputs.keys() & final.keys()}
        allows = Counter(
            json.dumps(answer.get("updatedInput", self.inputs[id_]))
            for id_, answer in answers.items()
            if answer.get("behavior") == "allow"
        )
        unallowed = Counter(map(json.dumps, self.runs)) - allows
        return {
            "tools run without an allow": [run for run in unallowed if run not in allows],
            "tools run twice on one allow": [run for run in unallowed if run in allows],
        }
