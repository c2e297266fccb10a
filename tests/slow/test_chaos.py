"""One round of the chaos driver, and the same with WAIT off, which it must catch."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from features import FEATURES
from harness.processes import environment

ROOT = Path(__file__).parents[2]
PATHS = ("http", "rest", "stdio", "light 2025-11-25", "light 2026-07-28", "light rest")
COUNTS = 41

pytestmark = pytest.mark.timeout(900)


def chaos(folder, *flags):
    """Returns the driver's result, and the counts that are not 0."""
    command = [sys.executable, ROOT / "chaos/run.py", "--questions", "300", "--agents", "30", "--most-seconds", "600"]
    env = environment(PYTHONPATH=ROOT / "tests")
    run = subprocess.run([*command, "--folder", folder, *flags], env=env, capture_output=True, text=True)
    print(run.stdout)
    assert "Traceback" not in run.stderr, run.stderr
    assert run.returncode in (0, 1), run.stderr
    result = json.loads((folder / "result.json").read_text())
    work, losses = result["work"], {name: count for name, count in result["counts"].items() if count}
    assert run.returncode == bool(losses)
    assert work["seen through"].keys() >= {*PATHS}
    assert all(work[name] for name in ("escalations", "messages", "called back"))
    assert work["objects written"].keys() == {"audit", "bodies"}
    assert sum(name.startswith(("s3 ", "archiver ")) for name in result["faults"]) == 8
    return result, losses


def test_nothing_is_lost_under_one_round_of_every_fault(tmp_path):
    result, losses = chaos(tmp_path)
    assert (losses, len(result["counts"])) == ({}, COUNTS)
    assert result["work"]["seen through"].keys() >= {feature.name for feature in FEATURES}
    assert result["work"]["answered in a chat"].keys() == {"slack", "telegram"}


def test_without_wait_the_driver_finds_what_a_failover_loses(tmp_path):
    _, losses = chaos(tmp_path, "--no-wait")
    assert losses.keys() & {"questions lost", "answers lost"}
    assert "audit records missing" in losses
    examples = json.loads((tmp_path / "evidence.json").read_text())["examples"]
    assert any(example["told"] and example["faults"] for example in examples["audit records missing"])
