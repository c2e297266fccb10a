"""Decides which server a request goes to, with which token, and whether through a proxy."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import httpx2

from askrelay_client import __version__
from askrelay_client.addresses import is_on_this_machine
from askrelay_client.local_server import RunningServer, find_running, read_local_token
from askrelay_client.outcomes import Refused
from askrelay_client.settings import ClientSettings


@dataclass(frozen=True, slots=True)
class Target:
    url: str
    token: str | None = field(repr=False)
    # The server is on this machine, so no proxy may be used.
    direct: bool
    agent: str | None = None
    # The token is that of the data folder, and not one that the user gave.
    is_local: bool = False

    @property
    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.token}"} if self.token else {}

    @property
    def has_tls(self) -> bool:
        return self.url.startswith("https:")

    @property
    def token_problem(self) -> str:
        """Explains why the server replied 401."""
        if self.is_local:
            return "The data folder's local.token is missing, damaged or out of date."
        return f"askrelay at {self.url} {'does not know this' if self.token else 'needs a'} token."

    @property
    def token_remedy(self) -> str:
        if self.is_local:
            return "Run `askrelay stop`: the server mends it when it next starts."
        return "Run `askrelay token create NAME` on its machine, and put the result in ASKRELAY_TOKEN."


def find_target(settings: ClientSettings) -> Target | None:
    """Returns the server that the settings name, or None if that is the local server and it is not running."""
    if settings.url and settings.token:
        return Target(settings.url, settings.token, is_on_this_machine(settings.url))
    running = find_running(settings.data_dir)
    if running and settings.url in ("", *_addresses_of(running)):
        return local_target(settings, running)
    if settings.url or settings.token:
        url = settings.url or f"http://localhost:{settings.port}"
        return Target(url, settings.token or None, is_on_this_machine(url))
    return None


def local_target(settings: ClientSettings, running: RunningServer) -> Target:
    if settings.token:
        return Target(running.address, settings.token, direct=True)
    # All scripts share the token `local`, so the working folder names the agent. That tells them and their keys apart.
    return Target(
        running.address, read_local_token(settings.data_dir), direct=True, agent=_working_folder(), is_local=True
    )


def http_client(*, direct: bool, tls: bool = True) -> httpx2.AsyncClient:
    """Without `tls`, a direct client does not load the certificates, which takes a tenth of a command's time."""
    # With None, unlike False, a connection that did use TLS would load them and be verified.
    verify: Any = tls or None
    # Each held call has a connection of its own.
    limits = httpx2.Limits(max_connections=None)
    try:
        return httpx2.AsyncClient(
            headers={"User-Agent": f"askrelay/{__version__}"},
            limits=limits,
            # Given a transport, httpx2 ignores the proxy variables, and still reads SSL_CERT_FILE.
            transport=httpx2.AsyncHTTPTransport(verify, limits=limits) if direct else None,
        )
    except OSError as error:
        raise Refused(f"The certificates cannot be read ({error}). Check SSL_CERT_FILE.", "setup") from None
    except (ImportError, ValueError, httpx2.InvalidURL):
        # The library's own message is left out, since it may contain the proxy's password.
        raise Refused(
            "The proxy variables cannot be used. "
            "Give HTTPS_PROXY, HTTP_PROXY or ALL_PROXY an http:// address, or unset them for askrelay.",
            "setup",
        ) from None


def _addresses_of(running: RunningServer) -> list[str]:
    loopback = [f"http://{host}:{running.port}" for host in ("localhost", "127.0.0.1", "[::1]")]
    return [running.public_url, *(loopback if running.address in loopback else [running.address])]


def _working_folder() -> str | None:
    with suppress(FileNotFoundError):
        # A name that is not UTF-8 loses those bytes. The server cleans the rest.
        return Path.cwd().name.encode(errors="ignore").decode() or None
    return None
