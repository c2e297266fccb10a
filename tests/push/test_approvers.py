"""Who is pushed a question that needs several people."""

import uuid
from dataclasses import replace

from askrelay_core.questions.kinds.permission import read_approval
from askrelay_core.questions.model import Ask
from harness.approvers import ALLOW, edited
from push.pagers import Pager, received

APPROVAL = replace(read_approval({"tool_name": "Bash", "input": {"command": "deploy"}}), approvers=3)


async def test_whoever_has_said_yes_is_left_alone_until_an_edit(scene):
    store, devices, question_id = scene.store, {}, str(uuid.uuid4())
    for name in ("ana", "bo", "cy"):
        await store.people.add(name, groups=["ops"])
        cookie = await store.devices.sign_in((await store.devices.pair(name)).short_code, "Phone")
        devices[name] = await store.devices.authenticate(cookie)
        await scene.pager(name, person=devices[name].person)
    await store.asking.ask(question_id, Ask(APPROVAL, 600_000, to="ops"), scene.agent, None)
    await store.inbox.settle(question_id, devices["ana"], "answered", ALLOW)

    async with scene.worker():
        for name in ("bo", "cy"):
            assert await received(1, name) == ["ci asks (1 of 3 approvals): Allow Bash? deploy"]
        await scene.until_nothing_is_queued()

        scene.redis.hset(scene.raw_store.key("question", question_id), "remindBefore", 600_000)
        scene.redis.zadd(scene.raw_store.key("routing"), {question_id: 0})
        await scene.raw_store.sweep()
        for name in ("bo", "cy"):
            assert (await received(2, name))[1].startswith("Reminder: ")
        await scene.until_nothing_is_queued()

        await store.inbox.settle(question_id, devices["bo"], "answered", edited({"command": "ls"}))
        after_the_edit = "bo edited what ci asks (1 of 3 approvals): Allow Bash? ls"
        assert await received(1, "ana") == [after_the_edit]
        assert (await received(3, "cy"))[2] == after_the_edit
        await scene.until_nothing_is_queued()
    assert len(Pager.sent["bo"]) == 2
