"""Claude Code's set-up: the MCP server, and the hooks that bring its own prompts to the inbox."""

import json
import shlex
import sys
from pathlib import Path

from askrelay.connect.steps import NAME, Step, command_or_snippet, merge
from askrelay.connect.transports import HOLD_SECONDS, TIMEOUT_SECONDS, HttpTransport, Transport, server_entry
from askrelay.hook import FOLLOW_UP, FOREGROUND_SECONDS
from askrelay.local.private_files import write_private
from askrelay_core.identity import digest
from askrelay_gateway.approvals.marks import AFTER_A_TOOL, AFTER_A_TURN

_PATH = "/v1/hooks/claude-code"
_QUICK_SECONDS = 5
_WITH_A_TOOLS_OUTPUT = ("PostToolUse", "PostToolUseFailure")


def add_server(transport: Transport) -> list[Step]:
    kind = "http" if isinstance(transport, HttpTransport) else "stdio"
    # Without alwaysLoad the model sees only the tools' names until it searches for them.
    fields = {
        "type": kind,
        **server_entry(transport, long_hold=True),
        "timeout": TIMEOUT_SECONDS * 1000,
        "alwaysLoad": True,
    }
    snippet = merge("~/.claude.json", {"mcpServers": {NAME: fields}})
    # Plain `mcp add` cannot set a timeout.
    return [
        command_or_snippet(
            transport.platform, snippet, "claude", "mcp", "add-json", "--scope", "user", NAME, json.dumps(fields)
        )
    ]


def add_hooks(server: HttpTransport, data_dir: Path | None, *, builtin_question: bool, follow_up: bool) -> Step:
    """`data_dir` is None if the host cannot run this askrelay, so that every hook must use HTTP."""

    def over_http(*, waits: bool) -> dict[str, object]:
        url, timeout = server.url(_PATH, long_hold=waits), TIMEOUT_SECONDS if waits else _QUICK_SECONDS
        return {"type": "http", "url": url, "headers": server.headers, "timeout": timeout}

    quick, moved_on = over_http(waits=False), (*AFTER_A_TOOL, *AFTER_A_TURN)
    by_event = {"PermissionRequest": over_http(waits=True), "Notification": quick, "SessionEnd": quick}
    if data_dir is None:
        by_event |= {event: quick for event in moved_on if event not in _WITH_A_TOOLS_OUTPUT}
    else:
        by_event |= dict.fromkeys(moved_on, _command_hook(server, data_dir))
    if follow_up:
        by_event["Notification"] = quick | {"url": f"{quick['url']}?{FOLLOW_UP}"}
        by_event["Stop"] = _follow_up_hook(server, data_dir)
    hooks: dict[str, object] = {event: [{"hooks": [hook]}] for event, hook in by_event.items()}
    if builtin_question:
        hooks["PreToolUse"] = [{"matcher": "AskUserQuestion", "hooks": [over_http(waits=True)]}]
    return merge(
        "~/.claude/settings.json",
        {"permissions": {"allow": [f"mcp__{NAME}"]}, "hooks": hooks},
        "To pre-approve the tools, and to get Claude Code's permission prompts and notifications in the inbox",
    )


def _follow_up_hook(server: HttpTransport, data_dir: Path | None) -> dict[str, object]:
    if data_dir is None:
        # Only a command can run in the background.
        url = f"{server.url(_PATH, long_hold=False)}?hold={FOREGROUND_SECONDS}&{FOLLOW_UP}"
        return {"type": "http", "url": url, "headers": server.headers, "timeout": FOREGROUND_SECONDS}
    command = _command_hook(server, data_dir, f"?hold={HOLD_SECONDS}&{FOLLOW_UP}")
    return command | {"timeout": TIMEOUT_SECONDS, "asyncRewake": True}


def _command_hook(server: HttpTransport, data_dir: Path, query: str = "") -> dict[str, object]:
    # Other users of the machine can read a command line, so the token goes in a file.
    token_file = data_dir / "hooks" / f"{digest(f'{server.address} {server.token}')[:12]}.token"
    write_private(token_file, f"{server.token}\n")
    # The host starts it in a project's folder, which -P keeps off the import path.
    words = [sys.executable, "-P", "-m", "askrelay.hook", server.url(_PATH, long_hold=False) + query, str(token_file)]
    # On Windows the host's shell may be bash or PowerShell, and `args` needs neither.
    command = {"command": words[0], "args": words[1:]} if sys.platform == "win32" else {"command": shlex.join(words)}
    return {"type": "command", **command, "timeout": _QUICK_SECONDS}
