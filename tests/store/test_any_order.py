"""Under any order of events and retries, a question ends once, and every reader sees that ending."""

import asyncio
import math
import uuid
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import Bundle, RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from askrelay_core.identity import AGENT, Agent, Person
from askrelay_core.questions.model import Ask, Content
from askrelay_core.store.asking import HoldRequest
from askrelay_core.store.inbox import AlreadyEnded
from harness.stores import RawStore

OWNER = Person("owner", "owner", admin=True)
TWICE = st.integers(1, 2)


@dataclass
class Expected:
    """The model of one question. The first ending to be offered is its ending."""

    id: str
    ask: Ask
    agent: Agent
    hold: HoldRequest
    overdue: bool = False
    ending: tuple | None = None
    attempt: str | None = None

    def offer(self, status, answer=None, attempt=None):
        if self.ending is None:
            self.ending, self.attempt = (("expired", None), None) if self.overdue else ((status, answer), attempt)

    def lose_agent(self):
        if not self.ask.kept:
            self.offer("cancelled")

    def notice_deadline(self):
        if self.overdue:
            self.offer("expired")

    def check(self, question):
        assert (question.status, question.answer) == (self.ending or ("pending", None))
        assert question.version == (2 if self.ending else 1)


class AnyOrder(RuleBasedStateMachine):
    questions = Bundle("questions")

    def __init__(self, url):
        super().__init__()
        self.runner = asyncio.Runner()
        self.run = self.runner.run
        self.raw_store = RawStore(url, prefix=uuid.uuid4().hex)
        # Two connections, as two replicas have.
        self.store, self.reader = self.raw_store.store(), self.raw_store.store()
        self.run(self.store.prepare())
        self.run(self.reader.prepare())
        self.token = self.run(self.store.tokens.authenticate(self.run(self.store.tokens.create("agent"))))
        cookie = self.run(self.store.devices.sign_in(self.run(self.store.devices.pair("owner")).long_code, "Test"))
        self.device = self.run(self.store.devices.authenticate(cookie))
        self.sessions = [uuid.uuid4().hex, uuid.uuid4().hex]
        self.expected = {}

    def teardown(self):
        try:
            self.run(self.raw_store.clear())
        finally:
            self.run(self.store.__aexit__())
            self.run(self.reader.__aexit__())
            self.runner.close()

    @rule(target=questions, key=st.sampled_from([None, "a", "b"]), session=st.sampled_from([0, 1]))
    def ask(self, key, session):
        ask, question_id = Ask(Content("text", "Q"), 60_000, key=key), str(uuid.uuid4())
        agent = Agent(self.token, "agent", session=self.sessions[session])
        hold = HoldRequest(self.token.id, math.inf, agent.session, call=question_id)
        holder = next((e for e in reversed(self.expected.values()) if key and e.ask.key == key), None)
        if holder:
            holder.notice_deadline()
        if holder is None or holder.ending in (("expired", None), ("cancelled", None)):
            holder = self.expected[question_id] = Expected(question_id, ask, agent, hold)
        assert self.run(self.store.asking.ask(question_id, ask, agent, hold)).question.id == holder.id
        return holder

    @rule(expected=questions)
    def retry_an_old_ask(self, expected):
        expected.notice_deadline()
        again = self.run(self.store.asking.ask(expected.id, expected.ask, expected.agent, expected.hold))
        expected.check(again.question)

    @rule(expected=questions, answer=st.sampled_from([None, "x", "[]"]), attempt=st.sampled_from("12"), times=TWICE)
    def answer_or_decline(self, expected, answer, attempt, times):
        status = "declined" if answer is None else "answered"
        expected.offer(status, answer, attempt)
        for _ in range(times):
            settling = self.store.inbox.settle(expected.id, self.device, status, answer, answer_id=attempt)
            if expected.attempt == attempt:
                expected.check(self.run(settling))
            else:
                with pytest.raises(AlreadyEnded) as lost:
                    self.run(settling)
                expected.check(lost.value.question)

    @rule(expected=questions, times=TWICE)
    def cancel(self, expected, times):
        expected.offer("cancelled")
        for _ in range(times):
            expected.check(self.run(self.store.asking.cancel(expected.id, self.token, "why")))

    @rule(expected=questions)
    def close_the_call(self, expected):
        expected.lose_agent()
        self.run(self.store.asking.withdraw(expected.id, self.token.id, "why", AGENT))

    @rule(session=st.sampled_from([0, 1]))
    def end_a_session(self, session):
        for expected in self.expected.values():
            if expected.agent.session == self.sessions[session]:
                expected.lose_agent()
        self.run(self.store.asking.end_session(self.sessions[session]))
        self.sessions[session] = uuid.uuid4().hex

    @rule(expected=questions)
    def pass_the_deadline(self, expected):
        if not expected.overdue:
            expected.overdue = True
            self.raw_store.age(expected.id, 61)

    @rule()
    def sweep(self):
        for expected in self.expected.values():
            expected.notice_deadline()
        self.run(self.reader.sweep())

    @rule(expected=questions)
    def wait(self, expected):
        expected.notice_deadline()
        over, _ = self.run(self.reader.asking.watch([(expected.id, HoldRequest(self.token.id, math.inf))]))
        assert bool(over) == bool(expected.ending)
        for question in over.values():
            expected.check(question)

    @rule(expected=questions)
    def race(self, expected):
        async def all_at_once():
            await asyncio.gather(
                self.store.inbox.settle(expected.id, self.device, "answered", "raced"),
                self.reader.asking.cancel(expected.id, self.token, "why"),
                return_exceptions=True,
            )
            return await self.store.inbox.read(expected.id, OWNER)

        winner = self.run(all_at_once())
        expected.offer(*(("answered", "raced") if winner.status == "answered" else ("cancelled",)))

    @invariant()
    def every_reader_agrees(self):
        lists = {name: self.run(self.reader.inbox.page(OWNER, name, 200))[0] for name in ("pending", "settled")}
        assert sorted(q.id for listed in lists.values() for q in listed) == sorted(self.expected)
        for name, listed in lists.items():
            for question in listed:
                assert question.pending == (name == "pending")
                self.expected[question.id].check(question)

    @invariant()
    def the_stream_logs_each_change_once(self):
        entries = [fields for _, fields in self.raw_store.redis.xrange(self.raw_store.key("events"))]
        for expected in self.expected.values():
            versions = [e["version"] for e in entries if (e["kind"], e["id"]) == ("question", expected.id)]
            assert versions == (["1", "2"] if expected.ending else ["1"])


@pytest.mark.slow
def test_each_question_ends_once_under_any_order(shared_server):
    run_state_machine_as_test(
        lambda: AnyOrder(shared_server.store_url),
        settings=settings(
            max_examples=60,
            stateful_step_count=30,
            derandomize=True,
            database=None,
            deadline=None,
            suppress_health_check=[HealthCheck.too_slow],
        ),
    )
