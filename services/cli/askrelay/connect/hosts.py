"""Each host's own way of adding a server over HTTP, always for the user's scope and never a repository's."""

import json
import re
import shlex
from collections.abc import Callable

from askrelay_core.errors import Invalid

# From the endpoint and the token, where the text goes and the text.
SetUp = Callable[[str, str], tuple[str, str]]

_NAME = "askrelay"


def _headers(token: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {token}"}


def _add_command(program: str) -> SetUp:
    def set_up(url: str, token: str) -> tuple[str, str]:
        # --header takes several values, so it has to come last.
        words = [program, "mcp", "add", "--transport", "http", "--scope", "user", _NAME, url]
        return "Run this:", shlex.join([*words, "--header", f"Authorization: Bearer {token}"])

    return set_up


def _json_entry(file: str, section: str, **fields: object) -> SetUp:
    def set_up(url: str, token: str) -> tuple[str, str]:
        entry = {**fields, "url": url, "headers": _headers(token)}
        return f"Merge this into {file}:", json.dumps({section: {_NAME: entry}}, indent=2)

    return set_up


# A JSON string is also a TOML string and a YAML string.
def _codex(url: str, token: str) -> tuple[str, str]:
    lines = [
        f"[mcp_servers.{_NAME}]",
        f"url = {json.dumps(url)}",
        f"http_headers = {{ Authorization = {json.dumps(f'Bearer {token}')} }}",
    ]
    return "Add this to ~/.codex/config.toml:", "\n".join(lines)


def _hermes(url: str, token: str) -> tuple[str, str]:
    lines = [
        "mcp_servers:",
        f"  {_NAME}:",
        f"    url: {json.dumps(url)}",
        f"    headers: {json.dumps(_headers(token))}",
    ]
    return "Merge this into ~/.hermes/config.yaml:", "\n".join(lines)


HOSTS: dict[str, SetUp] = {
    "claude-code": _add_command("claude"),
    "codex": _codex,
    "opencode": _json_entry("~/.config/opencode/opencode.json", "mcp", type="remote", oauth=False),
    "gemini": _add_command("gemini"),
    "cursor": _json_entry("~/.cursor/mcp.json", "mcpServers"),
    "crush": _json_entry("~/.config/crush/crush.json", "mcp", type="http"),
    "hermes": _hermes,
}

_OTHER_NAMES = {"claude": "claude-code", "geminicli": "gemini", "codexcli": "codex", "hermesagent": "hermes"}


def host_named(typed: str) -> SetUp:
    letters = re.sub("[^a-z]", "", typed.lower())
    if letters == "claudedesktop":
        raise Invalid("Claude Desktop reaches a local server only over stdio, and this askrelay speaks only HTTP.")
    name = ({name.replace("-", ""): name for name in HOSTS} | _OTHER_NAMES).get(letters)
    if name is None:
        raise Invalid(f"{typed!r} is not a host that askrelay knows. Choose one of {', '.join(HOSTS)}.")
    return HOSTS[name]
