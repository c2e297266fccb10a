"""The official TypeScript client and real hosts connect with the URL alone. oauth_scenes.py plays them."""

import pytest

from slow.oauth_scenes import ANSWER, SCENES
from slow.scenes import run_scenes

_RUN_SECONDS = 600

pytestmark = pytest.mark.timeout(_RUN_SECONDS + 60)


@pytest.fixture(scope="module")
def scenes(tmp_path_factory):
    return run_scenes("slow.oauth_scenes", tmp_path_factory.mktemp("oauth"), _RUN_SECONDS)


@pytest.mark.parametrize("name", SCENES)
def test_it_connects_and_asks_the_person_who_consented(scenes, name):
    seen = scenes(name)
    assert seen["by document"] == name.endswith("document")
    assert seen["token"].startswith(f"{name}/")
    assert ANSWER in seen["received"]
