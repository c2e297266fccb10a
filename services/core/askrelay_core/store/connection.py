"""The line to Redis.

Commands from all tasks go out in batches on one connection. So connections do not grow with callers,
one fsync serves a whole batch, and a caller that gives up never breaks the line for the others.
"""

import asyncio
import math
import re
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from itertools import chain
from typing import Any

import structlog
from redis import exceptions

from askrelay_core.errors import ReplyLost, StoreAway, StoreRefused, Unconfirmed
from askrelay_core.store.client import new_client
from askrelay_core.store.fence import new_fence
from askrelay_core.store.line import Line, pack
from askrelay_core.store.memory import MemoryReading
from askrelay_core.store.scripts.assembly import Names, Script, assemble
from askrelay_core.store.scripts.signature import Signature
from askrelay_core.store.server_info import ServerInfo

log = structlog.get_logger()

# How long a caller waits, which rides out a quick restart and still fails an ask within 5 s.
PATIENCE_SECONDS = 3.0
RETRY_SECONDS = 0.2
_BATCH = 256
_QUIET_SECONDS = 2.0
# A script that keeps failing is logged this often.
_LOG_SECONDS = 60

# Replies of a server that is up but takes no writes for now.
_PASSING = ("BUSY", "MISCONF", "NOREPLICAS", "MASTERDOWN")

Argument = str | int | bool | None

_READ_MEMORY, _PING, _TIME = pack(("INFO", "memory")), pack(("PING",)), pack(("TIME",))


@dataclass(slots=True)
class _Request:
    command: bytes
    script: Script | None
    reply: asyncio.Future[Any]
    give_up_at: float
    # How many times it has been sent and may have run.
    possible_runs: int = 0


class Connection:
    def __init__(self, url: str, prefix: str, min_replicas: int) -> None:
        self.redis = new_client(url)
        self.names = Names(prefix, int(self.redis.connection_pool.connection_kwargs.get("db", 0)))
        self._fence = new_fence(self.redis, self.names, min_replicas)
        self.fault: str | None = None
        # Set only if scripts cannot read Redis's memory themselves.
        self.memory: MemoryReading | None = None
        self._refusals_logged_at: dict[str, float] = {}
        self._scripts: dict[str, Script] = {}
        self._queue: deque[_Request] = deque()
        self._in_flight: list[_Request] = []
        self._alarm: asyncio.TimerHandle | None = None
        self._line: Line | None = None
        self._sender: asyncio.Task[None] | None = None
        self._clock_offset = 0.0

    def store_time(self, local_time: float) -> int:
        """A `time.time()` value on the store's clock, in milliseconds. It errs on the early side."""
        return int((local_time + self._clock_offset) * 1000)

    async def run_script(self, signature: Signature, arguments: dict[str, Argument]) -> Any:
        """Runs a script for its typed function. An argument that is None or False is left out, and is nil in Lua."""
        if signature.name not in self._scripts:
            self._scripts[signature.name] = assemble(signature, self.names)
        script = self._scripts[signature.name]
        command: list[str | int] = ["EVALSHA", script.sha, 0]
        for name, value in arguments.items():
            if value is not None and value is not False:
                command += name, 1 if value is True else value
        if self.memory and script.reads_memory:
            command += self.memory.arguments()
            self.memory.expect(sum(len(str(part).encode()) for part in command))
        return await self._request(tuple(command), script)

    def log_caught(self, script_name: str, cause: str) -> None:
        """Logs an error that a script has caught and returned, as if it had raised it."""
        self._log_failure(f"the script {script_name}.lua", self._scripts[script_name], cause)

    async def command(self, *command: str | int) -> Any:
        return await self._request(command, None)

    async def info(self, section: str = "default") -> ServerInfo:
        return ServerInfo.parse(await self.command("INFO", section))

    @asynccontextmanager
    async def own_line(self) -> AsyncIterator[Line]:
        """Yields a line for commands that block, and so cannot share a batch."""
        line = await Line.open(self.redis.connection_pool)
        try:
            yield line
        finally:
            await line.close()

    async def listen(self, channel: str) -> AsyncIterator[str | None]:
        """A channel's messages, for ever. None marks each new subscription: messages may have been missed."""
        while True:
            try:
                async with self.own_line() as line:
                    line.send(pack(("SUBSCRIBE", self.names.channel(channel))))
                    silences = 0
                    # A frozen server keeps its socket open, and only an unanswered ping shows it.
                    while silences < 3:
                        replies = await line.receive(_QUIET_SECONDS)
                        silences = 0 if replies else silences + 1
                        if not replies:
                            line.send(_PING)
                        for reply in replies:
                            if isinstance(reply, Exception):
                                raise reply
                            if reply[0] == "subscribe":
                                yield None
                            elif reply[0] == "message":
                                yield reply[2]
            except Exception:  # The batches meet the same fault, and report it.
                await asyncio.sleep(RETRY_SECONDS)

    async def close(self) -> None:
        if self._sender:
            self._sender.cancel()
            await asyncio.wait([self._sender])
        await self._fence.close()
        await self.redis.aclose()

    async def _request(self, command: tuple[str | int, ...], script: Script | None) -> Any:
        loop = asyncio.get_running_loop()
        request = _Request(pack(command), script, loop.create_future(), loop.time() + PATIENCE_SECONDS)
        self._queue.append(request)
        self._alarm = self._alarm or loop.call_at(request.give_up_at, self._give_up)
        if self._sender is None or self._sender.done():
            self._sender = asyncio.create_task(self._send_queue())
        try:
            return await request.reply
        except exceptions.RedisError as error:
            what = f"the script {script.name}.lua" if script else f"the command {command[0]}"
            self._log_failure(what, script, str(error))
            # The pause keeps a background loop from spinning.
            await asyncio.sleep(RETRY_SECONDS)
            raise StoreRefused(what, str(error), is_forbidden=isinstance(error, exceptions.NoPermissionError)) from None

    def _log_failure(self, what: str, script: Script | None, cause: str) -> None:
        if time.monotonic() - self._refusals_logged_at.get(what, -math.inf) > _LOG_SECONDS:
            self._refusals_logged_at[what] = time.monotonic()
            log.error(f"{what} failed", cause=cause, line=_line_at_fault(script, cause))

    def _give_up(self) -> None:
        """One timer serves all requests, since they are in the order of their deadlines."""
        loop, self._alarm = asyncio.get_running_loop(), None
        for request in chain(self._in_flight, self._queue):
            if request.reply.done():
                continue
            if request.give_up_at > loop.time():
                self._alarm = loop.call_at(request.give_up_at, self._give_up)
                return
            if not (request.possible_runs and request.script and request.script.writes):
                request.reply.set_exception(StoreAway())
            else:
                request.reply.set_exception(Unconfirmed() if self._fence.commands else ReplyLost())

    async def _send_queue(self) -> None:
        to_load: set[Script] = set()
        while self._queue:
            taken = (self._queue.popleft() for _ in range(min(_BATCH, len(self._queue))))
            batch = self._in_flight = [request for request in taken if not request.reply.done()]
            if not batch:
                continue
            try:
                await self._send(batch, to_load)
                self._note_fault(None)
            except Exception as error:
                self._note_fault(str(error) or type(error).__name__)
                await self._hang_up()
                await asyncio.sleep(RETRY_SECONDS)
            # Every script may safely run twice, so what got no reply is simply sent again.
            again = [request for request in batch if not request.reply.done()]
            self._queue.extendleft(reversed(again))
            self._in_flight = []
            # The callers that just had a reply often have a next command, which can then join this batch.
            await asyncio.sleep(0)

    async def _send(self, batch: list[_Request], to_load: set[Script]) -> None:
        loading = (pack(("SCRIPT", "LOAD", script.source)) for script in to_load)
        reading = [_READ_MEMORY] if self.memory and self.memory.is_stale else []
        commands = [*loading, *(request.command for request in batch), *self._fence.commands, _TIME, *reading]
        line = self._line = self._line or await Line.open(self.redis.connection_pool)
        for request in batch:
            request.possible_runs += 1
        everything = await line.exchange(*commands)
        if reading and self.memory and isinstance(info := everything.pop(), str):
            self.memory.update(ServerInfo.parse(info))

        first, end = len(to_load), len(to_load) + len(batch)
        loads, replies, (*fence, clock) = everything[:first], everything[first:end], everything[end:]
        for request, reply in zip(batch, replies, strict=True):
            if isinstance(reply, Exception) and (isinstance(reply, exceptions.NoScriptError) or _is_passing(reply)):
                request.possible_runs -= 1
        if isinstance(clock, Exception):
            raise clock
        self._clock_offset = int(clock[0]) + int(clock[1]) / 1e6 - time.time()
        await self._fence.check(fence, line)

        to_load.clear()
        load_fault = next((reply for reply in loads if isinstance(reply, Exception)), None)
        passing_fault: Exception | None = None
        for request, reply in zip(batch, replies, strict=True):
            if request.reply.done():
                continue
            if not isinstance(reply, Exception):
                request.reply.set_result(reply)
            elif isinstance(reply, exceptions.NoScriptError) and request.script:
                if load_fault and not _is_passing(load_fault):
                    request.reply.set_exception(load_fault)
                else:
                    to_load.add(request.script)
            elif _is_passing(reply):
                passing_fault = reply
            else:
                request.reply.set_exception(reply)
        if passing_fault:
            raise passing_fault

    async def _hang_up(self) -> None:
        """A new connection finds the new primary, through Sentinel or through DNS."""
        line, self._line = self._line, None
        if line:
            await line.close()

    def _note_fault(self, fault: str | None) -> None:
        if fault and not self.fault:
            log.warning("the store is away", cause=fault)
        elif self.fault and not fault:
            log.info("the store is back")
        self.fault = fault


def _is_passing(error: Exception) -> bool:
    return isinstance(error, exceptions.ReadOnlyError) or str(error).startswith(_PASSING)


def _line_at_fault(script: Script | None, error: str) -> str | None:
    """Redis gives a line's number in the assembled script, which matches no file, so this finds its text."""
    found = re.search(r"user_script:(\d+)", error)
    lines = script.source.split("\n") if script else []
    return lines[int(found[1]) - 1].strip() if found and int(found[1]) <= len(lines) else None
