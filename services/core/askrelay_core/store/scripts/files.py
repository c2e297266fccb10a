"""The scripts for files. lua/lib/files.lua describes their record. `owner` and `reader` are token:ID or person:KEY."""

from typing import Literal, NamedTuple

from askrelay_core.store.connection import Connection
from askrelay_core.store.scripts.declare import script
from askrelay_core.store.scripts.shared import Found


class BeginReply(NamedTuple):
    outcome: Literal["ok", "unauthorized", "token_expired", "over_quota", "full"]
    held_bytes: int


@script
async def begin_upload(
    connection: Connection,
    *,
    id: str,
    owner: str,
    token: str | None,
    secret: str | None,
    sender: str | None,
    size: int,
    quota: int,
    lifetime: int,
) -> BeginReply:
    """Reserves room for a file of at most `size`. The sweep erases it unless it has arrived within `lifetime` ms."""


@script
async def finish_upload(connection: Connection, *, id: str, folder: str, size: int, about: str) -> Found:
    """Records a file whose parts are all in `folder`. The sweep erases it unless it is attached within a day."""


@script
async def drop_upload(connection: Connection, *, id: str) -> None:
    """Erases a file that is attached to nothing."""


class FileRow(NamedTuple):
    id: str
    size: int
    about: str


class Uploads(NamedTuple):
    files: list[FileRow]


@script
async def read_uploads(connection: Connection, *, ids: str, owner: str) -> Uploads:
    """Returns those of these files that `owner` may attach. `ids` has spaces between them."""


class Readable(NamedTuple):
    file: FileRow | None


@script
async def read_file(
    connection: Connection,
    *,
    id: str,
    reader: str,
    token: str | None = None,
    secret: str | None = None,
    person: str | None = None,
    admin: bool = False,
) -> Readable:
    """Returns a file's record, if there is one and this token or person may read it."""


class Parts(NamedTuple):
    referenced: list[str]


@script
async def find_files(connection: Connection, *, names: str) -> Parts:
    """Returns those of a JSON array of objects' names that belong to a file."""


class UploadsScan(NamedTuple):
    cursor: str


@script
async def purge_uploads(connection: Connection, *, sender: str, before: int, cursor: str) -> UploadsScan:
    """Erases some of the unattached files that tokens with this name key began to upload before `before`."""
