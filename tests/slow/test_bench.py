"""The whole benchmark at a tiny scale. What it finds is not judged here."""

import json
import math
import subprocess
import sys
from pathlib import Path

import pytest
from matplotlib.image import imread

from harness.processes import environment

ROOT = Path(__file__).parents[2]
MEASURES = {"cpu", "latency", "fsyncs", "memory", "waiting", "short_holds", "reconnect", "fleet", "browsers"}
MEASURES |= {"history", "soak", "archived", "against_release", "long_scripts", "uploads", "start", "stdio", "app"}

pytestmark = pytest.mark.timeout(900)


def bench(*arguments, status=0):
    command = [sys.executable, ROOT / "bench/run.py", *arguments]
    run = subprocess.run(command, env=environment(PYTHONPATH=ROOT / "tests"), capture_output=True, text=True)
    assert "Traceback" not in run.stderr, run.stderr
    assert run.returncode == status, run.stdout + run.stderr
    return run.stdout + run.stderr


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    file = tmp_path_factory.mktemp("bench") / "all.json"
    bench("--scale", "0.005", "--window", "1", "--repeats", "1", "--json", file)
    return file


def test_every_measure_gives_figures_and_the_chart_is_drawn(saved):
    results = json.loads(saved.read_text())
    assert set(results) == MEASURES
    for name, result in results.items():
        samples = [sample for figure in result["figures"].values() for sample in figure["samples"]]
        assert samples, name
        assert all(map(math.isfinite, samples)), name
    assert imread(saved.with_suffix(".png")).std() > 0


def test_every_agent_of_the_fleet_resumes_and_gets_its_own_answer(saved):
    fleet = json.loads(saved.read_text())["fleet"]
    assert fleet["figures"]["answered at the end"]["samples"] == [100]
    assert [target["samples"] for target in fleet["targets"].values() if target["unit"] == "agents"] == [[0], [0]]


def test_results_that_were_run_apart_merge_into_one_report(saved, tmp_path):
    results = json.loads(saved.read_text())
    for name, result in results.items():
        (tmp_path / f"{name}.json").write_text(json.dumps({name: result}))
    chart, merged = tmp_path / "images/chart.svg", tmp_path / "merged.json"
    report = bench("--merge", *tmp_path.glob("*.json"), "--json", merged, "--chart", chart)
    assert json.loads(merged.read_text()) == results
    assert all(target in report for result in results.values() for target in result["targets"])
    assert "<svg" in chart.read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["memroy"], "there is no measure 'memroy'"),
        (["--scale", "0"], "not a number above 0"),
        (["--scale", "1e9"], "open files"),
        (["--merge", __file__], "not a file that this command saved"),
    ],
)
def test_a_wrong_argument_is_named_before_anything_runs(arguments, cause):
    assert cause in bench(*arguments, status=2)
