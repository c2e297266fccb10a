"""From the store's stream to browsers. The replicas are one group, so each change is emitted once."""

import asyncio
from contextlib import suppress

import structlog

from askrelay_core.errors import StoreAway
from askrelay_core.questions.model import Notice, Question
from askrelay_core.store import Store
from askrelay_core.store.events import Event
from askrelay_realtime.sockets import Sockets

log = structlog.get_logger()

_GROUP = "realtime"


async def run_feed(store: Store, sockets: Sockets) -> None:
    async for events in store.events.consume(_GROUP):
        # What is not acknowledged is claimed again, by this replica or another.
        with suppress(StoreAway):
            # Together, so that their publishes share one batch.
            await asyncio.gather(*(_emit(event, sockets) for event in events))
            await store.events.acknowledge(_GROUP, events)


async def _emit(event: Event, sockets: Sockets) -> None:
    match event.kind, event.subject:
        case "gap", _ if event.is_gap_of(_GROUP):
            await sockets.resync_everyone()
        case "notice", Notice() as notice:
            await sockets.emit("notice", notice.view(), event.people)
        case "waiting", Question() as question:
            await sockets.emit("waiting", question.waiting_view(), event.people)
        case "question", Question() as question:
            # The question may have moved on since this entry, and the later entry will bring that version.
            if not question.pending and event.version < question.version:
                question = question.before_ending()
            if event.version == question.version:
                if not question.pending:
                    log.info("ended", question=question.id, status=question.status)
                await sockets.emit("question", question.view(), event.people)
