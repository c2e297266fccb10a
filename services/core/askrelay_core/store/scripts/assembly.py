"""Builds the source that Redis runs: constants, the libraries that a script needs, and the script's own file."""

import hashlib
import re
from collections import Counter
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from askrelay_core import limits
from askrelay_core.identity import BOOTSTRAP_TOKEN, LOCAL_TOKEN, OWNER, SAMPLE_TOKEN
from askrelay_core.push.destination import WEB_PUSH
from askrelay_core.questions.model import Reason
from askrelay_core.store.keys import KEYS
from askrelay_core.store.rows import ANSWER_BUCKET_SECONDS, DEVICE_FIELDS, NOTICE_FIELDS, QUESTION_FIELDS
from askrelay_core.store.scripts.signature import Signature

_DEFINITION = re.compile(
    r"(?m)^local (?:function (\w+)\((?:.* end$|(?s:.*?)^end$)|(\w+) = (?:\{.*\}|'[\\\d]*'|[A-Z_\d *+-]+)$)"
)
_USES = re.compile(r"(?m)^-- uses: (.*)")
_STRING_OR_COMMENT = re.compile(r"'(?:\\.|[^'\\\n])*'|--.*")
_WORD = re.compile(r"(?<![\w:])(?<![^.]\.)\w+")
_FOLDER = files("askrelay_core.store") / "lua"
# The files are read at import, because an upgrade replaces them while the old Python code is still running.
SCRIPTS, LIBRARIES = (
    {file.name.removesuffix(".lua"): file.read_text("utf-8") for file in folder.iterdir() if file.name.endswith(".lua")}
    for folder in (_FOLDER, _FOLDER / "lib")
)


@dataclass(frozen=True, slots=True)
class Names:
    """The full names of the keys and channels that Python uses directly. keys.py lists every key."""

    prefix: str
    database: int

    @property
    def events(self) -> str:
        return f"{self.prefix}:events"

    @property
    def fence(self) -> str:
        return f"{self.prefix}:fence"

    def channel(self, name: str) -> str:
        # Pub/sub ignores the database number, so it has to be part of the name.
        return f"{self.prefix}:{self.database}:{name}"


@dataclass(frozen=True, slots=True)
class Script:
    name: str
    source: str
    sha: str
    writes: bool
    reads_memory: bool


def assemble(signature: Signature, names: Names) -> Script:
    flags, _, body = SCRIPTS[signature.name].partition("\n")
    constructors = [_constructor(name, kind._fields) for name, kind in signature.tables.items()]
    source = _without_unused("\n".join([flags, *constructors, with_libraries(body, names)]))
    sha = hashlib.sha1(source.encode(), usedforsecurity=False).hexdigest()
    return Script(signature.name, source, sha, "no-writes" not in flags, "local function memory(" in source)


def with_libraries(source: str, names: Names) -> str:
    """Puts the constants and the libraries that `source` needs in front of it."""
    gate = [] if "\n-- passes: gate\n" in source else ["gate"]
    libraries = dict.fromkeys(["base", *gate, *_needs(source)])
    return "\n".join([_constants(names), *(LIBRARIES[library] for library in libraries), source])


def _needs(source: str) -> list[str]:
    """Lists the libraries on a file's `-- uses:` line, each after the ones that it needs itself."""
    named = " ".join(_USES.findall(source)).split()
    return [needed for library in named for needed in (*_needs(LIBRARIES[library]), library)]


@cache
def _constants(names: Names) -> str:
    backed_up = {key.family for key in KEYS if key.backed_up}
    # A backup holds whole families of keys, except for those that match one of these Lua patterns.
    exceptions = [key.pattern for key in KEYS if key.family in backed_up and not key.backed_up]
    families = {key.family: "true" if key.family in backed_up else "false" for key in KEYS}
    constants = {
        "FAMILIES": "{" + ", ".join(f"{family} = {value}" for family, value in families.items()) + "}",
        "NOT_BACKED_UP": _table(tuple(f"^{pattern}$" for pattern in exceptions)),
        "PREFIX": _string(names.prefix),
        "WAKE_CHANNEL": _string(names.channel("wake")),
        "ACCESS_CHANNEL": _string(names.channel("access")),
        "GATEWAY_CHANNEL": _string(names.channel("gateway:")),
        "OWNER": _string(OWNER),
        "WEB_PUSH": _string(WEB_PUSH),
        "SAMPLE_TOKEN": _string(SAMPLE_TOKEN.id),
        "LOCAL_TOKEN": _string(LOCAL_TOKEN),
        "BOOTSTRAP_TOKEN": _string(BOOTSTRAP_TOKEN),
        "TOKEN_REVOKED": _string(Reason.TOKEN_REVOKED),
        "TOKEN_EXPIRED": _string(Reason.TOKEN_EXPIRED),
        "TOKENS_PER_PERSON": str(limits.TOKENS_PER_PERSON),
        "ANSWER_BUCKETS": _table(tuple(map(str, ANSWER_BUCKET_SECONDS))),
        "GROUP_LABELS": str(limits.GROUP_LABELS),
        "MAX_TIMEOUT": str(limits.MAX_TIMEOUT_MS),
        "FILE_PART_BYTES": str(limits.FILE_PART_BYTES),
        "LISTED_BYTES": str(limits.LISTED_BYTES),
        "QUESTION_BODY": str(QUESTION_FIELDS.index("body") + 1),
        "PAGE_BYTES": str(limits.PAGE_BYTES),
        "QUESTION_FIELDS": _table(QUESTION_FIELDS),
        "NOTICE_FIELDS": _table(NOTICE_FIELDS),
        "DEVICE_FIELDS": _table(DEVICE_FIELDS),
    }
    return "\n".join(f"local {constant} = {value}" for constant, value in constants.items())


def _constructor(name: str, fields: tuple[str, ...]) -> str:
    """Redis drops a table's named fields and ends a list at its first nil, so the values go in Python's order."""
    values = ", ".join(f"given.{field} or false" for field in fields)
    return f"local function {name}(given) return {{{values}}} end"


def _without_unused(source: str) -> str:
    """Drops the definitions that a script never reaches. Lua would build them on every run, and allows only 200."""
    uses = Counter(_words(source))
    kept = {found[0]: found[1] or found[2] for found in _DEFINITION.finditer(source)}
    dropped: set[str] = set()
    while unused := [definition for definition, name in kept.items() if uses[name] == 1]:
        for definition in unused:
            del kept[definition]
            dropped.add(definition)
            uses.subtract(_words(definition))
    return _DEFINITION.sub(lambda found: "" if found[0] in dropped else found[0], source)


def _words(code: str) -> list[str]:
    """Lists the names in Lua code, leaving out fields, methods, strings and comments."""
    return _WORD.findall(_STRING_OR_COMMENT.sub("", code))


def _table(texts: tuple[str, ...]) -> str:
    return "{" + ", ".join(map(_string, texts)) + "}"


def _string(text: str) -> str:
    """Returns a Lua literal with every byte escaped, so that no prefix can be read as code."""
    return "'" + "".join(f"\\{byte:03}" for byte in text.encode()) + "'"
