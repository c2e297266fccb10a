"""Runs a module's scenes with no network but loopback, and reads what each of them saw."""

import json
import sys

import pytest

from slow.programs import ROOT, run, with_tools


def run_scenes(module, folder, seconds):
    """Returns a function that gives what a scene saw, and fails the test if that scene had a fault."""
    run(
        sys.executable, "-m", "slow.offline", module, folder, env=with_tools(PYTHONPATH=ROOT / "tests"), timeout=seconds
    )
    scenes = json.loads((folder / "seen.json").read_text())

    def in_scene(name):
        if fault := scenes[name].get("fault"):
            pytest.fail(fault)
        return scenes[name]["seen"]

    return in_scene
