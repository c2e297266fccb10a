"""The public filesystem server behind the guard, driven by real hosts. guard_scenes.py plays them."""

import pytest

from slow.guard_scenes import REASON
from slow.scenes import run_scenes

pytestmark = [pytest.mark.timeout(480), pytest.mark.parametrize("host", ["codex", "opencode"])]


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    return run_scenes("slow.guard_scenes", tmp_path_factory.mktemp("guarded"), 420)


def test_an_allowed_write_happens_once_and_a_denied_expired_or_unreachable_one_never(seen, host):
    assert seen(host)["files"] == {"tally": "runs: I", "edited": "edited"}


def test_the_model_learns_what_became_of_each_call(seen, host):
    allowed, edited, denied, expired, read, unreachable = seen(host)["received"]
    assert "+runs: I" in allowed
    assert "[edited]" in edited
    assert "Successfully wrote" in edited
    assert "[denied] Nothing has run" in denied
    assert REASON in denied
    assert "nobody decided in time" in expired
    assert "runs: I" in read
    assert "Nothing has run" in unreachable
    assert "HTTP 502" in unreachable


def test_the_card_names_the_server_and_the_host(seen, host):
    assert seen(host)["card"]["context"].startswith(f"MCP server: secure-filesystem-server (node)\nHost: {host}")
