"""Finds the token with which a request is made."""

import asyncio
import math
import time
from dataclasses import replace

from starlette.requests import Request

from askrelay_core.errors import StoreAway, TokenExpired, Unauthorized
from askrelay_core.http.origins import host_of, is_loopback
from askrelay_core.identity import Token, digest
from askrelay_core.store import Store

CHALLENGE = {"WWW-Authenticate": 'Bearer realm="askrelay", error_description="Run askrelay connect HOST"'}

_FORWARDING = (
    "forwarded",
    "via",
    "x-forwarded-",
    "x-real-ip",
    "cf-connecting-ip",
    "true-client-ip",
    "tailscale-",
)

# How long to wait for the store before using the last known token. It is short, so that an ask still fails within 5 s
# when the store is frozen.
_SECONDS_BEFORE_FALLBACK = 1.0
_RECENTLY_VERIFIED_SECONDS = 1.0


class Authenticator:
    def __init__(self, store: Store, *, allow_tokenless: bool) -> None:
        self._store = store
        self._allow_tokenless = allow_tokenless
        # Maps a secret's digest to its token, marked as unchecked, and the time when the store last confirmed it.
        self._last_known: dict[str, tuple[Token, float]] = {}

    def secret_of(self, request: Request) -> str | None:
        """Returns the bearer secret, or None for a request from this machine that may use `local` without one."""
        header = request.headers.get("authorization")
        if header is None and self._allow_tokenless and _is_local(request):
            return None
        scheme, _, secret = (header or "").partition(" ")
        if scheme.lower() != "bearer" or not secret.strip():
            raise Unauthorized
        return secret.strip()

    def recently_verified(self, secret: str | None) -> Token | None:
        """Returns the token if the store confirmed it a moment ago. The request's own script must check it again."""
        known = self._last_known.get(digest(secret)) if secret else None
        return known[0] if known and time.monotonic() < known[1] + _RECENTLY_VERIFIED_SECONDS else None

    async def token_of(self, secret: str | None, session: str | None) -> Token:
        """Checks a secret and a session in the store, and returns the token.

        While the store is unreachable, a token that was valid last time is accepted, so that its agent can go on
        waiting. That grants nothing: the token is marked as unchecked, and every script that reads or asks checks its
        secret.
        """
        credential = digest(secret or "")
        known = self._last_known.get(credential)
        try:
            async with asyncio.timeout(_SECONDS_BEFORE_FALLBACK if known else None):
                token = await self._store.tokens.authenticate(secret, session)
        except Unauthorized:
            self._last_known.pop(credential, None)
            raise
        except (StoreAway, TimeoutError):
            if known is None:
                raise
            if (known[0].expires_at or math.inf) <= time.time() * 1000:
                raise TokenExpired from None
            return known[0]
        self._last_known[credential] = replace(token, unchecked=secret and credential), time.monotonic()
        return token


def _is_local(request: Request) -> bool:
    return (
        request.client is not None
        and is_loopback(request.client.host)
        and is_loopback(host_of(f"//{request.headers.get('host', '')}"))
        and not any(name.startswith(_FORWARDING) for name in request.headers)
    )
