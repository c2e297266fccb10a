"""Uploads what a program attaches, and saves what a person did.

A program chooses its own paths, so the rules that the bridge has for a model's paths do not apply.
"""

import itertools
import os
import tempfile
import uuid
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import anyio

from askrelay_client.api_connection import ApiConnection
from askrelay_client.files import PIECE_BYTES, Upload
from askrelay_client.outcomes import Json, Refused
from askrelay_client.rules import FILE_BYTES, FILES, file_id_in

Attachment = str | os.PathLike[str]
Attachments = Attachment | Iterable[Attachment] | None


async def uploaded(api: ApiConnection, given: Attachments, patience: float) -> Json:
    """Returns the body's `attachments`, with an id in place of each path. Every file is opened before any is sent."""
    listed = [given] if isinstance(given, str | bytes | os.PathLike) else list(given or ())
    if not all(isinstance(item, str | os.PathLike) for item in listed):
        raise Refused("Each of `attachments` must be a path, a file's id or a data: URI.", "invalid")
    items = list(dict.fromkeys(map(_path_or_reference, listed)))
    if len(items) > FILES:
        raise Refused(f"There are {len(items):,} attachments, and the limit is {FILES}.", "invalid")
    with ExitStack() as files:
        opened = [
            await anyio.to_thread.run_sync(_open, item, files, abandon_on_cancel=True)
            if isinstance(item, Path)
            else item
            for item in items
        ]
        sent = [
            (await api.request("POST", "/v1/files", upload=item, patience=patience))["id"]
            if isinstance(item, Upload)
            else item
            for item in opened
        ]
    return {"attachments": sent} if sent else {}


async def saved(api: ApiConnection, file_id: str, to: str | os.PathLike[str], patience: float) -> Path:
    """Downloads a file, which gets its name only once it is complete."""
    try:
        with _draft_for(to) as (draft, target):
            with draft.open("xb") as file:
                reply = await api.request("GET", f"/v1/files/{file_id}", download_to=file, patience=patience)
            return draft.replace(target or _free_path(draft.with_name(reply["name"])))
    except OSError as error:
        raise Refused(f"Cannot save the file at {os.fspath(to)!r}: {error.strerror}.", "invalid") from None


@contextmanager
def _draft_for(to: str | os.PathLike[str]) -> Iterator[tuple[Path, Path | None]]:
    """Gives the path to download to, and the file that `to` names unless it names a folder."""
    path = _with_home(to)
    is_folder = path.is_dir() or os.fspath(to).endswith(("/", os.sep))
    draft = (path if is_folder else path.parent) / f".askrelay-{uuid.uuid4()}"
    draft.parent.mkdir(parents=True, exist_ok=True)
    try:
        yield draft, None if is_folder else path
    finally:
        draft.unlink(missing_ok=True)


def _free_path(wanted: Path) -> Path:
    """Takes a name that no file has, by making an empty one. A person chose the name, so it may be that of any file."""
    path, numbers = wanted, itertools.count(2)
    while True:
        with suppress(FileExistsError):
            path.touch(exist_ok=False)
            return path
        path = wanted.with_stem(f"{wanted.stem}-{next(numbers)}")


def _path_or_reference(item: object) -> Path | str:
    if isinstance(item, str) and (item.lower().startswith("data:") or file_id_in(item)):
        return item
    assert isinstance(item, str | os.PathLike)
    return _with_home(item)


def _with_home(path: str | os.PathLike[str]) -> Path:
    # Unlike Path's method, this leaves a name such as Word's `~$report.docx` as it is.
    return Path(os.path.expanduser(path))  # noqa: PTH111


def _open(path: Path, files: ExitStack) -> Upload:
    try:
        file = files.enter_context(path.open("rb"))
        # A file in /proc says that it is empty, and is read as a pipe is.
        if file.seekable() and os.fstat(file.fileno()).st_size:
            return Upload(file, path.name)
        # A pipe, as in `--attach <(git diff)`, can be read only once, and a request may have to be sent again.
        copy = files.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        while copy.tell() <= FILE_BYTES and (piece := file.read(PIECE_BYTES)):
            copy.write(piece)
        copy.flush()
        # The server names a file that has no name by its type.
        return Upload(copy, path.name if path.suffix or path.is_file() else "")
    except (OSError, ValueError) as error:
        raise Refused(f"Cannot attach {str(path)!r}: {getattr(error, 'strerror', None) or error}.", "invalid") from None
