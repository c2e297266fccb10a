"""A sign-in that is under way. Only its browser holds it, in a cookie, so any replica can finish it."""

import base64
import re
import secrets
from dataclasses import dataclass
from typing import Self
from urllib.parse import quote

from fastapi import Request, Response

from askrelay_core.identity import digest
from askrelay_realtime.sign_on.failures import SignOnError, Why

ATTEMPT_SECONDS = 30 * 60
_PREFIX, _PATH = "askrelay_attempt_", "/auth/"
# Each tab has its own attempt. Together they must stay within the limits on a cookie and on a request's headers.
_MAX_ATTEMPTS, _MAX_NEXT = 3, 2000


def checked_next(path: str) -> str:
    """Returns where to go after signing in. Raises SignOnError unless it is a path on this server."""
    # A browser reads a backslash as a slash, and skips tabs and line breaks.
    if not re.fullmatch(r"/(?![/\\])[^\x00-\x1f\x7f]*", path):
        raise SignOnError(Why.BAD_NEXT)
    plain = quote(path, safe="/?#[]@!$&'()*+,;=:%", errors="replace")
    if len(plain) > _MAX_NEXT:
        raise SignOnError(Why.BAD_NEXT)
    return "/" if plain.startswith(_PATH) else plain


@dataclass(frozen=True, slots=True)
class Attempt:
    """The state, the nonce and the PKCE verifier are digests of one secret, so no URL is enough to make the cookie."""

    secret: str
    next: str
    # For a link: a digest of the session that began it.
    session: str = ""

    @classmethod
    def begin(cls, next_path: str, linking_cookie: str = "") -> Self:
        secret = secrets.token_urlsafe(32)
        return cls(secret, next_path, linking_cookie and digest(f"{secret} {linking_cookie}"))

    @classmethod
    def returning(cls, request: Request) -> Self:
        """Returns the attempt whose state the provider has sent back. Raises SignOnError if this browser has none."""
        state = request.query_params.get("state", "")
        try:
            secret, session, path = request.cookies.get(_cookie_name(state), "").split(".")
            attempt = cls(secret, checked_next(base64.urlsafe_b64decode(f"{path}==").decode()), session)
        except ValueError:
            raise SignOnError(Why.UNKNOWN_ATTEMPT) from None
        if attempt.state != state:
            raise SignOnError(Why.UNKNOWN_ATTEMPT)
        return attempt

    @property
    def state(self) -> str:
        return digest(f"state {self.secret}")

    @property
    def nonce(self) -> str:
        return digest(f"nonce {self.secret}")

    @property
    def verifier(self) -> str:
        return digest(f"verifier {self.secret}")

    def was_begun_by(self, session_cookie: str) -> bool:
        return self.session == digest(f"{self.secret} {session_cookie}")

    def remember(self, request: Request, response: Response, *, secure: bool) -> None:
        # A browser sends its oldest cookies first.
        for name in [name for name in request.cookies if _is_ours(name)][: 1 - _MAX_ATTEMPTS]:
            response.delete_cookie(name, _PATH)
        path = base64.urlsafe_b64encode(self.next.encode()).decode().rstrip("=")
        value = f"{self.secret}.{self.session}.{path}"
        # With `Strict`, the browser would leave it out when it comes back from the provider's site.
        response.set_cookie(
            _cookie_name(self.state), value, ATTEMPT_SECONDS, path=_PATH, httponly=True, samesite="lax", secure=secure
        )

    def forget(self, response: Response) -> None:
        response.delete_cookie(_cookie_name(self.state), _PATH)


def _cookie_name(state: str) -> str:
    return _PREFIX + state[:12]


def _is_ours(name: str) -> bool:
    return re.fullmatch(_PREFIX + "[0-9a-f]{12}", name) is not None
