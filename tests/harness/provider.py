"""A small OpenID provider that can be told to misbehave. tests/slow/test_sign_on.py uses a certified one."""

import base64
import hashlib
import secrets
import time
from urllib.parse import parse_qsl, urlsplit

from aiohttp import web
from joserfc import jwt
from joserfc.jwk import ECKey

from harness.processes import free_port

CLIENT_ID, CLIENT_SECRET = "askrelay-client", "the-client-secret"


def new_key():
    return ECKey.generate_key(auto_kid=True)


class StandInProvider:
    """It rotates refresh tokens, and accepts each only once."""

    async def __aenter__(self):
        self.issuer = f"http://127.0.0.1:{free_port()}"
        self.key = new_key()
        # Each subject's claims. One that is deleted here is refused.
        self.accounts = {}
        self.metadata, self.userinfo = {}, {}
        # Replaces a reply, by its path: a status, or a status and a JSON body.
        self.faults = {}
        self.gives_refresh_tokens = self.refreshes_id_tokens = True
        self.loses_replies = False
        self.sign = lambda claims: jwt.encode({"alg": "ES256", "kid": self.key.kid}, claims, self.key)
        self.grants, self.issued = [], []
        self._codes, self._access, self._refresh = {}, {}, {}
        self._runner = web.ServerRunner(web.Server(self._serve), shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", urlsplit(self.issuer).port).start()
        return self

    async def __aexit__(self, *_):
        await self.stop()

    async def stop(self):
        await self._runner.cleanup()

    @property
    def settings(self):
        return {"oidc_issuer": self.issuer, "oidc_client_id": CLIENT_ID, "oidc_client_secret": CLIENT_SECRET}

    def add(self, subject, **claims):
        self.accounts[subject] = {"email": f"{subject}@example.com", "email_verified": True} | claims

    def authorize(self, url, subject):
        """Does what a person does at the provider, and returns the query with which the browser is sent back."""
        asked, code = dict(parse_qsl(urlsplit(url).query)), secrets.token_hex(8)
        self._codes[code] = subject, asked
        return {"code": code, "state": asked["state"]}

    async def _serve(self, request):
        if fault := self.faults.get(request.path):
            status, body = fault if isinstance(fault, tuple) else (fault, None)
            return web.json_response(body, status=status) if body else web.Response(status=status, text="<p>Sorry")
        if request.path == "/token":
            return await self._token(request)
        if request.path == "/keys":
            return web.json_response({"keys": [self.key.as_dict(private=False)]})
        if request.path == "/userinfo":
            subject = self._access[request.headers["Authorization"].removeprefix("Bearer ")]
            return web.json_response({"sub": subject} | self.userinfo)
        paths = {"authorization_endpoint": "auth", "token_endpoint": "token", "userinfo_endpoint": "userinfo"}
        metadata = {name: f"{self.issuer}/{path}" for name, path in (paths | {"jwks_uri": "keys"}).items()}
        metadata |= {"issuer": self.issuer, "id_token_signing_alg_values_supported": ["ES256", "HS256", "none"]}
        return web.json_response(metadata | self.metadata)

    async def _token(self, request):
        form = await request.post()
        self.grants.append(form["grant_type"])
        if base64.b64decode(request.headers["Authorization"][6:]).decode() != f"{CLIENT_ID}:{CLIENT_SECRET}":
            return web.json_response({"error": "invalid_client"}, status=401)
        if form["grant_type"] == "refresh_token":
            subject, asked = self._refresh.pop(form["refresh_token"], None), {}
        else:
            subject, asked = self._codes.pop(form["code"], (None, {}))
            challenge = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest())
            if (asked.get("code_challenge"), asked.get("redirect_uri")) != (
                challenge.decode()[:-1],
                form["redirect_uri"],
            ):
                subject = None
        if subject not in self.accounts:
            return web.json_response({"error": "invalid_grant"}, status=400)
        tokens = {"access_token": secrets.token_hex(16)}
        self._access[tokens["access_token"]] = subject
        if self.gives_refresh_tokens:
            tokens["refresh_token"] = secrets.token_hex(16)
            self._refresh[tokens["refresh_token"]] = subject
        if asked or self.refreshes_id_tokens:
            now = int(time.time())
            claims = {"iss": self.issuer, "sub": subject, "aud": CLIENT_ID, "iat": now, "exp": now + 300}
            claims |= ({"nonce": asked["nonce"]} if asked else {}) | self.accounts[subject]
            tokens["id_token"] = self.sign({name: value for name, value in claims.items() if value is not None})
        self.issued += tokens.values()
        return web.Response(status=504) if self.loses_replies else web.json_response(tokens | {"token_type": "Bearer"})
