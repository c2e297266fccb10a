"""The few settings that the bridge uses. The others are read, and checked, only when it has to start a server."""

import os
from dataclasses import dataclass
from pathlib import Path

from askrelay.client_errors import as_own_errors
from askrelay_client.settings import FILE_NAME, ClientSettings, data_folder, load_client_settings, read_settings_file
from askrelay_core.clock import parse_seconds
from askrelay_core.errors import SetupError

_HOLD = "ASKRELAY_HOLD_SECONDS"


@dataclass(frozen=True, slots=True)
class BridgeSettings(ClientSettings):
    hold_seconds: float | None = None


@as_own_errors()
def load_bridge_settings(data_dir: Path | None, url: str | None) -> BridgeSettings:
    """Raises SetupError. It also drops the host's project's own variables from this process's environment."""
    file = data_folder(data_dir) / FILE_NAME
    saved = read_settings_file(file)
    # A project's PORT and VAPID variables are for its own server, and must not reach one that is started from here.
    for name in list(os.environ):
        if name.upper().startswith("VAPID_") or (name.upper() == "PORT" and "PORT" in saved):
            del os.environ[name]
    client = load_client_settings(data_dir, url)
    hold = (saved | {name.upper(): value for name, value in os.environ.items() if value}).get(_HOLD)
    try:
        seconds = None if hold is None else parse_seconds(hold)
    except ValueError as error:
        raise SetupError(f"{_HOLD}: {error}. Settings come from flags, the environment and {file}.") from None
    return BridgeSettings(client.data_dir, client.url, client.token, client.port, seconds)
