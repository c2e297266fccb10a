"""`askrelay connect`. tests/slow/test_hosts.py gives what it prints to real hosts."""

import ast
import asyncio
import json
import os
import re
import shlex
import subprocess
import sys
import tomllib
from itertools import pairwise
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
import yaml
from click.testing import CliRunner
from mcp import Client, StdioServerParameters
from platformdirs import user_cache_dir

from askrelay.main import main
from harness.agents import WireAgent
from harness.processes import ASKRELAY, environment

HOSTS = ["claude-code", "claude-desktop", "codex", "opencode", "gemini", "cursor", "crush", "hermes"]
FRAMEWORKS = ["langgraph", "openai-agents", "pydantic-ai"]
REMOTE = "https://ask.example.com"
TOKEN = "a-token-of-another-server"
EIGHT_HOURS = 28_800
# The modules load first, since the standard library cannot be imported under another platform's name.
ON_WINDOWS = [
    sys.executable,
    "-c",
    "import sys, askrelay.commands.connect, askrelay_gateway.tools.catalog, askrelay.main as m;"
    "assert 'askrelay.local.private_store' not in sys.modules; sys.platform = 'win32'; m.main()",
]


def from_line(text):
    program, _, action, *words = shlex.split(text)
    if program == "claude":
        assert [action, *words[:3]] == ["add-json", "--scope", "user", "askrelay"]
        return json.loads(words[3])
    own, command = (words[: words.index("--")], words[words.index("--") + 1 :]) if "--" in words else (words, [])
    after = dict(pairwise(own))
    entry = {"env": dict([after["--env"].split("=", 1)])} if "--env" in after else {}
    if program == "gemini":
        assert after["--scope"] == "user"
        entry["timeout"] = int(after["--timeout"])
    if command:
        return entry | {"command": [after["askrelay"], *command] if program == "gemini" else command}
    header = re.split("=|: ", after["--header"], maxsplit=1)
    return entry | {"url": after.get("--url", after["askrelay"]), "headers": dict([header])}


def entry_in(text):
    """The server as its host would read it, with one name for each field. `command` holds the arguments too."""
    if text.startswith(("claude ", "gemini ", "opencode ")):
        entry = from_line(text)
    else:
        read = {"{": json.loads, "[": tomllib.loads}.get(text[0], yaml.safe_load)
        entry = next(iter(read(text).values()))["askrelay"]
    if "args" in entry:
        entry["command"] = [entry["command"], *entry.pop("args")]
    names = {"http_headers": "headers", "environment": "env", "tool_timeout_sec": "timeout"}
    return {names.get(name, name): value for name, value in entry.items()}


def settings_in(printed):
    return json.loads(re.search(r"^\{$.*?^\}$", printed.stderr, re.MULTILINE | re.DOTALL)[0])


def new_machine(home, variables):
    """Returns the environment of a machine where askrelay has never run. It shares the cache that holds Valkey."""
    return environment(**{"HOME": home, "XDG_DATA_HOME": "", "XDG_CACHE_HOME": user_cache_dir()} | variables)


@pytest.fixture
def printed(tmp_path, monkeypatch):
    """Runs `connect` in this process, which saves a second for each row of a table."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", [ASKRELAY])
    # The command would send this process's logs to a stream that closes when it ends.
    monkeypatch.setattr("askrelay.main.configure_logs", lambda: None)

    def run(*arguments, fails=False, **variables):
        env = dict.fromkeys(os.environ) | new_machine(tmp_path, variables)
        done = CliRunner().invoke(main, ["connect", *arguments], env=env, catch_exceptions=False)
        assert (done.exit_code > 0, done.stdout == "") == (fails, fails), done.stderr
        return done

    return run


@pytest.fixture
def printed_by(tmp_path):
    """Runs `connect` as a process of the given program."""

    def run(program, *arguments, fails=False, **variables):
        env = new_machine(tmp_path, variables)
        done = subprocess.run([*program, "connect", *arguments], env=env, cwd=tmp_path, capture_output=True, text=True)
        assert "Traceback" not in done.stderr, done.stderr
        assert (done.returncode > 0, done.stdout == "") == (fails, fails), done.stderr
        return done

    return run


@pytest.mark.slow
@pytest.mark.parametrize("host", [host for host in HOSTS if host != "claude-desktop"])
async def test_the_http_set_up_works_behind_a_proxy(server, http, host):
    entry = entry_in((await server.cli("connect", host, "--url", server.url)).stdout)
    agent = WireAgent(server, http, entry["url"].removeprefix(f"{server.url}/mcp"))
    assert entry["url"] == agent.url
    agent.headers |= entry["headers"] | {"X-Forwarded-For": "203.0.113.9"}
    assert await (await agent.connect()).submit()


@pytest.mark.slow
@pytest.mark.parametrize("is_remote", [False, True])
async def test_a_desktop_host_starts_the_command_without_the_shells_path(server, person, tmp_path, is_remote):
    set_up = await server.cli("connect", "claude-desktop", *(["--url", server.url] if is_remote else []))
    entry = entry_in(set_up.stdout)
    env = {"HOME": str(tmp_path), "PATH": "/nowhere"} | entry.get("env", {})
    bridge = StdioServerParameters(command=entry["command"][0], args=entry["command"][1:], env=env, cwd="/")
    async with Client(bridge) as client:
        call = asyncio.create_task(client.call_tool("ask_user", {"question": "Which port?"}))
        await person.answer((await person.card("Which port?"))["id"], "8443")
        assert (await call).content[0].text == "8443"


@pytest.mark.parametrize("host", HOSTS)
def test_on_a_laptop_it_is_stdio_with_a_long_hold_only_under_a_longer_timeout(printed, tmp_path, host):
    folder = tmp_path / 'Zoë\'s "a=b" #1: & 🦊'
    result = printed(host, "--data-dir", folder.name)
    entry = entry_in(result.stdout)
    per_second = {"claude-code": 1000, "gemini": 1000, "codex": 1, "hermes": 1}.get(host)
    hold = ["--hold", str(EIGHT_HOURS)] if per_second else []

    assert entry["command"] == [ASKRELAY, "stdio", "--data-dir", str(folder), *hold]
    assert entry.get("timeout") == (per_second and (EIGHT_HOURS + 60) * per_second)
    assert "env" not in entry
    assert "call wait_for_answer" in result.stderr.splitlines()[-1]


def test_the_usual_data_folder_is_named_only_if_a_variable_chose_it(printed, tmp_path):
    assert entry_in(printed("Claude Desktop").stdout)["command"] == [ASKRELAY, "stdio"]
    moved = entry_in(printed("cursor", XDG_DATA_HOME=tmp_path / "xdg").stdout)
    assert moved["command"][2:] == ["--data-dir", str(tmp_path / "xdg/askrelay")]


@pytest.mark.slow
def test_the_command_is_absolute_however_askrelay_was_started(printed_by, tmp_path):
    (tmp_path / ".cache").mkdir()
    (tmp_path / ".cache/askrelay").symlink_to(ASKRELAY)
    linked = printed_by([".cache/askrelay"], "cursor")
    assert entry_in(linked.stdout)["command"][0] == str(tmp_path / ".cache/askrelay")
    assert "runs from a cache" in linked.stderr

    *program, _ = entry_in(printed_by([sys.executable, "-m", "askrelay"], "cursor").stdout)["command"]
    (tmp_path / "askrelay.py").write_text("raise SystemExit('a project of the same name')")
    assert Path(program[0]).is_absolute()
    assert printed_by(program, "cursor").stdout


@pytest.mark.parametrize("host", HOSTS)
def test_an_awkward_token_stays_as_it_is(printed, host):
    secret = 'it\'s-"a=b:c"-#&;*==' + ("" if host == "crush" else "$(x)\\`y`")
    result = printed(host, "--url", f"{REMOTE}/mcp/", ASKRELAY_TOKEN=secret)
    entry = entry_in(result.stdout)
    if host == "claude-desktop":
        assert (entry["command"][2:], entry["env"]) == (["--url", REMOTE], {"ASKRELAY_TOKEN": secret})
    else:
        assert entry["url"] == f"{REMOTE}/mcp" + (f"?hold={EIGHT_HOURS}" if "timeout" in entry else "")
        assert entry["headers"] == {"Authorization": f"Bearer {secret}"}
    assert "`local` token" not in result.stderr


def values_in(code):
    return {node.value for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Constant)}


@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_a_framework_gets_python_with_a_timeout_that_is_longer_than_its_hold(printed, tmp_path, framework):
    folder = tmp_path / 'Zoë\'s "a\\n" {b} & 🦊'
    code = printed(framework, "--data-dir", folder.name).stdout
    assert {ASKRELAY, str(folder), str(EIGHT_HOURS), EIGHT_HOURS + 60} <= values_in(code)
    assert "ASKRELAY_TOKEN" not in code


@pytest.mark.parametrize("framework", FRAMEWORKS)
@pytest.mark.parametrize("arguments", [[], ["--url", REMOTE]])
def test_a_frameworks_code_reads_the_token_from_the_environment(printed, framework, arguments):
    result = printed(framework, *arguments, ASKRELAY_TOKEN=TOKEN)
    assert result.stdout.startswith("import os\n")
    assert {"ASKRELAY_TOKEN", EIGHT_HOURS + 60} <= values_in(result.stdout)
    assert TOKEN not in result.stdout
    assert TOKEN in result.stderr.splitlines()


@pytest.mark.parametrize(
    ("framework", "spellings"),
    [
        ("langgraph", ["LangGraph", "lang-graph", "LangChain", "langchain_mcp_adapters"]),
        ("openai-agents", ["OpenAI Agents", "openai_agents", "OpenAI Agents SDK", "agents-sdk"]),
        ("pydantic-ai", ["PydanticAI", "Pydantic AI", "pydantic_ai", "pydantic"]),
    ],
)
def test_a_framework_is_known_as_people_spell_it(printed, framework, spellings):
    assert {printed(spelling).stdout for spelling in spellings} == {printed(framework).stdout}


def test_gemini_gets_a_snippet_where_its_own_command_would_cut_the_token(printed):
    text = printed("gemini", ASKRELAY_TOKEN=f"{TOKEN}==").stdout
    assert json.loads(text)["mcpServers"]["askrelay"]["env"] == {"ASKRELAY_TOKEN": f"{TOKEN}=="}


async def test_claude_codes_hooks_carry_the_token_and_wait_eight_hours(server, http, person):
    settings = settings_in(await server.cli("connect", "claude-code"))
    hooks = {event: groups[0]["hooks"][0] for event, groups in settings["hooks"].items()}
    assert settings["permissions"] == {"allow": ["mcp__askrelay"]}
    assert "PreToolUse" not in hooks
    assert parse_qs(urlsplit(hooks["PermissionRequest"]["url"]).query) == {"hold": [str(EIGHT_HOURS)]}
    assert hooks["PermissionRequest"]["timeout"] > EIGHT_HOURS

    async def send(event):
        body = {"hook_event_name": event, "session_id": "s", "tool_name": "Bash", "tool_input": {"command": "ls"}}
        headers = hooks[event]["headers"] | {"X-Forwarded-For": "203.0.113.9"}
        async with http.post(hooks[event]["url"], json=body, headers=headers) as response:
            return response.status, await response.json()

    request = asyncio.create_task(send("PermissionRequest"))
    await person.card()
    assert [await send("SessionEnd"), await request] == [(200, {}), (200, {})]


def test_the_built_in_questions_hook_comes_on_request(printed):
    result = printed("claude", "--builtin-question", "--url", REMOTE, ASKRELAY_TOKEN=TOKEN)
    hooks = settings_in(result)["hooks"]
    assert hooks["PreToolUse"] == [{"matcher": "AskUserQuestion", **hooks["PermissionRequest"][0]}]


@pytest.mark.slow
async def test_in_a_cluster_it_gives_the_public_url_and_on_a_laptop_it_does_not(server):
    cluster = {"ASKRELAY_REDIS_URL": server.store_url, "ASKRELAY_PUBLIC_URL": REMOTE}
    result = await server.cli("connect", "claude-code", **cluster)
    assert entry_in(result.stdout)["url"].startswith(f"{REMOTE}/mcp")
    assert "localhost" not in result.stderr
    assert f"with --url {REMOTE}" in (await server.cli("connect", "claude-desktop", **cluster)).stderr

    laptop = await server.cli("connect", "claude-code", ASKRELAY_PUBLIC_URL=REMOTE)
    assert REMOTE not in laptop.stdout + laptop.stderr


@pytest.mark.slow
async def test_it_says_when_it_gives_the_local_token_to_another_address(server):
    # The second is how a tunnel to another machine looks.
    for url, is_another in ((REMOTE, True), (f"http://localhost:{server.port + 1}", True), (server.url, False)):
        assert ("`local` token" in (await server.cli("connect", "codex", "--url", url)).stderr) == is_another


@pytest.mark.slow
async def test_it_never_prints_a_local_token_that_the_store_has_retired(own_server, http):
    file = own_server.data_dir / "local.token"
    retired = file.read_text()
    await own_server.cli("token", "rotate", "local")
    file.write_text(retired)
    entry = entry_in((await own_server.cli("connect", "cursor", "--url", own_server.url)).stdout)
    agent = WireAgent(own_server, http)
    agent.headers |= entry["headers"]
    assert await (await agent.connect()).submit()


@pytest.mark.slow
@pytest.mark.parametrize("host", ["claude-code", "opencode", "gemini"])
def test_on_windows_a_snippet_stands_in_for_the_line(printed, printed_by, host):
    arguments = [host, "--url", REMOTE]
    snippet = printed_by(ON_WINDOWS, *arguments, ASKRELAY_TOKEN=TOKEN).stdout
    assert json.loads(snippet)
    assert entry_in(printed(*arguments, ASKRELAY_TOKEN=TOKEN).stdout).items() <= entry_in(snippet).items()


@pytest.mark.slow
def test_on_windows_claude_desktop_has_two_files_and_a_hook_needs_no_shell(printed_by):
    def on_windows(host):
        return printed_by(ON_WINDOWS, host, "--url", REMOTE, ASKRELAY_TOKEN=TOKEN)

    packaged = r"%LOCALAPPDATA%\Packages\Claude_pzs8sxrjxfjjc\LocalCache\Roaming\Claude\claude_desktop_config.json"
    where = on_windows("claude-desktop").stderr.splitlines()[0]
    assert packaged in where
    assert r"%APPDATA%\Claude\claude_desktop_config.json" in where
    [hook] = settings_in(on_windows("claude-code"))["hooks"]["PostToolUse"][0]["hooks"]
    assert [hook["command"], *hook["args"][:3]] == [sys.executable, "-P", "-m", "askrelay.hook"]


@pytest.mark.slow
def test_on_windows_it_says_what_is_missing(printed_by):
    assert "--url" in printed_by(ON_WINDOWS, "codex", fails=True).stderr
    assert "ASKRELAY_TOKEN" in printed_by(ON_WINDOWS, "codex", "--url", REMOTE, fails=True).stderr


@pytest.mark.parametrize(
    ("arguments", "token", "words"),
    [
        (["emacs"], "", "claude-code, claude-desktop, codex"),
        (["openai"], "", "openai-agents"),
        (["codex", "--url", "ask.example.com"], "", "such as https://"),
        (["codex", "--url", REMOTE], "", "Set ASKRELAY_TOKEN"),
        (["codex", "--builtin-question"], "", "for claude-code"),
        (["codex", "--follow-up"], "", "for claude-code"),
        (["crush", "--url", REMOTE], f"{TOKEN}$(date)", "Crush would expand the $"),
        (["opencode", "--url", REMOTE], TOKEN + "{env:HOME}", "askrelay token create"),
        (["gemini", "--data-dir", "$HOME"], "", "would misread '$HOME'"),
        (["codex", "--data-dir", "two\nlines"], "", "would misread '\\n'"),
    ],
)
def test_a_mistake_is_named(printed, arguments, token, words):
    assert words in printed(*arguments, fails=True, ASKRELAY_TOKEN=token).stderr
