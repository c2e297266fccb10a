"""Where a request comes from."""

from typing import Literal

from starlette.datastructures import Headers
from starlette.requests import HTTPConnection

from askrelay_client.addresses import host_of as host_of
from askrelay_client.addresses import is_loopback as is_loopback
from askrelay_core.errors import ForeignOrigin


def require_own_origin(headers: Headers, public_url: str) -> None:
    """Refuses a request made by another site's page. Programs send no Origin, and pass."""
    origin = headers.get("origin")
    if origin is None:
        # A browser sends no Origin with an image or a link, but says here where they come from.
        own = headers.get("sec-fetch-site", "none") in ("none", "same-origin")
    else:
        # Either scheme, since a proxy in front may have ended TLS.
        host = headers.get("host", "").lower()
        own = bool(origin) and origin.lower() in (public_url, f"http://{host}", f"https://{host}")
    if not own:
        raise ForeignOrigin


def app_origin(request: HTTPConnection, public_url: str) -> str:
    """Returns the address at which the browser has the app open. Call `require_own_origin` first."""
    host = request.headers.get("host", "")
    # The scheme is a forwarded one only if the peer is a trusted proxy.
    scheme = "https" if public_url == f"https://{host}" else request.scope["scheme"]
    # A host name has at most 253 characters.
    return (request.headers.get("origin") or f"{scheme}://{host}")[:270]


def phone_problem(address: str) -> Literal["loopback", "plain_http"] | None:
    """Returns why a phone cannot use this address, if so: it cannot reach it, or cannot install or get pushes."""
    if is_loopback(host_of(address)):
        return "loopback"
    return None if address.startswith("https:") else "plain_http"
