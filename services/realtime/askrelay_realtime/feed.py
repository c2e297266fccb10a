"""Sends the store's changes to browsers. The replicas are one consumer group, so each change is sent once."""

import asyncio

import structlog

from askrelay_core.questions.model import Notice, Presence, Question
from askrelay_core.store import Store
from askrelay_core.store.events import Event, Subject
from askrelay_realtime.adapter import Batch
from askrelay_realtime.sockets import Sockets

log = structlog.get_logger()

_GROUP = "realtime"


async def run_feed(store: Store, sockets: Sockets) -> None:
    async def send(events: list[Event]) -> None:
        shown = [event for event in events if event.kind != "push"]
        while shown:
            batch, found = Batch(), await store.events.with_subjects(shown)
            for event, subject in found:
                _add(batch, event, subject)
            await sockets.send(batch)
            del shown[: len(found)]
        resyncs = {event.id for event in events if event.kind == "resync"}
        gap = any(event.is_gap_of(_GROUP) for event in events)
        await asyncio.gather(*map(sockets.resync, [""] if gap else resyncs))

    await store.events.handle(_GROUP, send)


def _add(batch: Batch, event: Event, subject: Subject) -> None:
    """Adds one event's message. The people were read with the record, so nobody who has lost it is sent it."""
    match event.kind, subject.record:
        case "removed", _:
            batch.emit("removed", {"id": event.id}, subject.people)
        case "notice", Notice() as notice:
            batch.emit("notice", notice.view(), subject.people)
        case "waiting", Presence() as presence:
            batch.emit("waiting", presence.view(), subject.people)
        case "question", Question() as question:
            if event.version == subject.ended_version:
                log.info("ended", question=question.id, status=question.status)
            # The store keeps only the newest version. If that is not this entry's, a later entry will send it.
            if event.version == question.version:
                batch.emit("question", question.listed_view(), subject.people)
