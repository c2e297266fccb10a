"""Real hosts, set up from what `askrelay connect` prints and driven by a mock model. host_scenes.py plays them."""

import base64
import json
from datetime import datetime, timedelta

import pytest

from askrelay.connect.set_up import RULE
from askrelay_gateway.holding.hold_policy import HOST_LIMITS as KNOWN_CLIENTS
from slow.host_scenes import ANSWER, FOLLOW_UP, MESSAGE, NOTE, PASTED, PRIVATE, SCREENSHOT, TRANSPORTS
from slow.real_hosts import HOSTS
from slow.scenes import run_scenes

_RUN_SECONDS = 1200

pytestmark = pytest.mark.timeout(_RUN_SECONDS + 60)
every_host = pytest.mark.parametrize("host", HOSTS)
every_transport = pytest.mark.parametrize("transport", TRANSPORTS)


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    return run_scenes("slow.host_scenes", tmp_path_factory.mktemp("hosts"), _RUN_SECONDS)


@every_host
@every_transport
def test_the_model_receives_an_answer_a_decline_and_an_expiry(seen, host, transport):
    answered, declined, expired, *_ = seen(f"{host} {transport} endings")["received"]
    assert ANSWER in answered
    assert "[declined by user]" in declined
    assert NOTE in declined
    assert "Nobody answered, and this is not approval" in expired


@every_host
@every_transport
def test_the_gateway_knows_the_host_by_its_name(seen, host, transport):
    assert seen(f"{host} {transport} endings")["agent"]["client"] in KNOWN_CLIENTS


@every_host
@every_transport
def test_a_screenshot_goes_from_the_agent_to_the_person(seen, host, transport):
    assert seen(f"{host} {transport} endings")["shown"] == {"the page.png": SCREENSHOT.hex()}


@every_host
@every_transport
def test_a_persons_image_reaches_the_model_as_an_image(seen, host, transport):
    scene, image = seen(f"{host} {transport} endings"), base64.b64encode(PASTED).decode()
    as_an_image = {
        "codex": f'"image_url": "data:image/png;base64,{image}"',
        "opencode": f'"image_url": {{"url": "data:image/png;base64,{image}"',
        "gemini": f'"inlineData": {{"data": "{image}"',
        "claude-code": f'"media_type": "image/png", "data": "{image}"',
    }
    assert as_an_image[host] in scene["prompt"]
    assert ("[original] The whole file is at /" in scene["received"][3]) == (transport == "stdio")


@every_host
def test_the_model_learns_why_a_file_in_the_home_folder_is_refused(seen, host):
    assert "is outside the folders that askrelay attaches from" in seen(f"{host} stdio endings")["received"][4]


@every_host
def test_the_rule_reaches_the_model(seen, host):
    assert json.dumps(RULE).strip('"') in seen(f"{host} stdio endings")["prompt"]


@every_host
@every_transport
def test_a_message_reaches_the_model_in_a_tools_result(seen, host, transport):
    received = seen(f"{host} {transport} endings")["received"]
    assert [place for place, result in enumerate(received) if MESSAGE in result] == [1]


@every_transport
def test_a_message_that_waits_at_the_end_of_a_turn_carries_claude_code_on(seen, transport):
    scene = seen(f"claude-code {transport} hook")
    assert MESSAGE not in json.dumps(scene["received"])
    assert MESSAGE in scene["prompt"].partition('"Done."')[2]


def test_a_hook_brings_claude_code_the_reply_to_a_notice_that_it_sent_over_mcp(seen):
    prompt = seen("follow-up with no terminal")["in the turn"]
    assert prompt.count(MESSAGE) == 1
    assert '"Done."' not in prompt


def test_a_follow_up_wakes_claude_code_and_goes_when_its_user_types_or_it_is_killed(seen):
    scene = seen("follow-up in a terminal")
    assert FOLLOW_UP in scene["prompt"]
    assert [(card["question"], card["status"], card["reason"]) for card in scene["cards"]] == [
        ("Done.", "answered", None),
        ("Done.", "cancelled", "The agent's host moved on."),
        ("Done.", "cancelled", "The agent closed its call."),
    ]


def test_with_no_terminal_a_follow_up_waits_two_minutes(seen):
    scene = seen("follow-up with no terminal")
    assert FOLLOW_UP in scene["prompt"]
    card = scene["card"]
    assert datetime.fromisoformat(card["expiresAt"]) - datetime.fromisoformat(card["createdAt"]) == timedelta(minutes=2)


def test_gemini_asks_while_it_plans(seen):
    scene = seen("gemini plans")
    assert "Active Approval Mode: Plan" in scene["prompt"]
    assert ANSWER in scene["received"][0]


def test_claude_code_keeps_a_tools_output_from_the_server(seen):
    scene = seen("claude-code reads")
    assert PRIVATE in scene["received"][0]
    assert {"UserPromptSubmit", "PostToolUse", "Stop"} <= {event["hook_event_name"] for event in scene["events"]}
    assert [words for words in (PRIVATE, "notes.txt", "Go.", "Done.") if words in json.dumps(scene["events"])] == []


def test_a_host_starts_the_server_which_outlives_it(seen):
    scene = seen("codex stdio with no server")
    assert ANSWER in scene["received"][-1]
    assert scene["outlived"]


@every_transport
def test_opencode_gets_an_answer_after_70_s_in_its_first_call(seen, transport):
    assert seen(f"opencode {transport} late") == [ANSWER]


def test_the_typescript_client_collects_an_answer_given_after_its_timeout(seen):
    first, *_, last = seen("typescript late")
    assert first["status"] == "pending"
    assert (last["id"], last["status"], last["answer"]) == (first["id"], "answered", ANSWER)


@every_transport
@pytest.mark.parametrize("way", ["hook", "tool"])
def test_claude_code_runs_what_is_allowed_as_edited_and_nothing_else(seen, transport, way):
    scene = seen(f"claude-code {transport} {way}")
    assert scene["files"] == ["allowed", "edited"]
    assert NOTE in scene["received"][2]
    assert sorted(card["status"] for card in scene["cards"]) == ["answered", "answered", "answered", "expired"]
    assert {bool(card["permission"]["toolUseId"]) for card in scene["cards"]} == {way == "tool"}
    for card in scene["cards"]:
        lasts = datetime.fromisoformat(card["expiresAt"]) - datetime.fromisoformat(card["createdAt"])
        assert lasts == timedelta(hours=8, seconds=-10)
