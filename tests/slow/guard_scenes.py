"""Codex and OpenCode write files through the guard. test_guard_hosts.py runs this offline, and judges what was seen.

Argument: a new folder, which gets seen.json.
"""

import asyncio
import json
import re
import sys
from pathlib import Path

from harness.guard import ALLOW, DENY
from harness.lossy import LossyProxy, page
from harness.people import http_session, sign_in
from harness.processes import ASKRELAY, Askrelay
from harness.stores import RawStore
from harness.waiting import eventually
from slow.mock_model import MockModel
from slow.programs import ROOT, public_server
from slow.real_hosts import HOSTS

REASON = "Not that file"
_SCENE_SECONDS = 300


def add_server(name, host, command, variables):
    if name == "opencode":
        entry = {"type": "local", "command": command, "environment": variables}
        return host.merge(
            ".config/opencode/opencode.json", {"mcp": {"files": entry}, "permission": {"files_*": "allow"}}
        )
    # Codex's own settings are the ones that the manual gives.
    [manual] = re.findall(r"(?s)```toml\n(.*?)```", (ROOT / "docs/guard.md").read_text())
    settings = [line for line in manual.splitlines() if not line.startswith(("command", "args"))]
    settings += [f"command = {json.dumps(command[0])}", f"args = {json.dumps(command[1:])}"]
    settings += [f"env.{variable} = {json.dumps(value)}" for variable, value in variables.items()]
    host.append(".codex/config.toml", "\n".join(settings))


async def play(name, folder, server, person):
    files = folder / "project"

    def write(word):
        return "write_file", {"path": str(files / word), "content": word}

    def cut_off(_):
        proxy.faults["POST"] = [page(502)] * 1000
        return write("unreachable")[1]

    async def card(words):
        async def find():
            own = (each for each in await person.questions() if each["agent"]["name"] == name)
            return next((each for each in own if words in json.dumps(each["permission"])), None)

        return await eventually(find, timeout=_SCENE_SECONDS, pause=0.1)

    async def decide():
        first = await card("tally")
        await person.answer(first["id"], ALLOW)
        edit = {"updatedInput": write("edited")[1]}
        await person.answer((await card("original"))["id"], ALLOW | edit)
        await person.answer((await card("denied"))["id"], DENY, note=REASON)
        RawStore(server.store_url).age((await card("expired"))["id"], 86_400)
        return first

    # Each run of this edit adds a mark, so the file shows how often it ran.
    tally = {"path": str(files / "tally")}
    calls = [
        ("edit_file", tally | {"edits": [{"oldText": "runs:", "newText": "runs: I"}]}),
        *map(write, ("original", "denied", "expired")),
        ("read_text_file", tally),
        ("write_file", cut_off),
    ]
    async with MockModel(calls) as model, LossyProxy(lambda: server) as proxy:
        host = HOSTS[name](folder, model)
        (files / "tally").write_text("runs:")
        guard = [ASKRELAY, "guard", "--name", name, "--url", proxy.url, "--", *public_server("filesystem"), files]
        token = (server.data_dir / "local.token").read_text().strip()
        add_server(name, host, list(map(str, guard)), {"ASKRELAY_TOKEN": token})
        async with asyncio.timeout(_SCENE_SECONDS), asyncio.TaskGroup() as group:
            deciding = group.create_task(decide())
            output = await host.work()
            assert len(model.received) == len(calls), (output, model.offered, model.received)
    written = {file.name: file.read_text() for file in files.iterdir() if file.is_file()}
    return {"received": model.received, "files": written, "card": deciding.result()}


async def main(folder):
    names = ("codex", "opencode")
    async with Askrelay(folder / "askrelay", "serve", "--no-open") as server, http_session() as http:
        person = await sign_in(server, http)
        seen = await asyncio.gather(*(play(name, folder / name, server, person) for name in names))
    (folder / "seen.json").write_text(json.dumps({name: {"seen": saw} for name, saw in zip(names, seen, strict=True)}))


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
