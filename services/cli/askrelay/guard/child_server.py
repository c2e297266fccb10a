"""A guarded server that runs as the guard's child, and speaks on its stdin and stdout."""

import asyncio
import shutil
import subprocess
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from askrelay.guard import exact_json
from askrelay.guard.exact_json import Json
from askrelay.stdio.lines import LineWriter, read_lines
from askrelay_core.errors import SetupError

# A host gives the guard about 2 s from the end of stdin to SIGTERM, and as long again to SIGKILL.
_STEP_SECONDS = 1.0


class ChildServer:
    def __init__(self, command: Sequence[str], environment: Mapping[str, str]) -> None:
        """Starts the server, without any of askrelay's variables. Raises SetupError."""
        self.label = Path(command[0]).name
        variables = {name: value for name, value in environment.items() if not name.upper().startswith("ASKRELAY_")}
        # On Windows only `which` finds npx.cmd for `npx`.
        program = shutil.which(command[0]) or command[0]
        try:
            self._process = subprocess.Popen(
                [program, *command[1:]], env=variables, stdin=subprocess.PIPE, stdout=subprocess.PIPE
            )
        except OSError as error:
            hint = " Give each word of the command as an argument of its own." if " " in command[0] else ""
            raise SetupError(
                f"The server {command[0].split(' ')[0]!r} cannot be started: {error.strerror}.{hint}"
            ) from None
        assert self._process.stdin
        assert self._process.stdout
        self._stdin, self._stdout = self._process.stdin, self._process.stdout
        self._writer = LineWriter(self._stdin)

    def send(self, message: Json, tool: Json | None = None) -> None:
        self._writer.write(exact_json.dumps(message).encode())

    def lines(self) -> AsyncIterator[bytes]:
        return read_lines(self._stdout)

    async def close(self) -> int:
        with suppress(TimeoutError, OSError):
            await asyncio.wait_for(self._writer.drain(), _STEP_SECONDS)
            self._stdin.close()
        for stop in (self._process.terminate, self._process.kill):
            with suppress(subprocess.TimeoutExpired):
                return await asyncio.to_thread(self._process.wait, _STEP_SECONDS)
            stop()
        return await asyncio.to_thread(self._process.wait)
