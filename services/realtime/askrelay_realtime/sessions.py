"""The session cookie, and the routes that sign a browser in and out."""

import asyncio
from typing import Any

from fastapi import APIRouter, Request, Response
from starlette.requests import HTTPConnection

from askrelay_core import views
from askrelay_core.clock import rfc3339
from askrelay_core.errors import Forbidden, SignedOut
from askrelay_core.http.api import new_router
from askrelay_core.http.bodies import read_object
from askrelay_core.http.origins import app_origin, require_own_origin
from askrelay_core.identity import Device
from askrelay_core.questions import fields
from askrelay_core.settings import Settings
from askrelay_core.store import Store
from askrelay_core.store.devices import SESSION_SECONDS

Body = dict[str, Any]

# The first match wins: Edge also says Chrome, Chrome also says Safari, and Android also says Linux.
_BROWSERS = {
    "Edg": "Edge",
    "Firefox": "Firefox",
    "FxiOS": "Firefox",
    "CriOS": "Chrome",
    "Chrome": "Chrome",
    "Safari": "Safari",
}
_SYSTEMS = ("iPhone", "iPad", "Android", "Windows", "Mac", "Linux")


class Sessions:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._store = store
        self._public_url = settings.public_url
        self._personal_tokens = settings.personal_tokens
        self._sign_on = settings.sign_on_mode

    @property
    def _cookie_name(self) -> str:
        # Cookies ignore ports, so two installations on one host need different names.
        return f"askrelay_{self._store.installation.id}"

    def cookie_of(self, connection: HTTPConnection) -> str:
        require_own_origin(connection.headers, self._public_url)
        cookie = connection.cookies.get(self._cookie_name)
        if not cookie:
            raise SignedOut
        return cookie

    def unchecked_cookie(self, request: Request) -> str:
        """Returns the cookie, or "", even of a request from another site. The caller must prove the person's intent."""
        return request.cookies.get(self._cookie_name, "")

    async def device(self, request: Request, response: Response) -> Device:
        """Returns the signed-in device, or raises SignedOut. Only the cookie counts, never an agent's token."""
        cookie = self.cookie_of(request)
        device = await self._store.devices.authenticate(cookie)
        self.set_cookie(request, response, cookie)
        return device

    async def admin(self, request: Request, response: Response) -> Device:
        """Returns the signed-in device, and refuses a person who is not an admin."""
        device = await self.device(request, response)
        if not device.person.admin:
            raise Forbidden
        return device

    async def body(self, request: Request) -> Body:
        """Reads the body, then checks the session again, since a device may be signed out while its body arrives."""
        body = await read_object(request)
        await self._store.devices.authenticate(self.cookie_of(request))
        return body

    async def admins_body(self, request: Request, response: Response) -> Body:
        """Reads the body, then checks again that its sender is an admin."""
        body = await read_object(request)
        await self.admin(request, response)
        return body

    async def view(self, device: Device) -> views.Session:
        (is_team, groups, purged_at), quiet_hours = await asyncio.gather(
            self._store.people.team_and_groups(device.person), self._store.quiet_hours.view(device.person)
        )
        view: views.Session = {
            "person": device.person.view(groups),
            "device": {"id": device.id, "name": device.name},
            "team": is_team,
        }
        if quiet_hours:
            view["quietHours"] = quiet_hours
        if not self._store.objects:
            view["withoutFiles"] = True
        if self._personal_tokens:
            view["personalTokens"] = True
        if self._sign_on:
            view["signOn"] = self._sign_on
        if purged_at:
            view["purgedAt"] = rfc3339(purged_at)
        return view

    def routes(self) -> APIRouter:
        router = new_router()

        @router.post("/api/session")
        async def sign_in(request: Request, response: Response) -> views.Session:
            require_own_origin(request.headers, self._public_url)
            body = await read_object(request)
            code = fields.text(body.get("code"), "code", 1000, '"ABCD-EFGH"')
            keep_person = fields.boolean(body.get("keepPerson"), "keepPerson", False)
            name, old_cookie = device_name(request), self.unchecked_cookie(request)
            address = request.client.host if request.client else ""
            cookie = await self._store.devices.sign_in(code, name, old_cookie, address, keep_person=keep_person)
            self.set_cookie(request, response, cookie)
            return await self.view(await self._store.devices.authenticate(cookie))

        @router.get("/api/session")
        async def who(request: Request, response: Response) -> views.Session:
            return await self.view(await self.device(request, response))

        @router.delete("/api/session")
        async def sign_out(request: Request) -> Response:
            device = await self._store.devices.authenticate(self.cookie_of(request))
            await self._store.devices.sign_out(device, device.id)
            response = Response(status_code=204)
            self.set_cookie(request, response, "", 0)
            return response

        return router

    def set_cookie(self, request: Request, response: Response, cookie: str, seconds: int = SESSION_SECONDS) -> None:
        secure = app_origin(request, self._public_url).startswith("https:")
        response.set_cookie(self._cookie_name, cookie, seconds, httponly=True, samesite="lax", secure=secure)


def device_name(request: Request) -> str:
    user_agent = request.headers.get("user-agent", "")
    browser = next((name for mark, name in _BROWSERS.items() if mark in user_agent), "Browser")
    system = next((name for name in _SYSTEMS if name in user_agent), None)
    return f"{browser} on {system}" if system else browser
