"""Sends a response's head together with the start of its body. uvicorn makes a system call and a packet of each."""

from asyncio import AbstractEventLoop, Transport


class FirstWrite:
    """One response's transport. It keeps the first write back until the second, or the event loop's next turn."""

    __slots__ = ("_kept", "_loop", "_transport")

    def __init__(self, transport: Transport, loop: AbstractEventLoop) -> None:
        self._transport, self._loop = transport, loop
        # None until the first write.
        self._kept: bytes | None = None

    def write(self, data: bytes) -> None:
        if self._kept is None:
            self._kept = data
            self._loop.call_soon(self._flush)
        else:
            kept, self._kept = self._kept, b""
            self._transport.write(kept + data)

    def close(self) -> None:
        self._flush()
        self._transport.close()

    def is_closing(self) -> bool:
        return self._transport.is_closing()

    def _flush(self) -> None:
        if self._kept and not self._transport.is_closing():
            self.write(b"")
