"""The socket's events over plain requests, for a browser whose proxy passes no WebSocket.

Socket.IO's own polling keeps a session on one replica. Here the browser holds a cursor into the store's stream,
so any replica can serve any request.
"""

from collections.abc import Iterator
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request

from askrelay_core import views
from askrelay_core.http.api import new_router
from askrelay_core.identity import Device
from askrelay_core.questions import fields
from askrelay_core.questions.model import Notice, Presence, Question
from askrelay_core.questions.validate import read_id
from askrelay_core.store import Store
from askrelay_core.store.events import CURSOR_PATTERN, Event, Subject
from askrelay_realtime.sessions import Sessions
from askrelay_realtime.sockets import Sockets

Named = tuple[str, object]


def polling_routes(store: Store, sessions: Sessions, sockets: Sockets) -> APIRouter:
    router = new_router(prefix="/api")
    signed_in = Depends(sessions.device)

    @router.get("/changes")
    async def list_changes(
        device: Annotated[Device, signed_in], cursor: Annotated[str, Query(pattern=CURSOR_PATTERN)] = ""
    ) -> views.Changes:
        person = device.person.key
        changes = await store.events.changes(person, cursor)
        events: list[Named] = [("resync", None)] if changes.needs_resync else []
        events += _as_sent_to(person, changes.events)
        events += [("viewing", viewing) for viewing in sockets.recent_viewing(person)]
        return {"events": events, "next": changes.cursor, "more": changes.more}

    @router.post("/shown", status_code=204)
    async def shown(request: Request, device: Annotated[Device, signed_in]) -> None:
        await store.pushes.mark_shown(read_id((await sessions.body(request)).get("id")), device.id)

    @router.post("/viewing", status_code=204)
    async def viewing(request: Request, device: Annotated[Device, signed_in]) -> None:
        body = await sessions.body(request)
        is_open = fields.boolean(body.get("open"), "open", True)
        await sockets.announce_viewing(read_id(body.get("id")), device.id, is_open)

    return router


def _as_sent_to(person: str, events: list[tuple[Event, Subject]]) -> Iterator[Named]:
    """Gives each record once, as it is now. Its people were read with it, so one who has lost it gets nothing."""
    theirs = {(event.kind, event.id): subject.record for event, subject in events if person in subject.people}
    for (kind, id_), record in theirs.items():
        match kind, record:
            case "removed", _:
                yield kind, {"id": id_}
            case "waiting", Presence() as presence:
                yield kind, presence.view()
            case "question", Question() as question:
                yield kind, question.listed_view()
            case "notice", Notice() as notice:
                yield kind, notice.view()
