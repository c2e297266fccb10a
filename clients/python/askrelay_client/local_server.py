"""Finds the `askrelay serve` process of a data folder, and the token for the agents on its machine.

The server holds a lock, which is released when it dies, so the lock shows whether it runs. Its record says where it
listens.
"""

import json
import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from askrelay_client.rules import SECRET_PATTERN

LOCK_FILE, RECORD_FILE, TOKEN_FILE = "serve.lock", "serve.json", "local.token"


class RunningServer(NamedTuple):
    pid: int
    host: str | None
    port: int
    public_url: str
    # The first release's record had none of the fields below.
    version: str = "0.1.0"
    background: bool = False
    store: str = ""

    @property
    def address(self) -> str:
        host = (self.host or "").strip("[]")
        name = "localhost" if host in ("", "0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        return f"http://{name}:{self.port}"


def find_running(data_dir: Path) -> RunningServer | None:
    """Returns the server's record if the server is alive, and so still owns the recorded port. Changes nothing."""
    running = read_record(data_dir)
    return running if running and is_locked(data_dir) else None


def read_record(data_dir: Path) -> RunningServer | None:
    try:
        record = json.loads((data_dir / RECORD_FILE).read_bytes())
    except (FileNotFoundError, ValueError):
        return None
    match record:
        case {"pid": int(), "host": str() | None, "port": int(), "public_url": str()}:
            return RunningServer(**{name: record[name] for name in RunningServer._fields if name in record})
    return None


def is_locked(data_dir: Path) -> bool:
    try:
        with (data_dir / LOCK_FILE).open("rb") as file:
            return not _can_lock(file.fileno())
    except FileNotFoundError:
        return False


def _can_lock(descriptor: int) -> bool:
    if sys.platform == "win32":
        import msvcrt

        with suppress(OSError):
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
            msvcrt.locking(descriptor, msvcrt.LK_UNLCK, 1)
            return True
    else:
        import fcntl

        with suppress(BlockingIOError):
            # It is shared, so that two processes that check at once do not mistake each other for the server.
            fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
            return True
    return False


def read_local_token(data_dir: Path) -> str | None:
    """Returns the secret of the token `local`, or None if its file is missing or damaged.

    A damaged secret is never sent, since the HTTP library would quote an invalid header in its error.
    """
    try:
        secret = (data_dir / TOKEN_FILE).read_text("utf-8-sig", errors="replace").strip()
    except FileNotFoundError:
        return None
    return secret if re.fullmatch(SECRET_PATTERN, secret) else None
