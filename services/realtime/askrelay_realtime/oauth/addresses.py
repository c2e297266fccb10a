"""The rules for the addresses in an OAuth request: where a client returns to, and which server it wants a token for."""

from urllib.parse import urlsplit

from pydantic import AnyUrl

from askrelay_client.addresses import is_loopback, origin_of
from askrelay_realtime.oauth.refusals import OtherResource

# A browser handles these itself. Any other scheme opens an installed program, as `cursor:` and `vscode:` do.
_BROWSERS_OWN = {"about", "blob", "data", "file", "filesystem", "ftp", "javascript", "vbscript", "view-source"}
_BROWSERS_OWN |= {"intent", "ws", "wss"}


def is_on_this_device(uri: AnyUrl) -> bool:
    return uri.scheme in ("http", "https") and is_loopback((uri.host or "").strip("[]"))


def redirect_fault(uri: AnyUrl) -> str | None:
    """Returns why a client may not return to this address, if so."""
    if uri.fragment is not None or uri.username or uri.password:
        return "has a fragment, a user or a password"
    if uri.scheme in _BROWSERS_OWN or (uri.scheme == "http" and not is_on_this_device(uri)):
        return "must be HTTPS, HTTP on loopback, or an app's own scheme"
    return None


def same_redirect(one: AnyUrl, other: AnyUrl) -> bool:
    """Compares exactly, but for the port on loopback, which a program picks when it runs (RFC 8252)."""

    def parts(uri: AnyUrl) -> tuple[object, ...]:
        return uri.scheme, uri.host, None if is_on_this_device(uri) else uri.port, uri.path or "/", uri.query

    return parts(one) == parts(other) and not redirect_fault(other)


def site_of(uri: AnyUrl) -> str:
    """Returns who gets what is sent to an address: a host in ASCII, `localhost`, or an app's scheme and a colon."""
    if is_on_this_device(uri):
        return "localhost"
    if uri.scheme != "https":
        return f"{uri.scheme}:"
    return f"{uri.host}" if uri.port == 443 else f"{uri.host}:{uri.port}"


def require_own_resources(resources: list[str], public_url: str) -> None:
    """Refuses a `resource` that is not this server. Hosts send the URL as it was typed, query included, or none."""
    for resource in filter(None, resources):
        try:
            is_own = origin_of(urlsplit(resource)._replace(query="").geturl()) == public_url
        except ValueError:
            is_own = False
        if not is_own:
            raise OtherResource(f"`resource` must be {public_url}/mcp. This server gives tokens for no other.")
