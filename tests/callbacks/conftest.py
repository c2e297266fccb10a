import uuid
from contextlib import AsyncExitStack

import pytest

from harness.receiver import Receiver
from harness.rest import RestAgent
from harness.waiting import eventually


class Program:
    """A token of its own, with a callback to a receiver of its own."""

    def __init__(self, name, token, rest, receiver, store):
        self.name, self.token, self.rest, self.receiver, self.store = name, token, rest, receiver, store

    async def ask(self, question="Ship it?", **more):
        return (await self.rest.ask(question=question, **more))["id"]

    async def end(self, question="Ship it?", **more):
        question_id = await self.ask(question, **more)
        assert (await self.rest.request("DELETE", f"questions/{question_id}")).status == 200
        return question_id

    async def until(self, condition):
        """Waits until its callback's record meets a condition, and returns the record."""

        async def check():
            record = await self.store.callbacks.named(self.name)
            return record if condition(record) else None

        return await eventually(check, timeout=30)


@pytest.fixture
async def store(raw_store):
    async with raw_store.store() as store:
        await store.prepare()
        yield store


@pytest.fixture
async def new_program(server, http, store):
    async with AsyncExitStack() as stack:

        async def make():
            name, receiver = f"app-{uuid.uuid4().hex[:6]}", await stack.enter_async_context(Receiver())
            token = await store.tokens.create(name)
            receiver.secret = await store.callbacks.set(name, receiver.url)
            return Program(name, token, RestAgent(server, http, token), receiver, store)

        yield make


@pytest.fixture
async def program(new_program):
    return await new_program()
