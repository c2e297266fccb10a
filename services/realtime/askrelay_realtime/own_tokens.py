"""The routes with which a person makes, lists and revokes their own tokens, and reads the set-up for their host."""

import time
from collections.abc import Callable
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Request

from askrelay_core import views
from askrelay_core.errors import Cause, Forbidden
from askrelay_core.http.api import new_router
from askrelay_core.http.origins import app_origin
from askrelay_core.identity import Device, label_in
from askrelay_core.questions import fields
from askrelay_core.settings import Settings
from askrelay_core.store import Store
from askrelay_realtime.sessions import Sessions
from askrelay_realtime.team import name_in

# Takes the server's address, a token and a `sys.platform`. The command that starts this service supplies it, because
# `askrelay connect` is in the layer above.
SetUps = Callable[[str, str, str], list[views.HostSetUp]]

_USUAL_DAYS, _MOST_DAYS = 90, 366
_DAY_MS = 86_400_000
# It has only characters that a secret may have, so no format quotes the two differently.
_PLACEHOLDER = "ask_YOUR-TOKEN"


def own_token_routes(store: Store, settings: Settings, sessions: Sessions, set_ups: SetUps) -> APIRouter:
    router = new_router(prefix="/api")
    signed_in = Depends(sessions.device)

    # The setting governs only making one: a token that exists can always be seen and revoked by its owner.
    @router.get("/tokens")
    async def list_tokens(device: Annotated[Device, signed_in]) -> views.TokenList:
        return {"tokens": [record.view() for record in await store.tokens.all(device.person)]}

    @router.post("/tokens", status_code=201)
    async def create(request: Request, device: Annotated[Device, signed_in]) -> views.Secret:
        if not settings.personal_tokens:
            message = "Personal tokens are off (ASKRELAY_PERSONAL_TOKENS). Ask an admin for a token."
            raise Forbidden(message, Cause.TOKENS_OFF)
        body = await sessions.body(request)
        label = label_in(name_in(body, "name"), device.person)
        return await store.tokens.create_owned(device.person, label, _expiry(body.get("expiresAt")), device)

    @router.delete("/tokens", status_code=204)
    async def revoke(name: str, device: Annotated[Device, signed_in]) -> None:
        owner = device.person
        await store.tokens.revoke(f"{owner.name}/{label_in(name, owner).strip()}", device, owner=owner)

    @router.get("/set-ups", dependencies=[signed_in])
    async def list_set_ups(request: Request, platform: Literal["linux", "darwin", "win32"] = "linux") -> views.SetUps:
        address = settings.public_url or app_origin(request, "")
        return {"placeholder": _PLACEHOLDER, "hosts": set_ups(address, _PLACEHOLDER, platform)}

    return router


def _expiry(given: object) -> int:
    now = round(time.time() * 1000)
    if fields.given(given) is None:
        return now + _USUAL_DAYS * _DAY_MS
    expires_at = fields.moment(given, "expiresAt")
    if expires_at > now + _MOST_DAYS * _DAY_MS:
        raise fields.refusal("expiresAt", "must be within a year", '"2027-01-31T09:00:00Z"', Cause.TOO_FAR, limit=1)
    return expires_at
