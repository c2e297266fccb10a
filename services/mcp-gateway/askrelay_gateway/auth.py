"""Finds the token with which a request is made."""

import asyncio
import math
import time
from collections import OrderedDict
from dataclasses import replace

from starlette.requests import Request

from askrelay_core.access_tokens import audience_of, read_access_token
from askrelay_core.errors import StoreAway, TokenExpired, Unauthorized
from askrelay_core.http.origins import host_of, is_loopback
from askrelay_core.identity import Token, digest
from askrelay_core.settings import Settings
from askrelay_core.store import Store

_CHALLENGE = 'Bearer realm="askrelay", error_description="Run askrelay connect HOST"'
_LAPSED = "This OAuth token has expired or was revoked. Refresh it, or connect the host again."
_OTHER_AUDIENCE = "This OAuth token is for another address, or OAuth has been turned off here. Connect the host again."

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
# A secret that has been replaced is never presented again, so only a limit removes it from the last known tokens.
_MOST_KNOWN = 20_000


class Authenticator:
    def __init__(self, store: Store, settings: Settings, *, allow_tokenless: bool) -> None:
        self._store = store
        self._audience = audience_of(settings.public_url) if settings.oauth else None
        metadata = f'resource_metadata="{settings.public_url}/.well-known/oauth-protected-resource/mcp"'
        # The headers of a 401.
        self.challenge = {"WWW-Authenticate": f"{_CHALLENGE}, {metadata}" if settings.oauth else _CHALLENGE}
        self._allow_tokenless = allow_tokenless
        # Maps a secret's digest to its token, marked as unchecked, and the time when the store last confirmed it.
        self._last_known: OrderedDict[str, tuple[Token, float]] = OrderedDict()
        self._being_checked: set[str] = set()

    def secret_of(self, request: Request) -> str | None:
        """Returns the bearer secret, or None for a request from this machine that may use `local` without one."""
        header = request.headers.get("authorization")
        if header is None and self._allow_tokenless and _is_local(request):
            return None
        scheme, _, secret = (header or "").partition(" ")
        if scheme.lower() != "bearer" or not secret.strip():
            raise Unauthorized
        if (access := read_access_token(secret.strip())) and access.audience != self._audience:
            raise Unauthorized(_OTHER_AUDIENCE)
        return secret.strip()

    def recently_verified(self, secret: str | None) -> Token | None:
        """Returns the token if the store confirmed it a moment ago. The request's own script must check it again."""
        if not (secret and (known := self._last_known.get(credential := digest(secret)))):
            return None
        # While one request has the token checked again, a crowd that shares it need not do so too.
        seconds = _RECENTLY_VERIFIED_SECONDS * (2 if credential in self._being_checked else 1)
        return known[0] if time.monotonic() < known[1] + seconds else None

    async def token_of(self, secret: str | None, session: str | None) -> Token:
        """Checks a secret and a session in the store, and returns the token.

        While the store is unreachable, a token that was valid last time is accepted, so that its agent can go on
        waiting. That grants nothing: the token is marked as unchecked, and every script that reads or asks checks its
        secret.
        """
        credential = digest(secret or "")
        known = self._last_known.get(credential)
        self._being_checked.add(credential)
        try:
            async with asyncio.timeout(_SECONDS_BEFORE_FALLBACK if known else None):
                token = await self._store.tokens.authenticate(secret, session)
        except Unauthorized:
            self._last_known.pop(credential, None)
            if read_access_token(secret):
                raise Unauthorized(_LAPSED) from None
            raise
        except (StoreAway, TimeoutError):
            if known is None:
                raise
            if (known[0].expires_at or math.inf) <= time.time() * 1000:
                raise TokenExpired from None
            return known[0]
        finally:
            self._being_checked.discard(credential)
        self._last_known[credential] = replace(token, unchecked=secret and credential), time.monotonic()
        self._last_known.move_to_end(credential)
        if len(self._last_known) > _MOST_KNOWN:
            self._last_known.popitem(last=False)
        return token


def _is_local(request: Request) -> bool:
    return (
        request.client is not None
        and is_loopback(request.client.host)
        and is_loopback(host_of(f"//{request.headers.get('host', '')}"))
        and not any(name.startswith(_FORWARDING) for name in request.headers)
    )
