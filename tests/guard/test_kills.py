"""The guard or askrelay is killed at each step from the ask to the result. One allow never runs a tool twice.

A proxy that withholds askrelay's replies stops a call at the steps that would otherwise pass in a moment.
"""

import asyncio
import os
import signal
from contextlib import AsyncExitStack, asynccontextmanager

import pytest

from harness.guard import ALLOW, GuardHost, decide, text_of, until_collected
from harness.lossy import LossyProxy
from harness.people import sign_in
from harness.stdio import Laptop
from harness.waiting import eventually

pytestmark = pytest.mark.slow

STEPS = ["asked but not told", "waiting", "allowed but not told", "allowed between two calls", "running"]


class Stopped:
    """A guard whose call has got as far as `step`. Its tool never replies, so each run stays in progress."""

    def __init__(self, step, server, person, proxy):
        self.step, self.server, self.person, self.proxy = step, server, person, proxy
        self.is_allowed = STEPS.index(step) > STEPS.index("waiting")

    def new_host(self):
        token = (self.server.data_dir / "local.token").read_text().strip()
        flags = ["--url", self.proxy.url, "--hold", "0.3", "--name", self.step]
        # A busy machine may take longer to restart askrelay than the guard usually tries to ask.
        return GuardHost(self.server, *flags, times={"card.ASK_SECONDS": 600}, ASKRELAY_TOKEN=token)

    async def reach_step(self):
        if self.step.endswith("not told"):
            self.proxy.faults["GET" if self.is_allowed else "POST"].append("withhold")
        self.card = await self.is_asked(self.host)
        if self.step != "asked but not told":
            await self.person.until(self.card["id"], waiting=True)
        if self.is_allowed:
            await self.allow()
        if self.step == "running":
            await self.call_until_it_runs()

    async def cards(self):
        return [card for card in await self.person.questions() if card["agent"]["name"] == self.step]

    async def is_asked(self, host, *known):
        async def new_card():
            return next((card for card in await self.cards() if card["id"] not in known), None)

        assert "[not run yet]" in text_of(await host.call("write", hang=True))
        return await eventually(new_card)

    async def allow(self):
        assert (await self.person.answer(self.card["id"], ALLOW)).status == 200
        await until_collected(self.person, self.card)

    async def call_until_it_runs(self):
        async with asyncio.timeout(60):
            while not self.host.runs():
                call = self.host.start("write", hang=True)
                await eventually(lambda call=call: call.done() or self.host.runs())


@asynccontextmanager
async def one_at_each_step(server, person):
    async with AsyncExitStack() as stack:
        guards = [
            Stopped(step, server, person, await stack.enter_async_context(LossyProxy(lambda: server))) for step in STEPS
        ]
        for guard in guards:
            guard.host = await stack.enter_async_context(guard.new_host())
        await asyncio.gather(*(guard.reach_step() for guard in guards))
        yield guards


async def test_the_guard_is_killed_at_each_step(server, person, raw_store):
    async with one_at_each_step(server, person) as guards:
        for guard in guards:
            os.kill(guard.host.process.pid, signal.SIGKILL)
            # This returns once the pipes have closed, so the guarded server has ended too.
            await guard.host.process.wait()

        async def no_card_is_left():
            for guard in guards:
                raw_store.age(guard.card["id"], 60)
            await raw_store.sweep_past_observation()
            return not await person.questions()

        await eventually(no_card_is_left, pause=0.2)
        for guard in guards:
            async with guard.new_host() as restarted:
                await guard.is_asked(restarted)
                await restarted.settled()
                assert (len(guard.host.runs()), restarted.runs()) == (guard.step == "running", []), guard.step


async def test_askrelay_is_killed_at_each_step(own_server, http):
    person = await sign_in(own_server, http)
    async with one_at_each_step(own_server, person) as guards:
        own_server.kill()
        for guard in guards:
            guard.proxy.cut_withheld()
        for guard in guards[:3]:
            assert "[not run yet]" in text_of(await guard.host.call("write", hang=True))
            assert guard.host.runs() == [], guard.step
        await own_server.start()

        for guard in guards:
            if not guard.is_allowed:
                await guard.allow()
            await guard.call_until_it_runs()
            await guard.is_asked(guard.host)
            await guard.host.settled()
            assert (len(guard.host.runs()), len(await guard.cards())) == (1, 1), guard.step


async def test_a_guard_starts_the_local_server_and_again_after_a_crash(tmp_path, http):
    async with Laptop(tmp_path) as laptop, GuardHost(laptop, "--hold", "deadline") as host:
        call = host.start("write")
        await eventually(laptop.is_ready, timeout=90)
        person = await sign_in(laptop, http)
        card, first = await person.card(), laptop.running.pid
        await eventually(lambda: f"/#/q/{card['id']}" in host.stderr)
        os.kill(first, signal.SIGKILL)
        await eventually(lambda: (now := laptop.running) and now.pid != first and laptop.is_ready(), timeout=90)

        await decide(person, ALLOW)
        assert (await call.outcome(), host.runs()) == ({"ran": {}}, [{}])
