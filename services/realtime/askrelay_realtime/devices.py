"""The routes with which a person pairs, names and signs out devices."""

import time
from typing import Annotated

import segno
from fastapi import APIRouter, Depends, Query, Request

from askrelay_core import limits, views
from askrelay_core.clock import rfc3339
from askrelay_core.http.api import new_router
from askrelay_core.http.origins import app_origin, phone_problem
from askrelay_core.identity import Device, checked_name
from askrelay_core.questions import fields
from askrelay_core.settings import Settings
from askrelay_core.store import Store
from askrelay_core.store.devices import Pairing
from askrelay_realtime.sessions import Sessions


def device_routes(store: Store, settings: Settings, sessions: Sessions) -> APIRouter:
    router = new_router(prefix="/api")
    signed_in = Depends(sessions.device)

    @router.get("/devices")
    async def list_devices(device: Annotated[Device, signed_in]) -> views.DeviceList:
        return {"devices": [record.view(device) for record in await store.devices.all(device.person)]}

    @router.patch("/devices/{device_id}")
    async def update(device_id: str, request: Request, device: Annotated[Device, signed_in]) -> views.Device:
        body = await sessions.body(request)
        name, hide_text = body.get("name"), body.get("hideText")
        record = await store.devices.update(
            device.person,
            device_id,
            None if name is None else checked_name(fields.text(name, "name", limits.KEY_LENGTH, '"My phone"')),
            None if hide_text is None else fields.boolean(hide_text, "hideText", False),
            unsubscribe=not fields.boolean(body.get("subscribed"), "subscribed", True),
        )
        return record.view(device)

    @router.delete("/devices/{device_id}", status_code=204)
    async def sign_out(device_id: str, device: Annotated[Device, signed_in]) -> None:
        await store.devices.sign_out(device, device_id)

    @router.post("/pairings", status_code=201)
    async def pair(request: Request, device: Annotated[Device, signed_in]) -> views.Pairing:
        return pairing_view(await store.devices.invite(device.person.name, device), request, settings)

    @router.get("/pairings")
    async def read_pairing(
        pairing_id: Annotated[str, Query(alias="id", max_length=100)], device: Annotated[Device, signed_in]
    ) -> views.PairingFate:
        state, used_by = await store.devices.pairing_state(pairing_id, device)
        return {"state": state, "usedBy": used_by}

    return router


def pairing_view(pairing: Pairing, request: Request, settings: Settings) -> views.Pairing:
    address = settings.public_url or app_origin(request, "")
    link = pairing.link(address)
    return {
        "id": pairing.id,
        "code": pairing.short_code,
        "url": link,
        "qr": segno.make(link, error="M").svg_data_uri(light="#fff", omitsize=True),
        "expiresAt": rfc3339(int(time.time() * 1000) + pairing.lifetime_ms),
        "problem": phone_problem(address),
    }
