"""Reads and writes JSON-RPC messages, one to a line, on stdin and stdout or on a child's pipes.

Threads do the reading and writing. asyncio's own pipes take no regular file, and no inherited pipe on Windows.
"""

import asyncio
import json
import os
import queue
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from typing import IO


def claim_stdio() -> tuple[IO[bytes], IO[bytes]]:
    """Returns stdin and stdout for the protocol alone. From then on a stray `print`, or a child's, goes to stderr."""
    # This is opened first and stays open. If stderr was closed, this takes its number, and no copy does.
    nothing = os.open(os.devnull, os.O_RDWR)
    stdin, stdout = os.dup(0), os.dup(1)
    os.dup2(nothing, 0)
    os.dup2(2, 1)
    return os.fdopen(stdin, "rb", closefd=False), os.fdopen(stdout, "wb", closefd=False)


async def read_lines(file: IO[bytes]) -> AsyncIterator[bytes]:
    """Yields each line, of any length and with its newline, until the file ends. It reads only one line ahead."""
    loop, wanted = asyncio.get_running_loop(), threading.Semaphore()
    lines: asyncio.Queue[bytes] = asyncio.Queue()

    def read() -> None:
        with suppress(OSError, ValueError):
            while wanted.acquire() and (line := file.readline()):
                _call_in(loop, lines.put_nowait, line)
        _call_in(loop, lines.put_nowait, b"")

    threading.Thread(target=read, daemon=True).start()
    while line := await lines.get():
        wanted.release()
        yield line


class LineWriter:
    """Writes whole lines, in the order given. A reader that is slow never blocks the event loop."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._loop = asyncio.get_running_loop()
        self._queue: queue.SimpleQueue[bytes | asyncio.Event] = queue.SimpleQueue()
        # This gets the error once the reader has gone. Later lines are dropped.
        self.broken: asyncio.Future[Exception] = self._loop.create_future()
        threading.Thread(target=self._write_all, daemon=True).start()

    def send(self, message: object) -> None:
        self.write(encode(message))

    def write(self, line: bytes) -> None:
        """Queues a line as it is, and ends it with a newline if it has none."""
        self._queue.put(line if line.endswith(b"\n") else line + b"\n")

    async def drain(self) -> None:
        """Waits until every line so far has been written or dropped."""
        self._queue.put(reached := asyncio.Event())
        await reached.wait()

    def _write_all(self) -> None:
        is_broken = False
        while True:
            item = self._queue.get()
            if isinstance(item, asyncio.Event):
                _call_in(self._loop, item.set)
            elif not is_broken:
                try:
                    self._file.write(item)
                    self._file.flush()
                except (OSError, ValueError) as error:
                    is_broken = True
                    _call_in(self._loop, self._mark_broken, error)

    def _mark_broken(self, error: Exception) -> None:
        if not self.broken.done():
            self.broken.set_result(error)


def decode(line: bytes) -> object:
    """Parses a line. It skips a byte order mark, and replaces bytes that are not UTF-8. Raises ValueError."""
    try:
        return json.loads(line.decode("utf-8-sig", errors="replace"))
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def encode(message: object) -> bytes:
    """Returns a message as UTF-8 with no newline. A lone surrogate, which is half of an emoji, stays a JSON escape."""
    return json.dumps(message, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace")


def _call_in(loop: asyncio.AbstractEventLoop, function: Callable[..., object], *arguments: object) -> None:
    # The loop may have closed while the thread waited.
    with suppress(RuntimeError):
        loop.call_soon_threadsafe(function, *arguments)
