"""The Redis or Valkey that askrelay runs for itself.

It is tracked with file locks, which are released when their holder dies, since a process id can be reused. The store's
process inherits `server.lock`, so it is alive exactly while that is held, whoever started it. Each askrelay process
holds `users.lock` as shared, and the last to release it stops the store.
"""

import asyncio
import errno
import fcntl
import hashlib
import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Self
from urllib.parse import quote

import structlog

from askrelay.local import store_files
from askrelay.local.private_files import private_folder
from askrelay.local.store_program import choose_program
from askrelay_core.errors import SetupError

log = structlog.get_logger()

_SOCKET_PATH_BYTES = 100
_TIMEOUT_SECONDS = 60
_CONFIG = {
    "port": "0",
    "unixsocketperm": "600",
    "appendonly": "yes",
    "appendfsync": "always",
    "save": "",
    # Redis would drop an unfinished end with no copy and no word. store_files.py does it.
    "aof-load-truncated": "no",
    "maxmemory-policy": "noeviction",
    "loglevel": "warning",
}


class PrivateStore:
    def __init__(self, data_dir: Path) -> None:
        self._folder = private_folder(private_folder(data_dir) / "store")
        self._socket = _socket_path(self._folder)
        self._child: subprocess.Popen[bytes] | None = None
        self.url = f"unix://{quote(str(self._socket))}"

    @contextmanager
    def in_use(self) -> Iterator[Self]:
        with self._open("users.lock") as users:
            fcntl.flock(users, fcntl.LOCK_SH)
            try:
                yield self
            finally:
                if _try_lock(users):
                    self._stop()

    def ensure_running(self, max_bytes: int, meanwhile: Callable[[], None] | None = None) -> None:
        """Starts the server, or takes over one that is there, and waits until it has loaded its data."""
        give_up_at, started = time.monotonic() + _TIMEOUT_SECONDS, False
        while time.monotonic() < give_up_at:
            with self._open("server.lock") as lock:
                if _try_lock(lock):
                    program = choose_program(self._folder)
                    if started or not store_files.ends_cleanly(self._folder):
                        if store_files.mend(self._folder, program):
                            give_up_at = time.monotonic() + _TIMEOUT_SECONDS
                        elif started:
                            raise SetupError(f"The store stopped as it started. {self._log_tail()}")
                    self._start(program, lock, max_bytes)
                    started = True
            if meanwhile:
                meanwhile()
                meanwhile, give_up_at = None, time.monotonic() + _TIMEOUT_SECONDS
            if self._send("PING").startswith(b"+PONG"):
                return
            time.sleep(0.02)
        raise SetupError(f"The store in {self._folder} does not reply. {self._log_tail()}")

    async def keep_running(self, max_bytes: int) -> None:
        # The store may have been running already, with the limit of whichever process started it.
        await asyncio.to_thread(self._send, f"CONFIG SET maxmemory {max_bytes}")
        while True:
            await asyncio.sleep(0.25)
            if not self._folder.exists():
                raise SetupError(f"{self._folder} has been removed, so askrelay stops.")
            try:
                is_alive = self.is_alive()
            except OSError as error:
                # A flood of connections has taken every file, and the server is about to close them.
                if error.errno in (errno.EMFILE, errno.ENFILE):
                    continue
                raise
            if not is_alive:
                log.warning("the private store has stopped; starting it again")
                try:
                    await asyncio.to_thread(self.ensure_running, max_bytes)
                except (SetupError, OSError) as error:
                    log.error("the private store does not start", cause=str(error))
                    await asyncio.sleep(5)

    def _start(self, program: str, lock: IO[str], max_bytes: int) -> None:
        options = _CONFIG | {"unixsocket": str(self._socket), "maxmemory": str(max_bytes)}
        command = [program, *(word for k, v in options.items() for word in (f"--{k}", v))]
        private_folder(self._socket.parent)
        with (self._folder / "server.log").open("wb") as output:
            # It gets a session of its own, so that Ctrl+C does not stop it before held calls are handed off.
            self._child = subprocess.Popen(
                command,
                cwd=self._folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                pass_fds=[lock.fileno()],
                start_new_session=True,
                umask=0o077,
            )
        lock.truncate(0)
        lock.write(str(self._child.pid))

    def _stop(self) -> None:
        if not self._folder.exists() and self._child:
            self._child.kill()
        if not (self._folder.exists() and self.is_alive()):
            return
        with suppress(ProcessLookupError, ValueError):
            pid = int((self._folder / "server.lock").read_text())
            os.kill(pid, signal.SIGTERM)
            os.kill(pid, signal.SIGCONT)
        give_up_at = time.monotonic() + _TIMEOUT_SECONDS
        while self.is_alive() and time.monotonic() < give_up_at:
            time.sleep(0.02)

    def is_alive(self) -> bool:
        if self._child:
            self._child.poll()
        with self._open("server.lock") as lock:
            return not _try_lock(lock)

    def _send(self, command: str) -> bytes:
        """Returns the start of the store's reply, or nothing if it gives none."""
        with suppress(OSError), socket.socket(socket.AF_UNIX) as probe:
            probe.settimeout(1)
            probe.connect(str(self._socket))
            probe.sendall(f"{command}\r\n".encode())
            return probe.recv(64)
        return b""

    def _log_tail(self) -> str:
        file = self._folder / "server.log"
        return f"{file} ends:\n" + "\n".join(file.read_text(errors="replace").splitlines()[-3:])

    def _open(self, name: str) -> IO[str]:
        return (self._folder / name).open("a")


def _try_lock(file: IO[str]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _socket_path(folder: Path) -> Path:
    path = folder / "server.sock"
    if len(os.fsencode(path)) <= _SOCKET_PATH_BYTES:
        return path
    # A socket's path must be short. TMPDIR will not do: every command must find the same path, and on macOS it is long
    # too.
    short = private_folder(Path(f"/tmp/askrelay-{os.getuid()}"))
    status = short.lstat()
    if status.st_uid != os.getuid() or status.st_mode & 0o077:
        raise SetupError(f"{short} is open to other users. Remove it, or choose a shorter --data-dir.")
    return short / f"{hashlib.sha256(os.fsencode(folder)).hexdigest()[:16]}.sock"
