"""Chooses the program that runs the private store.

Redis and Valkey cannot read all of each other's files, and neither reads those of its own later versions, so the
store's folder records which program wrote it.
"""

import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import click
import filelock
import platformdirs

from askrelay.local.private_files import private_folder, write_private
from askrelay_core.errors import SetupError

_OLDEST = (7, 0)
_VALKEY_MAJOR = 9


@dataclass(frozen=True, slots=True)
class _Program:
    kind: str
    version: tuple[int, int]

    def __str__(self) -> str:
        return f"{self.kind} {self.version[0]}.{self.version[1]}"

    def reads(self, writer: "_Program | None") -> bool:
        if writer is None:
            return self.version >= _OLDEST
        return self.kind == writer.kind and self.version >= writer.version


def choose_program(store_folder: Path) -> str:
    writer = _writer(store_folder)
    path, program = _choose(writer, store_folder)
    if program != writer:
        write_private(store_folder / "program", f"{program}\n")
    if path != _last_path(store_folder):
        write_private(store_folder / "program.path", path)
    return path


def find_program(store_folder: Path) -> str | None:
    """Returns what `choose_program` would, and writes nothing. None means the Valkey that askrelay downloads."""
    found = _installed(_writer(store_folder), store_folder)
    return found[0] if found else None


def _writer(store_folder: Path) -> _Program | None:
    record = store_folder / "program"
    return _parse(record.read_text()) if record.exists() else None


def _installed(writer: _Program | None, store_folder: Path) -> tuple[str, _Program] | None:
    # A server that a desktop host or a login starts lacks a shell's PATH, so the path that was last used is tried too.
    for path in filter(None, map(shutil.which, ("redis-server", "valkey-server", _last_path(store_folder)))):
        if (program := _identify(path)) and program.reads(writer):
            return path, program
    if writer is None or (writer.kind == "Valkey" and writer.version[0] <= _VALKEY_MAJOR):
        return None
    raise _no_program_error(writer, store_folder)


def _choose(writer: _Program | None, store_folder: Path) -> tuple[str, _Program]:
    if found := _installed(writer, store_folder):
        return found
    path = _downloaded_valkey()
    if (program := _identify(path)) and program.reads(writer):
        return path, program
    raise _no_program_error(writer, store_folder)


def _no_program_error(writer: _Program | None, store_folder: Path) -> SetupError:
    return SetupError(
        f"The data in {store_folder} needs {writer or 'Redis 7.0'} or a later version, and none is on PATH. "
        "Install one. The data is untouched."
    )


def _last_path(store_folder: Path) -> str:
    record = store_folder / "program.path"
    return record.read_text("utf-8") if record.exists() else ""


def _identify(path: str) -> _Program | None:
    # Valkey also installs itself as redis-server, so the name does not tell.
    return _parse(subprocess.run([path, "--version"], capture_output=True, text=True, check=False).stdout)


def _parse(text: str) -> _Program | None:
    found = re.match(r"(\w+) (?:server v=)?(\d+)\.(\d+)", text)
    if found is None:
        return None
    # Valkey 7 calls itself "Server".
    return _Program("Redis" if found[1] == "Redis" else "Valkey", (int(found[2]), int(found[3])))


def _downloaded_valkey() -> str:
    cache = private_folder(platformdirs.user_cache_path("askrelay"))
    prefix = cache / f"valkey-{_VALKEY_MAJOR}"
    complete = prefix / ".complete"
    with filelock.FileLock(cache / "download.lock"):
        if not complete.exists():
            click.echo(f"Downloading Valkey {_VALKEY_MAJOR} from conda-forge into {prefix} (once).", err=True)
            # Download in a separate process, so that the 120 MB of memory that it takes are freed afterwards.
            command = [
                sys.executable,
                "-m",
                "askrelay.local.download",
                f"valkey-server {_VALKEY_MAJOR}.*",
                str(prefix),
            ]
            result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
            if result.returncode:
                raise SetupError(
                    f"Valkey could not be downloaded ({result.stderr.strip()}). Install redis-server or "
                    "valkey-server (7.0 or later), or set ASKRELAY_REDIS_URL."
                )
            complete.touch()
    return str(prefix / "bin" / "valkey-server")
