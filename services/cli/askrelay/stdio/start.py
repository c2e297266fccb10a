"""Starts the bridge, for `askrelay stdio` and `askuserquestion-mcp`."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

from askrelay.quick_start import importing, leave_trio_out
from askrelay.stdio.options import BridgeOptions


def run_bridge(options: BridgeOptions) -> NoReturn:
    parent = os.getppid()
    leave_trio_out()
    with importing():
        import asyncio

        from askrelay.stdio.stdio_server import serve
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
