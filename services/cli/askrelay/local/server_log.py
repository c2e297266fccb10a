"""The background server's output: `server.log` in the data folder, with the older part in `server.log.1`."""

import asyncio
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from askrelay.local.private_files import private_file, private_folder

_MAX_BYTES = 1_000_000
_CHECK_SECONDS = 2


def path(data_dir: Path) -> Path:
    return data_dir / "server.log"


def open_to_append(data_dir: Path) -> BinaryIO:
    _trim(private_folder(data_dir))
    return os.fdopen(os.open(path(data_dir), os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600), "ab")


def redirect_output(data_dir: Path) -> None:
    with open_to_append(data_dir) as file:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(file.fileno(), stream.fileno())


async def keep_trimmed(data_dir: Path) -> None:
    while True:
        await asyncio.sleep(_CHECK_SECONDS)
        # A full disk is no reason to stop serving.
        with suppress(OSError):
            _trim(data_dir)


def read(data_dir: Path, start: int = 0) -> str:
    try:
        return path(data_dir).read_bytes()[start:].decode(errors="replace")
    except FileNotFoundError:
        return ""


def size(data_dir: Path) -> int:
    return path(data_dir).stat().st_size if path(data_dir).exists() else 0


def exit_error(output: str) -> str | None:
    """Returns the last error with which `serve` exited, if there is one."""
    _, found, error = f"\n{output}".rpartition("\nError: ")
    return error.strip() if found else None


def _trim(data_dir: Path) -> None:
    # The log is copied and emptied instead of renamed, since the server's stdout and stderr are open on this file.
    log = path(data_dir)
    if size(data_dir) > _MAX_BYTES:
        with private_file(log.with_suffix(".log.1")) as earlier:
            earlier.write(log.read_bytes()[-_MAX_BYTES:])
        os.truncate(log, 0)
