"""The GitHub Actions example and the manual's scripts, run as they are written."""

import os
import re
import sys
from pathlib import Path

import pytest
import yaml

from harness.processes import ASKRELAY

ROOT = Path(__file__).parents[2]
JOBS = yaml.safe_load((ROOT / "examples/deploy-gate.yml").read_text())["jobs"]
PATH = f"{Path(ASKRELAY).parent}{os.pathsep}{os.environ['PATH']}"
SUBJECT = 'Fix "it" $(echo run) `echo run` [here](https://example.com) ' + "é" * 300


@pytest.fixture
def gate(run, server, local_token, tmp_path):
    """Starts the step that asks, as a runner does: on a machine with no server, under `bash -e`."""
    [step] = [step for step in JOBS["approval"]["steps"] if step["name"] == "Ask"]
    context = {
        "vars.ASKRELAY_URL": server.url,
        "secrets.ASKRELAY_TOKEN": local_token,
        "github.event.head_commit.message": f"{SUBJECT}\r\n\r\nThe body.",
    }
    variables = {name: re.sub(r"\$\{\{ (\S+) }}", lambda m: context[m[1]], text) for name, text in step["env"].items()}
    variables |= {"GITHUB_SERVER_URL": "https://github.example", "GITHUB_REPOSITORY": "acme/shop", "PATH": PATH}
    variables["ASKRELAY_DATA_DIR"] = str(tmp_path / "runner")
    return lambda run_id, sha: run(
        "-e", "-c", step["run"], program="bash", GITHUB_RUN_ID=run_id, GITHUB_SHA=sha * 40, **variables
    )


def test_the_deploy_depends_on_the_gate_and_no_expression_is_pasted_into_a_script():
    assert JOBS["deploy"]["needs"] == "approval"
    steps = [step for job in JOBS.values() for step in job["steps"]]
    assert [step for step in steps if "${{" in step.get("run", "")] == []
    assert [part for part in [*JOBS.values(), *steps] if {"if", "continue-on-error"} & part.keys()] == []


@pytest.mark.slow
async def test_a_yes_passes_the_gate_for_its_own_run_and_commit_alone(gate, person):
    step = await gate("1", "a")
    card = await person.card()
    assert card["question"] == (
        f"Deploy `acme/shop` at `aaaaaaaaaaaa` to production?\n\n    {SUBJECT[:200]}\n\n"
        "[The run](https://github.example/acme/shop/actions/runs/1)"
    )
    await person.answer(card["id"], True)
    assert (await step.ended()).status == 0
    assert (await (await gate("1", "a")).ended()).status == 0

    another_run = await gate("2", "a")
    await person.answer((await person.card())["id"], False)
    assert (await another_run.ended()).status == 1
    another_commit = await gate("1", "b")
    await person.decline((await person.card())["id"])
    assert (await another_commit.ended()).status == 1


@pytest.mark.slow
@pytest.mark.parametrize("said", [True, False, None])
@pytest.mark.parametrize(("page", "language", "mark"), [("scripts", "sh", "curl"), ("python", "python", "Client()")])
async def test_the_manuals_scripts_deploy_on_a_yes_alone(
    run, server, local_token, person, tmp_path, page, language, mark, said
):
    blocks = re.findall(rf"```{language}\n(.*?)```", (ROOT / f"docs/{page}.md").read_text(), re.DOTALL)
    [script] = [block for block in blocks if mark in block]
    (tmp_path / "deploy.sh").write_text("#!/bin/sh\ntouch deployed\n")
    (tmp_path / "deploy.sh").chmod(0o755)
    program = {"sh": "sh", "python": sys.executable}[language]
    asking = await run("-c", script, program=program, cwd=tmp_path, ASKRELAY_URL=server.url, ASKRELAY_TOKEN=local_token)
    card = await person.card()
    await (person.decline(card["id"]) if said is None else person.answer(card["id"], said))
    await asking.ended()
    assert (tmp_path / "deployed").exists() == (said is True)
