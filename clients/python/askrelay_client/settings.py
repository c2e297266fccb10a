"""The settings that a client needs: the data folder, and a server's address and token.

The server reads the same folder and file with platformdirs and python-dotenv. Tests hold this module to both.
"""

import logging
import os
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from askrelay_client.addresses import origin_of
from askrelay_client.outcomes import Refused
from askrelay_client.rules import checked_secret
from askrelay_client.setting_names import warning_about

log = logging.getLogger("askrelay.client")

T = TypeVar("T")

FILE_NAME = "askrelay.env"
DEFAULT_PORT = 3010

_ENTRY = r"""(?x) \s* (?: \#.* | \Z
    | (?:export[^\S\n]+)? (?:'(?P<quoted_name>[^']+)'|(?!')(?P<name>[^=\#\s]+)) [^\S\n]* =
      (?: [^\S\n]* (?P<quote>['"]) (?P<quoted>(?:\\[\s\S]|(?!(?P=quote))[^\\])*) (?P=quote) [^\S\n]* (?:\#.*)?
        | (?![^\S\n]*['"]) (?P<bare>.*) )
    ) (?:\n|\Z)"""


@dataclass(frozen=True, slots=True)
class ClientSettings:
    data_dir: Path
    url: str = ""
    token: str = field(default="", repr=False)
    port: int = DEFAULT_PORT


def load_client_settings(
    data_dir: str | os.PathLike[str] | None = None, url: str | None = None, token: str | None = None
) -> ClientSettings:
    """Arguments win over the environment, which wins over the settings file. Raises Refused."""
    folder = data_folder(data_dir)
    file = folder / FILE_NAME
    given = {name.upper(): value for name, value in os.environ.items() if value}
    given |= {name: value for name, value in (("ASKRELAY_URL", url), ("ASKRELAY_TOKEN", token)) if value}
    # A program that names both may have no home folder, or none that it may read.
    if not given.keys() >= {"ASKRELAY_URL", "ASKRELAY_TOKEN"}:
        saved = read_settings_file(file)
        # With a misspelt address, the question would go to the local server instead.
        for warning in filter(None, map(warning_about, saved)):
            log.warning("%s: %s", file, warning)
        given = saved | given

    def setting(name: str, check: Callable[[str], T]) -> T:
        try:
            return check(given.get(name, "").strip())
        except ValueError as error:
            raise Refused(f"{name}: {error}. Settings come from flags, the environment and {file}.", "setup") from None

    address, secret = setting("ASKRELAY_URL", origin_of), setting("ASKRELAY_TOKEN", checked_secret)
    return ClientSettings(folder, address, secret, DEFAULT_PORT if address else setting("PORT", _port))


def data_folder(given: str | os.PathLike[str] | None = None) -> Path:
    chosen = given or os.environ.get("ASKRELAY_DATA_DIR", "").strip()
    try:
        return Path(chosen).expanduser().resolve() if chosen else (_users_data_folder() / "askrelay").resolve()
    except RuntimeError as error:
        raise Refused(f"{chosen} cannot be the data folder: {error}", "setup") from None


def read_settings_file(file: Path) -> dict[str, str]:
    """Returns the values of a file of NAME=value lines, by their names in upper case. Raises Refused."""
    try:
        text = file.read_text("utf-8-sig")
    except FileNotFoundError:
        return {}
    except UnicodeDecodeError:
        raise Refused(f"{file} is not UTF-8 text. Save it again as UTF-8.", "setup") from None
    except OSError as error:
        raise Refused(f"Cannot read {file}: {error.strerror}.", "setup") from None
    values: dict[str, str] = {}
    place, entries = 0, re.compile(_ENTRY)
    while place < len(text):
        entry = entries.match(text, place)
        if entry is None:
            line = 1 + text.count("\n", 0, len(text) - len(text[place:].lstrip()))
            raise Refused(f"{file}, line {line}: write NAME=value, and close any quote.", "setup")
        if name := entry["name"] or entry["quoted_name"]:
            values[name] = _value_of(entry, {**os.environ, **values})
        place = entry.end()
    return {name.upper(): value for name, value in values.items() if value}


def _value_of(entry: re.Match[str], variables: dict[str, str]) -> str:
    if entry["quote"]:
        written = re.sub(rf"\\([\\'{entry['quote']}])", r"\1", entry["quoted"])
    else:
        written = re.sub(r"\s#.*", "", entry["bare"]).strip()
    return re.sub(r"\$\{([^}:]*)(?::-([^}]*))?\}", lambda used: variables.get(used[1], used[2] or ""), written)


def _users_data_folder() -> Path:
    # Unlike Path.home, this does not raise for a user with no home, as in many containers.
    home = Path(os.path.expanduser("~"))  # noqa: PTH111
    if sys.platform == "win32":
        return Path(os.environ.get("LOCALAPPDATA") or home / "AppData/Local")
    chosen = Path(os.environ.get("XDG_DATA_HOME", "").strip())
    usual = "Library/Application Support" if sys.platform == "darwin" else ".local/share"
    return chosen if chosen.is_absolute() else home / usual


def _port(text: str) -> int:
    if text and not (text.isdecimal() and 1 <= int(text) <= 65_535):
        raise ValueError(f"{text!r} is not a port from 1 to 65535")
    return int(text or DEFAULT_PORT)
