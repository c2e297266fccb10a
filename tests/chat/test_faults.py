"""A service that refuses, a store that is away, and several workers."""

import asyncio

import pytest
from structlog.testing import capture_logs

from askrelay.doctor.chats import check_bots
from askrelay_core.errors import StoreAway
from askrelay_core.settings import Settings
from harness.slack import Slack
from harness.telegram import Telegram
from harness.waiting import eventually

pytestmark = pytest.mark.slow

only_telegram = pytest.mark.parametrize("service", [Telegram], indirect=True, ids=["telegram"])
only_slack = pytest.mark.parametrize("service", [Slack], indirect=True, ids=["slack"])


async def finding(scene, level, words=""):
    """Waits for `doctor` to say this of the bot."""

    async def find():
        found = await check_bots(scene.store, Settings(data_dir="."))
        return next((one.text for one in found if one.level == level and words in one.text), None)

    return await eventually(find)


async def last_result(scene, result):
    async def find():
        [destination] = await scene.destinations()
        return (destination.last_push or {}).get("result") == result and destination.last_push

    return await eventually(find)


async def test_a_bad_token_is_named_until_it_works(idle_scene):
    idle_scene.service.accepts_token = False
    async with idle_scene.worker() as worker:
        await finding(idle_scene, "FAULT", "does not accept the bot")
        assert [(gauge.name, gauge.value) for gauge in worker.gauges()] == [(f"{idle_scene.service.NAME}_up", False)]
        idle_scene.service.accepts_token = True
        await finding(idle_scene, "ok")
        await eventually(lambda: worker.gauges()[0].value)


async def test_a_question_waits_for_a_good_token_and_a_test_does_not(scene):
    user = await scene.linked()
    [destination] = await scene.destinations()
    scene.service.accepts_token = False
    await scene.store.destinations.test(destination.id)
    await last_result(scene, "unauthorized")
    await scene.ask(type="yesno")
    assert "does not accept the bot" in (await last_result(scene, "retrying"))["reason"]
    scene.service.accepts_token = True
    await user.message("Ship it?")
    await scene.store.destinations.test(destination.id)
    await user.message("This is a test from askrelay")


@only_slack
@pytest.mark.parametrize(
    ("app_token", "fault"),
    [("", "app token is missing"), (Slack.BOT_TOKEN, "starts with xapp-")],
    ids=["none", "swapped"],
)
async def test_a_wrong_app_token_is_named(idle_scene, app_token, fault):
    async with idle_scene.worker(slack_app_token=app_token):
        await finding(idle_scene, "FAULT", fault)


@only_telegram
async def test_a_webhook_and_a_rival_are_named(scene, http):
    user = await scene.linked()
    async with http.post(f"{scene.service.url}/bot{Telegram.TOKEN}/getUpdates", json={}):
        await finding(scene, "FAULT", "Another program polls")
    scene.service.has_webhook = True
    user.write("hello")
    await finding(scene, "FAULT", "has a webhook")
    # Questions still go out, and a press waits at Telegram.
    _, message = await scene.asked(user, type="yesno")
    user.press(message, message.buttons["Yes"])
    scene.service.has_webhook = False
    assert await message.ending() == "Answered by owner: Yes"


@only_telegram
async def test_an_update_that_cannot_be_read_holds_up_no_other(scene):
    user = await scene.linked()
    _, message = await scene.asked(user)
    scene.service.deliver({"callback_query": {"id": "1"}})
    assert "Only text" in await user.told(lambda: user.write("half an emoji: \ud83d", message))
    user.write("Yes", message)
    assert await message.ending() == "Answered by owner: Yes"


async def test_a_short_limit_is_waited_out(scene):
    user = await scene.linked()
    scene.service.failures += [(429, 0), (429, 0)]
    await scene.asked(user)
    await last_result(scene, "delivered")
    assert not scene.redis.hget(scene.raw_store.key("channel", scene.service.NAME, "sends"), "retrying")


async def test_a_refusal_and_a_limit_are_named_without_the_token(scene):
    user = await scene.linked()
    with capture_logs() as logged:
        user.has_blocked = True
        await scene.ask()
        reason = (await last_result(scene, "refused"))["reason"]
        assert ("has blocked the bot" if scene.service.NAME == "telegram" else "channel_not_found") in reason

        user.has_blocked = False
        scene.service.failures += [400]
        await scene.ask()
        await eventually(lambda: "No route" in str(logged))
        scene.service.failures += [(429, 600)]
        await scene.ask()
        limited = await last_result(scene, "retrying")
    assert (limited["status"], "a wait of 600 s" in limited["reason"]) == (429, True)
    [(_, due_at)] = scene.redis.zrange(scene.raw_store.key("push", scene.service.NAME, "due"), 0, 0, withscores=True)
    assert due_at / 1000 > scene.redis.time()[0] + 590
    assert not any(secret in str(logged) for secret in scene.service.SECRETS)


async def test_an_event_is_acknowledged_only_once_it_is_stored_so_another_worker_gets_it(idle_scene, monkeypatch):
    scene, tried = idle_scene, asyncio.Event()

    async def away(*_, **__):
        tried.set()
        await asyncio.sleep(0.01)
        raise StoreAway

    monkeypatch.setattr(Slack, "ACKNOWLEDGE_SECONDS", 0.2)
    monkeypatch.setattr(Slack, "RETRY_SECONDS", (0,) * 100)
    async with scene.worker():
        user = await scene.linked()
        question_id, message = await scene.asked(user)
        scene.store.inbox.settle = away
        reply = user.write("Yes", message)
        for _ in range(3):
            tried.clear()
            await tried.wait()
        assert not reply.is_acknowledged
    del scene.store.inbox.settle
    async with scene.worker():
        await reply.taken()
    assert ((await scene.question(question_id)).answer, reply.tries > 1) == ("Yes", True)


async def test_only_so_many_workers_listen_and_another_takes_over(idle_scene, monkeypatch):
    monkeypatch.setattr(Slack, "ACKNOWLEDGE_SECONDS", 0.2)
    monkeypatch.setattr(Slack, "RETRY_SECONDS", (0,) * 100)
    scene, most = idle_scene, 1 if idle_scene.service.NAME == "telegram" else 5
    leases = scene.raw_store.key("chat", scene.service.NAME, "listeners")
    scene.redis.zadd(leases, {f"other-{number}": 2**50 for number in range(most - 1)} | {"lapsed": 1})
    async with scene.worker():
        await eventually(lambda: scene.service.listeners)
        second = scene.worker()
        worker = await second.__aenter__()
        await eventually(lambda: worker.gauges()[0].value)
        user = await scene.linked()
        assert (scene.service.listeners, getattr(scene.service, "conflicts", 0)) == (1, 0)
    try:
        # Slack may deliver the code again, so this need not be the bot's next reply.
        user.write("pending")
        await user.message("No question")
    finally:
        await second.__aexit__(None, None, None)


@only_slack
async def test_slacks_old_connection_is_read_until_the_new_one_is_open(scene):
    user = await scene.linked()
    _, message = await scene.asked(user, type="yesno")
    [old] = scene.service.sockets
    await old.send_json({"type": "disconnect", "reason": "refresh_requested"})
    await eventually(lambda: scene.service.listeners == 2)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("harness.slack.random.choice", lambda _: old)
        await user.press(message, message.buttons["Yes"]).taken()
    await old.close()
    assert await message.ending() == "Answered by owner: Yes"
    assert "No question" in await user.told(lambda: user.write("pending"))


async def test_after_a_restore_the_account_is_linked_and_an_earlier_message_still_answers(scene):
    user = await scene.linked()
    question_id, message = await scene.asked(user, type="yesno")
    await scene.store.restoring.restore([record async for record in scene.store.snapshots.records()], replace=True)

    await user.press(message, message.buttons["No"]).taken()
    assert (await scene.question(question_id)).answer is False
    assert await message.ending() == "Answered by owner: No"
