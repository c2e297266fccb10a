"""The guard's command-line options."""

from dataclasses import dataclass
from pathlib import Path

from askrelay.guard.rules import Rules


@dataclass(frozen=True, slots=True)
class GuardOptions:
    """The guarded server is `command` or `server`, and `url` is askrelay's. `hold` is infinite for `deadline`."""

    command: tuple[str, ...]
    server: str | None
    rules: Rules
    url: str | None
    name: str | None
    hold: float | None
    open_browser: bool
    data_dir: Path | None
