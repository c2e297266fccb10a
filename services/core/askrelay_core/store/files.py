"""Files that agents and people attach. Redis has each one's record, and the object store its bytes.

A file is stored as many small objects, called parts. So no process holds more than one part of it, none needs a
temporary folder, and a killed upload leaves nothing that a listing cannot find, as S3's own upload in parts would.
"""

import asyncio
import hashlib
import math
import uuid
from collections import Counter
from collections.abc import AsyncIterable, AsyncIterator, Sequence
from contextlib import suppress
from typing import NamedTuple, Self

from pydantic_core import from_json

from askrelay_core import errors, limits
from askrelay_core.errors import Cause
from askrelay_core.files.location import without_location
from askrelay_core.files.naming import HEAD_BYTES, clean_name, type_of
from askrelay_core.files.reader import Reader
from askrelay_core.identity import Person, Token, name_key
from askrelay_core.questions.attachments import Given, Inline, file_id_in
from askrelay_core.settings import Settings
from askrelay_core.sizes import format_size
from askrelay_core.store.archive import Archive, Folder
from askrelay_core.store.connection import Connection
from askrelay_core.store.rows import encode
from askrelay_core.store.scripts import files as scripts
from askrelay_core.views import Attachment

# The object store takes eight calls at once, and a person who reads must not queue behind uploads.
_PUTS_AT_ONCE = 4
# Each upload that is under way holds a part in memory.
_UPLOADS_PER_OWNER = 50


class File(NamedTuple):
    id: str
    name: str
    type: str
    size: int
    digest: str

    @classmethod
    def from_row(cls, row: scripts.FileRow) -> Self:
        return cls(id=row.id, size=row.size, **from_json(row.about))

    def view(self) -> Attachment:
        return {"id": self.id, "name": self.name, "type": self.type, "size": self.size}


class Attached(NamedTuple):
    """Files that their uploader is about to attach."""

    views: tuple[Attachment, ...] = ()
    # For `files_exist` and `attach_files` in lua/lib/files.lua.
    ids: str | None = None
    # What makes two requests' files the same, even if they were uploaded twice.
    fingerprint: tuple[tuple[str, str], ...] = ()


NO_FILES = Attached()


def part_names(file_id: str, size: int) -> list[str]:
    return [f"{Files.kind}/{file_id}.{number}" for number in range(math.ceil(size / limits.FILE_PART_BYTES))]


def unknown_file(file_id: str | None = None) -> errors.Invalid:
    return errors.Invalid(
        f"`attachments` names {f'the file {file_id}' if file_id else 'a file'}, which is gone or which somebody else "
        "uploaded. An upload is kept for a day until it is attached. Upload it again.",
        Cause.UNKNOWN_FILE,
    )


class Files:
    kind = "files"

    def __init__(self, connection: Connection, settings: Settings, archive: Archive) -> None:
        self._connection = connection
        self._archive = archive
        self._quota = settings.max_file_bytes_per_token
        self._turns = asyncio.Semaphore(_PUTS_AT_ONCE)
        self._under_way: Counter[str] = Counter()

    async def upload(self, by: Token | Person, name: str | None, size: int | None, body: AsyncIterable[bytes]) -> File:
        """Stores a file. If its `size` is known, every limit is checked before `body` is read."""
        self._require_object_store()
        if size and size > limits.FILE_BYTES:
            raise _too_large()
        owner = _key_of(by)
        if self._under_way[owner] >= _UPLOADS_PER_OWNER:
            raise errors.OverLimit(f"{_UPLOADS_PER_OWNER} of your uploads are under way. Try again when one has ended.")
        self._under_way[owner] += 1
        try:
            return await self._upload(by, name, limits.FILE_BYTES if size is None else size, body)
        finally:
            self._under_way -= Counter([owner])

    async def gather(self, by: Token | Person, given: Sequence[Given]) -> Attached:
        """Finds the files that a request names, and stores those that it carries. Only their uploader may do this."""
        if not given:
            return NO_FILES
        self._require_object_store()
        found: dict[Given, File] = {}
        if ids := [each for each in given if isinstance(each, str)]:
            reply = await scripts.read_uploads(self._connection, ids=" ".join(ids), owner=_key_of(by))
            found = {row.id: File.from_row(row) for row in reply.files}
            if missing := [each for each in ids if each not in found]:
                raise unknown_file(missing[0])
        for each in given:
            if isinstance(each, Inline):
                found[each] = await self.upload(by, each.name, len(each.data), _at_once(each.data))
        files = [found[each] for each in given]
        return Attached(
            tuple(file.view() for file in files),
            " ".join(file.id for file in files),
            tuple((file.name, file.digest) for file in files),
        )

    async def find(self, given_id: str, reader: Token | Person) -> File:
        """Returns a file's record. Raises NotFound unless the reader may read something that has it."""
        row = None
        if file_id := file_id_in(given_id):
            token, person = (reader, None) if isinstance(reader, Token) else (None, reader)
            [row] = await scripts.read_file(
                self._connection,
                id=file_id,
                reader=_key_of(reader),
                token=token.id if token else None,
                secret=token.unchecked if token else None,
                person=person.key if person else None,
                admin=bool(person and person.admin),
            )
        if row is None:
            raise errors.NotFound(f"You have no file with the id {given_id[:40]!a}.", Cause.UNKNOWN_FILE)
        return File.from_row(row)

    async def part(self, file: File, number: int) -> bytes:
        """Reads one of a file's parts. An empty file has one, which is empty."""
        if not file.size:
            return b""
        name = part_names(file.id, file.size)[number]
        data = await self._archive.get(name)
        if len(data) != min(limits.FILE_PART_BYTES, file.size - number * limits.FILE_PART_BYTES):
            raise errors.ObjectMissing(f"The object {name} is damaged. Put it back from a copy, or restore.")
        return data

    async def referenced(self, names: list[str]) -> set[str]:
        return set((await scripts.find_files(self._connection, names=encode(names))).referenced)

    async def purge_unattached(self, token_name: str, before: int) -> None:
        cursor = None
        while cursor != "0":
            [cursor] = await scripts.purge_uploads(
                self._connection, sender=name_key(token_name), before=before, cursor=cursor or "0"
            )

    def _require_object_store(self) -> None:
        if not self._archive.place:
            raise errors.Invalid(
                "This askrelay takes no attachments, since it has no object store. Its operator can set "
                "ASKRELAY_FILES_URL. Until then, put text in the message itself.",
                Cause.NO_FILES,
            )

    async def _upload(self, by: Token | Person, name: str | None, most: int, body: AsyncIterable[bytes]) -> File:
        file_id, (folder, _) = str(uuid.uuid4()), await self._archive.open()
        await self._begin(file_id, by, most)
        try:
            arriving = Reader(_at_most(most, body))
            file_type = type_of(await arriving.peek(HEAD_BYTES))
            size, digest = await self._write(folder, file_id, _at_most(most, without_location(arriving, file_type)))
            about = {"name": clean_name(name, file_type), "type": file_type, "digest": digest}
            reply = await scripts.finish_upload(
                self._connection, id=file_id, folder=folder.folder, size=size, about=encode(about)
            )
            if reply.outcome == "missing":
                raise errors.StoreAway("A purge or a restore ran while this file was arriving. Upload it again.")
        except Exception:
            # If this fails too, the sweep does it later.
            with suppress(errors.StoreError):
                await scripts.drop_upload(self._connection, id=file_id)
            raise
        return File(id=file_id, size=size, **about)

    async def _begin(self, file_id: str, by: Token | Person, size: int) -> None:
        token = by if isinstance(by, Token) else None
        reply = await scripts.begin_upload(
            self._connection,
            id=file_id,
            owner=_key_of(by),
            token=token.id if token else None,
            secret=token.unchecked if token else None,
            sender=name_key(token.name) if token else None,
            size=size,
            quota=self._quota,
            lifetime=2 * limits.UPLOAD_SECONDS * 1000,
        )
        match reply.outcome:
            case "unauthorized":
                raise errors.Unauthorized
            case "token_expired":
                raise errors.TokenExpired
            case "full":
                raise errors.StoreFull
            case "over_quota":
                raise errors.OverShare(
                    f"Your files take {format_size(reply.held_bytes)}, and {format_size(size)} more would pass the "
                    f"quota of {format_size(self._quota)} (ASKRELAY_MAX_FILE_BYTES_PER_TOKEN). An admin can raise it, "
                    "or erase ended questions and their files with `askrelay purge`.",
                    Cause.FILE_QUOTA,
                )

    async def _write(self, folder: Folder, file_id: str, pieces: AsyncIterable[bytes]) -> tuple[int, str]:
        """Stores a file's parts, and returns its size and its digest."""
        file, size, digest = Reader(pieces), 0, hashlib.sha256()
        for name in part_names(file_id, limits.FILE_BYTES + 1):
            if not await file.fill(limits.FILE_PART_BYTES) and not file.ahead:
                break
            async with self._turns:
                part = await file.read(min(len(file.ahead), limits.FILE_PART_BYTES))
                await folder.put(name, part)
            digest.update(part)
            size += len(part)
            del part
        return size, digest.hexdigest()


def _key_of(owner: Token | Person) -> str:
    return f"token:{owner.id}" if isinstance(owner, Token) else f"person:{owner.key}"


def _too_large() -> errors.TooLarge:
    return errors.TooLarge(
        f"This file is over the limit of {format_size(limits.FILE_BYTES)}. Compress it, or send a part of it.",
        Cause.FILE_TOO_LARGE,
        limit=limits.FILE_BYTES // 2**20,
    )


async def _at_most(size: int, pieces: AsyncIterable[bytes]) -> AsyncIterator[bytes]:
    async for piece in pieces:
        size -= len(piece)
        if size < 0:
            raise _too_large()
        yield piece


async def _at_once(data: bytes) -> AsyncIterator[bytes]:
    yield data
