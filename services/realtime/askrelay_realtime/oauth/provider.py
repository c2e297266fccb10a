"""What the MCP SDK's handlers for registration and tokens call. They parse, authenticate the client and check PKCE."""

import math
import secrets

from mcp.server.auth.provider import AuthorizationCode, RefreshToken, TokenError
from mcp.shared.auth import OAuthClientInformationFull as ClientInfo
from mcp.shared.auth import OAuthToken

from askrelay_core.access_tokens import new_access_token, read_access_token
from askrelay_core.identity import digest
from askrelay_core.signing import sign, verify
from askrelay_core.store import Store
from askrelay_core.store.grants import ACCESS_SECONDS
from askrelay_realtime.oauth.clients import Clients
from askrelay_realtime.oauth.consent import STORED_REQUEST

_REFUSALS = {
    "missing": "This was revoked, or has lapsed. Authorize again.",
    "raced": "This refresh token was used a moment ago. Use the one that replaced it.",
    "reused": "This was already used, so the tokens that came from it are now revoked. Authorize again.",
}


class _Refresh(RefreshToken):
    # Only refresh tokens have the seed, so neither an access token nor a copy of the store is enough to make one.
    seed: str
    generation: int


class Provider:
    def __init__(self, store: Store, clients: Clients, public_url: str) -> None:
        self._store = store
        self._clients = clients
        self._public_url = public_url

    async def register_client(self, info: ClientInfo) -> None:
        self._clients.register(info)

    async def get_client(self, client_id: str) -> ClientInfo | None:
        return self._clients.credentials(client_id)

    async def load_authorization_code(self, _: ClientInfo, code: str) -> AuthorizationCode | None:
        stored = await self._store.grants.request_of(code)
        if stored is None:
            return None
        request = STORED_REQUEST.validate_json(stored)
        return AuthorizationCode(
            code=code,
            scopes=[],
            # The store expires a code, by its own clock.
            expires_at=math.inf,
            client_id=request.client_id,
            code_challenge=request.code_challenge,
            redirect_uri=request.redirect_uri,
            redirect_uri_provided_explicitly=request.names_redirect,
        )

    async def exchange_authorization_code(self, client: ClientInfo, code: AuthorizationCode) -> OAuthToken:
        seed = secrets.token_urlsafe(24)
        tokens = self._tokens(client, seed, 1)
        reply = await self._store.grants.redeem(code.code, client.client_id, _family(seed), tokens.access_token)
        return _unless_refused(reply.outcome, tokens)

    async def load_refresh_token(self, client: ClientInfo, token: str) -> _Refresh | None:
        fields = verify(self._store.installation.signing_key, self._binding(client), token)
        if fields is None:
            return None
        return _Refresh(token=token, client_id=client.client_id, scopes=[], seed=fields[0], generation=fields[1])

    async def exchange_refresh_token(self, client: ClientInfo, old: _Refresh, _: list[str]) -> OAuthToken:
        tokens = self._tokens(client, old.seed, old.generation + 1)
        reply = await self._store.grants.refresh(_family(old.seed), old.generation, tokens.access_token)
        return _unless_refused(reply.outcome, tokens)

    async def revoke(self, client: ClientInfo, token: str) -> None:
        """Ends the family of an access token or a refresh token. Any other text is no error (RFC 7009)."""
        if access := read_access_token(token):
            await self._store.grants.revoke(access.family, client.client_id)
        elif refresh := await self.load_refresh_token(client, token):
            await self._store.grants.revoke(_family(refresh.seed), client.client_id)

    def _tokens(self, client: ClientInfo, seed: str, generation: int) -> OAuthToken:
        return OAuthToken(
            access_token=new_access_token(self._public_url, _family(seed)),
            expires_in=ACCESS_SECONDS,
            refresh_token=sign(self._store.installation.signing_key, self._binding(client), [seed, generation]),
        )

    def _binding(self, client: ClientInfo) -> str:
        return f"refresh {self._public_url} {digest(client.client_id)}"


def _family(seed: str) -> str:
    return digest(seed)[:32]


def _unless_refused(outcome: str, tokens: OAuthToken) -> OAuthToken:
    if outcome != "ok":
        raise TokenError("invalid_grant", _REFUSALS[outcome])
    return tokens
