"""The two ways in which a host reaches askrelay: over HTTP, or through the stdio bridge, which it starts itself."""

import os
import sys
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

import platformdirs
import structlog

from askrelay.local import instance
from askrelay.local.data_dir import LocalToken
from askrelay.local.store_access import with_store
from askrelay_client.addresses import is_on_this_machine
from askrelay_core.errors import SetupError
from askrelay_core.settings import Settings, variable

log = structlog.get_logger()

HOLD_SECONDS = 8 * 60 * 60
# A host that gives up withdraws the question, so the hold has to end first.
TIMEOUT_SECONDS = HOLD_SECONDS + 60


@dataclass(frozen=True, slots=True)
class HttpTransport:
    address: str
    token: str
    # The `sys.platform` of the computer on which the host runs.
    platform: str = field(default_factory=lambda: sys.platform)

    def url(self, path: str = "/mcp", *, long_hold: bool) -> str:
        return self.address + path + (f"?hold={HOLD_SECONDS}" if long_hold else "")

    @property
    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.token}"}


@dataclass(frozen=True, slots=True)
class StdioTransport:
    words: list[str]
    # This is empty for the token `local`, which the bridge reads from the data folder.
    token: str
    platform: str = field(default_factory=lambda: sys.platform)

    @property
    def env(self) -> dict[str, str]:
        return {variable("token"): self.token} if self.token else {}

    def command(self, *, long_hold: bool) -> list[str]:
        return self.words + (["--hold", str(HOLD_SECONDS)] if long_hold else [])


Transport = HttpTransport | StdioTransport


def server_entry(transport: Transport, *, long_hold: bool) -> dict[str, object]:
    """Returns the fields that most hosts' files share. Use `long_hold` only with a timeout of TIMEOUT_SECONDS."""
    if isinstance(transport, HttpTransport):
        return {"url": transport.url(long_hold=long_hold), "headers": transport.headers}
    program, *arguments = transport.command(long_hold=long_hold)
    return {"command": program, "args": arguments, **({"env": transport.env} if transport.env else {})}


def is_deployed(settings: Settings) -> bool:
    """Says whether the server runs apart from its hosts: at a URL, under compose or in a cluster."""
    return bool(settings.url or settings.redis_url)


def address(settings: Settings) -> str:
    return settings.url or (settings.redis_url and settings.public_url) or instance.local_address(settings)


def may_be_another_installation(settings: Settings) -> bool:
    """Says whether the server's address might belong to another installation than this one."""
    server = address(settings)
    return server != settings.public_url and not (is_on_this_machine(server) and urlsplit(server).port == settings.port)


def over_http(settings: Settings) -> HttpTransport:
    return HttpTransport(address(settings), settings.token or _local_secret(settings))


def _local_secret(settings: Settings) -> str:
    """Returns the secret of `local`, checked in the store if possible, since it may have been rotated or revoked."""
    token = LocalToken(settings)
    saved, running = token.read(), instance.find(settings.data_dir)
    has_store = bool(settings.redis_url) or sys.platform != "win32"
    has_run = bool(saved or running or settings.redis_url)
    if saved and (not has_store or (running and running.store not in ("", instance.store_fingerprint(settings)))):
        return saved
    if not has_store or (
        not has_run and settings.url and not is_on_this_machine(settings.url) and may_be_another_installation(settings)
    ):
        raise SetupError("Set ASKRELAY_TOKEN to what `askrelay token create NAME` prints on the server's machine.")
    try:
        return with_store(settings, token.register)
    except SetupError as error:
        if not saved:
            raise
        log.warning(f"The `local` token could not be checked. {error.message}")
        return saved


def over_stdio(settings: Settings) -> StdioTransport:
    if is_deployed(settings):
        server = over_http(settings)
        return StdioTransport([*_program(), "stdio", "--url", server.address], server.token)
    if sys.platform == "win32":
        raise SetupError(
            "Windows runs no local askrelay. Start one under WSL 2 or compose, then give its address with --url "
            "and a token in ASKRELAY_TOKEN."
        )
    # A host may not pass XDG_DATA_HOME on, and the bridge would then start a second server in another folder.
    usual = platformdirs.user_data_path("askrelay", appauthor=False).resolve()
    is_usual = settings.data_dir == usual and not os.environ.get("XDG_DATA_HOME")
    folder = [] if is_usual else ["--data-dir", str(settings.data_dir)]
    return StdioTransport([*_program(), "stdio", *folder], settings.token)


def _program() -> list[str]:
    """Returns the command that runs askrelay, by its full path, since a desktop host lacks a shell's PATH.

    A symbolic link such as ~/.local/bin/askrelay is not resolved, since the link survives upgrades.
    """
    started_as = Path(sys.argv[0]).absolute()
    script = started_as.with_suffix(".exe") if sys.platform == "win32" else started_as
    if script.stem == "askrelay" and script.is_file():
        return [str(script)]
    # Hosts start it in a project's folder, which -P keeps off the import path.
    return [sys.executable, "-P", "-m", "askrelay"]
