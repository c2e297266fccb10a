"""Sending a file from this machine and saving one to it, a piece at a time. The bridge uses these too."""

import os
import re
import unicodedata
from collections.abc import AsyncIterator
from typing import IO
from urllib.parse import unquote

import anyio
import httpx2

from askrelay_client.outcomes import Refused
from askrelay_client.rules import FILE_BYTES

PIECE_BYTES = 256 * 1024
# A character takes up to 4 bytes, and file systems allow 255 in a name.
_STEM_LENGTH, _ENDING_LENGTH = 48, 10
# On Windows these name a device, whatever their ending.
_DEVICE = re.compile(r"(?i)(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)")


class Upload:
    """An open file, which can be sent again. One that grows, as a log does, is sent as it was when opened."""

    def __init__(self, file: IO[bytes], name: str) -> None:
        """Raises Refused if the file is over the limit."""
        self._file = file
        self.name = os.fsencode(name).decode(errors="replace")
        self._size = os.fstat(file.fileno()).st_size
        if self._size > FILE_BYTES:
            cause = f"The file {self.name!r} is over the limit of {FILE_BYTES // 2**20} MB."
            raise Refused(f"{cause} Compress it, or attach a part of it.", "invalid")

    @property
    def headers(self) -> dict[str, str]:
        return {"Content-Type": "application/octet-stream", "Content-Length": str(self._size)}

    async def pieces(self) -> AsyncIterator[bytes]:
        self._file.seek(0)
        left = self._size
        while left:
            piece = await anyio.to_thread.run_sync(self._file.read, min(left, PIECE_BYTES))
            if not piece:
                cause = f"The file {self.name!r} got shorter while it was read."
                raise Refused(f"{cause} Attach it once it is complete.", "invalid")
            left -= len(piece)
            yield piece


def name_of_download(response: httpx2.Response) -> str | None:
    """Returns a safe name for the file in a response, or None if the response is not a file from askrelay."""
    found = re.search(r"filename\*=UTF-8''([^;]+)", response.headers.get("content-disposition", ""))
    return safe_name(unquote(found[1])) if found and response.status_code == 200 else None


def safe_name(name: str) -> str:
    """Returns a name that stays in its folder, is not hidden, and needs no quotes in a shell, on any system."""
    plain = "".join(c if unicodedata.category(c)[0] in "LMN" or c in ".-" else "_" for c in name).strip("._-")
    stem, dot, ending = plain.rpartition(".")
    if not dot or len(ending) > _ENDING_LENGTH:
        stem, dot, ending = plain, "", ""
    short = (stem[:_STEM_LENGTH] or "file") + dot + ending
    return f"_{short}" if _DEVICE.match(short) else short
