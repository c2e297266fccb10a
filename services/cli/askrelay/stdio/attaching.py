"""Turns the paths in a call's `attachments` into uploaded files' ids, since the server reads no path."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Self

from askrelay.client_errors import as_own_errors
from askrelay.stdio import local_files, path_rules
from askrelay.stdio.gateway_session import GatewaySession
from askrelay.stdio.messages import Json
from askrelay.stdio.path_rules import Places
from askrelay_client.files import Upload
from askrelay_core import limits
from askrelay_core.errors import Invalid
from askrelay_core.questions import fields, names
from askrelay_core.questions.attachments import file_id_in, items_of, read_attachments, reference_in
from askrelay_gateway.tools.catalog import TOOLS

# Gives the host's roots, as file: URIs.
HostRoots = Callable[[], Awaitable[list[str]]]


class Attaching:
    """The files of one call. They stay open until it ends, so that what is sent is what was checked."""

    def __init__(self, tool: str, arguments: Json) -> None:
        self._arguments = arguments
        found = names.find(arguments, *TOOLS[tool].shapes) if tool in TOOLS else names.Found(frozenset())
        self._given = found.arguments.get("attachments")
        # These may only list what a question is about. If they cannot be attached, the server names them as ignored.
        self._is_optional = any(arguments.get(name) == self._given for name in ("files", "images"))
        # An item is an Upload until it has been sent, and its id from then on.
        self._items: list[object] = []
        self._files = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._files.close()

    @property
    def has_unsent(self) -> bool:
        return any(isinstance(item, Upload) for item in self._items)

    async def open(self, data_dir: Path, host_roots: HostRoots) -> None:
        """Checks and opens every file, before any is sent. Raises Invalid."""
        items = items_of(self._given)
        if not any(map(_path_in, items)):
            return
        try:
            try:
                found = await asyncio.to_thread(_find_all, items, local_files.places_here(data_dir))
            except Invalid:
                # Most paths are in the working folder, so the host is asked only when that is not enough.
                places = local_files.places_here(data_dir, await host_roots())
                found = await asyncio.to_thread(_find_all, items, places)
            if len(found) > limits.FILES:
                raise Invalid(f"There are {len(found)} attachments, and the limit is {limits.FILES}. Attach fewer.")
            self._items = [self._opened(item) if isinstance(item, Path) else item for item in found]
        except Invalid:
            if not self._is_optional:
                raise

    async def send(self, gateway: GatewaySession) -> Json:
        """Uploads the files that have not arrived yet, and returns the arguments with ids in place of the paths."""
        try:
            for index, item in enumerate(self._items):
                if isinstance(item, Upload):
                    with as_own_errors():
                        self._items[index] = await gateway.upload(item)
        except Invalid:
            if not self._is_optional:
                raise
            self._items = []
            return self._arguments
        return _replaced(self._arguments, self._given, self._items, fields.ENCODINGS)

    @as_own_errors()
    def _opened(self, path: Path) -> Upload:
        return Upload(self._files.enter_context(local_files.open_found(path)), path.name)


def _path_in(item: object) -> str | None:
    """Returns an item's text, unless the server can take the item or is the one to say what is wrong with it."""
    reference = reference_in(item)
    if not reference or reference.lower().startswith("data:"):
        return None
    with suppress(Invalid):
        read_attachments([item])
        return None
    return reference


def _find_all(items: list[object], places: Places) -> list[object]:
    """Returns the items with each file's real path, once, in place of what named it."""
    found: list[object] = []
    for item in items:
        reference = _path_in(item)
        meant = _find(reference, item if isinstance(item, str) else reference, places) if reference else [item]
        found += [each for index, each in enumerate(meant) if each not in found and each not in meant[:index]]
        if len(found) > limits.FILES * 10:
            break
    return found


def _find(reference: str, written: str, places: Places) -> list[object]:
    """Reads a text as one path, or else as several. A file's name may itself have a comma or a space."""
    try:
        return [local_files.find(reference, places)]
    except Invalid as error:
        refusal = error
    for parts in path_rules.lists_in(written.strip()):
        found: list[object] = []
        refusals = []
        for part in parts[: limits.FILES * 10]:
            try:
                found.append(file_id_in(part) or local_files.find(part, places))
            except Invalid as error:
                refusals.append(error)
        if not refusals:
            return found
        if found:
            raise refusals[0]
    raise refusal


def _replaced(arguments: Json, given: object, items: list[object], depth: int) -> Json:
    """Puts the items where the model put its paths, under any spelling and inside any wrapper such as `kwargs`."""
    if keys := [key for key in names.ATTACHMENTS.keys_in(arguments) if arguments[key] == given]:
        return arguments | dict.fromkeys(keys, items)
    for key, value in arguments.items() if depth else ():
        if isinstance(inner := fields.decoded(value), dict):
            changed = _replaced(inner, given, items, depth - 1)
            if changed is not inner:
                return arguments | {key: changed}
    return arguments
