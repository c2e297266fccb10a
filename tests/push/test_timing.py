"""Priority, quiet hours, a destination's wait and a group's destination, with the worker on a real store."""

import json
import time
import uuid
from datetime import UTC, datetime, timedelta

from askrelay_core.push import policy
from askrelay_core.push.quiet_hours import QuietHours, Window
from askrelay_core.questions.model import Ask, Content
from harness.waiting import eventually
from push.pagers import Pager, received

HOUR_MS = 3_600_000


def hours(start=-1, end=2, allow_urgent=False):
    """Returns quiet hours that start and end this many hours from now."""
    now = datetime.now(UTC).replace(second=0, microsecond=0)
    return QuietHours((now + timedelta(hours=start)).time(), (now + timedelta(hours=end)).time(), "UTC", allow_urgent)


async def ask(scene, text, priority="normal", to=None):
    question_id = str(uuid.uuid4())
    content = Content("text", text, priority=priority)
    await scene.store.asking.ask(question_id, Ask(content, 24 * HOUR_MS, to), scene.agent, None)
    return question_id


async def until_postponed(scene, pager, count):
    queue, soon = scene.raw_store.key("push", pager), int(time.time() * 1000) + 60_000
    await eventually(lambda: scene.redis.zcount(queue, soon, "+inf") == scene.redis.zcard(queue) == count)


async def sign_in(scene, name, *groups):
    await scene.store.people.add(name, groups=groups)
    devices = scene.store.devices
    return await devices.authenticate(await devices.sign_in((await devices.pair(name)).short_code, "Phone"))


async def sweep(scene):
    # Raising the format makes a store that was prepared before it look again.
    await scene.store.prepare()
    while await scene.store.sweep() == 0:
        pass


def recipients(scene, question_id):
    return json.loads(scene.redis.hget(scene.raw_store.key("question", question_id), "to"))


async def test_a_low_priority_gives_no_push_and_an_urgent_one_says_so(scene):
    await scene.pager()
    async with scene.worker():
        low = await ask(scene, "Rename?", "low")
        await scene.store.notices.send("Linted.", None, scene.agent, priority="low")
        await ask(scene, "Roll back?", "urgent")
        assert await received(1) == ["Urgent: ci asks: Roll back?"]
        await scene.until_nothing_is_queued()
    assert not scene.redis.hexists(scene.raw_store.key("question", low), "remindBefore")


async def test_what_quiet_hours_held_comes_as_one_summary_when_they_are_cleared(scene):
    pager, store = await scene.pager(), scene.store
    await store.quiet_hours.set(scene.device, hours(allow_urgent=True))
    async with scene.worker():
        await store.notices.send("Read in bed.", None, scene.agent)
        declined, _, _ = [await ask(scene, text) for text in "ABC"]
        await until_postponed(scene, pager, 4)
        await store.inbox.settle(declined, scene.device, "declined", None, None)
        [read], _ = await store.notices.page(scene.device.person, 1)
        await store.quiet_hours.mark_notices_read(scene.device.person, read.created_at)
        await store.notices.send("Built.", None, scene.agent)

        await ask(scene, "Roll back?", "urgent")
        await received(1)
        await store.pushes.test(scene.device.person, None)
        await received(2)
        await until_postponed(scene, pager, 5)

        # Hours that are in force too go on holding them, until their own end.
        await store.quiet_hours.set(scene.device, later := hours(end=5))
        due, morning = scene.raw_store.key("push", "pager", "due"), later.window(int(time.time() * 1000)).ends_at
        await eventually(lambda: scene.redis.zscore(due, pager) == morning)
        await store.quiet_hours.set(scene.device, None)
        await scene.until_nothing_is_queued()
    assert Pager.sent["desk"] == [
        "Urgent: ci asks: Roll back?",
        "Push works: Questions will reach this device.",
        "2 new questions and 1 new notice: Open askrelay to answer.",
    ]


async def test_the_summary_comes_when_the_hours_end(scene, monkeypatch):
    pager, due = await scene.pager(), scene.raw_store.key("push", "pager", "due")
    await scene.store.quiet_hours.set(scene.device, hours())
    await scene.planned(), await scene.planned()
    [claim] = await scene.claim()
    # Hours are whole minutes, so a window of the test's own stands in for them.
    now = claim.backlog.now
    night, next_night = Window(0, now + 500), Window(now + HOUR_MS, now + 2 * HOUR_MS)
    monkeypatch.setattr(QuietHours, "window", lambda _, at: night if at < night.ends_at else next_night)
    await scene.store.pushes.postpone(claim, policy.decide(claim.backlog))

    # Planning again, as after a reminder or a change to a group, leaves them held.
    await scene.store.pushes.plan_everything()
    assert scene.redis.zscore(due, pager) == night.ends_at
    async with scene.worker():
        assert await received(1) == ["2 new questions: Open askrelay to answer."]


async def test_nothing_is_held_by_hours_that_were_cleared_after_the_claim(scene):
    await scene.pager()
    await scene.store.quiet_hours.set(scene.device, hours())
    question_id = await scene.planned()
    [claim] = await scene.claim()
    await scene.store.quiet_hours.set(scene.device, None)
    await scene.store.pushes.postpone(claim, policy.decide(claim.backlog))
    [again] = await scene.claim()
    assert [item.id for item in again.backlog.items] == [question_id]


async def test_a_new_item_does_not_end_a_lease_or_a_back_off(scene):
    await scene.pager()
    await scene.planned()
    [claim] = await scene.claim()
    await scene.planned()
    assert await scene.claim() == []
    await scene.store.pushes.finish(claim, claim.backlog.items, "retrying", 503, 60_000)
    await scene.planned()
    assert await scene.claim() == []


async def test_a_destination_that_waits_hears_only_of_what_is_still_pending(scene):
    pager = (await scene.store.destinations.add("pager", "desk", "a pager", after_ms=HOUR_MS)).id
    async with scene.worker():
        await scene.store.notices.send("Built.", None, scene.agent)
        declined, old, _ = [await ask(scene, text) for text in ("Declined?", "Old?", "New?")]
        await until_postponed(scene, pager, 3)
        await scene.store.inbox.settle(declined, scene.device, "declined", None, None)
        for question_id in (declined, old):
            scene.raw_store.age(question_id, 1800)

        await scene.store.destinations.update(pager, scene.device, after_ms=HOUR_MS // 3)
        await sweep(scene)
        await received(1)
        await until_postponed(scene, pager, 2)
    assert Pager.sent["desk"] == ["ci asks: Old?"]


async def test_a_new_destination_hears_of_pending_questions_and_of_no_earlier_notice(scene):
    await ask(scene, "Earlier?")
    await scene.store.notices.send("Earlier.", None, scene.agent)
    # A notice of the very millisecond in which the destination is added does not count as earlier.
    [notice], _ = await scene.store.notices.page(scene.device.person, 1)
    scene.redis.hincrby(scene.raw_store.key("notice", notice.id), "createdAt", -1)
    await scene.pager()
    async with scene.worker():
        await sweep(scene)
        await received(1)
        await scene.until_nothing_is_queued()
    assert Pager.sent["desk"] == ["ci asks: Earlier?"]


async def test_a_groups_destination_hears_once_of_each_question_whoever_is_quiet(scene):
    store, ana = scene.store, await sign_in(scene, "ana", "ops")
    await store.destinations.add("pager", "desk", "the room", group="ops")
    await store.quiet_hours.set(ana, hours())
    async with scene.worker():
        await ask(scene, "For ana alone?", to="ana")
        first, *_ = [await ask(scene, f"Number {number}?", to="ops") for number in range(6)]
        await received(6)
        await store.inbox.hand_over(first, ana, "owner", None, None)
        await store.inbox.hand_over(first, scene.device, "ops", None, None)
        await store.inbox.hand_over(await ask(scene, "Handed over?"), scene.device, "ops", None, None)
        await received(7)

        await store.escalations.add("owner", "ops", 60_000)
        scene.raw_store.age(await ask(scene, "Escalated?"), 60)
        await sweep(scene)
        await received(8)
        await store.notices.send("Built.", "ops", scene.agent)
        await received(9)
        await scene.until_nothing_is_queued()
    asked = [*(f"Number {number}?" for number in range(6)), "Handed over?", "Escalated?"]
    assert sorted(Pager.sent["desk"]) == sorted(["ci: Built.", *(f"ci asks: {text}" for text in asked)])


async def test_a_chain_skips_quiet_people_unless_they_allow_an_urgent_question(scene):
    store, ana, bo = scene.store, await sign_in(scene, "ana"), await sign_in(scene, "bo", "ops")
    await store.escalations.add("ana", "ops", HOUR_MS)
    await store.escalations.add("ops", "owner", HOUR_MS)
    waiting = await ask(scene, "Before bed?", to="ana")
    await store.quiet_hours.set(ana, hours(start=1))
    await sweep(scene)
    assert recipients(scene, waiting) == ["ana"]

    await store.quiet_hours.set(ana, hours())
    await store.quiet_hours.set(bo, hours(allow_urgent=True))
    urgent = await ask(scene, "Roll back?", "urgent", to="ana")
    await sweep(scene)
    assert (recipients(scene, waiting), recipients(scene, urgent)) == (["ana", "ops", "owner"], ["ana", "ops"])


async def test_a_window_is_renewed_after_days_of_sleep(scene):
    ana, names = await sign_in(scene, "ana"), scene.raw_store.key("names")
    await scene.store.escalations.add("ana", "owner", HOUR_MS)
    await scene.store.quiet_hours.set(ana, hours())
    await sweep(scene)
    entry = json.loads(scene.redis.hget(names, "ana"))
    stale = {name: str(int(entry["quiet"][name]) - 72 * HOUR_MS) for name in ("startsAt", "endsAt")}
    scene.redis.hset(names, "ana", json.dumps(entry | {"quiet": entry["quiet"] | stale}))
    scene.redis.zadd(scene.raw_store.key("quiet"), {"ana": stale["endsAt"]})

    question_id = await ask(scene, "Awake?", to="ana")
    await sweep(scene)
    assert (recipients(scene, question_id), json.loads(scene.redis.hget(names, "ana"))) == (["ana", "owner"], entry)


async def test_quiet_hours_raise_the_format_and_work_after_a_restore(scene):
    store, ana, meta = scene.store, await sign_in(scene, "ana"), scene.raw_store.key("meta")
    await store.escalations.add("ana", "owner", HOUR_MS)
    await store.quiet_hours.set(ana, None)
    await ask(scene, "Roll back?", "urgent")
    assert scene.redis.hget(meta, "format") == "1"
    await store.quiet_hours.set(ana, hours())
    assert scene.redis.hget(meta, "format") == "2"

    before = await store.quiet_hours.view(ana.person)
    await store.restoring.restore([record async for record in store.snapshots.records()], replace=True)
    question_id = await ask(scene, "Awake?", to="ana")
    await sweep(scene)
    assert (recipients(scene, question_id), await store.quiet_hours.view(ana.person)) == (["ana", "owner"], before)


async def test_a_browser_that_waits_for_the_morning_is_no_backlog(scene):
    now = int(time.time() * 1000)
    scene.redis.zadd(scene.raw_store.key("push"), {"due": now, "backing off": now + 30_000, "held": now + HOUR_MS})
    assert (await scene.store.figures()).push_backlog == 2
