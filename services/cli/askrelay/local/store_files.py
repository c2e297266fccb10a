"""Finds damage in the private store's files, and mends the kind that a power cut or a full disk leaves.

Redis keeps a snapshot, and append-only files of the changes since. A change is on disk before anybody is told of it. So
if the last one was only partly written, or the file system has filled its place with zeros, dropping it loses nothing.
"""

import mmap
import os
import re
import shutil
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import structlog

from askrelay.local.private_files import private_file
from askrelay_core.errors import SetupError
from askrelay_core.sizes import format_size

log = structlog.get_logger()

_COMMAND = rb"\*\d+\r\n\$\d+\r\n"
# Each shows that a change was finished, or that another followed it. Users' text is JSON, so it has no bare line break.
_LATER_CHANGE = re.compile(rb"(?i)\$4\r\nexec\r\n|\$5\r\nmulti\r\n|\0" + _COMMAND)
_START_OF_SEVERAL = b"*1\r\n$5\r\nmulti\r\n"


@dataclass(frozen=True, slots=True)
class Damage:
    file: Path
    # How much of an append-only file can be read, or None if this is another file or none of it can.
    whole_bytes: int | None = None
    # Whether only the last change is affected.
    is_torn_end: bool = False

    def __str__(self) -> str:
        if not self.file.exists():
            return f"{self.file} is missing."
        where = "" if self.whole_bytes is None else f" after byte {self.whole_bytes:,} of {self.file.stat().st_size:,}"
        return f"{self.file} is damaged{where}."

    @property
    def remedy(self) -> str:
        remedy = f"Move the folder {self.file.parents[1]} away, and run `askrelay restore BACKUP`, or start afresh."
        if self.whole_bytes is None:
            return remedy
        return f"{remedy} To keep what came before the damage instead, copy that file and cut it to that many bytes."


def copies_folder(store_folder: Path) -> Path:
    return store_folder / "damaged"


def ends_cleanly(store_folder: Path) -> bool:
    """A quick look before a start. Redis itself would run a last command whose value has turned into zeros."""
    *_, last = [None, *_listed_files(store_folder)]
    if last is None or not last.exists() or last.stat().st_size == 0:
        return True
    with last.open("rb") as file:
        file.seek(-1, os.SEEK_END)
        return file.read() == b"\n"


def find_damage(store_folder: Path, program: str) -> Damage | None:
    """Reads all of a stopped store's files, and changes none."""
    manifest, files = _manifest(store_folder), _listed_files(store_folder)
    if manifest.exists() and not files:
        return Damage(manifest)
    # One file at a time, because Valkey 9's check of a whole manifest takes a good snapshot for a damaged one.
    for file in files:
        if not file.exists():
            return Damage(file)
        # The server's program is also these two tools, and tells by the name that it is run under.
        tool = "redis-check-rdb" if file.suffix == ".rdb" else "redis-check-aof"
        check = subprocess.run(
            [tool, file], executable=program, stdin=subprocess.DEVNULL, capture_output=True, check=False
        )
        if check.returncode:
            found = re.search(rb"ok_up_to=(\d+)", check.stdout)
            if not found or file != files[-1]:
                return Damage(file)
            return Damage(file, int(found[1]), _is_one_unfinished_change(file, int(found[1])))
    return None


def mend(store_folder: Path, program: str) -> bool:
    """Drops a torn end, and says whether there was one. Raises SetupError for any other damage."""
    damage = find_damage(store_folder, program)
    if damage is None:
        return False
    if not damage.is_torn_end or damage.whole_bytes is None:
        raise SetupError(f"The store cannot start, and nothing was changed. {damage} {damage.remedy}")
    size = damage.file.stat().st_size
    copy = copies_folder(store_folder) / f"{time.time_ns() // 1_000_000}-{damage.file.name}"
    try:
        with damage.file.open("rb") as original, private_file(copy) as target:
            shutil.copyfileobj(original, target)
    except OSError as error:
        raise SetupError(
            f"{damage.file} has an unfinished end. To mend it, askrelay first makes a copy of {format_size(size)} "
            f"in {copy.parent}, and that failed: {error.strerror}."
        ) from None
    with damage.file.open("r+b") as file:
        file.truncate(damage.whole_bytes)
        os.fsync(file.fileno())
    log.warning(
        f"The store's file had an unfinished end, as after a power cut. Its last "
        f"{format_size(size - damage.whole_bytes)} held no whole change and were dropped. The store starts with all "
        f"that was whole. The file as it was is {copy}."
    )
    return True


def _manifest(store_folder: Path) -> Path:
    return store_folder / "appendonlydir" / "appendonly.aof.manifest"


def _listed_files(store_folder: Path) -> list[Path]:
    """Returns the snapshot and then the append-only files, in the order in which Redis loads them."""
    manifest = _manifest(store_folder)
    text = manifest.read_text(errors="replace") if manifest.exists() else ""
    return [manifest.with_name(name) for name in re.findall(r"(?m)^file ([\w.]+) seq \d+ type [bi]\b", text)]


def _is_one_unfinished_change(file: Path, start: int) -> bool:
    with file.open("rb") as opened, mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ) as content:
        if content[start : start + len(_START_OF_SEVERAL)].lower() == _START_OF_SEVERAL:
            return not _LATER_CHANGE.search(content, start + len(_START_OF_SEVERAL))
        return not re.compile(_COMMAND).search(content, start + 1)
