"""Asking for several approvers, from Python and from a shell."""

import pytest

from askrelay_client import Refused
from harness.approvers import ALLOW, CANARY, DEPLOY, edited


async def test_an_approval_comes_back_with_the_edit_and_each_yes(client, ops):
    question_id = await client.submit_approval("Bash", DEPLOY["input"], to="ops", approvers=2)
    await ops.ana.answer(question_id, edited(CANARY), note="One region first")
    await ops.bo.answer(question_id, ALLOW, version=2)

    answer = await client.wait(question_id)
    assert (bool(answer), answer.input) == (True, CANARY)
    assert [(yes["person"], yes["note"]) for yes in answer.approvals] == [("Ana", "One region first"), ("Bo", None)]
    for bad in (0, True, 1.5, "2", ["Ana", "Bo"]):
        with pytest.raises(Refused, match="whole number of people"):
            await client.ask("Deploy?", to="ops", approvers=bad)


@pytest.mark.slow
async def test_the_command_waits_for_both_and_says_who_they_were(run, ops):
    alone = await (await run("ask", "Deploy?", "--approvers", "2")).ended()
    assert (alone.status, "only 1 could answer" in alone.stderr) == (2, True)

    asking = await run("ask", "Deploy?", "--to", "ops", "--approvers", "2")
    question_id = (await ops.ana.card())["id"]
    await ops.ana.answer(question_id, True)
    await ops.bo.answer(question_id, True, note="Go")
    ended = await asking.ended()
    assert (ended.status, ended.stdout) == (0, b"true\n")
    assert ended.stderr.endswith("Ana said yes.\nBo said yes: Go\n")
