"""askrelay-client installed by itself, and a program that was written against the last release."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from harness.commands import commands
from harness.processes import free_port
from harness.released import install_release

ROOT = Path(__file__).parents[2]
UV = Path(sys.executable).with_name("uv")

TYPED_PROGRAM = """
from askrelay_client import Answer, Client

answer: Answer = Client(name="shop").approve("refund", {"amount": 120}, metadata={"run": 7})
if answer:
    print(answer.input, answer.metadata)
"""

# It uses each name, argument and attribute that the manual of 657f878 gave.
RELEASED_PROGRAM = """
import asyncio, datetime, logging, os, sys

import askrelay
from askrelay import Answer, AsyncClient, Client, Error, NoAnswer, Refused, Unreachable

logging.getLogger("askrelay.client").addHandler(logging.StreamHandler(sys.stderr))
client = Client(None, None, name=sys.argv[1], data_dir=os.environ["ASKRELAY_DATA_DIR"], patience=5)
for _ in range(2):
    answer = client.ask(question="Deploy?", type="yesno", context="Two commits.", timeout=60, key="k", to="owner")
    print(isinstance(answer, Answer), bool(answer), answer.value, answer.note, answer.answered_by, answer.replayed)
print(answer.id == answer.question["id"], client.cancel(answer.id).value, client.wait(question_id=answer.id).value)

question_id = client.submit("Which?", options=("a", "b"), timeout=datetime.timedelta(minutes=1))
print(asyncio.run(AsyncClient().cancel(question_id)), client.notify("Done.", to="owner"))
for failing in (
    lambda: client.wait(question_id),
    lambda: client.ask("Q", to="nobody"),
    lambda: client.wait("7"),
    lambda: Client("ask.example.com"),
    lambda: Client(url=sys.argv[2], token="t" * 16, patience=0).notify("Done."),
):
    try:
        failing()
    except (NoAnswer, Refused, Unreachable) as error:
        print(isinstance(error, Error), type(error).__name__, error.code, error.question_id == question_id)
"""


def output_of(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """A Python that has only the client, from a wheel that was built from its sdist."""
    folder = tmp_path_factory.mktemp("client")
    python = folder / "venv/bin/python"
    output_of(UV, "build", "--out-dir", folder, "--python", sys.executable, ROOT / "clients/python")
    output_of(UV, "venv", "--python", sys.executable, folder / "venv")
    output_of(UV, "pip", "install", "--python", python, "--constraint", ROOT / "constraints.txt", *folder.glob("*.whl"))
    return python


def test_it_brings_only_an_http_library_and_what_that_needs(python):
    installed = {each["name"] for each in json.loads(output_of(UV, "pip", "list", "--python", python, "--format=json"))}
    of_httpx2 = {"httpx2", "httpcore2", "anyio", "h11", "idna", "truststore", "typing-extensions"}
    assert installed == {"askrelay-client", *of_httpx2}


@pytest.mark.parametrize("platform", ["linux", "win32"])
def test_its_types_reach_a_program(python, tmp_path, platform):
    (tmp_path / "right.py").write_text(TYPED_PROGRAM)
    (tmp_path / "wrong.py").write_text(TYPED_PROGRAM.replace("metadata={", "metdata={"))
    mypy = [sys.executable, "-m", "mypy", "--strict", f"--platform={platform}", f"--python-executable={python}"]
    found = subprocess.run([*mypy, "right.py", "wrong.py"], cwd=tmp_path, capture_output=True, text=True).stdout
    assert [line.partition(":")[0] for line in found.splitlines() if ": error: " in line] == ["wrong.py"]
    output_of(*mypy, ROOT / "clients/python/askrelay_client", cwd=tmp_path)


async def test_it_finds_the_local_server_by_itself(python, server, person):
    async with commands(server.env) as run:
        program = await run("-c", TYPED_PROGRAM, program=python)
        await person.answer((await person.card())["id"], {"behavior": "allow", "updatedInput": {"amount": 12}})
        assert await program.ended() == (0, b"{'amount': 12} {'run': 7}\n", "")


async def test_a_program_for_the_release_does_what_it_did(server, person, tmp_path):
    install_release(tmp_path)
    released = os.pathsep.join(map(str, (tmp_path / "services").iterdir()))
    nowhere, ended = f"http://127.0.0.1:{free_port()}", []
    async with commands(server.env) as run:
        for name, path in (("then", released), ("now", "")):
            program = await run("-c", RELEASED_PROGRAM, name, nowhere, program=sys.executable, PYTHONPATH=path)
            await person.answer((await person.card("Deploy?"))["id"], False, note="Wait.")
            ended.append(await program.ended())
    then, now = ended
    assert (now.status, now.stdout) == (then.status, then.stdout)
    assert (now.status, len(now.stdout.splitlines())) == (0, 9)
    assert "nobody was asked again" in now.stderr
