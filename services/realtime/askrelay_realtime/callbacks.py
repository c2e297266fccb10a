"""The routes with which an admin sets and removes a token's callback, and has its endings sent again."""

from typing import Annotated

from fastapi import APIRouter, Depends

from askrelay_core import views
from askrelay_core.http.api import new_router
from askrelay_core.identity import Device, checked_token_name
from askrelay_core.questions import fields
from askrelay_core.store import Store
from askrelay_realtime.sessions import Body, Sessions


def callback_routes(store: Store, sessions: Sessions) -> APIRouter:
    admin, posted = Depends(sessions.admin), Depends(sessions.admins_body)
    router = new_router(prefix="/api/admin/tokens/callback", dependencies=[admin])

    @router.put("")
    async def set_callback(
        name: str, body: Annotated[Body, posted], by: Annotated[Device, admin]
    ) -> views.CallbackSecret:
        if not isinstance(url := body.get("url"), str):
            raise fields.refusal("url", "must be a string", '"https://example.com/askrelay"')
        return {"name": checked_token_name(name), "secret": await store.callbacks.set(name, url, by)}

    @router.post("/resend", status_code=204, dependencies=[posted])
    async def resend(name: str, by: Annotated[Device, admin]) -> None:
        await store.callbacks.resend(name, by)

    @router.delete("", status_code=204)
    async def remove(name: str, by: Annotated[Device, admin]) -> None:
        await store.callbacks.remove(name, by)

    return router
