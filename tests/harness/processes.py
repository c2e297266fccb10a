"""Starts askrelay and Redis as real processes, the way that users run them."""

import asyncio
import itertools
import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import aiohttp
import redis

from askrelay.local.private_store import PrivateStore
from askrelay.local.store_program import choose_program
from harness.logs import watch_log
from harness.waiting import eventually

ASKRELAY = str(Path(sys.executable).with_name("askrelay"))

# Below the range that the kernel gives to outgoing connections.
_PORT_BLOCKS = range(10_000, 30_000, 200)


def _own_ports():
    """Yields the ports of a block that no other process has, so that none takes a port while its server restarts."""
    # Whoever has bound a block's first port owns the block, until that process ends.
    with socket.socket() as claim:
        for first in _PORT_BLOCKS:
            try:
                claim.bind(("127.0.0.1", first))
            except OSError:
                continue
            yield from itertools.cycle(range(first + 1, first + _PORT_BLOCKS.step))


_ports = _own_ports()


def free_port():
    for port in _ports:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)):
                return port
    raise RuntimeError("no free port")


def environment(**variables):
    """Returns this process's environment plus `variables`, without the user's own askrelay settings or display."""
    own = ("ASKRELAY_", "AWS_", "VAPID_", "PORT", "DISPLAY", "WAYLAND_DISPLAY", "BROWSER")
    # Without its bytecode, each of the many processes that the tests start takes seconds longer.
    own += ("PYTHONDONTWRITEBYTECODE",)
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(own)}
    return inherited | {name: str(value) for name, value in variables.items()}


@contextmanager
def frozen(*pids):
    for pid in pids:
        os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        for pid in pids:
            os.kill(pid, signal.SIGCONT)


class Process:
    def __init__(self, command, log, env=None):
        self.command, self.log, self.env = [str(word) for word in command], log, env
        self.process = None

    @property
    def pid(self):
        return self.process.pid

    @property
    def output(self):
        return self.log.read_text()

    def spawn(self):
        watch_log(self.log)
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                self.command, env=self.env, cwd=self.log.parent, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )

    async def start(self):
        async def is_up():
            assert self.process.poll() is None, self.output[-3000:]
            return await self.is_ready()

        self.spawn()
        await eventually(is_up, timeout=90)
        return self

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    async def terminate(self):
        self.process.terminate()
        return await asyncio.to_thread(self.process.wait, 30)


class RedisServer(Process):
    """A Redis server on TCP, such as an operator would bring. Like the private store, it syncs every write."""

    def __init__(self, folder, *options, password=None):
        folder.mkdir(parents=True, exist_ok=True)
        port = self.port = free_port()
        durable = ["--appendonly", "yes", "--appendfsync", "always", "--save", ""]
        command = [choose_program(folder), "--bind", "127.0.0.1", "--port", port, *durable, *options]
        super().__init__(command, folder / "redis.log")
        self.url = f"redis://127.0.0.1:{port}"
        self.client = redis.Redis.from_url(self.url, password=password, decode_responses=True, retry=None)

    async def is_ready(self):
        try:
            return self.client.ping()
        except redis.AuthenticationError:
            return True
        except redis.ConnectionError:
            return False


class Askrelay(Process):
    """`askrelay serve`, or a single service. A keyword such as `hold_seconds=5` sets ASKRELAY_HOLD_SECONDS."""

    def __init__(self, folder, service="serve", *flags, program=ASKRELAY, env=None, **settings):
        folder.mkdir(parents=True, exist_ok=True)
        self.port, self.data_dir, self.program = free_port(), folder / "data", program
        self.url = f"http://localhost:{self.port}"
        settings.setdefault("metrics_port", 0)
        variables = {f"ASKRELAY_{name.upper()}": value for name, value in settings.items()}
        super().__init__(
            [program, service, "--port", self.port, *flags],
            folder / f"{service}-{self.port}.log",
            environment(ASKRELAY_DATA_DIR=self.data_dir, **variables, **(env or {})),
        )

    async def __aenter__(self):
        try:
            return await self.start()
        except BaseException:
            await self.close()
            raise

    async def __aexit__(self, *_):
        await self.close()
        assert "Traceback" not in self.output, self.output

    async def close(self):
        self.kill()
        if (self.data_dir / "store").exists():
            with PrivateStore(self.data_dir).in_use():
                pass

    async def is_ready(self):
        try:
            async with aiohttp.request("GET", f"{self.url}/ready") as response:
                return response.status == 200
        except aiohttp.ClientError:
            return False

    async def cli(self, *arguments, check=True, **variables):
        command = [self.program, *map(str, arguments)]
        result = await asyncio.to_thread(
            subprocess.run, command, env=self.env | variables, capture_output=True, text=True, timeout=90
        )
        assert "Traceback" not in result.stderr, result.stderr
        assert not (check and result.returncode), result.stderr
        return result

    async def pair(self, *person):
        """Returns what `askrelay pair --json` prints: {code, url}."""
        return json.loads((await self.cli("pair", "--json", *person)).stdout)

    @property
    def store_url(self):
        return self.env.get("ASKRELAY_REDIS_URL") or PrivateStore(self.data_dir).url

    @property
    def files_url(self):
        own = "" if "ASKRELAY_REDIS_URL" in self.env else f"file://{self.data_dir / 'files'}"
        return self.env.get("ASKRELAY_FILES_URL", own)

    @property
    def store_pid(self):
        return int((self.data_dir / "store/server.lock").read_text())
