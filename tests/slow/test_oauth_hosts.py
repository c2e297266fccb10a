"""The official TypeScript client and real hosts connect with the URL alone. oauth_scenes.py plays them."""

import json
import sys

import pytest

from slow.oauth_scenes import ANSWER, SCENES
from slow.programs import ROOT, run, with_tools

_RUN_SECONDS = 600

pytestmark = pytest.mark.timeout(_RUN_SECONDS + 60)


@pytest.fixture(scope="module")
def scenes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("oauth")
    command = [sys.executable, "-m", "slow.offline", "slow.oauth_scenes", folder]
    run(*command, env=with_tools(PYTHONPATH=ROOT / "tests"), timeout=_RUN_SECONDS)
    return json.loads((folder / "seen.json").read_text())


@pytest.mark.parametrize("name", SCENES)
def test_it_connects_and_asks_the_person_who_consented(scenes, name):
    seen = scenes[name]
    assert "fault" not in seen, seen["fault"]
    assert seen["by document"] == name.endswith("document")
    assert seen["token"].startswith(f"{name}/")
    assert ANSWER in seen["received"]
