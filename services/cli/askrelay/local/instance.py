"""The one `serve` of a data folder. Its lock, which dies with it, says whether it runs; its record says where."""

import os
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import filelock
from pydantic import BaseModel, ValidationError

from askrelay.local.data_dir import private_folder, write_private
from askrelay_core.errors import SetupError
from askrelay_core.settings import Settings

_STOP_SECONDS = 30


class Running(BaseModel):
    pid: int
    host: str | None
    port: int
    public_url: str

    @property
    def address(self) -> str:
        host = (self.host or "").strip("[]")
        name = "localhost" if host in ("", "0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        return f"http://{name}:{self.port}"


@contextmanager
def claim(data_dir: Path) -> Iterator[Running | None]:
    """Gives the server that is running, or None and holds its place."""
    lock = _lock(data_dir)
    while True:
        try:
            lock.acquire(timeout=0)
            break
        except filelock.Timeout:
            # The holder writes its record a moment after it takes the lock, and clears a stale one first.
            time.sleep(0.1)
            if running := _recorded(data_dir):
                yield running
                return
    try:
        _record(data_dir).unlink(missing_ok=True)
        yield None
    finally:
        _record(data_dir).unlink(missing_ok=True)
        lock.release()


def announce(settings: Settings, host: str | None) -> Running:
    running = Running(pid=os.getpid(), host=host, port=settings.port, public_url=settings.public_url)
    write_private(_record(settings.data_dir), running.model_dump_json())
    return running


def local_address(settings: Settings) -> str:
    running = _recorded(settings.data_dir)
    return running.address if running else f"http://localhost:{settings.port}"


def stop(data_dir: Path) -> bool:
    """False if nothing was running."""
    if not data_dir.exists():
        return False
    with claim(data_dir) as running:
        if running is None:
            return False
    with suppress(ProcessLookupError):
        os.kill(running.pid, signal.SIGTERM)
    try:
        with _lock(data_dir).acquire(timeout=_STOP_SECONDS):
            return True
    except filelock.Timeout:
        raise SetupError(
            f"The server (process {running.pid}) has not stopped after {_STOP_SECONDS} s. Killing it loses nothing."
        ) from None


def _lock(data_dir: Path) -> filelock.BaseFileLock:
    return filelock.FileLock(private_folder(data_dir) / "serve.lock")


def _record(data_dir: Path) -> Path:
    return data_dir / "serve.json"


def _recorded(data_dir: Path) -> Running | None:
    try:
        return Running.model_validate_json(_record(data_dir).read_bytes())
    except (FileNotFoundError, ValidationError):
        return None
