"""The examples, and what `askrelay connect` prints, on the real frameworks. framework_scenes.py plays them."""

import json
import sys

import pytest

from slow.framework_programs import FRAMEWORKS, environment_of
from slow.framework_scenes import ANSWER, DECLINE, DENIAL, ORDERS, TRANSPORTS
from slow.programs import run
from slow.scenes import run_scenes

_RUN_SECONDS = 900

pytestmark = pytest.mark.timeout(_RUN_SECONDS + 60)
every_example = pytest.mark.parametrize("framework", [*FRAMEWORKS, "typescript"])


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    return run_scenes("slow.framework_scenes", tmp_path_factory.mktemp("frameworks"), _RUN_SECONDS)


@every_example
def test_the_tool_runs_once_for_a_late_allow_and_once_as_edited_and_never_otherwise(seen, framework):
    scene = seen(f"{framework} example")
    assert scene["early"] == []
    assert sorted(scene["refunds"]) == [
        f"Refunding 15 euros on {framework} example edited.",
        f"Refunding 40 euros on {framework} example allowed.",
    ]
    assert "Done." in scene["output"]


@every_example
def test_the_model_hears_how_each_call_ended(seen, framework):
    heard = dict(zip(ORDERS, seen(f"{framework} example")["received"], strict=True))
    assert "Refunded 40 euros" in heard["allowed"]
    assert "Refunded 15 euros" in heard["edited"]
    assert f"A person denied this. {DENIAL}" in heard["denied"]
    assert all(words in heard["declined"] for words in ("Not approved", "declined", DECLINE))
    assert all(words in heard["expired"] for words in ("Not approved", "expired"))
    # OpenAI Agents keeps the cause of a tool's error from the model.
    assert ("An error occurred" if framework == "openai-agents" else "integer") in heard["mistyped"]


def test_langgraph_started_twice_asks_once_for_each_call(seen):
    assert seen("langgraph example")["cards"] == [1, 1, 0, 0, 0, 0]


def test_langgraph_leaves_no_card_behind_when_two_calls_expire_together(seen):
    scene = seen("langgraph expiries")
    assert scene["cards"] == [0, 0]
    assert ["the question was expired" in heard for heard in scene["received"]] == [True, True]


def test_langgraph_accepts_a_repeated_callback_and_refuses_an_altered_one(seen):
    scene = seen("langgraph example")
    assert set(scene["repeats"]) == {204}
    assert scene["altered"] == 401


def test_the_typescript_example_passes_tsc_with_types_from_the_server(seen):
    scene = seen("typescript example")
    assert scene["tsc"] == [0, ""]
    # This is the type of an object whose schema does not say that it may have properties, and nothing fits it.
    assert "Record<string, never>" not in scene["types"].replace("= Record<string, never>;", "")


@pytest.mark.parametrize("transport", TRANSPORTS)
@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_with_the_printed_code_the_model_gets_a_late_answer_a_decline_and_two_expiries(seen, framework, transport):
    answered, declined, first, second = seen(f"{framework} {transport}")
    assert ANSWER in answered
    assert DECLINE in declined
    assert all("Nobody answered, and this is not approval" in expired for expired in (first, second))


@pytest.mark.parametrize(("framework", "error"), [("openai-agents", "An error occurred"), ("pydantic-ai", "timed out")])
def test_without_its_printed_timeouts_the_framework_has_given_up_by_then(seen, framework, error):
    assert error in seen(f"{framework} default")[-1]


def test_the_client_installs_beside_langchains_adapter_and_brings_no_server():
    python = environment_of("langgraph") / "bin/python"
    run(sys.executable, "-m", "uv", "pip", "check", "--python", python)
    listed = run(sys.executable, "-m", "uv", "pip", "list", "--python", python, "--format", "json").stdout
    names = {package["name"] for package in json.loads(listed)}
    assert {"askrelay-client", "langchain-mcp-adapters"} <= names
    assert not {"askrelay", "redis"} & names
