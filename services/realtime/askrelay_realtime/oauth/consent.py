"""The consent page, and the two routes that it calls with the query that the host gave it.

Nothing is fetched or stored for someone who is not signed in. An error is shown and never redirected, since anyone can
register an address to return to.
"""

import re
from dataclasses import dataclass

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse
from mcp.server.auth.errors import stringify_pydantic_error
from mcp.server.auth.handlers.authorize import AuthorizationRequest
from mcp.server.auth.provider import construct_redirect_uri
from pydantic import AnyUrl, TypeAdapter, ValidationError

from askrelay_core import views
from askrelay_core.http.api import new_router
from askrelay_core.http.bodies import read_object
from askrelay_core.settings import Settings
from askrelay_core.store import Store
from askrelay_realtime.oauth.addresses import require_own_resources, site_of
from askrelay_realtime.oauth.clients import Client, Clients
from askrelay_realtime.oauth.refusals import OAuthRefusal, OtherPerson
from askrelay_realtime.sessions import Sessions
from askrelay_realtime.static import built_page


@dataclass(frozen=True, slots=True)
class StoredRequest:
    """What the exchange of a code is checked against."""

    client_id: str
    code_challenge: str
    redirect_uri: AnyUrl
    names_redirect: bool


STORED_REQUEST = TypeAdapter(StoredRequest)


def consent_routes(store: Store, settings: Settings, sessions: Sessions, clients: Clients) -> APIRouter:
    router, page = new_router(), built_page("consent.html")

    async def read(request: Request) -> tuple[AuthorizationRequest, Client, AnyUrl]:
        asked = _parse(request)
        require_own_resources(request.query_params.getlist("resource"), settings.public_url)
        client = await clients.find(asked.client_id)
        return asked, client, client.redirect(asked.redirect_uri)

    def reply_at(redirect: AnyUrl, asked: AuthorizationRequest, **fields: str) -> str:
        return construct_redirect_uri(str(redirect), **fields, state=asked.state, iss=settings.public_url)

    @router.get("/oauth/authorize")
    async def show() -> Response:
        # A host that opens this in a pop-up loses sight of it under the app's stricter policy.
        return HTMLResponse(page, headers={"Cross-Origin-Opener-Policy": "unsafe-none"})

    @router.get("/oauth/consent")
    async def describe(request: Request, response: Response) -> views.Consent:
        device = await sessions.device(request, response)
        asked, client, redirect = await read(request)
        return {
            "person": device.person.name,
            "client": client.name,
            "publisher": client.publisher,
            "site": site_of(redirect),
            "redirectUri": str(redirect),
            "denyUrl": reply_at(redirect, asked, error="access_denied"),
        }

    @router.post("/oauth/consent")
    async def allow(request: Request, response: Response) -> views.Consented:
        await sessions.device(request, response)
        asked, client, redirect = await read(request)
        body = await read_object(request)
        # The fetch and the body take time, in which the device may be signed out.
        device = await sessions.device(request, response)
        # Another tab may have signed in as somebody else since the page was shown.
        if body.get("person") != device.person.name:
            raise OtherPerson
        stored = StoredRequest(client.id, asked.code_challenge, redirect, asked.redirect_uri is not None)
        code = await store.grants.consent(
            device,
            STORED_REQUEST.dump_json(stored).decode(),
            client=client.identity(redirect),
            name=client.name or client.publisher or "",
            site=site_of(redirect),
        )
        return {"url": reply_at(redirect, asked, code=code)}

    return router


def _parse(request: Request) -> AuthorizationRequest:
    query = request.query_params
    for name in AuthorizationRequest.model_fields.keys() - {"resource"}:
        if len(query.getlist(name)) > 1:
            raise OAuthRefusal(f"`{name}` is given twice.")
    try:
        asked = AuthorizationRequest.model_validate({name: value for name, value in query.items() if value})
    except ValidationError as error:
        raise OAuthRefusal(stringify_pydantic_error(error)) from None
    # With no method PKCE means `plain`, which the SDK's model would take for S256.
    if not (query.get("code_challenge_method") and re.fullmatch(r"[\w-]{43}", asked.code_challenge, re.ASCII)):
        raise OAuthRefusal("PKCE is required: send `code_challenge_method=S256` and its `code_challenge`.")
    return asked
