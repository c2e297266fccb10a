"""Reads a server's address, and tells whether it is on this machine."""

import ipaddress
import re
from urllib.parse import urlsplit


def origin_of(url: str) -> str:
    """Returns a server's address as a browser writes it in `Origin`. An empty one stays empty. Raises ValueError."""
    if not url.strip():
        return ""
    parts = urlsplit(url.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname or re.search(r"[\s@]", parts.netloc):
        raise ValueError(f"{url!r} is not an address such as https://ask.example.com")
    if parts.path.rstrip("/") not in ("", "/mcp") or parts.query or parts.fragment:
        raise ValueError(f"{url!r} has a path, but askrelay is served at the root of a host name")
    host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname.encode("idna").decode()
    usual_port = parts.port in (None, 443 if parts.scheme == "https" else 80)
    return f"{parts.scheme}://{host}" + ("" if usual_port else f":{parts.port}")


def host_of(url: str) -> str | None:
    try:
        return urlsplit(url).hostname
    except ValueError:
        return None


def is_loopback(host: str | None) -> bool:
    try:
        address = ipaddress.ip_address(host or "")
    except ValueError:
        return host == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def is_on_this_machine(url: str) -> bool:
    host = (host_of(url) or "").removesuffix(".")
    return is_loopback(host) or host in ("0.0.0.0", "::") or host.endswith(".localhost")
