"""The routes of sign-in by OpenID Connect. With no issuer they say that it is off."""

from typing import Annotated

import structlog
from fastapi import APIRouter, Depends, Request, Response

from askrelay_core import views
from askrelay_core.errors import Cause, Conflict, NotFound, ProviderAway, StoreError
from askrelay_core.http.api import new_router
from askrelay_core.http.origins import host_of
from askrelay_core.identity import Device
from askrelay_core.settings import Settings
from askrelay_core.store import Store
from askrelay_realtime.sessions import Sessions
from askrelay_realtime.sign_on.admission import require_complete
from askrelay_realtime.sign_on.attempts import Attempt, checked_next
from askrelay_realtime.sign_on.failures import SignOnError, Why
from askrelay_realtime.sign_on.page import failure_page

log = structlog.get_logger()

_SETTINGS_PAGE = "/#/settings"


class SignOn:
    def __init__(self, store: Store, settings: Settings, sessions: Sessions) -> None:
        require_complete(settings)
        self._store, self._settings, self._sessions = store, settings, sessions
        self._flow = None
        if settings.oidc_issuer:
            from askrelay_realtime.sign_on.flow import Flow

            self._flow = Flow(store, settings, sessions)

    async def run(self) -> None:
        if self._flow:
            await self._flow.rechecks.run()

    def routes(self) -> APIRouter:
        router, flow, settings = new_router(), self._flow, self._settings
        signed_in = Depends(self._sessions.device)

        @router.get("/auth/login")
        async def login(request: Request) -> Response:
            next_path = "/"
            try:
                if not flow:
                    raise SignOnError(Why.OFF)
                next_path = checked_next(request.query_params.get("next") or "/")
                return await flow.login(request, next_path)
            except SignOnError as error:
                return _failed(request, error, next_path)

        @router.get("/auth/callback")
        async def callback(request: Request) -> Response:
            try:
                if not flow:
                    raise SignOnError(Why.OFF)
                attempt = Attempt.returning(request)
            except SignOnError as error:
                return _failed(request, error, "/")
            try:
                response = await flow.finish(attempt, request)
            except (SignOnError, StoreError) as error:
                failure = error if isinstance(error, SignOnError) else SignOnError(Why.STORE_AWAY)
                response = _failed(request, failure, attempt.next, linking=bool(attempt.session))
            attempt.forget(response)
            return response

        @router.get("/api/sign-on")
        async def describe() -> views.SignOn:
            return {"provider": host_of(settings.oidc_issuer), "only": settings.oidc_only}

        @router.get("/api/sign-on/account")
        async def read_account(device: Annotated[Device, signed_in]) -> views.SignOnAccount:
            account = await self._store.identities.of(device.person)
            return {
                "account": account.label if account else None,
                "admitted": bool(account and account.state == "admitted"),
            }

        @router.post("/api/sign-on/account")
        async def link(request: Request, response: Response, _: Annotated[Device, signed_in]) -> views.SignOnLink:
            if not flow:
                raise NotFound("This server has no identity provider (ASKRELAY_OIDC_ISSUER).", Cause.NO_PROVIDER)
            if request.headers.get("origin", settings.public_url).lower() != settings.public_url:
                message = f"The provider returns to {settings.public_url}. Sign in there, and link from there."
                raise Conflict(message, Cause.OTHER_ADDRESS, name=settings.public_url)
            attempt = Attempt.begin(_SETTINGS_PAGE, self._sessions.cookie_of(request))
            try:
                return {"url": await flow.begin(attempt, request, response)}
            except SignOnError as error:
                log.warning("a link to the identity provider failed", why=error.why, cause=error.detail)
                raise ProviderAway from None

        return router


def _failed(request: Request, error: SignOnError, next_path: str, *, linking: bool = False) -> Response:
    if error.detail:
        log.warning("a sign-in failed", why=error.why, cause=error.detail)
    return failure_page(error, request.headers.get("accept-language", ""), next_path, linking=linking)
