"""Under any order of yeses, edits, retries and changes to the team, enough different people agree on one input."""

import asyncio
import random
import uuid
from collections import Counter
from dataclasses import dataclass, field

import pytest

from askrelay_core.errors import NotFound
from askrelay_core.identity import Actor, Agent, Person
from askrelay_core.questions.kinds.permission import read_approval
from askrelay_core.questions.model import Ask
from askrelay_core.store.inbox import AlreadyEnded, Edited
from harness.approvers import ALLOW, DENY, edited

ADMIN = Person("owner", "owner", admin=True)
NAMES = ("ana", "bo", "cy", "dee")
ASKED = {"command": "a"}


@dataclass
class Expected:
    """The model of one approval. People are known by their keys, since a name may be removed and used again."""

    id: str
    needed: int
    input: dict = field(default_factory=lambda: ASKED)
    was_edited: bool = False
    yeses: list = field(default_factory=list)
    attempts: set = field(default_factory=set)
    answer: dict | None = None

    def drop_lapsed(self, members):
        if not self.answer:
            self.yeses = [person for person in self.yeses if person in members]

    def say_yes(self, person, attempt, new_input, saw_the_edit, members):
        """Returns the error that the yes should get, if any."""
        if person not in members:
            return NotFound
        if (person, attempt) in self.attempts:
            return None
        if self.answer:
            return AlreadyEnded
        if self.was_edited and not saw_the_edit:
            return Edited
        self.attempts.add((person, attempt))
        self.drop_lapsed(members)
        if new_input not in (None, self.input):
            self.input, self.was_edited, self.yeses = new_input, True, []
        if person not in self.yeses:
            self.yeses.append(person)
        if len(self.yeses) == self.needed:
            self.answer = edited(self.input) if self.was_edited else ALLOW
        return None


class Walk:
    """Takes random steps in the store and in the model. `met` counts the cases that the steps have come upon."""

    def __init__(self, tenants, seed):
        self.tenants, self.store, self.random, self.met = tenants, tenants.store, random.Random(seed), Counter()
        # Each name's two browsers and its chat; the people in the group; an agent for each floor.
        self.ways, self.members, self.agents = {}, set(), {}

    async def start(self):
        for name in NAMES:
            await self.add(name)
        for floor in (2, 3):
            secret = await self.store.tokens.create(f"needs {floor}", ["ops"], approvers=floor)
            self.agents[floor] = Agent(await self.store.tokens.authenticate(secret), "agent")
        await self.ask(2)

    async def step(self):
        weights = {
            self.say_yes: 14,
            self.say_yes_in_every_way_at_once: 1,
            self.say_no: 0.5,
            self.remove_and_add_again: 1,
            self.leave_or_join: 2,
            self.sweep: 1,
        }
        [chosen] = self.random.choices(list(weights), list(weights.values()))
        await chosen(self.random.choice(NAMES))
        await self.check()
        needed = self.random.choice([2, 3])
        if self.expected.answer and len(self.members) >= needed and self.random.random() < 0.5:
            await self.ask(needed)

    async def add(self, name):
        devices = self.store.devices
        await self.store.people.add(name, groups=["ops"])
        cookies = [await devices.sign_in((await devices.pair(name)).long_code, "Test") for _ in range(2)]
        browsers = [await devices.authenticate(cookie) for cookie in cookies]
        self.ways[name] = [*browsers, Actor("telegram", "chat", f"@{name}", browsers[0].person)]
        self.members.add(browsers[0].person)

    async def ask(self, needed):
        ask = Ask(read_approval({"tool_name": "Bash", "input": ASKED}), 600_000, wait=False)
        self.expected = Expected(str(uuid.uuid4()), needed)
        self.seen = (await self.store.asking.ask(self.expected.id, ask, self.agents[needed], None)).question

    async def say_yes(self, name):
        pick, expected = self.random.choice, self.expected
        actor, attempt = pick(self.ways[name]), pick("12345")
        new_input = pick([None, None, None, ASKED, {"command": "b"}])
        at_edit = self.seen.edit["version"] if self.seen.edit else 1
        version = pick([self.seen.version, self.seen.version, at_edit, at_edit, at_edit - 1, None])
        would_count = not expected.answer and actor.person in self.members
        is_retry, had_said_yes = (actor.person, attempt) in expected.attempts, actor.person in expected.yeses
        one_has_lapsed = not set(expected.yeses) <= self.members

        error = expected.say_yes(actor.person, attempt, new_input, (version or 0) >= at_edit, self.members)
        answer = edited(new_input) if new_input else ALLOW
        settling = self.store.inbox.settle(expected.id, actor, "answered", answer, None, attempt, version=version)
        if error:
            self.met[error.__name__] += 1
            with pytest.raises(error):
                await settling
            return
        await settling
        self.met["a retry"] += is_retry
        if would_count and not is_retry:
            self.met[f"a second yes by {actor.kind}"] += had_said_yes
            self.met["a yes after another has lapsed"] += one_has_lapsed
            self.met["allowed with an edit"] += "updatedInput" in (expected.answer or {})

    async def say_yes_in_every_way_at_once(self, name):
        settle, version = self.store.inbox.settle, self.seen.version
        yeses = [settle(self.expected.id, way, "answered", ALLOW, version=version) for way in self.ways[name]]
        await asyncio.gather(*yeses, return_exceptions=True)
        self.expected.say_yes(self.ways[name][0].person, uuid.uuid4(), None, True, self.members)

    async def say_no(self, name):
        actor = self.random.choice(self.ways[name])
        if not self.expected.answer and actor.person in self.members:
            await self.store.inbox.settle(self.expected.id, actor, "answered", DENY, None, "1")
            self.expected.answer = DENY

    async def remove_and_add_again(self, name):
        person = self.ways[name][0].person
        self.met["removed after a yes"] += not self.expected.answer and person in self.expected.yeses
        self.members.discard(person)
        await self.store.people.remove(name)
        await self.add(name)

    async def leave_or_join(self, name):
        outside = [each for each in NAMES if self.ways[each][0].person not in self.members]
        name = outside[0] if outside else name
        self.members ^= {self.ways[name][0].person}
        await self.store.people.update(name, **{"join" if outside else "leave": ["ops"]})

    async def sweep(self, _):
        await self.tenants.sweep_all()
        self.expected.drop_lapsed(self.members)

    async def check(self):
        self.seen = question = await self.store.inbox.read(self.expected.id, ADMIN)
        expected = self.expected
        assert (question.pending, question.answer) == (expected.answer is None, expected.answer)
        assert [yes["person"] for yes in question.approvals] == [person.name for person in expected.yeses]
        assert (question.edit["input"] if question.edit else ASKED) == expected.input
        if question.pending:
            assert not any(map(question.view_for_token().get, ("answer", "answeredBy", "approvals", "edit")))


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2])
async def test_each_person_counts_once_and_only_while_they_may_answer(tenants, seed):
    walk = Walk(tenants, seed)
    await walk.start()
    for _ in range(800):
        await walk.step()

    seconds = ("a second yes by device", "a second yes by telegram", "a retry")
    lapses = ("removed after a yes", "a yes after another has lapsed")
    wanted = (*seconds, *lapses, "allowed with an edit", "Edited", "NotFound", "AlreadyEnded")
    assert [case for case in wanted if not walk.met[case]] == []
    # The stream has each version of each question once, and the tokens' shares have each byte.
    versions = Counter()
    for _, entry in tenants.redis.xrange(tenants.key("events")):
        if entry["kind"] == "question":
            versions[entry["id"]] += 1
            assert int(entry["version"]) == versions[entry["id"]]
    await tenants.sweep_all()
    assert await tenants.held() == await tenants.held_by_a_new_count()
