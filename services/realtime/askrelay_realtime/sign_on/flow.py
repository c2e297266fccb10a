"""A browser's way to the provider and back."""

import asyncio
from urllib.parse import urlencode

from fastapi import Request, Response
from fastapi.responses import RedirectResponse

from askrelay_core.settings import Settings
from askrelay_core.store import Store
from askrelay_core.store.identities import identity_id
from askrelay_realtime.sessions import Sessions, device_name
from askrelay_realtime.sign_on.admission import admit
from askrelay_realtime.sign_on.attempts import ATTEMPT_SECONDS, Attempt
from askrelay_realtime.sign_on.failures import SignOnError, Why
from askrelay_realtime.sign_on.provider import Provider, error_code
from askrelay_realtime.sign_on.rechecks import Rechecks, unlisted

# Any visitor can come back with a made-up code, and each code costs a connection to the provider.
_CODES_AT_ONCE = 20


class Flow:
    """Every method raises SignOnError."""

    def __init__(self, store: Store, settings: Settings, sessions: Sessions) -> None:
        self._identities, self._settings, self._sessions = store.identities, settings, sessions
        self._provider = Provider(settings)
        self._redeeming = asyncio.Semaphore(_CODES_AT_ONCE)
        self.rechecks = Rechecks(store, settings, self._provider)

    async def login(self, request: Request, next_path: str) -> Response:
        public_url = self._settings.public_url
        # The provider returns to the public URL, so the cookie must be set there. A proxy may rewrite every Host.
        is_elsewhere = request.headers.get("host", "").lower() != public_url.partition("://")[2]
        if is_elsewhere and "moved" not in request.query_params:
            return RedirectResponse(f"{public_url}/auth/login?{urlencode({'next': next_path, 'moved': 1})}", 302)
        response = Response(status_code=302)
        response.headers["Location"] = await self.begin(Attempt.begin(next_path), request, response)
        return response

    async def begin(self, attempt: Attempt, request: Request, response: Response) -> str:
        """Gives the browser the attempt's cookie, and returns where it must go."""
        afresh = bool(attempt.session) or "afresh" in request.query_params
        url = await (await self._provider.reach()).login_url(attempt, afresh=afresh)
        attempt.remember(request, response, secure=self._settings.public_url.startswith("https:"))
        return url

    async def finish(self, attempt: Attempt, request: Request) -> Response:
        query, old_cookie = request.query_params, self._sessions.unchecked_cookie(request)
        if "error" in query or not query.get("code"):
            raise SignOnError(Why.DENIED, error_code(query.get("error")))
        if attempt.session and not attempt.was_begun_by(old_cookie):
            raise SignOnError(Why.SIGNED_OUT)
        if not await self._identities.spend_state(attempt.state, ATTEMPT_SECONDS):
            raise SignOnError(Why.UNKNOWN_ATTEMPT)
        endpoints = await self._provider.reach()
        if query.get("iss", endpoints.issuer) != endpoints.issuer:
            raise SignOnError(Why.BAD_REPLY, "iss", "the browser came back from another issuer")
        async with self._redeeming:
            claims, grant = await endpoints.redeem(query["code"], attempt)
        try:
            account = admit(claims, self._settings)
        except SignOnError as error:
            if error.why != Why.TOO_MANY_GROUPS:
                identity = identity_id(self._settings.oidc_issuer, claims["sub"])
                await self._identities.apply(identity, unlisted(error.why, self._settings))
            raise
        reply, cookie = await self._identities.sign_on(
            account, grant.stored() if grant else None, device_name(request), old_cookie, linking=bool(attempt.session)
        )
        if cookie is None:
            raise SignOnError(Why(reply.outcome), reply.name or "")
        response = RedirectResponse(self._settings.public_url + attempt.next, 303)
        self._sessions.set_cookie(request, response, cookie)
        return response
