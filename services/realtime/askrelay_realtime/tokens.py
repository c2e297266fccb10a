"""The routes with which an admin issues, changes, rotates and revokes agents' tokens."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends

from askrelay_core import views
from askrelay_core.errors import Unauthorized
from askrelay_core.http.api import new_router
from askrelay_core.identity import LOCAL_TOKEN, Device, checked_name, checked_token_name, name_key
from askrelay_core.questions import fields
from askrelay_core.questions.approvers import read_approvers
from askrelay_core.settings import Settings
from askrelay_core.store import Store
from askrelay_realtime.sessions import Body, Sessions
from askrelay_realtime.team import name_in, names_in

_LONGEST_GRACE_DAYS = 365


def token_routes(store: Store, settings: Settings, sessions: Sessions) -> APIRouter:
    admin, posted = Depends(sessions.admin), Depends(sessions.admins_body)
    router = new_router(prefix="/api/admin/tokens", dependencies=[admin])

    async def file_of(name: str) -> Path | None:
        """Returns the file from which this machine's commands read the token, so that a change can update it."""
        with suppress(OSError, ValueError, Unauthorized):
            if name_key(name) == LOCAL_TOKEN:
                await store.tokens.authenticate(settings.local_token_file.read_text("utf-8-sig").strip())
                return settings.local_token_file
        return None

    @router.get("")
    async def list_tokens() -> views.TokenList:
        tokens = {record.token.id: record.view() for record in await store.tokens.all()}
        for callback in await store.callbacks.all():
            if callback.token.id in tokens:
                tokens[callback.token.id]["callback"] = callback.view()
        return {"tokens": list(tokens.values())}

    @router.post("", status_code=201)
    async def create(body: Annotated[Body, posted], by: Annotated[Device, admin]) -> views.Secret:
        name, approvers = checked_name(name_in(body, "name")), read_approvers(body.get("approvers"))
        return {"name": name, "token": await store.tokens.create(name, names_in(body, "to"), by, approvers=approvers)}

    @router.patch("")
    async def update(name: str, body: Annotated[Body, posted], by: Annotated[Device, admin]) -> views.Token:
        # An empty list lets the token ask anyone, so a list that was left out must not be read as empty.
        if not isinstance(body.get("to"), list):
            raise fields.refusal("to", "must be an array of names, or an empty one for anyone", '["oncall"]')
        return (await store.tokens.update(name, names_in(body, "to"), by)).view()

    @router.post("/rotate")
    async def rotate(name: str, body: Annotated[Body, posted], by: Annotated[Device, admin]) -> views.Secret:
        grace_ms = fields.integer(body.get("graceMs"), "graceMs", "3600000") or 0
        if not 0 <= grace_ms <= _LONGEST_GRACE_DAYS * 86_400_000:
            raise fields.refusal("graceMs", f"must be between 0 and {_LONGEST_GRACE_DAYS} days", "3600000")
        file = await file_of(name)
        secret = await store.tokens.rotate(name, grace_ms, by)
        # The secret is shown only in this reply, so the reply is sent even if the file cannot be written.
        with suppress(OSError):
            if file:
                file.write_text(f"{secret}\n", "utf-8")
        return {"name": checked_token_name(name), "token": secret}

    @router.delete("", status_code=204)
    async def revoke(name: str, by: Annotated[Device, admin]) -> None:
        file = await file_of(name)
        await store.tokens.revoke(name, by)
        with suppress(OSError):
            if file:
                file.unlink()

    return router
