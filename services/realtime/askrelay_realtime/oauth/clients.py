"""OAuth clients: those that register, and those whose id is the address of a metadata document.

Registering stores nothing. The client's id is what it registered, signed, so strangers cannot fill the store, and no
registration lapses under a host that has remembered it.
"""

import secrets
from dataclasses import dataclass

from mcp.server.auth.errors import stringify_pydantic_error
from mcp.server.auth.provider import RegistrationError
from mcp.shared.auth import OAuthClientInformationFull
from pydantic import AnyUrl, ValidationError

from askrelay_core.identity import digest, display_name
from askrelay_core.signing import sign, verify
from askrelay_core.store import Store
from askrelay_realtime.oauth.addresses import redirect_fault, same_redirect, site_of
from askrelay_realtime.oauth.documents import Documents
from askrelay_realtime.oauth.refusals import BadMetadata, UnknownClient, UnknownRedirect

MOST_REDIRECTS = 10
# The id has to fit in a URL, and in the cookie that carries that URL through a sign-in.
MOST_REDIRECT_CHARACTERS = 600


class _Document(OAuthClientInformationFull):
    token_endpoint_auth_methods_supported: list[str] | None = None


@dataclass(frozen=True, slots=True)
class Client:
    id: str
    # Its own words, which nobody has checked.
    name: str | None
    redirects: list[AnyUrl]
    # The host of its metadata document, if it has one.
    publisher: str | None = None

    def redirect(self, wanted: AnyUrl | None) -> AnyUrl:
        """Returns where to send the browser. Raises UnknownRedirect unless the client has registered that."""
        if wanted is None and len(self.redirects) == 1:
            return self.redirects[0]
        if wanted is None or not any(same_redirect(each, wanted) for each in self.redirects):
            raise UnknownRedirect
        return wanted

    def identity(self, redirect: AnyUrl) -> str:
        """Returns what makes two consents be for the same client. Hosts register again, and get a new id each time."""
        return f"{site_of(redirect)} document {self.id}" if self.publisher else f"{site_of(redirect)} name {self.name}"


def is_document(client_id: str) -> bool:
    return "://" in client_id


class Clients:
    def __init__(self, store: Store, documents: Documents) -> None:
        self._store = store
        self._documents = documents

    def register(self, info: OAuthClientInformationFull) -> None:
        """Replaces the random id and secret that the SDK has given a new client."""
        redirects = info.redirect_uris or []
        if not 1 <= len(redirects) <= MOST_REDIRECTS or len("".join(map(str, redirects))) > MOST_REDIRECT_CHARACTERS:
            limit = f"1 to {MOST_REDIRECTS} addresses, of {MOST_REDIRECT_CHARACTERS} characters in all"
            raise RegistrationError("invalid_redirect_uri", f"`redirect_uris` must have {limit}.")
        for uri in redirects:
            if fault := redirect_fault(uri):
                raise RegistrationError("invalid_redirect_uri", f"{uri} {fault}.")
        info.client_name = display_name(info.client_name)
        fields = [info.client_name, list(map(str, redirects)), info.token_endpoint_auth_method, secrets.token_hex(8)]
        info.client_id = sign(self._key, "client", fields)
        info.client_secret = info.client_secret and self._secret_of(info.client_id)

    def credentials(self, client_id: str) -> OAuthClientInformationFull | None:
        """Returns how a client authenticates. No document is fetched, since anyone may call the token endpoint."""
        if is_document(client_id):
            return OAuthClientInformationFull(client_id=client_id, token_endpoint_auth_method="none")
        if not (fields := verify(self._key, "client", client_id)):
            return None
        method = fields[2]
        secret = None if method == "none" else self._secret_of(client_id)
        return OAuthClientInformationFull(client_id=client_id, client_secret=secret, token_endpoint_auth_method=method)

    async def find(self, client_id: str) -> Client:
        if is_document(client_id):
            document = await self._documents.get(client_id)
            try:
                return _described_by(document, client_id)
            except BadMetadata:
                # Its author should see a correction work at once.
                self._documents.forget(client_id)
                raise
        if not (fields := verify(self._key, "client", client_id)):
            raise UnknownClient
        return Client(client_id, fields[0], list(map(AnyUrl, fields[1])))

    def _secret_of(self, client_id: str) -> str:
        return digest(sign(self._key, f"client secret {client_id}", []))

    @property
    def _key(self) -> str:
        return self._store.installation.signing_key


def _described_by(text: bytes, client_id: str) -> Client:
    try:
        document = _Document.model_validate_json(text)
    except ValidationError as error:
        raise BadMetadata(f"The client's metadata document is not valid: {stringify_pydantic_error(error)}") from None
    if document.client_id != client_id:
        raise BadMetadata("The client's metadata document has a `client_id` that is not its own address.")
    methods = [document.token_endpoint_auth_method or "none", *(document.token_endpoint_auth_methods_supported or [])]
    if "none" not in methods or document.client_secret:
        raise BadMetadata("The client's metadata document must allow the authentication method `none`, with no secret.")
    redirects = [uri for uri in document.redirect_uris or [] if not redirect_fault(uri)]
    return Client(client_id, display_name(document.client_name), redirects, AnyUrl(client_id).host)
