"""Runs one of `askrelay.local.child_tasks` in a process of its own."""

import asyncio
import json
import sys
from contextlib import suppress
from pathlib import Path
from typing import Literal

from askrelay_core.errors import SetupError


async def run_in_child(task: Literal["start_server", "open_tab"], data_dir: Path, **arguments: object) -> None:
    """Raises SetupError if the task fails. What it logs goes to this process's stderr."""
    pipe = asyncio.subprocess.PIPE
    # With pipes and a session of its own, a browser that it opens neither inherits the host's pipes nor ends with the
    # host.
    child = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", "askrelay.local.child_tasks"),
        stdin=pipe,
        stdout=pipe,
        stderr=pipe,
        start_new_session=True,
    )
    cause, logged = await child.communicate(json.dumps([task, str(data_dir), arguments]).encode())
    with suppress(OSError, ValueError, AttributeError):
        sys.stderr.write(logged.decode(errors="replace"))
    if child.returncode:
        with suppress(ValueError):
            raise SetupError(json.loads(cause))
        raise SetupError(f"The process that was to {task.replace('_', ' the ')} ended with status {child.returncode}.")
