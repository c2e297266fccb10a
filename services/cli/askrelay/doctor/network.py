"""Checks the addresses that others use: the public URL, the VAPID subject and a remote server."""

import asyncio
import uuid
from collections.abc import Iterator
from contextlib import suppress

import httpx2

from askrelay.doctor.findings import Finding, fault, note, ok
from askrelay.doctor.websocket import check_websocket
from askrelay_client.addresses import is_on_this_machine
from askrelay_client.local_server import RunningServer
from askrelay_client.outcomes import Refused
from askrelay_client.target import Target, http_client
from askrelay_core.errors import SetupError
from askrelay_core.http.origins import phone_problem
from askrelay_core.push.subject import PROJECT_SUBJECT, default_subject
from askrelay_core.settings import Settings

_HTTPS = "For a phone, put askrelay behind HTTPS and start it with --public-url (see docs/phone.md)."


class _BehindSignIn(SetupError):
    """A sign-in proxy answered."""


def version_at(address: str, *, direct: bool) -> str:
    """Returns the version of the askrelay at an address. Raises SetupError, whose message is a sentence's last part."""
    response = _get(f"{address}/health", direct=direct)
    with suppress(ValueError):
        match response.json():
            case {"status": "ok", "version": str(version)}:
                return version
    if response.is_redirect or response.status_code in (401, 403):
        raise _BehindSignIn(f"it replies {response.status_code}, as a sign-in page would")
    raise SetupError(f"what replies there ({response.status_code} {response.reason_phrase}) is not askrelay")


def check_public_url(settings: Settings, running: RunningServer | None) -> Iterator[Finding]:
    subject, url = "public URL", settings.public_url
    if not url:
        yield note(subject, "None is set, so only this machine reaches the inbox.", _HTTPS)
        return
    problem = phone_problem(url)
    if problem == "loopback":
        yield note(subject, f"No other machine can reach {url}.", _HTTPS)
    elif problem:
        yield note(subject, f"{url} is plain HTTP, where a phone can neither install the app nor get pushes.", _HTTPS)
    direct, remedy = (
        is_on_this_machine(url),
        f"Check that the tunnel or proxy is up, and leads to port {settings.port}.",
    )
    try:
        version_at(url, direct=direct)
        if running and _is_another_installation(url, running, direct=direct):
            yield fault(subject, f"{url} leads to another askrelay.", remedy)
        else:
            yield ok(subject, f"{url} leads to askrelay.")
            yield from check_websocket(url, direct=direct)
    except _BehindSignIn as error:
        yield note(subject, f"{url} cannot be checked: {error.message}.", "Let /mcp and /v1 past it, for agents.")
    except SetupError as error:
        yield fault(subject, f"{url} does not lead here: {error.message}.", remedy)


def _is_another_installation(url: str, running: RunningServer, *, direct: bool) -> bool:
    with suppress(SetupError):
        # Each installation has a push key of its own, which anyone may read.
        theirs = _get(f"{url}/api/vapid-public-key", direct=direct)
        ours = _get(f"{running.address}/api/vapid-public-key", direct=True)
        return theirs.is_success and ours.is_success and theirs.text != ours.text
    return False


def check_vapid_subject(settings: Settings) -> Iterator[Finding]:
    subject = settings.vapid_subject or default_subject(settings.public_url)
    if subject == PROJECT_SUBJECT:
        remedy = f"Set VAPID_SUBJECT=mailto:YOUR-ADDRESS in {settings.file}."
        yield note("VAPID subject", f"It is {subject}, at which a push service cannot reach you.", remedy)
    else:
        yield ok("VAPID subject", subject)


def check_remote(target: Target) -> Iterator[Finding]:
    try:
        yield ok("server", f"Version {version_at(target.url, direct=target.direct)} is running at {target.url}.")
    except SetupError as error:
        remedy = "Check ASKRELAY_URL, the network and any proxy variable, then run `askrelay doctor` on that server."
        yield fault("server", f"{target.url} cannot be used: {error.message}.", remedy)
    else:
        yield from check_token(target)
        yield from check_websocket(target.url, direct=target.direct)


def check_token(target: Target) -> Iterator[Finding]:
    try:
        # Ask for a question that does not exist. A valid token gets a 404.
        reply = _get(f"{target.url}/v1/questions/{uuid.uuid4()}", direct=target.direct, headers=target.headers)
    except SetupError as error:
        yield note("token", f"It cannot be checked: {error.message}.", "Run this again once the server replies.")
        return
    # The stdio bridge needs the token's file, even though a server with no public URL accepts a request with no token.
    if reply.status_code == 401 or (target.is_local and not target.token):
        yield fault("token", target.token_problem, target.token_remedy)
    elif reply.status_code == 404:
        yield ok("token", "The server accepts this machine's requests.")
    else:
        text = f"The server replies {reply.status_code} to a request with it."
        yield fault("token", text, "Mend the server's own faults, which `askrelay doctor` lists on its machine.")


def _get(url: str, *, direct: bool, headers: dict[str, str] | None = None) -> httpx2.Response:
    async def get() -> httpx2.Response:
        async with http_client(direct=direct) as http:
            return await http.get(url, headers=headers, timeout=5)

    try:
        return asyncio.run(get())
    except Refused as error:
        raise SetupError(f"it cannot be asked ({error})") from None
    except (httpx2.RequestError, httpx2.InvalidURL) as error:
        raise SetupError(f"it does not reply ({str(error) or type(error).__name__})") from None
