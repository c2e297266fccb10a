"""What a person and the real frameworks do, side by side. test_frameworks.py runs this offline, and judges it.

Arguments: a new folder, which gets seen.json, and perhaps words that a scene's name must hold.
"""

import asyncio
import json
import os
import re
import shutil
import sqlite3
import sys
import traceback
from contextlib import closing
from functools import partial
from pathlib import Path

from aiohttp import ClientError, web
from aiohttp.test_utils import TestServer

from harness.people import http_session, sign_in
from harness.processes import Askrelay, free_port
from harness.stores import RawStore
from slow.framework_programs import (
    EXAMPLES,
    FRAMEWORKS,
    PATIENCE,
    FrameworkModel,
    Program,
    environment_of,
    example_of,
    program_from,
)
from slow.programs import run, tool

TRANSPORTS = ("http", "stdio")
ANSWER = "Use the café's port, 8443"
DENIAL, DECLINE = "Not before the audit", "Ask the finance team"
# The model asks for these refunds in turn, and for the first two at once.
ORDERS = ("allowed", "edited", "denied", "declined", "expired", "mistyped")
# This outlasts the TypeScript example's first request. From 300 s on, no clock is moved.
LATE_SECONDS = float(os.environ.get("LATE_SECONDS", 27))


class Scene:
    def __init__(self, name, folder, server, person):
        self.name, self.folder, self.server, self.person = name, folder, server, person
        self.refunds = [("refund", {"order": f"{name} {order}", "euros": 40}) for order in ORDERS]

    def ask(self, word, timeout_ms=3_600_000):
        return "ask_user", {"question": f"{self.name} {word}", "timeoutMs": timeout_ms}

    async def cards(self, word):
        return [card for card in await self.person.questions() if f'"{self.name} {word}"' in json.dumps(card)]

    async def card(self, program, word):
        return (await program.until(partial(self.cards, word)))[0]["id"]

    async def answer(self, card, answer, **more):
        assert (reply := await self.person.answer(card, answer, **more)).status == 200, reply

    async def edit(self, card, word, euros):
        await self.answer(card, {"behavior": "allow", "updatedInput": {"order": f"{self.name} {word}", "euros": euros}})

    async def be_late(self, program):
        await asyncio.sleep(LATE_SECONDS - 3)
        if LATE_SECONDS < 300:
            program.skip_six_minutes()
        await asyncio.sleep(3)

    async def refuse_the_rest(self, program):
        await self.answer(await self.card(program, "denied"), {"behavior": "deny"}, note=DENIAL)
        await self.person.decline(await self.card(program, "declined"), note=DECLINE)
        RawStore(self.server.store_url).age(await self.card(program, "expired"), 86_400)
        await self.edit(await self.card(program, "mistyped"), "mistyped", "forty")

    async def new_token(self):
        token = (await self.server.cli("token", "create", self.name.replace(" ", "-"))).stdout.strip()
        return {"ASKRELAY_URL": self.server.url, "ASKRELAY_TOKEN": token}


async def waiting_example(framework, scene, file=None):
    """An example that stays up until the person has decided."""
    async with FrameworkModel(scene.refunds, at_once=2) as model:
        words = [file or example_of(framework), "Refund them."]
        with Program(framework, scene.folder, model, *words, **await scene.new_token()) as program:
            first = await scene.card(program, "allowed")
            await scene.be_late(program)
            early = program.refunds
            await scene.answer(first, {"behavior": "allow"})
            await scene.edit(await scene.card(program, "edited"), "edited", 15)
            await scene.refuse_the_rest(program)
            await program.finish()
    return {"early": early, "refunds": program.refunds, "received": model.received, "output": program.output}


async def typescript_example(scene):
    """Follows the docs in a copy of the folder, with types from the running server."""
    shutil.copytree(EXAMPLES / "typescript", scene.folder, ignore=shutil.ignore_patterns("node_modules", "*.d.ts"))
    (scene.folder / "node_modules").symlink_to(environment_of("typescript") / "node_modules")
    npx = partial(asyncio.to_thread, run, tool("npm"), "exec", "--offline", "--", cwd=scene.folder, timeout=PATIENCE)

    async def check_types():
        await npx("openapi-typescript", f"{scene.server.url}/v1/openapi.json", "--output", "askrelay.d.ts")
        return await npx("tsc", check=False)

    seen, checked = await asyncio.gather(waiting_example("typescript", scene, "agent.ts"), check_types())
    return seen | {"tsc": [checked.returncode, checked.stdout], "types": (scene.folder / "askrelay.d.ts").read_text()}


class Relay:
    """Passes each of askrelay's callbacks on to the example twice at once, and keeps it for sending again."""

    def __init__(self, http):
        self.http, self.port, self.sent, self.statuses = http, free_port(), [], []
        app = web.Application()
        app.router.add_post("/", self._pass_on)
        self.server = TestServer(app)

    async def send(self, body, headers):
        try:
            async with self.http.post(f"http://127.0.0.1:{self.port}/", data=body, headers=headers) as response:
                return response.status
        except ClientError:
            return 502

    async def _pass_on(self, request):
        self.sent.append(callback := (await request.read(), dict(request.headers)))
        statuses = await asyncio.gather(self.send(*callback), self.send(*callback))
        self.statuses += statuses
        return web.Response(status=max(statuses))

    async def has_seen(self, status):
        return status in self.statuses

    async def is_listened_to(self):
        return await self.send(b"{}", {}) == 401


async def langgraph_example(scene):
    """`start` exits, and `listen` resumes it. The listener gets the checkpoint only after the first callback."""
    relay, variables, seen = Relay(scene.person.http), await scene.new_token(), {}
    async with FrameworkModel(scene.refunds, at_once=2) as model, relay.server:
        set_up = await scene.server.cli("token", "callback", scene.name.replace(" ", "-"), relay.server.make_url("/"))
        variables["CALLBACK_SECRET"] = re.search(r"whsec_\S+", set_up.stdout)[0]

        def example(folder, *words):
            return Program("langgraph", scene.folder / folder, model, example_of("langgraph"), *words, **variables)

        with example("start", "start", "ticket", "Refund them.") as start:
            await start.finish()
        late = asyncio.create_task(asyncio.sleep(LATE_SECONDS))
        with example("listen", "listen", relay.port) as listener:
            with start:
                await start.finish()
            seen["cards"] = [len(await scene.cards(order)) for order in ORDERS]
            await listener.until(relay.is_listened_to)
            await scene.edit(await scene.card(listener, "edited"), "edited", 15)
            await listener.until(partial(relay.has_seen, 503))
            seen["early"] = start.refunds + listener.refunds
            saved, live = (scene.folder / name / "checkpoints.sqlite" for name in ("start", "listen"))
            with closing(sqlite3.connect(saved)) as source, closing(sqlite3.connect(live)) as target:
                source.backup(target)
            await listener.until(partial(relay.has_seen, 204))
            body, headers = relay.sent[0]
            seen["repeats"] = [await relay.send(body, headers)]
            seen["altered"] = await relay.send(body.replace(b"15", b"99"), headers)
            await late
            # A signature lasts five minutes, which a long wait would pass.
            relay.sent.clear()

            # The tool runs, and then the model fails. So askrelay calls again.
            model.is_refusing = True
            await scene.answer(await scene.card(listener, "allowed"), {"behavior": "allow"})
            await listener.until(partial(relay.has_seen, 502))
            model.is_refusing = False
            await scene.refuse_the_rest(listener)

            async def is_done():
                return "ticket: Done." in listener.output

            await listener.until(is_done)
            seen["repeats"] += [await relay.send(*callback) for callback in list(relay.sent)]
    return seen | {"refunds": listener.refunds, "received": model.received, "output": listener.output}


async def langgraph_expiries(scene):
    """Two calls of one turn expire together, so one's callback finds that the other's question has ended too."""
    port, variables = free_port(), await scene.new_token()
    set_up = await scene.server.cli("token", "callback", scene.name.replace(" ", "-"), f"http://127.0.0.1:{port}/")
    variables["CALLBACK_SECRET"] = set_up.stdout.strip()
    async with FrameworkModel(scene.refunds[:2], at_once=2) as model:
        example = partial(Program, "langgraph", scene.folder, model, example_of("langgraph"), **variables)
        with example("start", "ticket", "Refund them.") as start:
            await start.finish()
        for order in ORDERS[:2]:
            RawStore(scene.server.store_url).age((await scene.cards(order))[0]["id"], 86_400)
        with example("listen", port) as listener:

            async def is_done():
                return "ticket: Done." in listener.output

            await listener.until(is_done)
    return {"cards": [len(await scene.cards(order)) for order in ORDERS[:2]], "received": model.received}


async def set_up_from_connect(framework, transport, scene, model, change=lambda code: code):
    url = ["--url", scene.server.url] if transport == "http" else []
    code, variables = program_from(framework, await scene.server.cli("connect", framework, *url))
    program = Program(framework, scene.folder, model, "program.py", **variables)
    (scene.folder / "program.py").write_text(change(code))
    return program


async def mcp_tools(framework, transport, scene):
    calls = [scene.ask("late"), scene.ask("declined"), *(scene.ask(f"expired {n}", 1000) for n in (1, 2))]
    async with FrameworkModel(calls) as model:
        with await set_up_from_connect(framework, transport, scene, model) as program:
            card = await scene.card(program, "late")
            await scene.be_late(program)
            await scene.answer(card, ANSWER)
            await scene.person.decline(await scene.card(program, "declined"), note=DECLINE)
            await program.finish()
    return [result for result in model.received if "[no answer yet]" not in result]


async def default_timeout(framework, scene):
    """The same set-up without its timeouts, to show that `be_late` is late enough."""
    async with FrameworkModel([scene.ask("late")]) as model:
        without_them = partial(re.sub, r".*28860,\n", "")
        with await set_up_from_connect(framework, "http", scene, model, without_them) as program:
            await scene.card(program, "late")
            await scene.be_late(program)
            # With no jump of the clock, a default of 300 s would outlast this.
            await asyncio.wait_for(program.finish(), 120)
    return model.received


SCENES = {
    "langgraph example": langgraph_example,
    "langgraph expiries": langgraph_expiries,
    "typescript example": typescript_example,
    **{f"{name} example": partial(waiting_example, name) for name in ("openai-agents", "pydantic-ai")},
    **{f"{name} {way}": partial(mcp_tools, name, way) for name in FRAMEWORKS for way in TRANSPORTS},
    **{f"{name} default": partial(default_timeout, name) for name in ("openai-agents", "pydantic-ai")},
}


async def main(folder, words=""):
    async def play(name):
        try:
            return name, {"seen": await SCENES[name](Scene(name, folder / name, server, person))}
        except Exception:
            return name, {"fault": traceback.format_exc()}

    # The data folder's name has to survive Python's quoting.
    async with Askrelay(folder / 'Zoë\'s "files" & 🦊', "serve", "--no-open") as server, http_session() as http:
        person = await sign_in(server, http)
        seen = await asyncio.gather(*(play(name) for name in SCENES if words in name))
        (folder / "seen.json").write_text(json.dumps(dict(seen)))


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), *sys.argv[2:]))
