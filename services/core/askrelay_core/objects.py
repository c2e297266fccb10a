"""The object store: a folder or an S3 bucket, for bytes that are too large or too old to stay in Redis."""

import asyncio
import os
import re
import secrets
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from datetime import timedelta
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NamedTuple, Protocol, TypeVar

from askrelay_core.errors import ObjectMissing, ObjectStoreError

if TYPE_CHECKING:
    from obstore.store import S3Store

T = TypeVar("T")

# A person may be waiting for a read. Only background work and commands wait for the rest.
_READ_SECONDS, _WRITE_SECONDS, _LIST_SECONDS = 10, 30, 600
_CALLS_AT_ONCE = 8
_FOLDER_TRIES = 100

# The first pattern that a failure's text matches gives its cause. That text itself can quote credentials.
_CAUSES = {
    r"No space left|StorageFull|[Qq]uota ?[Ee]xceeded|507 Insufficient": "is full: its disk or its quota has no room",
    # MinIO says this when its disk fills during an upload.
    r"IncompleteBody": "is full, or the upload was cut short",
    r"NoSuchBucket": "does not exist: create the bucket",
    r"api/token|security-credentials|Missing\w*AccessKey": "needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY",
    r"without LOCATION|AuthorizationHeaderMalformed": "is in another region: check AWS_REGION",
    r"40[13] (Unauthorized|Forbidden)": "refused the request: check the AWS_* credentials and the bucket's policy",
    r"Permission denied|Read-only file system": "refused the request: this user may not write or read there",
    r"[Cc]ertificate": "has a TLS certificate that this machine does not trust",
    r"TimeoutError|[Tt]imed ?[Oo]ut": "is away: it does not reply",
    r"error sending request|[Cc]onnect": "is away: it cannot be reached",
}


class Listed(NamedTuple):
    name: str
    age_seconds: float
    size: int


class ObjectWriter(Protocol):
    async def put(self, name: str, data: bytes) -> object:
        """Stores an object. It is on disk when this returns."""


class ObjectStore(ObjectWriter, Protocol):
    """Named bytes that never change. Every failure is an ObjectStoreError that names its cause."""

    async def get(self, name: str) -> bytes:
        """Reads an object, or raises ObjectMissing."""

    async def delete(self, name: str) -> None:
        """Deletes an object, if there is one."""

    async def list(self, prefix: str) -> list[Listed]:
        """Lists the objects whose names start with `prefix`, which is empty or ends in a slash."""


def open_objects(url: str) -> ObjectStore:
    """Opens the place that a checked ASKRELAY_FILES_URL names. Nothing is loaded or connected until it is used."""
    return _Bucket(url) if url.startswith("s3://") else _Folder(url)


class _Place(ABC):
    """Makes an ObjectStore of four calls that block."""

    def __init__(self, url: str) -> None:
        self._url = url
        self._free_threads = asyncio.Semaphore(_CALLS_AT_ONCE)

    async def put(self, name: str, data: bytes) -> None:
        await self._in_thread(lambda: self._put(name, data), _WRITE_SECONDS)

    async def get(self, name: str) -> bytes:
        data = await self._in_thread(lambda: self._get(name), _READ_SECONDS)
        if data is None:
            raise ObjectMissing(f"The object store {self._url} has lost {name}. Put it back from a copy, or restore.")
        return data

    async def delete(self, name: str) -> None:
        await self._in_thread(lambda: self._delete(name), _WRITE_SECONDS)

    async def list(self, prefix: str) -> list[Listed]:
        return [*await self._in_thread(lambda: self._list(prefix), _LIST_SECONDS)]

    @abstractmethod
    def _put(self, name: str, data: bytes) -> None: ...

    @abstractmethod
    def _get(self, name: str) -> bytes | None: ...

    @abstractmethod
    def _delete(self, name: str) -> None: ...

    @abstractmethod
    def _list(self, prefix: str) -> tuple[Listed, ...]: ...

    async def _in_thread(self, work: Callable[[], T], seconds: float) -> T:
        """Runs a blocking call. obstore's async calls can abort a process that exits just after one.

        The thread is a daemon and not the event loop's, so a call that hangs delays neither the exit nor other work.
        """
        loop, outcome = asyncio.get_running_loop(), Future[T]()
        outcome.set_running_or_notify_cancel()

        def run() -> None:
            try:
                outcome.set_result(work())
            # A panic in Rust is not an Exception.
            except BaseException as error:
                outcome.set_exception(self._explained(error))
            with suppress(RuntimeError):  # The loop has closed.
                loop.call_soon_threadsafe(self._free_threads.release)

        try:
            async with asyncio.timeout(seconds):
                await self._free_threads.acquire()
                threading.Thread(target=run, daemon=True).start()
                return await asyncio.wrap_future(outcome)
        except TimeoutError as error:
            raise self._explained(error) from None

    def _explained(self, error: BaseException) -> ObjectStoreError:
        if isinstance(error, ObjectStoreError):
            return error
        # A word in the place's own name must not pass for a cause.
        text = f"{type(error).__name__}: {error}".replace(self._url.partition("://")[2], "")
        cause = next((cause for pattern, cause in _CAUSES.items() if re.search(pattern, text)), "failed")
        found = re.search(r"<Code>(\w+)</Code>", text) or re.search(r"status code: (\d+ [A-Za-z ]*\w)", text)
        found = found or re.search(r"(?:: |\[Errno \d+\] )([A-Z][\w /-]+)(?: \(os error|: '|$)", text)
        detail = f" ({found[1]})" if found else f" ({type(error).__name__})" if cause == "failed" else ""
        return ObjectStoreError(f"The object store {self._url} {cause}{detail}.")


class _Bucket(_Place):
    @cached_property
    def _client(self) -> "S3Store":
        from obstore.store import S3Store

        endpoints = (os.environ.get(name, "").strip() for name in ("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"))
        endpoint = next(filter(None, endpoints), "").rstrip("/")
        if endpoint and not re.fullmatch(r"(?i)https?://[\w.:\[\]-]+(/[\w./-]*)?", endpoint):
            raise ObjectStoreError("AWS_ENDPOINT_URL must be an address such as https://s3.example.com:9000.")
        bucket, _, prefix = self._url.removeprefix("s3://").partition("/")
        return S3Store(
            bucket,
            prefix=prefix or None,
            config={"endpoint": endpoint} if endpoint else {},
            client_options={
                "allow_http": endpoint.lower().startswith("http://"),
                "timeout": timedelta(seconds=_WRITE_SECONDS),
            },
            retry_config={"max_retries": 2, "retry_timeout": timedelta(seconds=3)},
        )

    def _put(self, name: str, data: bytes) -> None:
        # An upload in parts that is killed leaves parts which no listing shows.
        self._client.put(name, data, use_multipart=False)

    def _get(self, name: str) -> bytes | None:
        try:
            return bytes(self._client.get(name).bytes())
        except FileNotFoundError as error:
            if "NoSuchBucket" in str(error):
                raise
            return None

    def _delete(self, name: str) -> None:
        self._client.delete(name)

    def _list(self, prefix: str) -> tuple[Listed, ...]:
        now = time.time()
        found = (each for page in self._client.list(prefix or None, chunk_size=1000) for each in page)
        return tuple(Listed(each["path"], now - each["last_modified"].timestamp(), each["size"]) for each in found)


class _Folder(_Place):
    """Uses plain files. obstore would add 6 MB to every process, and it neither syncs nor sees a half-written file."""

    @property
    def _root(self) -> Path:
        return Path(self._url.removeprefix("file://"))

    def _file(self, name: str) -> Path:
        if Path(name).anchor or ".." in Path(name).parts:
            raise ObjectStoreError(f"{name!r} is not an object's name.")
        return self._root / name

    def _put(self, name: str, data: bytes) -> None:
        file = self._file(name)
        topmost = self._root.joinpath(*Path(name).parent.parts[:1])
        # A put that is killed leaves this file, with text in it. It is listed, and so is swept as an orphan.
        unfinished = file.with_name(f"{file.name}#{secrets.randbits(32)}")
        try:
            with _create(unfinished, topmost) as opened:
                opened.write(data)
                opened.flush()
                os.fsync(opened.fileno())
            unfinished.replace(file)
        finally:
            with suppress(OSError):
                unfinished.unlink()
        # A name is on disk once each folder above it is, and Windows cannot open those.
        for folder in [] if os.name == "nt" else file.parents[: len(Path(name).parts) + 1]:
            with suppress(PermissionError):  # The folder above ours need not be readable.
                handle = os.open(folder, os.O_RDONLY)
                try:
                    os.fsync(handle)
                finally:
                    os.close(handle)

    def _get(self, name: str) -> bytes | None:
        try:
            return self._file(name).read_bytes()
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
            return None

    def _delete(self, name: str) -> None:
        self._file(name).unlink(missing_ok=True)
        with suppress(OSError):  # A folder that is not empty stays.
            for folder in Path(name).parents[:-1]:
                (self._root / folder).rmdir()

    def _list(self, prefix: str) -> tuple[Listed, ...]:
        found = []
        for file in (self._root / prefix).rglob("*"):
            with suppress(FileNotFoundError):
                if file.is_file():
                    about = file.stat()
                    found.append(
                        Listed(file.relative_to(self._root).as_posix(), time.time() - about.st_mtime, about.st_size)
                    )
        return tuple(found)


def _create(file: Path, topmost: Path) -> BinaryIO:
    """Opens a new file, and makes its folders. A delete in any process may remove a folder that is still empty."""
    for _ in range(_FOLDER_TRIES):
        try:
            return file.open("xb")
        except FileNotFoundError:
            with suppress(FileNotFoundError, FileExistsError):
                # The objects hold every question's text, so the topmost folder is for its owner alone.
                topmost.mkdir(mode=0o700, parents=True, exist_ok=True)
                for folder in reversed(file.relative_to(topmost).parents[:-1]):
                    (topmost / folder).mkdir(exist_ok=True)
    return file.open("xb")
