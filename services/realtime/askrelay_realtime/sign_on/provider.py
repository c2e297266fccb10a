"""The identity provider, through authlib. Its tokens go back to it alone, and are never logged."""

import asyncio
import json
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import asdict, dataclass, replace
from typing import Any

import httpx2
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.starlette_client import OAuthError, StarletteIntegration, StarletteOAuth2App
from authlib.oidc.core import CodeIDToken
from joserfc.errors import JoseError

from askrelay_client.addresses import host_of, is_on_this_machine
from askrelay_core.settings import Settings
from askrelay_core.sign_on import DISCOVERY_PATH, ENTRA_HOSTS, GOOGLE
from askrelay_core.store.identities import identity_id
from askrelay_realtime.sign_on.admission import Claims, merged, uses_groups
from askrelay_realtime.sign_on.attempts import Attempt
from askrelay_realtime.sign_on.failures import GrantRefused, ReplyLost, SignOnError, Why

Tokens = dict[str, Any]

_STEP_SECONDS = 15
_CONNECT_SECONDS = 5
# These errors are about the person's grant. Any other is about askrelay's set-up, or the provider's health.
_REFUSALS = ("invalid_grant", "access_denied", "interaction_required", "login_required", "consent_required")
_BUSY = ("server_error", "temporarily_unavailable", "slow_down")


@dataclass(frozen=True, slots=True, repr=False)
class Grant:
    """What the store keeps so that the provider can be asked about a person again."""

    issuer: str
    client_id: str
    refresh_token: str
    # What the ID token said and userinfo did not. A refresh need not bring a new ID token.
    claims: Claims

    def stored(self) -> str:
        return json.dumps(asdict(self))


class Provider:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._tls = httpx2.create_ssl_context()
        self._discovery: asyncio.Task[Endpoints] | None = None

    async def reach(self) -> "Endpoints":
        """Reads the provider's configuration. Callers share a read that is under way, and nothing is cached.

        So a key that was rotated or withdrawn counts at once, and no browser is sent to a provider that is down.
        """
        if self._discovery is None or self._discovery.done():
            self._discovery = asyncio.create_task(self._discover())
        return await asyncio.shield(self._discovery)

    def usable_grant(self, stored: str | None) -> Grant | None:
        """Returns None for a grant to another client, which the provider would refuse whoever its person is."""
        grant = Grant(**json.loads(stored)) if stored else None
        ours = (self._settings.oidc_issuer, self._settings.oidc_client_id)
        return grant if grant and (grant.issuer, grant.client_id) == ours else None

    async def _discover(self) -> "Endpoints":
        issuer = self._settings.oidc_issuer
        is_local = is_on_this_machine(issuer)
        timeout = httpx2.Timeout(_STEP_SECONDS, connect=_CONNECT_SECONDS)
        options: dict[str, Any] = {"verify": self._tls, "timeout": timeout, "trust_env": not is_local}
        url = issuer + DISCOVERY_PATH
        async with _step(url), httpx2.AsyncClient(**options) as http:
            response = await http.get(url)
            if response.is_redirect or response.status_code == 404:
                raise _misconfigured(f"{url} replied {response.status_code}, so ASKRELAY_OIDC_ISSUER is no issuer")
            metadata = dict(response.raise_for_status().json())
        if str(metadata.get("issuer")).rstrip("/") != issuer:
            named = str(metadata.get("issuer"))[:200]
            raise _misconfigured(f"the provider calls itself {named!r}, and ASKRELAY_OIDC_ISSUER is {issuer!r}")
        optional = ["userinfo_endpoint"] if metadata.get("userinfo_endpoint") else []
        for name in ("authorization_endpoint", "token_endpoint", "jwks_uri", *optional):
            address = str(metadata.get(name))
            may_be_plain = is_local and is_on_this_machine(address)
            if not address.startswith(("https://", "http://") if may_be_plain else "https://"):
                raise _misconfigured(f"{url} has no HTTPS address as its {name}")
        return Endpoints(self._settings, metadata, options)


class Endpoints:
    """The provider as it has just described itself. Every method raises SignOnError."""

    def __init__(self, settings: Settings, metadata: dict[str, Any], http_options: dict[str, Any]) -> None:
        self._settings, self._metadata = settings, metadata
        self._redirect_uri = f"{settings.public_url}/auth/callback"
        methods = metadata.get("token_endpoint_auth_methods_supported") or ["client_secret_basic"]
        method = "client_secret_basic" if "client_secret_basic" in methods else "client_secret_post"
        self._client = StarletteOAuth2App(
            StarletteIntegration("provider"),
            client_id=settings.oidc_client_id,
            client_secret=settings.oidc_client_secret,
            client_kwargs=http_options | {"code_challenge_method": "S256", "token_endpoint_auth_method": method},
        )
        self._client.server_metadata.update(metadata)

    @property
    def issuer(self) -> str:
        return str(self._metadata["issuer"])

    async def login_url(self, attempt: Attempt, *, afresh: bool) -> str:
        """With `afresh`, the provider asks who the person is, even if the browser has a session there."""
        offered = self._metadata.get("scopes_supported") or []
        optional = ["offline_access", *(["groups"] if uses_groups(self._settings) else [])]
        # The standard gives a refresh token only with `consent`. Entra needs none, and would then ask for an admin's.
        extra = {"prompt": "login consent" if afresh else "consent"}
        if host_of(self.issuer) in ENTRA_HOSTS:
            extra = {"prompt": "select_account"}
        elif self.issuer == GOOGLE:
            extra = {"prompt": "select_account consent", "access_type": "offline"}
        made = await self._client.create_authorization_url(
            self._redirect_uri,
            scope=" ".join(["openid", "email", "profile", *(scope for scope in optional if scope in offered)]),
            state=attempt.state,
            nonce=attempt.nonce,
            code_verifier=attempt.verifier,
            **extra,
        )
        return str(made["url"])

    async def redeem(self, code: str, attempt: Attempt) -> tuple[Claims, Grant | None]:
        """Exchanges a code for what the provider says of its person."""
        tokens = await self._tokens(redirect_uri=self._redirect_uri, code=code, code_verifier=attempt.verifier)
        token_claims = await self._verified(tokens, attempt.nonce)
        userinfo = await self._userinfo(tokens, token_claims["sub"])
        if not tokens.get("refresh_token"):
            return merged(token_claims, userinfo), None
        kept = {name: value for name, value in token_claims.items() if name == "sub" or name not in userinfo}
        grant = Grant(self._settings.oidc_issuer, self._settings.oidc_client_id, tokens["refresh_token"], kept)
        return merged(token_claims, userinfo), grant

    async def refresh(self, grant: Grant) -> tuple[Tokens, Grant]:
        """Spends a refresh token. The grant that it returns must be stored, since the old one may no longer work."""
        tokens = await self._tokens(grant_type="refresh_token", refresh_token=grant.refresh_token)
        return tokens, replace(grant, refresh_token=tokens.get("refresh_token") or grant.refresh_token)

    async def refreshed_claims(self, tokens: Tokens, grant: Grant, identity: str) -> Claims:
        token_claims = await self._verified(tokens, None) if tokens.get("id_token") else grant.claims
        if identity_id(grant.issuer, token_claims["sub"]) != identity:
            raise SignOnError(Why.BAD_REPLY, "sub", "a refreshed ID token is about somebody else")
        return merged(token_claims, await self._userinfo(tokens, token_claims["sub"]))

    async def _tokens(self, **request: str) -> Tokens:
        async with _step("the token endpoint"):
            return dict(await self._client.fetch_access_token(**request))

    async def _verified(self, tokens: Tokens, nonce: str | None) -> Claims:
        # Google may leave the scheme out.
        issuers = [self.issuer, *([GOOGLE.removeprefix("https://")] if self.issuer == GOOGLE else [])]
        async with _step("the ID token"):
            claims = await self._client.parse_id_token(tokens, nonce, {"iss": {"values": issuers}}, CodeIDToken)
        if not (claims and isinstance(claims["sub"], str) and claims["sub"]):
            raise SignOnError(Why.BAD_REPLY, "id_token", "the provider sent no ID token with a subject")
        return claims

    async def _userinfo(self, tokens: Tokens, subject: str) -> Claims:
        if not self._metadata.get("userinfo_endpoint"):
            return {}
        async with _step("the userinfo endpoint"):
            # Given only this, authlib compares the subjects, and never refreshes by itself.
            bearer = {"access_token": tokens["access_token"], "token_type": "Bearer", "userinfo": {"sub": subject}}
            return await self._client.userinfo(token=bearer)


def error_code(text: object) -> str:
    """Returns a provider's error code if it looks like one. Its description is never shown: it may quote a token."""
    return text if isinstance(text, str) and re.fullmatch(r"[a-z_]{1,40}", text) else "unknown_error"


def _misconfigured(detail: str) -> SignOnError:
    return SignOnError(Why.MISCONFIGURED, "ASKRELAY_OIDC_ISSUER", detail)


@asynccontextmanager
async def _step(what: str) -> AsyncIterator[None]:
    """Limits the time of one exchange with the provider, and turns each way in which it fails into a SignOnError."""
    try:
        async with asyncio.timeout(_STEP_SECONDS):
            yield
    except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError) as error:
        raise SignOnError(Why.PROVIDER_AWAY, detail=f"{what}: no connection ({error or 'timed out'})") from None
    except httpx2.HTTPStatusError as error:
        status = error.response.status_code
        kind = ReplyLost if status >= 500 and status != 503 else SignOnError
        raise kind(Why.PROVIDER_AWAY, detail=f"{what}: HTTP {status}") from None
    except (httpx2.HTTPError, TimeoutError) as error:
        raise ReplyLost(Why.PROVIDER_AWAY, detail=f"{what}: no reply ({type(error).__name__})") from None
    except (AuthlibBaseError, JoseError) as error:
        raise _failure(what, error) from None
    except (ValueError, TypeError, KeyError, AttributeError, httpx2.InvalidURL) as error:
        raise ReplyLost(Why.BAD_REPLY, "malformed", f"{what}: unreadable ({type(error).__name__})") from None


def _failure(what: str, error: AuthlibBaseError | JoseError) -> SignOnError:
    code = error_code(error.error)
    if type(error) is not OAuthError:
        # authlib has refused what the provider sent.
        claim = getattr(error.__cause__, "claim", None)
        fact = f"{code}: {claim}" if claim else code
        return SignOnError(Why.BAD_REPLY, fact, f"{what}: {fact}")
    if code in _REFUSALS:
        return GrantRefused(Why.DENIED, code, f"{what}: {code}")
    return SignOnError(Why.PROVIDER_AWAY if code in _BUSY else Why.MISCONFIGURED, code, f"{what}: {code}")
