"""The work for which the stdio bridge starts a process: `python -m askrelay.local.child_tasks`, with JSON on stdin.

Both tasks need all the settings, and one the store's client. A bridge lives as long as its host, and would hold their
memory for all that time. A task that fails exits with 1, and says why on stdout.
"""

import json
import os
import sys
from collections.abc import Callable
from pathlib import Path

from askrelay_core.errors import AskrelayError
from askrelay_core.logs import configure_logs
from askrelay_core.settings import Settings, load_settings


def start_server(settings: Settings, host: str | None, may_replace: bool) -> None:
    from askrelay.local.background import ensure_running

    ensure_running(settings, host, may_replace=may_replace)


def open_tab(settings: Settings, address: str, question_id: str | None) -> None:
    from askrelay.local.browser import find_browser
    from askrelay.local.store_access import with_store
    from askrelay_core.identity import OWNER

    pairing = with_store(settings, lambda store: store.devices.pair(OWNER))
    # The browser must not inherit the bridge's pipes, which the bridge reads to their end.
    nothing = os.open(os.devnull, os.O_RDWR)
    for number in range(3):
        os.dup2(nothing, number)
    link, browser = pairing.link(address) + (f"&q={question_id}" if question_id else ""), find_browser()
    sys.exit(not (browser and browser.open(link)))


_TASKS: dict[str, Callable[..., None]] = {"start_server": start_server, "open_tab": open_tab}

if __name__ == "__main__":
    configure_logs()
    name, data_dir, arguments = json.load(sys.stdin)
    try:
        _TASKS[name](load_settings(Path(data_dir)), **arguments)
    except (AskrelayError, OSError) as error:
        print(json.dumps(str(error)))
        sys.exit(1)
