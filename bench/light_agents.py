"""A process of waiting agents that cost little, for crowds too large for one process's open files.

Each agent has its own connection and its own MCP session. The program reads one command to a line, as the JSON
`[method of Agents, arguments...]`, and prints each result as a line of JSON.
"""

import asyncio
import gc
import json
import sys
import time

import httptools
import uvloop

from texts import HOUR_MS, answer_to, words

_REVISION = "2025-11-25"
_INITIALIZE = {"protocolVersion": _REVISION, "capabilities": {}, "clientInfo": {"name": "light", "version": "1"}}
_AT_ONCE = 8
_ASK_TRIES = 5
# What a host does with a broken stream.
_RESUME_TRIES, _RETRY_SECONDS = 2, 3
_PATIENCE_SECONDS = 60


class _TryAgain(ConnectionError):
    pass


class Agent(asyncio.Protocol):
    def __init__(self, number, token):
        self.number, self._token = number, token
        self.progress, self.refusals, self.result = 0, 0, None
        self._session = self._event_id = self._reply = None
        self._is_streaming = False

    @property
    def is_waiting(self):
        return self._is_streaming and self.result is None

    async def ask(self, port):
        """Returns once the call is held. A machine that starves Redis makes a gateway refuse, and say to try again."""
        for tries_left in reversed(range(_ASK_TRIES)):
            try:
                return await self._ask(port)
            except _TryAgain:
                if not tries_left:
                    raise
                self.refusals += 1
                await self._closed
                await asyncio.sleep(_RETRY_SECONDS)
        return None

    async def _ask(self, port):
        self._session = self.result = None
        await self._connect(port)
        await self._post(id=1, method="initialize", params=_INITIALIZE)
        assert self._session, "initialize gave no session"
        await self._post(method="notifications/initialized")
        arguments = {"question": words(self.number), "timeoutMs": HOUR_MS}
        call = {"name": "ask_user", "arguments": arguments, "_meta": {"progressToken": 1}}
        await self._post(id=2, method="tools/call", params=call)
        if not self.is_waiting:
            self._fail(200)

    async def resume(self, port):
        await self._closed
        await self._connect(port)
        await self._request("GET", f"Last-Event-ID: {self._event_id}\r\n")

    async def _connect(self, port):
        await asyncio.get_running_loop().create_connection(lambda: self, "127.0.0.1", port)
        self._port = port

    async def _post(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message})
        await self._request("POST", f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n", body)

    async def _request(self, method, headers, body=""):
        """Returns at the end of the response or, if the call is held, at its first event."""
        if self._session:
            headers += f"Mcp-Session-Id: {self._session}\r\nMCP-Protocol-Version: {_REVISION}\r\n"
        self._reply, self._unread = asyncio.get_running_loop().create_future(), b""
        self._transport.write(
            f"{method} /mcp?hold=deadline HTTP/1.1\r\nHost: localhost:{self._port}\r\n"
            f"Authorization: Bearer {self._token}\r\nAccept: application/json, text/event-stream\r\n"
            f"{headers}\r\n{body}".encode()
        )
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                status = await self._reply
        except TimeoutError:
            self._transport.abort()
            raise
        if status not in (200, 202):
            self._fail(status)

    def _fail(self, status):
        self._transport.abort()
        text = f"{status}: {self.result or self._unread.decode()}"
        raise _TryAgain(text) if "(Redis)" in text else ConnectionError(text)

    def connection_made(self, transport):
        self._transport, self._parser = transport, httptools.HttpResponseParser(self)
        self._closed = asyncio.get_running_loop().create_future()

    def connection_lost(self, _):
        self._closed.set_result(None)
        self._is_streaming = False
        if self._reply and not self._reply.done():
            self._reply.set_exception(ConnectionError("the gateway closed the connection"))

    def data_received(self, data):
        self._parser.feed_data(data)

    def on_header(self, name, value):
        if name.lower() == b"mcp-session-id":
            self._session = value.decode()

    def on_body(self, data):
        *events, self._unread = (self._unread + data).split(b"\n\n")
        for event in events:
            fields = dict(line.partition(": ")[::2] for line in event.decode().split("\n"))
            message = json.loads(fields.get("data") or "{}")
            self.progress += message.get("method") == "notifications/progress"
            if message.get("id") == 2:
                self.result = message.get("result") or message
            elif "id" in fields:
                self._event_id, self._is_streaming = fields["id"], True
                self._release_request()

    def on_message_complete(self):
        self._is_streaming = False
        self._release_request()

    def _release_request(self):
        if not self._reply.done():
            self._reply.set_result(self._parser.get_status_code())


class Agents:
    def __init__(self, token):
        self._token, self._agents = token, []

    async def arrive(self, port, first, count, over_seconds):
        """Adds the agents with these numbers, evenly over at least this long. Returns how often they were refused."""
        began, places = time.perf_counter(), iter(range(count))

        async def one_by_one():
            for place in places:
                await asyncio.sleep(began + over_seconds * place / count - time.perf_counter())
                self._agents.append(agent := Agent(first + place, self._token))
                await agent.ask(port)

        await asyncio.gather(*(one_by_one() for _ in range(_AT_ONCE)))
        return sum(agent.refusals for agent in self._agents[-count:])

    async def resume(self, ports):
        """Resumes each call as soon as its connection breaks, on one of these gateways. Returns how many could not."""

        async def has_resumed(agent):
            for attempt in range(_RESUME_TRIES):
                await asyncio.sleep(_RETRY_SECONDS * attempt)
                try:
                    await agent.resume(ports[agent.number % len(ports)])
                except OSError:
                    continue
                return agent.is_waiting
            return False

        held = [agent for agent in self._agents if agent.result is None]
        return (await asyncio.gather(*map(has_resumed, held))).count(False)

    async def count(self):
        """Returns how many wait, and how many of those have had progress since the last count."""
        waiting = [agent for agent in self._agents if agent.is_waiting]
        with_progress = sum(agent.progress > 0 for agent in waiting)
        for agent in waiting:
            agent.progress = 0
        return len(waiting), with_progress

    async def answered(self):
        """Returns the numbers of the agents whose result is the answer to their own question."""
        return [
            agent.number
            for agent in self._agents
            if agent.result and agent.result.get("content", [{}])[0].get("text") == answer_to(words(agent.number))
        ]


async def _obey(agents):
    while line := await asyncio.to_thread(sys.stdin.readline):
        name, *arguments = json.loads(line)
        print(json.dumps(await getattr(agents, name)(*arguments)), flush=True)


if __name__ == "__main__":
    gc.set_threshold(50_000)
    uvloop.run(_obey(Agents(sys.argv[1])))
