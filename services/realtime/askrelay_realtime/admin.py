"""The routes with which an admin manages people and chains, and sees all questions and the audit trail."""

from collections.abc import AsyncIterator
from typing import Annotated, Literal

import structlog
from fastapi import APIRouter, Depends, Query, Request
from fastapi.responses import StreamingResponse

from askrelay_core import views
from askrelay_core.audit.export import Format, export, read_since
from askrelay_core.clock import parse_span
from askrelay_core.errors import Cause, Invalid
from askrelay_core.http.api import DEFAULT_PAGE, Limit, new_router
from askrelay_core.http.files import Download
from askrelay_core.identity import Device
from askrelay_core.questions import fields
from askrelay_core.questions.search import words_of
from askrelay_core.settings import Settings
from askrelay_core.store import Store
from askrelay_core.store.devices import CODE_MS, parse_lifetime
from askrelay_core.store.inbox import Found
from askrelay_realtime.devices import pairing_view
from askrelay_realtime.sessions import Body, Sessions
from askrelay_realtime.team import name_in, names_in

log = structlog.get_logger()

_MEDIA_TYPES = {"jsonl": "application/x-ndjson", "csv": "text/csv"}


def admin_routes(store: Store, settings: Settings, sessions: Sessions) -> APIRouter:
    admin, posted = Depends(sessions.admin), Depends(sessions.admins_body)
    router = new_router(prefix="/api/admin", dependencies=[admin])

    @router.get("/people")
    async def list_people() -> views.Team:
        roster = await store.people.roster()
        return {
            "people": [record.view() for record in roster.people],
            "groups": [{"name": name, "members": [p.name for p in members]} for name, members in roster.groups.items()],
        }

    @router.post("/people", status_code=201)
    async def add_person(body: Annotated[Body, posted], by: Annotated[Device, admin]) -> views.PersonRecord:
        is_admin = fields.boolean(body.get("admin"), "admin", False)
        added = await store.people.add(name_in(body, "name"), admin=is_admin, groups=names_in(body, "groups"), by=by)
        return added.view()

    @router.patch("/people")
    async def update_person(
        name: str, body: Annotated[Body, posted], by: Annotated[Device, admin]
    ) -> views.PersonRecord:
        is_admin = None if fields.given(body.get("admin")) is None else fields.boolean(body["admin"], "admin", False)
        has_groups = fields.given(body.get("groups")) is not None
        updated = await store.people.update(name, admin=is_admin, join=names_in(body, "groups"), only=has_groups, by=by)
        return updated.view()

    @router.delete("/people", status_code=204)
    async def remove_person(name: str, by: Annotated[Device, admin]) -> None:
        await store.people.remove(name, by)

    @router.post("/invites", status_code=201)
    async def invite(request: Request, body: Annotated[Body, posted], by: Annotated[Device, admin]) -> views.Pairing:
        lasts = fields.optional_text(body.get("lasts"), "lasts", 100, '"7d"')
        try:
            lifetime_ms = parse_lifetime(lasts) if lasts else CODE_MS
        except ValueError as error:
            raise Invalid(f"`lasts`: {error}.", Cause.MALFORMED) from None
        return pairing_view(await store.devices.invite(name_in(body, "name"), by, lifetime_ms), request, settings)

    @router.delete("/invites", status_code=204)
    async def withdraw_invitation(name: str, by: Annotated[Device, admin]) -> None:
        await store.devices.withdraw_invitation(name, by)

    @router.get("/escalations")
    async def list_steps() -> views.StepList:
        return {"escalations": [step.view() for step in await store.escalations.all()]}

    @router.post("/escalations", status_code=201)
    async def add_step(body: Annotated[Body, posted], by: Annotated[Device, admin]) -> views.Step:
        try:
            after_ms = parse_span(fields.text(body.get("after"), "after", 100, '"10m"'))
        except ValueError as error:
            raise Invalid(f"`after`: {error}.", Cause.BAD_WAIT) from None
        return (await store.escalations.add(name_in(body, "from"), name_in(body, "to"), after_ms, by)).view()

    @router.delete("/escalations", status_code=204)
    async def remove_step(source: Annotated[str, Query(alias="from")], by: Annotated[Device, admin]) -> None:
        await store.escalations.remove(source, by)

    @router.get("/questions")
    async def list_questions(
        status: Literal["pending"] = "pending",
        limit: Limit = DEFAULT_PAGE,
        cursor: Annotated[str, Query(pattern=r"^([0-9]{1,16}_[0-9a-f-]{36})?$")] = "",
        q: Annotated[str, Query(max_length=200)] = "",
    ) -> views.QuestionPage:
        if words := words_of(q):
            return (await store.inbox.search_all_pending(words, limit, cursor)).view()
        return Found(*await store.inbox.all_pending(limit, cursor)).view()

    @router.get("/audit")
    async def download_audit(
        form: Annotated[Format, Query(alias="format")] = "jsonl", since: Annotated[str, Query(max_length=100)] = ""
    ) -> StreamingResponse:
        pieces = export(store.audit.pages(read_since(since)), form)
        # Read the first page before the response starts, while an outage can still be reported as a 503.
        first = await anext(pieces)

        async def content() -> AsyncIterator[str]:
            # Excel reads a CSV file as UTF-8 only if it starts with a byte order mark.
            yield f"\ufeff{first}" if form == "csv" else first
            async for piece in pieces:
                yield piece

        saved_as = {"Content-Disposition": f'attachment; filename="askrelay-audit.{form}"'}
        return Download(content(), media_type=_MEDIA_TYPES[form], headers=saved_as)

    return router
