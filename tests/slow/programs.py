"""Running the programs that `make tools` installs, on loopback."""

import itertools
import os
import shutil
import subprocess
from pathlib import Path

import aiohttp

from harness.processes import Process, environment

ROOT = Path(__file__).parents[2]
TOOLS = ROOT / ".tools/bin"
NODE_PACKAGES = ROOT / "tests/slow/typescript"

_hosts = itertools.count()


def new_address():
    """A loopback address that stands for one container or pod, which can then keep its real ports. Linux only."""
    return f"127.{1 + os.getpid() % 250}.{1 + os.getpid() // 250 % 250}.{2 + next(_hosts) % 250}"


def tool(name):
    assert (TOOLS / name).exists(), f"{name} is missing: run `make tools`."
    return TOOLS / name


def public_server(name):
    """Returns the command of one of MCP's own servers, such as `filesystem`."""
    script = NODE_PACKAGES / f"node_modules/@modelcontextprotocol/server-{name}/dist/index.js"
    assert script.exists(), f"server-{name} is missing: run `make tools`."
    return [tool("node"), script]


def system_tool(name):
    assert shutil.which(name), f"{name} is missing: run `make tools`."
    return shutil.which(name)


def with_tools(**variables):
    return environment(**{"PATH": f"{TOOLS}{os.pathsep}{os.environ['PATH']}"} | variables)


def run(*command, cwd=ROOT, env=None, stdin=None, check=True, text=True, timeout=120):
    done = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env=env or with_tools(),
        input=stdin,
        capture_output=True,
        text=text,
        timeout=timeout,
    )
    assert not (check and done.returncode), f"{done.stdout}\n{done.stderr}"
    return done


async def answers(url, **options):
    try:
        async with aiohttp.request("GET", url, timeout=aiohttp.ClientTimeout(total=5), **options) as response:
            return response.status == 200
    except (aiohttp.ClientError, TimeoutError):
        return False


class Daemon(Process):
    """A process in a folder of its own, which is up when `probe`, an async function, says so."""

    def __init__(self, command, folder, env, probe):
        folder.mkdir(parents=True, exist_ok=True)
        super().__init__(command, folder / "output.log", env)
        self.is_ready = probe
