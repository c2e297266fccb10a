"""`stdio`, `ask` and `notify` run once for each agent or question, so they import none of the server's libraries.

`serve` imports no library of a feature that is not in use. `make bench ARGS="stdio start"` measures what both save.
"""

import asyncio
import re
import subprocess
import sys

import pytest

from harness.files import upload
from harness.guard import ALLOW, GuardHost, decide
from harness.people import sign_in
from harness.processes import ASKRELAY, Askrelay
from harness.rest import RestAgent
from harness.stdio import ASKUSERQUESTION, Laptop, StdioHost
from harness.waiting import eventually

HEAVY = {
    *("mcp", "mcp_types", "pydantic", "pydantic_core", "pydantic_settings", "structlog", "rich", "dotenv", "filelock"),
    *("fastapi", "starlette", "uvicorn", "aiohttp", "socketio", "redis", "obstore", "cryptography", "PIL", "apprise"),
    *("trio._core", "askrelay_core.settings", "askrelay_core.store", "askrelay_push", "askrelay_realtime"),
}
# These are light enough for a call, but a host waits for none of them to list the tools.
ONLY_FOR_A_CALL = {"askrelay_gateway.tools.catalog", "askrelay_core.questions"}
ONLY_FOR_A_FEATURE = {
    *("obstore", "PIL", "apprise", "authlib", "joserfc", "rattler", "trio._core"),
    *("askrelay_realtime.oauth", "askrelay_realtime.sign_on.flow", "askrelay_push.alerts", "askrelay.guard"),
}
NAMING_IMPORTS = [sys.executable, "-X", "importtime"]


def imported(stderr):
    modules = set(re.findall(r"(?m)^import time:.*\| +(\S+)$", stderr))
    assert "httpx2" in modules, stderr
    return modules


@pytest.mark.quick
@pytest.mark.parametrize("arguments", [["notify", "Built."], ["ask", "Ship it?"]], ids=["notify", "ask"])
async def test_a_command_imports_only_the_client(server, person, arguments):
    command = await asyncio.create_subprocess_exec(
        *NAMING_IMPORTS, ASKRELAY, *arguments, env=server.env, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    ending = asyncio.create_task(command.communicate())
    if arguments[0] == "ask":
        await person.answer((await person.card())["id"], True)
    _, stderr = await ending
    assert (command.returncode, imported(stderr.decode()) & (HEAVY | ONLY_FOR_A_CALL)) == (0, set())


@pytest.mark.quick
@pytest.mark.parametrize("command", [[ASKRELAY, "stdio"], [ASKUSERQUESTION]], ids=["stdio", "askuserquestion-mcp"])
async def test_the_bridge_lists_its_tools_and_holds_a_call_without_them(server, person, command, tmp_path):
    (tmp_path / "log.txt").write_text("A file")
    async with StdioHost(server, command=[*NAMING_IMPORTS, *command], cwd=tmp_path) as host:
        await host.tools()
        assert await host.close_stdin() == 0
    assert imported(host.stderr) & (HEAVY | ONLY_FOR_A_CALL) == set()

    async with StdioHost(server, command=[*NAMING_IMPORTS, *command], cwd=tmp_path) as host:
        call = host.start(question="Q", attachments=["log.txt"], progress=1)
        await person.answer((await person.card())["id"], "A")
        assert (await call.outcome())["answer"] == "A"
        await eventually(lambda: "A question is waiting" in host.stderr)
    assert imported(host.stderr) & (HEAVY | ONLY_FOR_A_CALL) == ONLY_FOR_A_CALL


async def test_a_bridge_that_started_the_server_and_opened_a_tab_is_as_light(tmp_path):
    browser = tmp_path / "browser"
    browser.write_text('#!/bin/sh\ntouch "$0.opened"\n')
    browser.chmod(0o755)
    command = [*NAMING_IMPORTS, ASKRELAY, "stdio"]
    async with Laptop(tmp_path) as laptop, StdioHost(laptop, command=command, BROWSER=browser) as host:
        await host.submit()
        await eventually(browser.with_suffix(".opened").exists, timeout=60)
        assert await host.close_stdin() == 0
    assert imported(host.stderr) & HEAVY == set()


async def test_the_guard_holds_a_call_without_them(server, person):
    host = GuardHost(server)
    host.command = [*NAMING_IMPORTS, *host.command]
    async with host:
        call = host.start("write")
        await decide(person, ALLOW)
        await call
    assert imported(host.stderr) & (HEAVY | ONLY_FOR_A_CALL) == set()


async def test_a_plain_serve_takes_a_question_and_its_file_without_the_libraries_of_other_features(tmp_path, http):
    async with Askrelay(tmp_path, env={"PYTHONPROFILEIMPORTTIME": 1}) as server:
        agent, person = RestAgent(server, http), await sign_in(server, http)
        file = await upload(agent, b"A file")
        asked = await agent.ask(question="Ship it?", attachments=[file["id"]])
        assert (await person.answer(asked["id"], "Yes")).status == 200
    assert imported(server.output) & ONLY_FOR_A_FEATURE == set()
