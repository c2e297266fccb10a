"""The build hook: a wheel and an sdist carry the compiled web app, which git does not."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

web = runpy.run_path(str(Path(__file__).with_name("web.py")))


class BuildWebApp(BuildHookInterface):  # type: ignore[misc]  # hatchling is there only during a build.
    def dependencies(self) -> list[str]:
        return [] if web["is_built"]() or web["has_node"]() else ["py-rattler>=0.30,<1"]

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        web["build"]()
