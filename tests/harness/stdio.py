"""Hosts that run `askrelay stdio`, and a machine on which it starts the background server."""

import asyncio
import itertools
import json
import os
import signal
import subprocess
import sys
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp_types import Implementation

from askrelay.local import instance
from askrelay.local.store_access import stop_leftover_store
from harness.agents import LEGACY, MODERN
from harness.processes import ASKRELAY, Askrelay
from harness.waiting import eventually

ASKUSERQUESTION = str(Path(sys.executable).with_name("askuserquestion-mcp"))


class Laptop(Askrelay):
    """A data folder with a port of its own and no server yet. Leaving it stops whatever server was started."""

    def __init__(self, folder, **options):
        super().__init__(folder, "serve", "--no-open", **options)
        self.data_dir.mkdir(mode=0o700)
        (self.data_dir / "askrelay.env").write_text(f"PORT={self.port}\n")
        self.log = self.data_dir / "server.log"

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        if self.running:
            os.kill(self.running.pid, signal.SIGKILL)
            await eventually(lambda: not self.running)
        self.kill()
        stop_leftover_store(self.data_dir)
        assert "Traceback" not in self.output, self.output

    @property
    def running(self):
        return instance.find(self.data_dir)

    @property
    def output(self):
        return self.log.read_text() if self.log.exists() else ""


class StdioHost:
    """A host that lets a test see each line on the pipes: `async with StdioHost(server, "--hold", "1") as host`.

    `server` gives the environment, and so the data folder. Every line of stdout must be JSON-RPC.
    """

    def __init__(self, server, *flags, command=(ASKRELAY, "stdio"), revision=LEGACY, name="test-host", cwd=None, **env):
        self.command, self.cwd = [*map(str, command), *map(str, flags)], cwd or server.data_dir.parent
        self.env = server.env | {variable: str(value) for variable, value in env.items()}
        self.revision, self.client = revision, {"name": name, "version": "1"}
        self.stderr, self.notifications, self.requests = "", [], []
        self.batch_replies = asyncio.Queue()
        self._ids, self._replies = itertools.count(1), {}

    async def __aenter__(self):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        self.process = await asyncio.create_subprocess_exec(
            *self.command, env=self.env, cwd=self.cwd, limit=2**24, start_new_session=True, **pipes
        )
        self._reading = asyncio.gather(self._read_stdout(), self._read_stderr())
        if self.revision != MODERN:
            params = {"protocolVersion": self.revision, "capabilities": {}, "clientInfo": self.client}
            self.initialized = (await self.request("initialize", params))["result"]
            self.notify("notifications/initialized")
        return self

    async def __aexit__(self, *_):
        self.kill()
        await self.process.wait()
        # The pipes end, so neither the server nor a browser has inherited them.
        await asyncio.wait_for(self._reading, 15)
        assert "Traceback" not in self.stderr, self.stderr

    def kill(self):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)

    async def close_stdin(self):
        self.process.stdin.close()
        return await asyncio.wait_for(self.process.wait(), 40)

    def notify(self, method, **params):
        self.write({"method": method, "params": params})

    def request(self, method, params=None, *, bare=False):
        """Returns a future of the whole response, which has the request's `id`. `bare` leaves out the revision."""
        params = dict(params or {})
        if self.revision == MODERN and not bare:
            params["_meta"] = params.get("_meta", {}) | {
                "io.modelcontextprotocol/protocolVersion": MODERN,
                "io.modelcontextprotocol/clientCapabilities": {},
                "io.modelcontextprotocol/clientInfo": self.client,
            }
        reply = _Reply()
        reply.id = next(self._ids)
        self._replies[reply.id] = reply
        self.write({"id": reply.id, "method": method, "params": params})
        return reply

    def start(self, tool="ask_user", *, progress=None, **arguments):
        meta = {} if progress is None else {"_meta": {"progressToken": progress}}
        return self.request("tools/call", {"name": tool, "arguments": arguments, **meta})

    def cancel(self, reply):
        self.notify("notifications/cancelled", requestId=reply.id)

    async def tools(self):
        reply = await self.request("tools/list")
        assert "result" in reply, reply
        return [tool["name"] for tool in reply["result"]["tools"]]

    async def call(self, tool="ask_user", **arguments):
        return (await self.start(tool, **arguments))["result"]

    async def outcome(self, tool="ask_user", **arguments):
        return await self.start(tool, **arguments).outcome()

    async def submit(self, question="Ship it?", **arguments):
        """Asks without waiting, and returns the question's id."""
        outcome = await self.outcome(question=question, wait=False, **arguments)
        assert outcome["status"] == "pending", outcome
        return outcome["id"]

    def send_batch(self, messages):
        self.process.stdin.write(json.dumps(messages).encode() + b"\n")

    def write(self, message):
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")

    async def _read_stdout(self):
        try:
            async for line in self.process.stdout:
                message = json.loads(line)
                if isinstance(message, list):
                    self.batch_replies.put_nowait(message)
                    continue
                assert message["jsonrpc"] == "2.0"
                reply = self._replies.get(message.get("id"))
                if "id" in message and "method" in message:
                    self.requests.append(message)
                elif reply is None:
                    self.notifications.append(message)
                elif not reply.cancelled():
                    reply.set_result(message)
        finally:
            for reply in self._replies.values():
                if not reply.done():
                    reply.set_result({"exited": self.stderr})

    async def _read_stderr(self):
        async for line in self.process.stderr:
            self.stderr += line.decode()


class _Reply(asyncio.Future):
    async def outcome(self):
        message = await self
        assert "result" in message, message
        return message["result"]["structuredContent"]


@asynccontextmanager
async def official_host(server, *flags, revision=LEGACY, name="test-host", roots=None, **env):
    """Connects the SDK's client over stdio. Like `official_client`, it must be entered in the test itself."""
    env = {variable: str(value) for variable, value in env.items()}
    program = StdioServerParameters(command=ASKRELAY, args=["stdio", *flags], env=server.env | env, cwd=env.get("PWD"))
    info = Implementation(name=name, version="1")
    transport = stdio_client(program, errlog=sys.__stderr__)
    mode = "legacy" if revision == LEGACY else "auto"
    async with Client(transport, client_info=info, mode=mode, list_roots_callback=roots) as client:
        assert client.protocol_version == revision
        yield client
