"""Starts the server that all of a machine's hosts share. The first host to need it starts it, and it outlives them."""

import os
import select
import subprocess
import sys
from http.client import HTTPConnection, HTTPException
from pathlib import Path

import filelock
import structlog

from askrelay.local import instance, server_log
from askrelay.local.private_files import private_folder
from askrelay_client.local_server import RunningServer
from askrelay_core import __version__
from askrelay_core.errors import SetupError
from askrelay_core.settings import FILE_NAME, Settings

log = structlog.get_logger()

# The server inherits only these variables. A host's others, such as its API keys, must not live on in it.
_INHERITED = (
    *("ASKRELAY_", "PYTHON", "XDG_", "LC_", "SSL_CERT_", "CONDA_", "RATTLER_", "LD_LIBRARY_PATH", "DYLD_"),
    *("HOME", "USER", "LOGNAME", "PATH", "LANG", "TZ", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"),
)


def command(data_dir: Path, host: str | None) -> list[str]:
    flags = ["--no-open", "--background", "--data-dir", str(data_dir), *(["--host", host] if host else [])]
    return [sys.executable, "-P", "-m", "askrelay", "serve", *flags]


def ensure_running(settings: Settings, host: str | None, *, may_replace: bool) -> RunningServer:
    """Returns the running server, and starts one if there is none.

    A server is replaced only by a newer version, so that two versions cannot keep replacing each other.
    """
    with filelock.FileLock(private_folder(settings.data_dir) / "start.lock"):
        running = instance.find(settings.data_dir)
        if running is None:
            return _start(settings.data_dir, host, settings.port)
        if not (instance.is_outdated(running) and may_replace):
            return running
        # A replacement started from here would lack the environment of this one's terminal, or would use another store.
        if not running.background or running.store != instance.store_fingerprint(settings):
            log.warning(f"The server is version {running.version}. Run `askrelay stop` to move to {__version__}.")
            return running
        log.info(f"Replacing the server, version {running.version}, with {__version__}.")
        instance.stop(settings.data_dir)
        return _start(settings.data_dir, running.host, running.port)


def is_healthy(running: RunningServer) -> bool:
    connection = HTTPConnection(running.address.removeprefix("http://"), timeout=1)
    try:
        connection.request("GET", "/health")
        return connection.getresponse().status == 200
    except (OSError, HTTPException):
        return False
    finally:
        connection.close()


def start_error(data_dir: Path, output: str) -> SetupError:
    """Returns the error that says why a server, which printed `output`, is not running."""
    cause = server_log.exit_error(output) or output.strip().rpartition("\n")[2]
    # The user did not type the `serve` command, and so cannot add a flag to it.
    cause = cause.replace("with --port", f"with PORT= in {data_dir / FILE_NAME}")
    return SetupError(f"askrelay's server did not start. {cause} Its log is {server_log.path(data_dir)}.")


def _start(data_dir: Path, host: str | None, port: int) -> RunningServer:
    if sys.platform == "win32":
        raise SetupError("On Windows, run the server under WSL 2 or compose, and give its address with --url.")
    # The server holds one end of this pipe for as long as it lives.
    gone, alive = os.pipe()
    with os.fdopen(gone), server_log.open_to_append(data_dir) as output:
        start = output.seek(0, os.SEEK_END)
        with os.fdopen(alive, "w"):
            # Start it through a shell that exits at once, since some hosts kill all of their descendants when they
            # quit.
            subprocess.run(
                ["/bin/sh", "-c", '"$@" &', "sh", *command(data_dir, host), "--port", str(port)],
                env={name: value for name, value in os.environ.items() if name.upper().startswith(_INHERITED)},
                cwd="/",
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                pass_fds=[alive],
                start_new_session=True,
                check=True,
            )
        while not select.select([gone], [], [], 0.05)[0]:
            if (running := instance.find(data_dir)) and is_healthy(running):
                return running
    # The new server also exits if an `askrelay serve` started first, which is no failure.
    if running := instance.find(data_dir):
        return running
    raise start_error(data_dir, server_log.read(data_dir, start))
