"""The file that says when the user last stopped the server, so that a waiting agent does not start it again at once."""

import math
import time
from pathlib import Path


def record_stop(data_dir: Path) -> None:
    if data_dir.exists():
        (data_dir / "stopped").touch()


def was_stopped(data_dir: Path, within_seconds: float = math.inf) -> bool:
    try:
        return abs(time.time() - (data_dir / "stopped").stat().st_mtime) < within_seconds
    except FileNotFoundError:
        return False


def forget_stop(data_dir: Path) -> None:
    (data_dir / "stopped").unlink(missing_ok=True)
