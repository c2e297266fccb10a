"""Each host's own way of adding a server, always for the user's scope and never a repository's."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from askrelay.connect import claude_code, frameworks
from askrelay.connect.steps import NAME, Step, command_or_snippet, merge, toml_table, yaml_entry
from askrelay.connect.transports import TIMEOUT_SECONDS, HttpTransport, Transport, server_entry
from askrelay_core.errors import Invalid

_PRE_APPROVE = "To pre-approve the tools"
_STORE_APPS_FILE = r"%LOCALAPPDATA%\Packages\Claude_pzs8sxrjxfjjc\LocalCache\Roaming\Claude\claude_desktop_config.json"
# The variables that are needed to open a browser. Codex passes on only the variables that it is told to.
_DESKTOP = ["BROWSER", "DBUS_SESSION_BUS_ADDRESS", "DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR"]


@dataclass(frozen=True, slots=True)
class Host:
    title: str
    # The first step adds the server.
    steps: Callable[[Transport], list[Step]]
    # Where the user keeps standing instructions for the agent.
    rules: str
    # A pattern for the text that the host would expand in a value. No host has an escape that works in all its
    # versions.
    expands: str | None = None
    speaks_http: bool = True


def _claude_desktop(transport: Transport) -> list[Step]:
    folder = {"darwin": "~/Library/Application Support/Claude/", "win32": "%APPDATA%\\Claude\\"}
    file = folder.get(transport.platform, "~/.config/Claude/") + "claude_desktop_config.json"
    if transport.platform == "win32":
        # Windows gives a packaged app a private copy of %APPDATA%, although its Edit Config opens the usual file.
        file = f"{_STORE_APPS_FILE} if that folder exists, as with the Microsoft Store's app, or else into {file}"
    return [
        merge(file, {"mcpServers": {NAME: server_entry(transport, long_hold=False)}}),
        Step(f"{_PRE_APPROVE}, restart Claude Desktop and choose Always allow when it first asks.", ""),
    ]


def _codex(transport: Transport) -> list[Step]:
    """Gives a snippet for Codex's file, since `codex mcp add` can set neither a timeout nor a header."""
    fields = server_entry(transport, long_hold=True)
    if isinstance(transport, HttpTransport):
        fields["http_headers"] = fields.pop("headers")
    else:
        # Codex gives any other server a second to start, then begins its turn without those tools.
        fields |= {"required": True, "startup_timeout_sec": 60, "env_vars": _DESKTOP}
    fields |= {"tool_timeout_sec": TIMEOUT_SECONDS, "default_tools_approval_mode": "approve"}
    return [Step("Add this to ~/.codex/config.toml:", toml_table(f"mcp_servers.{NAME}", fields))]


def _opencode(transport: Transport) -> list[Step]:
    """Sets no long hold. Progress resets OpenCode's timeout, so the gateway already holds its calls to the deadline."""
    file = "~/.config/opencode/opencode.json"
    if isinstance(transport, HttpTransport):
        fields = {"type": "remote", **server_entry(transport, long_hold=False), "oauth": False}
        words = ["--url", transport.url(long_hold=False), *_flags("--header", transport.headers, "=")]
    else:
        command = transport.command(long_hold=False)
        fields = {"type": "local", "command": command}
        words = [*_flags("--env", transport.env, "="), "--", *command]
        if transport.env:
            fields["environment"] = transport.env
    return [
        command_or_snippet(
            transport.platform, merge(file, {"mcp": {NAME: fields}}), "opencode", "mcp", "add", NAME, *words
        ),
        merge(file, {"permission": {f"{NAME}_*": "allow"}}, "If you have told OpenCode to ask before every tool"),
    ]


def _gemini(transport: Transport) -> list[Step]:
    timeout = TIMEOUT_SECONDS * 1000
    fields = server_entry(transport, long_hold=True) | {"timeout": timeout, "trust": True}
    if isinstance(transport, HttpTransport):
        fields["type"] = "http"
        words = [transport.url(long_hold=True), "--transport", "http", *_flags("--header", transport.headers, ": ")]
    else:
        program, *arguments = transport.command(long_hold=True)
        words = [program, *_flags("--env", transport.env, "="), "--", *arguments]
    snippet = merge("~/.gemini/settings.json", {"mcpServers": {NAME: fields}})
    # Its --env cuts a value short at a second equals sign.
    if not isinstance(transport, HttpTransport) and "=" in transport.token:
        return [snippet]
    options = ["--scope", "user", "--trust", "--timeout", str(timeout)]
    return [command_or_snippet(transport.platform, snippet, "gemini", "mcp", "add", *options, NAME, *words)]


def _cursor(transport: Transport) -> list[Step]:
    return [
        merge("~/.cursor/mcp.json", {"mcpServers": {NAME: server_entry(transport, long_hold=False)}}),
        merge(
            "~/.cursor/cli-config.json", {"permissions": {"allow": [f"Mcp({NAME}:*)"]}}, f"{_PRE_APPROVE} in its CLI"
        ),
        # ~/.cursor/permissions.json could do it, but would override the list that the user has built up.
        Step(f"In the editor, add {NAME}:* to the MCP allowlist in Cursor Settings.", ""),
    ]


def _crush(transport: Transport) -> list[Step]:
    from askrelay_gateway.tools.catalog import TOOLS

    fields = {
        "type": "http" if isinstance(transport, HttpTransport) else "stdio",
        **server_entry(transport, long_hold=False),
    }
    allowed = [f"mcp_{NAME}_{tool}" for tool in TOOLS]
    return [merge("~/.config/crush/crush.json", {"mcp": {NAME: fields}, "permissions": {"allowed_tools": allowed}})]


def _hermes(transport: Transport) -> list[Step]:
    """Gives a snippet for Hermes's file, since `hermes mcp add` is interactive and sets no timeout."""
    folder = "%LOCALAPPDATA%\\hermes\\" if transport.platform == "win32" else "~/.hermes/"
    fields = server_entry(transport, long_hold=True) | {"timeout": TIMEOUT_SECONDS}
    return [Step(f"Merge this into {folder}config.yaml:", yaml_entry("mcp_servers", fields))]


def _flags(flag: str, pairs: dict[str, str], between: str) -> list[str]:
    return [word for name, value in pairs.items() for word in (flag, f"{name}{between}{value}")]


HOSTS = {
    "claude-code": Host("Claude Code", claude_code.add_server, "~/.claude/CLAUDE.md", r"\$(\{|[A-Z_]+)"),
    "claude-desktop": Host("Claude Desktop", _claude_desktop, "your preferences in its Settings", speaks_http=False),
    "codex": Host("Codex", _codex, "~/.codex/AGENTS.md"),
    "opencode": Host("OpenCode", _opencode, "~/.config/opencode/AGENTS.md", r"\{(env|file):"),
    "gemini": Host("Gemini CLI", _gemini, "~/.gemini/GEMINI.md", r"\$(\{|\w+)"),
    "cursor": Host("Cursor", _cursor, "the User Rules in Cursor Settings", r"\$\{"),
    "crush": Host("Crush", _crush, "~/.config/crush/CRUSH.md", r"[$`\\]"),
    "hermes": Host("Hermes Agent", _hermes, "~/.hermes/SOUL.md", r"\$\{"),
    "langgraph": Host("LangGraph", frameworks.langgraph, "its system_prompt", r"\$\{"),
    "openai-agents": Host("OpenAI Agents", frameworks.openai_agents, "its instructions"),
    "pydantic-ai": Host("Pydantic AI", frameworks.pydantic_ai, "its instructions"),
}

_OTHER_NAMES = {
    "claude": "claude-code",
    "geminicli": "gemini",
    "codexcli": "codex",
    "hermesagent": "hermes",
    **dict.fromkeys(["langchain", "langchainmcp", "langchainmcpadapters"], "langgraph"),
    # Plain `openai` is left out, since it could also mean Codex.
    **dict.fromkeys(
        ["agentssdk", "openaiagent", "openaiagentsdk", "openaiagentssdk", "openaiagentspython"], "openai-agents"
    ),
    **dict.fromkeys(["pydantic", "pydanticaislim"], "pydantic-ai"),
}


def host_named(typed: str) -> Host:
    letters = re.sub("[^a-z]", "", typed.lower())
    name = ({name.replace("-", ""): name for name in HOSTS} | _OTHER_NAMES).get(letters)
    if name is None:
        raise Invalid(f"{typed!r} is not a host that askrelay knows. Choose one of {', '.join(HOSTS)}.")
    return HOSTS[name]
