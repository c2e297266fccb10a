"""Changing whom a token may ask, and the commands' warnings about what depends on a name."""

import pytest

from harness.rest import RestAgent


@pytest.fixture
async def deploys(person, server, http):
    """A program whose token may ask only Ana."""
    await person.add("Ana", "oncall")
    await person.add("Bo")
    return RestAgent(server, http, (await person.admin("POST", "tokens", {"name": "deploys", "to": ["Ana"]}))["token"])


async def test_a_token_that_was_left_with_nobody_asks_again_with_the_same_secret(deploys, person):
    await person.admin("DELETE", "people", name="Ana")
    assert (await deploys.request("POST", "questions", {"question": "Deploy?"})).status == 422

    for _ in range(2):
        changed = await person.admin("PATCH", "tokens", {"to": [" BO", "owner", "bo"]}, name="Deploys")
    assert (changed["name"], changed["to"]) == ("deploys", ["Bo", "owner"])
    assert (await deploys.ask(question="Deploy?"))["to"] == ["Bo"]
    (record,) = [each for each in await person.audit() if each["event"] == "token_changed"]
    assert (record["name"], record["to"], record["person"]) == ("deploys", ["Bo", "owner"], "owner")


async def test_a_bad_change_leaves_the_list_as_it_was(deploys, person):
    for body in [{}, {"to": None}, {"to": ""}, {"to": ["Bo", "Nobody"]}]:
        await person.admin("PATCH", "tokens", body, 422, name="deploys")
    await person.admin("PATCH", "tokens", {"to": []}, 404, name="unknown")
    assert (await deploys.request("POST", "questions", {"question": "Deploy?", "to": "Bo"})).status == 422


@pytest.mark.slow
async def test_the_commands_warn_of_what_is_left_with_nobody_and_change_the_list(deploys, server):
    assert "were made to ask them: deploys." in (await server.cli("user", "remove", "ana")).stderr
    step = await server.cli("escalation", "add", "Bo", "--to", "oncall", "--after", "10m")
    assert "oncall has no members" in step.stderr

    assert (await server.cli("token", "set", "deploys", "--to", "bo")).stdout == "deploys may now ask Bo.\n"
    assert (await server.cli("token", "set", "deploys", "--anyone")).stdout == "deploys may now ask anyone.\n"
    assert (await deploys.ask(question="Deploy?"))["to"] == ["owner"]
