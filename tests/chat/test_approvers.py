"""A question that needs several people, in Telegram and in Slack."""

from dataclasses import replace

from askrelay_core.questions.kinds.permission import read_approval
from askrelay_core.questions.model import Content
from harness.approvers import ALLOW, edited
from harness.waiting import eventually

APPROVAL = replace(read_approval({"tool_name": "Bash", "input": {"command": "deploy --all"}}), approvers=2)


async def test_a_yes_in_the_chat_and_one_in_the_app_count_once_and_each_message_keeps_the_count(scene):
    ana, bo = [await scene.linked(name, "ops") for name in ("ana", "bo")]
    question_id, anas = await scene.asked(ana, content=Content("yesno", "Ship it?", approvers=2), to="ops")
    bos, yes = await bo.message("Approvals: 0 of 2."), anas.buttons["Yes"]

    for _ in range(2):
        await ana.press(anas, yes).taken()
    await scene.store.inbox.settle(question_id, await scene.device("ana"), "answered", True)
    assert await ana.message("Approvals: 1 of 2. Yes from ana. Your part is done.") is anas
    assert await bo.message("Approvals: 1 of 2. Yes from ana.") is bos
    assert (list(anas.buttons), list(bos.buttons)) == (["No", "Decline"], ["Yes", "No", "Decline"])
    assert await scene.status(question_id) == "pending"

    await bo.press(bos, bos.buttons["Yes"]).taken()
    await eventually(lambda: not anas.buttons and not bos.buttons)
    assert [await each.ending() for each in (anas, bos)] == ["Approved by ana, bo."] * 2
    assert (len(ana.messages), len(bo.messages)) == (2, 2)


async def test_after_an_edit_the_old_button_does_nothing_and_a_new_message_has_the_new_input(scene):
    ana, bo = [await scene.linked(name, "ops") for name in ("ana", "bo")]
    await scene.store.people.add("cy", groups=["ops"])
    question_id, old = await scene.asked(ana, content=replace(APPROVAL, approvers=3), to="ops")
    allow, _ = old.buttons["Allow"], await bo.message("deploy --all")
    await ana.press(old, allow).taken()

    await scene.store.inbox.settle(question_id, await scene.device("bo"), "answered", edited({"command": "ls -l"}))
    await eventually(lambda: not old.buttons)
    assert "The input was edited" in await old.ending()
    new = await eventually(lambda: ana.messages[-1] is not old and ana.messages[-1])
    assert "bo edited the input" in new.text
    assert ("ls -l" in new.text, "deploy" in new.text) == (True, False)
    assert "The input was edited" in await ana.told(lambda: ana.press(old, allow))
    assert [yes["person"] for yes in (await scene.question(question_id)).approvals] == ["bo"]

    await ana.press(new, new.buttons["Allow"]).taken()
    await scene.store.inbox.settle(question_id, await scene.device("cy"), "answered", ALLOW, version=3)
    assert (await scene.question(question_id)).answer == edited({"command": "ls -l"})
    # The editor has said yes, and is not asked again.
    assert len(bo.messages) == 2
