"""The one `serve` process of a data folder: taking its lock, writing its record, and stopping it.

`askrelay_client.local_server` reads both.
"""

import json
import os
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import filelock
from packaging.version import Version

from askrelay.local.private_files import private_folder, write_private
from askrelay_client.local_server import LOCK_FILE, RECORD_FILE, RunningServer, find_running, is_locked, read_record
from askrelay_core import __version__
from askrelay_core.errors import SetupError
from askrelay_core.identity import digest
from askrelay_core.settings import Settings

_STOP_SECONDS = 30

find = find_running


@contextmanager
def find_or_lock(data_dir: Path) -> Iterator[RunningServer | None]:
    """Yields the server that is running. If there is none, yields None and holds the lock until the block ends."""
    lock = _lock(data_dir)
    while True:
        try:
            # Wait a little for the lock: `find` holds it for a moment, and a server that has just taken it has yet to
            # clear a stale record.
            lock.acquire(timeout=0.2, poll_interval=0.02)
            break
        except filelock.Timeout:
            if running := read_record(data_dir):
                yield running
                return
    try:
        _record_path(data_dir).unlink(missing_ok=True)
        yield None
    finally:
        _record_path(data_dir).unlink(missing_ok=True)
        lock.release()


def is_outdated(running: RunningServer) -> bool:
    return Version(running.version) < Version(__version__)


def store_fingerprint(settings: Settings) -> str:
    """Returns a digest that tells one store from another, without recording its password."""
    return digest(f"{settings.redis_url} {settings.redis_prefix}")[:8]


def write_record(settings: Settings, host: str | None, *, background: bool = False) -> RunningServer:
    running = RunningServer(
        pid=os.getpid(),
        host=host,
        port=settings.port,
        public_url=settings.public_url,
        version=__version__,
        background=background,
        store=store_fingerprint(settings),
    )
    write_private(_record_path(settings.data_dir), json.dumps(running._asdict()))
    return running


def local_address(settings: Settings) -> str:
    running = read_record(settings.data_dir)
    return running.address if running else f"http://localhost:{settings.port}"


def stop(data_dir: Path) -> bool:
    """Stops the server and waits until it has gone. Returns False if none was running."""
    if not data_dir.exists():
        return False
    with find_or_lock(data_dir) as running:
        if running is None:
            return False
    with suppress(ProcessLookupError):
        os.kill(running.pid, signal.SIGTERM)
    give_up_at = time.monotonic() + _STOP_SECONDS
    # Another server may take the lock as soon as this one lets go.
    while is_locked(data_dir) and read_record(data_dir) in (running, None):
        if time.monotonic() > give_up_at:
            raise SetupError(
                f"The server (process {running.pid}) has not stopped after {_STOP_SECONDS} s. Killing it loses nothing."
            )
        time.sleep(0.02)
    return True


def _lock(data_dir: Path) -> filelock.BaseFileLock:
    return filelock.FileLock(private_folder(data_dir) / LOCK_FILE)


def _record_path(data_dir: Path) -> Path:
    return data_dir / RECORD_FILE
