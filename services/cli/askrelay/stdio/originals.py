"""Saves a person's file on this machine when the model reads it, since a tool's result holds only a part or a copy."""

import asyncio
import os
import shutil
import stat
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from askrelay.local.private_files import private_file
from askrelay.stdio.gateway_session import GatewaySession
from askrelay.stdio.messages import Json
from askrelay.stdio.servers import ServerAway
from askrelay_client.files import name_of_download
from askrelay_core.errors import AskrelayError, SetupError

_PREFIX = "askrelay-files-"
# Hosts give up on a call after 60 s, unless they were set up to wait longer.
_DOWNLOAD_SECONDS = 40
# A killed bridge leaves its folder behind. Another removes it once it is this old.
_LEFT_BEHIND_SECONDS = 24 * 3600


class Originals:
    """A folder in the temporary folder, which only this user can read and which goes when the bridge does."""

    def __init__(self, gateway: GatewaySession) -> None:
        self._gateway = gateway
        self._folder: Path | None = None

    async def with_path(self, file_id: str, result: Json) -> Json:
        """Adds a block that gives the original's path to a result of `read_attachment`."""
        try:
            async with asyncio.timeout(_DOWNLOAD_SECONDS):
                remark = (
                    f"The whole file is at {await self._save(file_id)} until this session ends. Copy it to keep it."
                )
        except (AskrelayError, ServerAway, OSError) as error:
            remark = f"The file could not be saved on this machine ({str(error) or 'it took too long'})."
        return result | {"content": [*result["content"], {"type": "text", "text": f"[original] {remark}"}]}

    def remove(self) -> None:
        if self._folder:
            shutil.rmtree(self._folder, ignore_errors=True)
        with suppress(OSError):
            for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
                if _is_own(folder) and folder.lstat().st_mtime < time.time() - _LEFT_BEHIND_SECONDS:
                    shutil.rmtree(folder, ignore_errors=True)

    async def _save(self, file_id: str) -> Path:
        async with self._gateway.download(file_id) as response:
            name = name_of_download(response)
            if name is None:
                raise SetupError("the reply is not askrelay's")
            # Two files may have the same name, as pasted images do.
            path = self._own_folder() / file_id / name
            with private_file(path) as file:
                async for piece in response.aiter_bytes():
                    file.write(piece)
        return path

    def _own_folder(self) -> Path:
        # The system may have cleaned the folder away, and another user may then have taken its name.
        if not (self._folder and _is_own(self._folder)):
            self._folder = Path(tempfile.mkdtemp(prefix=_PREFIX))
        return self._folder


def _is_own(folder: Path) -> bool:
    with suppress(OSError):
        found = folder.lstat()
        return stat.S_ISDIR(found.st_mode) and (os.name == "nt" or found.st_uid == os.getuid())
    return False
