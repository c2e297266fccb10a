"""One round of the chaos driver, and the same with WAIT off, which it must catch."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from harness.processes import environment

ROOT = Path(__file__).parents[2]
COUNTS = (
    "questions lost",
    "answers lost",
    "asked twice",
    "ended twice",
    "wrong agent",
    "waiters stuck",
    "pushes lost",
    "escalated twice",
    "escalations missed",
    "chat answers lost",
    "chat answers applied twice",
    "chat questions stuck",
    "chat messages not edited",
    "bot tokens logged",
    "audit records missing",
    "audit records doubled",
    "large texts lost",
    "messages lost",
    "messages to the wrong agent",
    "endings never called back",
    "callbacks unverified",
)

pytestmark = pytest.mark.timeout(900)


def chaos(*flags):
    command = [sys.executable, ROOT / "chaos/run.py", "--questions", "300", "--agents", "30", "--most-seconds", "600"]
    run = subprocess.run([*command, *flags], env=environment(PYTHONPATH=ROOT / "tests"), capture_output=True, text=True)
    assert "Traceback" not in run.stderr, run.stderr
    assert re.search(r"asked over: \{'http': \d+, 'rest': \d+, 'stdio': \d+}", run.stdout), run.stdout
    assert re.search(r"^escalations: [1-9]", run.stdout, re.MULTILINE), run.stdout
    assert re.search(r"^messages: [1-9]", run.stdout, re.MULTILINE), run.stdout
    assert re.search(r"^called back: [1-9]", run.stdout, re.MULTILINE), run.stdout
    assert flags or re.search(r"answered in a chat: \{'slack': \d+, 'telegram': \d+}", run.stdout), run.stdout
    assert re.search(r"objects written: \{'audit': \d+, 'bodies': \d+}", run.stdout), run.stdout
    assert len(re.findall(r"'(?:s3|archiver) (?:kill|freeze) (?:audit|bodies)'", run.stdout)) == 8, run.stdout
    return run.returncode, {name: int(re.search(rf"(?m)^{name}: (\d+)", run.stdout)[1]) for name in COUNTS}


def test_nothing_is_lost_under_one_round_of_every_fault():
    assert chaos() == (0, dict.fromkeys(COUNTS, 0))


def test_without_wait_the_driver_finds_what_a_failover_loses():
    status, counts = chaos("--no-wait")
    assert status == 1
    assert counts["questions lost"] + counts["answers lost"] > 0
    assert counts["audit records missing"] > 0
