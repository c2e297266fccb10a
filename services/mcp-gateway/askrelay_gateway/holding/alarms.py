"""Timers that are shared by all who want the same moment. One of the event loop's own takes 500 bytes."""

import asyncio
import time


class Alarms:
    def __init__(self) -> None:
        self._due: dict[float, set[asyncio.Future[None]]] = {}

    def add(self, moment: float, woken: asyncio.Future[None]) -> None:
        """Completes `woken` at `moment`, a `time.time()` value. The timer stays until then, so keep it near."""
        if moment not in self._due:
            self._due[moment] = set()
            asyncio.get_running_loop().call_later(moment - time.time(), self._ring, moment)
        self._due[moment].add(woken)

    def discard(self, moment: float, woken: asyncio.Future[None]) -> None:
        if moment in self._due:
            self._due[moment].discard(woken)

    def _ring(self, moment: float) -> None:
        for woken in self._due.pop(moment):
            if not woken.done():
                woken.set_result(None)
