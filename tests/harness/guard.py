"""A host that runs `askrelay guard`, by default in front of plain_server.py."""

import json
import sys
import uuid
from pathlib import Path

from harness.processes import ASKRELAY
from harness.stdio import StdioHost
from harness.waiting import eventually

ALLOW, DENY = {"behavior": "allow"}, {"behavior": "deny"}
PLAIN_SERVER = Path(__file__).with_name("plain_server.py")


class GuardHost(StdioHost):
    """`behind` is the flags that name another server. `times` shortens the guard's, as in {"hold.KEEP_SECONDS": 1}."""

    def __init__(self, server, *flags, behind=None, times=None, capabilities=None, **options):
        self.record = server.data_dir.parent / f"{uuid.uuid4()}.jsonl"
        self.record.touch()
        self.capabilities = capabilities
        program = [ASKRELAY]
        if times:
            changes = "".join(f"{name} = {seconds}; " for name, seconds in times.items())
            imports = "from askrelay.guard import card, hold, proxy; from askrelay.main import main"
            program = [sys.executable, "-c", f"{imports}; {changes}main()"]
        behind = behind or ["--", sys.executable, "-S", PLAIN_SERVER, self.record]
        super().__init__(server, "--no-open", *flags, *behind, command=[*program, "guard"], **options)

    def request(self, method, params=None, **options):
        if method == "initialize" and self.capabilities:
            params = params | {"capabilities": self.capabilities}
        return super().request(method, params, **options)

    def send_line(self, line):
        self.process.stdin.write((line if isinstance(line, bytes) else line.encode()) + b"\n")

    def received(self, method):
        """Returns the params of each such message that the server has read."""
        messages = map(json.loads, self.record.read_text().splitlines())
        return [message.get("params") for message in messages if message.get("method") == method]

    def runs(self, tool="write"):
        return [call.get("arguments") for call in self.received("tools/call") if call["name"] == tool]

    async def settled(self):
        """Waits until the server has read all that the guard has sent it so far."""
        assert (await self.request("ping"))["result"] == {}

    async def heard(self, method):
        return await eventually(lambda: [each for each in self.notifications if each.get("method") == method])


def text_of(reply):
    return "\n".join(block["text"] for block in reply.get("result", reply)["content"])


async def decide(person, decision, **more):
    """Answers the one card that is pending, and returns it."""
    card = await person.card()
    assert (await person.answer(card["id"], decision, **more)).status == 200
    return card


async def cards(person, count):
    async def find():
        found = await person.questions()
        return len(found) == count and [found]

    return (await eventually(find))[0]


async def until_collected(person, card):
    async def is_collected():
        return (await person.question(card["id"]))["collectedAt"]

    await eventually(is_collected)
