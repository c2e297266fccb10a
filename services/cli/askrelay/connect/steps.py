"""Writes a set-up's steps in the formats that hosts read: JSON, TOML, YAML and shell commands."""

import json
import re
import shlex
from collections.abc import Mapping
from typing import NamedTuple

NAME = "askrelay"


class Step(NamedTuple):
    where: str
    text: str


def merge(file: str, settings: Mapping[str, object], why: str = "") -> Step:
    return Step(f"{f'{why}, merge' if why else 'Merge'} this into {file}:", _json(settings))


def command_or_snippet(platform: str, snippet: Step, *words: str) -> Step:
    """Returns a command to run, or the snippet on Windows, where cmd and the two PowerShells each quote differently."""
    return snippet if platform == "win32" else Step("Run this:", shlex.join(words))


def toml_table(name: str, fields: Mapping[str, object]) -> str:
    return "\n".join([f"[{name}]", *(f"{key} = {_inline(value, ' = ')}" for key, value in fields.items())])


def yaml_entry(section: str, fields: Mapping[str, object]) -> str:
    return "\n".join([f"{section}:", f"  {NAME}:", *(f"    {k}: {_inline(v, ': ')}" for k, v in fields.items())])


def _json(value: object, depth: int = 0) -> str:
    """Writes indented JSON with each list on one line, so that Claude Code's hooks fit on one screen."""
    if not (isinstance(value, Mapping) and value):
        return json.dumps(value)
    indent = "  " * depth
    fields = (f"{indent}  {json.dumps(key)}: {_json(inner, depth + 1)}" for key, inner in value.items())
    return "{\n" + ",\n".join(fields) + f"\n{indent}}}"


def _inline(value: object, equals: str) -> str:
    """Writes a value for TOML or YAML. Both read JSON's strings, except for surrogate pairs, which are escaped."""
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f"{key}{equals}{_inline(inner, equals)}" for key, inner in value.items()) + " }"
    return re.sub("[^ -~]", lambda found: f"\\U{ord(found[0]):08X}", json.dumps(value, ensure_ascii=False))
