"""Checks the server on this machine: its process, its port and its log."""

import json
import socket
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from askrelay.doctor.findings import Finding, fault, note, ok
from askrelay.doctor.network import check_token, version_at
from askrelay.local import server_log
from askrelay.local.instance import is_outdated, store_fingerprint
from askrelay_client.local_server import RunningServer
from askrelay_client.target import local_target
from askrelay_core import __version__
from askrelay_core.errors import SetupError
from askrelay_core.settings import Settings

_RESTART = "Run `askrelay stop`, then `askrelay`. Pending questions stay."
_START = "Run `askrelay`, or `askrelay service install` to have it start at login."
_RECENT = timedelta(hours=24)


def check_server(settings: Settings, running: RunningServer | None) -> Iterator[Finding]:
    if running is None:
        yield from _check_absent(settings)
        return
    where = f"{running.address}, process {running.pid}"
    try:
        yield ok("server", f"Version {version_at(running.address, direct=True)} is running at {where}.")
    except SetupError as error:
        remedy = f"If it has not just started, run `kill -9 {running.pid}`, then `askrelay`. That loses nothing."
        yield fault("server", f"It is running ({where}), but {error.message}.", remedy)
    else:
        # With ASKRELAY_URL set, the token is that server's.
        if not settings.url:
            yield from check_token(local_target(settings.for_clients, running))
    if is_outdated(running):
        yield note("server", f"It is version {running.version}, and {__version__} is installed.", _RESTART)
    if (running.port, running.public_url) != (settings.port, settings.public_url):
        yield note("server", "It was started with another port or public URL than the settings now give.", _RESTART)
    if running.store not in ("", store_fingerprint(settings)):
        yield fault(
            "server",
            "It uses another store than commands in this shell do.",
            f"Set ASKRELAY_REDIS_URL and ASKRELAY_REDIS_PREFIX in {settings.file} alone. {_RESTART}",
        )


def _check_absent(settings: Settings) -> Iterator[Finding]:
    port, address = settings.port, f"http://localhost:{settings.port}"
    try:
        version = version_at(address, direct=True) if _is_taken(port) else None
    except SetupError:
        version = None
    # Single services keep no record in the data folder.
    if settings.redis_url and version:
        yield ok("server", f"Version {version} is running at {address}.")
        return
    if settings.redis_url and settings.public_url:
        yield note("server", "None is running on this machine.", f"If the services run elsewhere, fine. Else: {_START}")
    else:
        yield fault("server", "It is not running.", _START)
    if _is_taken(port):
        taker = "an askrelay with another data folder" if version else "another program"
        yield fault("port", f"{port} is taken by {taker}.", f"Stop that, or set another PORT= in {settings.file}.")
    else:
        yield ok("port", f"{port} is free.")


def _is_taken(port: int) -> bool:
    try:
        socket.create_connection(("localhost", port), timeout=2).close()
    except OSError:
        return False
    return True


def check_log(data_dir: Path, running: RunningServer | None) -> Iterator[Finding]:
    file = server_log.path(data_dir)
    if not file.exists():
        return
    # A successful start prints this phrase, and errors from before it no longer matter.
    output = server_log.read(data_dir).rpartition(" is running. ")[2]
    if running is None and (refusal := server_log.exit_error(output)):
        yield fault("log", f"The background server last exited with: {refusal}", f"Mend that. All of it is in {file}.")
    elif errors := _recent_errors(output):
        text = f"Errors in the last day: {len(errors)}. The last: {errors[-1]}"
        yield note("log", text, f"If that goes on, read {file}.")
    else:
        yield ok("log", f"No recent error in {file}.")


def _recent_errors(output: str) -> list[str]:
    since, errors = (datetime.now(UTC) - _RECENT).isoformat(), []
    for line in output.splitlines():
        try:
            entry = json.loads(line)
        except ValueError:
            entry = None
        match entry:
            case {"level": "error" | "critical", "timestamp": str(at), "event": event} if at > since:
                errors.append(f"{event} ({entry['cause']})" if "cause" in entry else str(event))
        if line.startswith("Traceback "):
            errors.append("a crash")
    return errors
