"""The routes that a host calls by itself: discovery, registration, tokens and revocation. None reads a cookie."""

from typing import Any
from urllib.parse import parse_qsl, urlencode

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.responses import JSONResponse
from mcp.server.auth.handlers.register import RegistrationHandler
from mcp.server.auth.handlers.token import TokenHandler
from mcp.server.auth.middleware.client_auth import AuthenticationError, ClientAuthenticator
from mcp.server.auth.settings import ClientRegistrationOptions
from starlette.types import Message

from askrelay_core import errors, views
from askrelay_core.http.api import new_api, new_router
from askrelay_core.http.bodies import read_body
from askrelay_core.settings import Settings
from askrelay_core.store import Store
from askrelay_realtime.oauth.addresses import require_own_resources
from askrelay_realtime.oauth.clients import Clients
from askrelay_realtime.oauth.consent import consent_routes
from askrelay_realtime.oauth.documents import Documents
from askrelay_realtime.oauth.provider import Provider
from askrelay_realtime.oauth.refusals import OAuthRefusal
from askrelay_realtime.refusals import refusal_response
from askrelay_realtime.sessions import Sessions

MOST_BODY_BYTES = 16 * 1024
_FORM = "application/x-www-form-urlencoded"
_METHODS = ["none", "client_secret_post", "client_secret_basic"]


def oauth_api(store: Store, settings: Settings, sessions: Sessions) -> FastAPI:
    api, clients = new_api(), Clients(store, Documents())

    @api.exception_handler(errors.AskrelayError)
    async def refused(request: Request, error: errors.AskrelayError) -> Response:
        if request.url.path == "/oauth/consent":
            return await refusal_response(request, error)
        # A host forgets its tokens at `invalid_grant`, so an outage must not look like that.
        code = "temporarily_unavailable" if error.status >= 500 else "invalid_request"
        return _error(code, error.message, error.status)

    @api.exception_handler(OAuthRefusal)
    async def refused_by_oauth(request: Request, error: OAuthRefusal) -> Response:
        if request.url.path == "/oauth/consent":
            return JSONResponse(views.Error(error={"code": error.code, "message": error.message}), 400)
        return _error(error.code, error.message, 400)

    api.include_router(_discovery_routes(settings.public_url))
    api.include_router(_token_routes(Provider(store, clients, settings.public_url), settings.public_url))
    api.include_router(consent_routes(store, settings, sessions, clients))
    return api


def _discovery_routes(url: str) -> APIRouter:
    router = new_router()

    @router.get("/.well-known/oauth-protected-resource")
    @router.get("/.well-known/oauth-protected-resource/mcp")
    @router.get("/.well-known/oauth-protected-resource/mcp/")
    async def resource() -> dict[str, Any]:
        return {
            "resource": f"{url}/mcp",
            "resource_name": "askrelay",
            "authorization_servers": [url],
            "bearer_methods_supported": ["header"],
        }

    @router.get("/.well-known/oauth-authorization-server")
    @router.get("/.well-known/oauth-authorization-server/mcp")
    @router.get("/.well-known/oauth-authorization-server/mcp/")
    async def server() -> dict[str, Any]:
        return {
            "issuer": url,
            "authorization_endpoint": f"{url}/oauth/authorize",
            "token_endpoint": f"{url}/oauth/token",
            "registration_endpoint": f"{url}/oauth/register",
            "revocation_endpoint": f"{url}/oauth/revoke",
            "response_types_supported": ["code"],
            "response_modes_supported": ["query"],
            "grant_types_supported": ["authorization_code", "refresh_token"],
            "code_challenge_methods_supported": ["S256"],
            "token_endpoint_auth_methods_supported": _METHODS,
            "revocation_endpoint_auth_methods_supported": _METHODS,
            "client_id_metadata_document_supported": True,
            "authorization_response_iss_parameter_supported": True,
        }

    return router


def _token_routes(provider: Provider, public_url: str) -> APIRouter:
    # The SDK's protocol has more methods, for handlers that are not used here.
    for_sdk: Any = provider
    router, authenticator = new_router(), ClientAuthenticator(for_sdk)
    registrations = RegistrationHandler(for_sdk, ClientRegistrationOptions(enabled=True))
    tokens = TokenHandler(for_sdk, authenticator)

    @router.post("/oauth/register")
    async def register(request: Request) -> Response:
        return await registrations.handle(_with_body(request, await read_body(request, MOST_BODY_BYTES)))

    @router.post("/oauth/token")
    async def token(request: Request) -> Response:
        form = await _read_form(request)
        require_own_resources([value for name, value in form if name == "resource"], public_url)
        # A grant can do one thing, so there are no scopes, and any that a host is set to ask for are ignored.
        fields = [(name, value) for name, value in form if name != "scope"]
        response: Response = await tokens.handle(_with_body(request, urlencode(fields).encode()))
        return response

    @router.post("/oauth/revoke")
    async def revoke(request: Request) -> Response:
        form = dict(await _read_form(request))
        try:
            client = await authenticator.authenticate_request(_with_body(request, urlencode(form).encode()))
        except AuthenticationError as error:
            return _error("invalid_client", error.message, 401)
        if "token" not in form:
            raise OAuthRefusal("`token` is required.")
        await provider.revoke(client, form["token"])
        return Response()

    return router


async def _read_form(request: Request) -> list[tuple[str, str]]:
    if request.headers.get("content-type", "").partition(";")[0].strip() != _FORM:
        raise OAuthRefusal(f"The body must be sent as {_FORM}.")
    try:
        return parse_qsl((await read_body(request, MOST_BODY_BYTES)).decode(), max_num_fields=50)
    except ValueError:
        raise OAuthRefusal("The body must be a form in UTF-8, of at most 50 fields.") from None


def _with_body(request: Request, body: bytes) -> Request:
    """Returns the request for one of the SDK's handlers, which would read a body of any size."""

    async def receive() -> Message:
        return {"type": "http.request", "body": body, "more_body": False}

    return Request(request.scope, receive)


def _error(code: str, description: str, status: int) -> Response:
    return JSONResponse({"error": code, "error_description": description}, status)
