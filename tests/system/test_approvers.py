"""A question with several approvers, through a backup and a restore."""

from harness.approvers import ALLOW, CANARY, DEPLOY, Ops, edited, who_said_yes
from harness.people import sign_in
from harness.processes import Askrelay
from harness.rest import RestAgent


async def test_a_restore_keeps_the_floor_the_yeses_and_the_edit(own_server, tmp_path, http):
    ops = await Ops.make(await sign_in(own_server, http), own_server)
    question_id = await ops.ask(permission=DEPLOY)
    before = (await ops.ana.answer(question_id, edited(CANARY), note="One region")).body
    await own_server.cli("backup", tmp_path / "backup")

    restored = Askrelay(tmp_path / "elsewhere", "serve", "--no-open")
    await restored.cli("restore", tmp_path / "backup")
    async with restored:
        bo, program = ops.bo.at(restored), RestAgent(restored, http, ops.secret)
        assert await bo.question(question_id) == before
        assert (await bo.answer(question_id, ALLOW)).status == 409
        ended = (await bo.answer(question_id, ALLOW, version=before["version"])).body
        assert (ended["answer"], who_said_yes(ended)) == (edited(CANARY), ["Ana", "Bo"])
        assert (await program.ask(question="Again?", type="yesno"))["approvers"] == 2


async def test_a_yes_to_an_edit_that_a_restore_has_undone_counts_for_no_other_input(own_server, tmp_path, http):
    ops = await Ops.make(await sign_in(own_server, http), own_server)
    question_id = await ops.ask(permission=DEPLOY, approvers=3)
    await own_server.cli("backup", tmp_path / "backup")
    undone = (await ops.ana.answer(question_id, edited(CANARY))).body["edit"]
    await own_server.cli("restore", tmp_path / "backup", "--replace")

    # The first question has another edit with the same version, and the second has none.
    assert (await ops.cy.answer(question_id, edited({"command": "ls"}))).body["edit"]["version"] == undone["version"]
    for each in (question_id, await ops.ask(permission=DEPLOY)):
        refused = await ops.bo.answer(each, ALLOW, version=undone["version"], editAt=undone["at"])
        assert (refused.status, refused.body["error"]["cause"]) == (409, "edited")
        assert "Bo" not in who_said_yes(refused.body["question"])
