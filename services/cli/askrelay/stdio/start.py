"""Starts the bridge, for `askrelay stdio` and `askuserquestion-mcp`."""

import asyncio
import gc
import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

from askrelay.stdio.options import BridgeOptions


def run_bridge(options: BridgeOptions) -> NoReturn:
    parent = os.getppid()
    # The host waits for these imports, and garbage collection would add a tenth to their time and free nothing.
    gc.disable()
    from askrelay.stdio.stdio_server import serve

    gc.freeze()
    gc.enable()
    asyncio.run(serve(replace(options, name=options.name or folder_name()), parent))


def folder_name() -> str | None:
    """Returns the working folder's name, to name the agent.

    A desktop host starts its servers in the root or the home folder. This then returns None, since the host's own name
    says more.
    """
    with suppress(OSError, RuntimeError):
        if Path.cwd() != Path.home():
            return os.fsencode(Path.cwd().name).decode(errors="replace") or None
    return None
