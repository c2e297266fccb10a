"""Lets many callers share one run of a script, whose fixed cost is several times that of one caller's work."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, TypeVar

from askrelay_core.errors import StoreRefused

Item = TypeVar("Item")
Reply = TypeVar("Reply")

_MOST_ITEMS = 100


class Batcher(Generic[Item, Reply]):
    """`run` returns a reply or an error for each item. If it raises, every item gets that error."""

    def __init__(self, run: Callable[[list[Item]], Awaitable[Sequence[Reply | BaseException]]]) -> None:
        self._run = run
        self._open: list[tuple[Item, asyncio.Future[Reply]]] = []
        self._running: set[asyncio.Task[None]] = set()

    def submit(self, item: Item, linger: float = 0) -> asyncio.Future[Reply]:
        """Adds an item to the open batch. If there is none, it opens one that takes items for `linger` seconds."""
        loop = asyncio.get_running_loop()
        if not 0 < len(self._open) < _MOST_ITEMS:
            self._open = []
            task = loop.create_task(self._send(self._open, linger))
            self._running.add(task)
            task.add_done_callback(self._running.discard)
        reply = loop.create_future()
        self._open.append((item, reply))
        return reply

    async def _send(self, batch: list[tuple[Item, asyncio.Future[Reply]]], linger: float) -> None:
        if linger:
            await asyncio.sleep(linger)
        if batch is self._open:
            self._open = []
        try:
            results = await self._run([item for item, _ in batch])
        except Exception as error:
            results = [error] * len(batch)
        for (_, reply), result in zip(batch, results, strict=True):
            if reply.done():
                continue
            if isinstance(result, BaseException):
                reply.set_exception(result)
            else:
                reply.set_result(result)


async def together_or_alone(
    run: Callable[[list[Item]], Awaitable[list[Reply]]], items: list[Item]
) -> Sequence[Reply | BaseException]:
    """Runs a script for all the items. If it fails, each is tried alone, so that a damaged one stops no other."""
    try:
        return await run(items)
    except StoreRefused:
        if len(items) == 1:
            raise
    alone = await asyncio.gather(*(run([item]) for item in items), return_exceptions=True)
    return [result if isinstance(result, BaseException) else result[0] for result in alone]
