"""An OAuth client that writes each request itself, and a site on loopback that serves clients' metadata documents."""

import base64
import datetime
import hashlib
import secrets
import socket
import ssl
import sys
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

from aiohttp import web
from aiohttp.abc import AbstractResolver
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from harness.people import Person
from harness.processes import Askrelay, free_port

CALLBACK = "https://host.test/callback"
SITE = "clients.test"


def with_oauth(server, public_url=None, site=None):
    """Turns OAuth on in a server that has not started. With `site`, it finds every metadata document there."""
    server.env |= {"ASKRELAY_OAUTH": "1", "ASKRELAY_PUBLIC_URL": public_url or server.url}
    if site:
        server.env["PYTHONPATH"] = str(Path(__file__).parents[1])
        server.command[:1] = [sys.executable, "-m", "harness.oauth_server", str(site.port), str(site.certificate)]
    return server


def oauth_server(folder, site=None, **settings):
    return with_oauth(Askrelay(folder, "serve", "--no-open", **settings), site=site)


def query_of(url):
    return dict(parse_qsl(urlsplit(url).query))


async def allow(person, authorization_url):
    """Does what the consent page does when its person allows, and returns the address to which it then goes."""
    path = f"/oauth/consent?{urlsplit(authorization_url).query}"
    reply = await person.request("POST", path, {"person": (await person.get(path))["person"]})
    assert reply.status == 200, reply
    return reply.body["url"]


class OAuthHost:
    def __init__(self, server, http, client_id=None):
        self.stranger, self.client_id, self.client_secret = Person(server.url, http), client_id, None
        self.resource, self.verifier = f"{server.env['ASKRELAY_PUBLIC_URL']}/mcp", secrets.token_urlsafe(48)
        self.redirect = CALLBACK

    async def register(self, name="Test host", redirect=CALLBACK, method="none"):
        metadata = {"client_name": name, "redirect_uris": [redirect], "token_endpoint_auth_method": method}
        reply = await self.stranger.request("POST", "/oauth/register", metadata)
        assert reply.status == 201, reply
        self.client_id, self.client_secret = reply.body["client_id"], reply.body.get("client_secret")
        self.redirect = redirect
        return self

    def query(self, **changes):
        """Returns the query of an authorization request. A value of None leaves its field out."""
        challenge = base64.urlsafe_b64encode(hashlib.sha256(self.verifier.encode()).digest()).decode().rstrip("=")
        fields = {
            "response_type": "code",
            "client_id": self.client_id,
            "redirect_uri": self.redirect,
            "code_challenge": challenge,
            "code_challenge_method": "S256",
            "state": "a b&c",
            "resource": self.resource,
        }
        return urlencode({name: value for name, value in (fields | changes).items() if value is not None}, doseq=True)

    async def code(self, person, **changes):
        return query_of(await allow(person, f"?{self.query(**changes)}"))["code"]

    async def post(self, path, headers=None, **fields):
        form = {"client_id": self.client_id, "client_secret": self.client_secret} | fields
        return await self.stranger.request("POST", path, headers=headers, data={k: v for k, v in form.items() if v})

    async def exchange(self, code, **changes):
        fields = {"code": code, "code_verifier": self.verifier, "redirect_uri": self.redirect}
        return await self.post("/oauth/token", grant_type="authorization_code", **fields | changes)

    async def refresh(self, tokens, **more):
        return await self.post(
            "/oauth/token", grant_type="refresh_token", refresh_token=tokens["refresh_token"], **more
        )

    async def tokens(self, person):
        reply = await self.exchange(await self.code(person), resource=self.resource)
        assert reply.status == 200, reply
        return reply.body

    async def works(self, tokens):
        """Says whether the access token is accepted."""
        headers = {"Authorization": f"Bearer {tokens['access_token']}"}
        status = (await self.stranger.request("GET", "/v1/questions", headers=headers)).status
        assert status in (200, 401)
        return status == 200


class LoopbackResolver(AbstractResolver):
    """Resolves every name to one port on loopback, and asks no name server."""

    def __init__(self, port):
        self.port = port

    async def resolve(self, host, port=0, family=socket.AF_INET):
        found = {"hostname": host, "host": "127.0.0.1", "port": self.port, "family": socket.AF_INET}
        return [found | {"proto": 0, "flags": socket.AI_NUMERICHOST}]

    async def close(self):
        pass


class DocumentSite:
    """Stands in for https://clients.test. `replies` has the handler of each path, and `asked` the paths requested."""

    def __init__(self, folder, *other_names):
        self._names = [SITE, *other_names]
        self.port, self.certificate, self.replies, self.asked = free_port(), folder / "site.pem", {}, []

    def publish(self, redirects=(CALLBACK,), at=None, **fields):
        """Serves a new document, `at` an address or else at a new one, and returns its address."""

        async def reply(_):
            document = {"client_id": url, "client_name": "Published host", "redirect_uris": list(redirects)}
            return web.json_response(document | fields)

        url = self.serve(reply, at)
        return url

    def serve(self, handler, at=None):
        url = at or f"https://{SITE}/{secrets.token_hex(4)}.json"
        self.replies[urlsplit(url).path] = handler
        return url

    async def __aenter__(self):
        async def handle(request):
            self.asked.append(request.path)
            return await self.replies[request.path](request)

        _write_certificate(self.certificate, self._names)
        tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        tls.load_cert_chain(self.certificate)
        self._runner = web.ServerRunner(web.Server(handle, handler_cancellation=True), shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port, ssl_context=tls).start()
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()


def _write_certificate(path, names):
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string(f"CN={SITE}")
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    certificate = builder.add_extension(x509.SubjectAlternativeName(map(x509.DNSName, names)), critical=False)
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(certificate.sign(key, hashes.SHA256()).public_bytes(pem) + private)
