"""`python -m askrelay.hook URL TOKEN_FILE` tells askrelay that Claude Code has finished a tool call or a turn.

An HTTP hook posts the whole event, with a tool's output, the user's prompt or the model's reply. This program posts
only what the server needs, and hands people's messages back. Claude Code waits for it after every tool call, so it
imports only the standard library.
"""

import json
import os
import re
import sys
import threading
import time
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

from askrelay_gateway.approvals.marks import AFTER_A_TOOL, tool_digest

# With this in its URL, the hook waits for a reply to the turn's last words.
FOLLOW_UP = "follow_up=1"
# The hold of a follow-up that keeps its host waiting. The card expires 10 s before it.
FOREGROUND_SECONDS = 130

_SENT = ("hook_event_name", "session_id", "agent_id", "cwd", "stop_hook_active")
_SECONDS = 4
# On this status the host wakes its model with what a hook in the background has written to stderr.
_WAKE = 2


def summary_of(event: dict[str, Any]) -> dict[str, Any]:
    sent = {name: event[name] for name in _SENT if name in event}
    if (limit := os.environ.get("CLAUDE_CODE_STOP_HOOK_BLOCK_CAP", "").strip()).isdecimal():
        sent["block_limit"] = int(limit)
    return sent | {"tool_digest": tool_digest(event)} if event.get("hook_event_name") in AFTER_A_TOOL else sent


def post(url: str, token: str, body: dict[str, Any], seconds: float | None) -> dict[str, Any]:
    request = Request(url, json.dumps(body).encode(), {"Content-Type": "application/json"})
    request.add_unredirected_header("Authorization", f"Bearer {token}")
    # A proxy from the environment would look for the server on its own machine.
    is_on_this_machine = urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")
    with build_opener(ProxyHandler({} if is_on_this_machine else None)).open(request, timeout=seconds) as response:
        reply = json.load(response)
    return reply if isinstance(reply, dict) else {}


def follow_up(url: str, token: str, event: dict[str, Any]) -> None:
    """Waits for a reply to the turn's last words, and wakes the model with it."""
    seconds, body = None, summary_of(event) | {"last_assistant_message": event.get("last_assistant_message")}
    # With no terminal, as in `claude -p`, the host runs this in the foreground, and a script may be waiting for it.
    if os.environ.get("CLAUDE_CODE_SESSION_ATTENDED") == "0":
        url, seconds = re.sub(r"\bhold=\w+", f"hold={FOREGROUND_SECONDS}", url), FOREGROUND_SECONDS
    else:
        body["in_background"] = True
    # On Windows, os.kill has no signal that only checks.
    if (host := os.environ.get("CLAUDE_PID", "")).isdecimal() and sys.platform != "win32" and _is_running(int(host)):
        threading.Thread(target=_exit_with, args=[int(host)], daemon=True).start()
    if reason := post(url, token, body, seconds).get("reason"):
        sys.stderr.buffer.write(str(reason).encode(errors="replace"))
        sys.exit(_WAKE)


def _is_running(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except OSError:
        return False
    return True


def _exit_with(host: int) -> None:
    """Ends this process, and so its card, once the host has gone. A host that is killed leaves its hooks running."""
    while _is_running(host):
        time.sleep(0.5)
    os._exit(0)


def _refusal_in(error: HTTPError) -> str | None:
    """Returns askrelay's own message, or None if the reply is another's, such as a proxy's."""
    try:
        return str(json.load(error)["error"]["message"])
    except (OSError, ValueError, HTTPException, LookupError, TypeError):
        return None


def main() -> None:
    """Posts the event on stdin. A failure prints nothing on stdout and exits 1, so the host goes on as it would."""
    try:
        url, token_file = sys.argv[1:]
        token, event = Path(token_file).read_text().strip(), json.load(sys.stdin.buffer)
        if FOLLOW_UP in urlsplit(url).query.split("&"):
            follow_up(url, token, event)
        elif reply := post(url, token, summary_of(event), _SECONDS):
            sys.stdout.write(json.dumps(reply))
    except (OSError, ValueError, HTTPException) as error:
        if isinstance(error, HTTPError) and (why := _refusal_in(error)):
            sys.exit(f"askrelay refused this hook: {why}")
        sys.exit(f"askrelay was not told that Claude Code has moved on: {error}. `askrelay doctor` says more.")


if __name__ == "__main__":
    main()
