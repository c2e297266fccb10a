"""The table of tools is complete, and each tool in it agrees with itself."""

import importlib
import pkgutil
import subprocess
import sys

import pytest

from askrelay_core.questions import names
from askrelay_core.questions.kinds import KINDS
from askrelay_gateway.tools import definitions
from askrelay_gateway.tools.catalog import TOOLS


def test_every_definition_is_in_the_table():
    modules = pkgutil.iter_modules(definitions.__path__, f"{definitions.__name__}.")
    defined = [importlib.import_module(module.name).TOOL.name for module in modules]
    assert sorted(defined) == sorted(TOOLS), "Add the tool to TOOLS in tools/catalog.py."


@pytest.mark.parametrize("tool", TOOLS.values(), ids=TOOLS)
def test_no_listed_argument_is_reported_as_ignored(tool):
    # An argument of one kind of question is read only when `type` names that kind.
    of_a_kind = {name for kind in KINDS.values() for name in kind.arguments}
    listed = tool.input_schema["properties"]
    arguments = {name: listed[name].get("enum", ["text"])[0] for name in listed.keys() - of_a_kind}
    if "about" in arguments:
        arguments["about"] = "3f2b8c1e-5d4a-4e7b-9c60-1a2b3c4d5e6f"
    assert names.find(arguments, *tool.shapes).ignored == [], "Add the argument to the tool's `shapes`."


def test_the_table_is_light_enough_for_the_bridge():
    program = "import sys, askrelay_gateway.tools.catalog; print(*{name.partition('.')[0] for name in sys.modules})"
    imported = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    heavy = {"redis", "starlette", "fastapi", "mcp", "mcp_types", "pydantic", "pydantic_core", "structlog"}
    assert heavy & {*imported.split()} == set()
