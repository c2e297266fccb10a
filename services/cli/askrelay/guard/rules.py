"""Decides which tools need an approval."""

from collections.abc import Collection
from dataclasses import dataclass
from fnmatch import fnmatchcase

from askrelay.guard.exact_json import Json
from askrelay.guard.messages import at


@dataclass(frozen=True, slots=True)
class Rules:
    """The globs of `--ask` and `--allow`."""

    ask: tuple[str, ...] = ()
    allow: tuple[str, ...] = ()

    def need_approval(self, name: str, listed: Json | None) -> bool:
        """`listed` is the tool as the server lists it, or None if it lists no such tool."""
        # A server may take another spelling for a tool that `--ask` names, and `--allow '*'` would match that spelling.
        if self.ask and (listed is None or any(_asks(glob, name) for glob in self.ask)):
            return True
        return not (is_read_only(listed) or any(fnmatchcase(name, glob) for glob in self.allow))

    def unmatched(self, names: Collection[str]) -> list[str]:
        """Returns each flag that matches none of these tools."""
        return [
            *(f"--ask {glob}" for glob in self.ask if not any(_asks(glob, name) for name in names)),
            *(f"--allow {glob}" for glob in self.allow if not any(fnmatchcase(name, glob) for name in names)),
        ]


def is_read_only(listed: Json | None) -> bool:
    return at(listed, "annotations", "readOnlyHint") is True


def _asks(glob: str, name: str) -> bool:
    return fnmatchcase(name.lower(), glob.lower())
