"""What a press or a reply does, and what becomes of the message. Each test runs for Telegram and for Slack."""

from dataclasses import replace

import pytest

from askrelay_core.questions.kinds.permission import read_approval
from askrelay_core.questions.model import Reason
from harness.schemas import ANSWER, SCHEMA
from harness.waiting import eventually

APPROVAL = read_approval({"tool_name": "Bash", "input": {"command": "rm -r build"}})
LONG_OPTIONS = [f"Option {number}, which is too long for a button" for number in range(1, 51)]
HOSTILE = (
    "@everyone <!channel> <@U1> /start #tag [bank](https://evil.com) <https://evil.com|bank> *b* <b>x</b> &amp; 😀"
)


async def test_each_kind_is_answered_by_its_button(scene):
    user = await scene.linked()
    cases = [
        ({"type": "yesno"}, "No", False, "No"),
        ({"type": "confirm"}, "Confirm", True, "Confirm"),
        ({"type": "scale"}, "4", 4, "4"),
        ({"options": ["Red", "Green"]}, "Green", "Green", "Green"),
        ({"options": LONG_OPTIONS}, "50", LONG_OPTIONS[49], LONG_OPTIONS[49]),
        ({"content": APPROVAL}, "Allow", {"behavior": "allow"}, "Allow"),
        ({"content": APPROVAL}, "Deny", {"behavior": "deny"}, "Deny"),
    ]
    for arguments, label, answer, said in cases:
        question_id, message = await scene.asked(user, **arguments)
        await user.press(message, message.buttons[label]).taken()
        assert (await scene.question(question_id)).answer == answer
        assert await message.ending() == f"Answered by owner: {said}"
    [destination] = await scene.destinations()
    actors = {
        (entry["via"], entry["person"], entry["device"], entry["deviceName"]) for entry in scene.trail("answered")
    }
    assert actors == {(scene.service.NAME, "owner", destination.id, user.label)}


async def test_an_agents_text_stays_text_and_a_reply_arrives_as_it_was_typed(scene):
    scene.agent = replace(scene.agent, name="<!here> @all /stop")
    user = await scene.linked()
    question_id, message = await scene.asked(user, HOSTILE, context=HOSTILE)
    assert (message.text.count(HOSTILE), message.live) == (2, [])

    typed = "a < b && c > d; see https://example.com/?a=1&b=2 and setup.py\n&lt; <!channel> " + "0f" * 16
    await user.write(typed, message).taken()
    assert (await scene.question(question_id)).answer == typed
    await message.ending()
    assert message.live == []

    _, message = await scene.asked(user, options=["<!channel>", "&amp;"])
    await scene.store.notices.send(HOSTILE, None, scene.agent)
    notice = await eventually(lambda: user.messages[-1] is not message and user.messages[-1])
    assert (message.live, notice.live, notice.text) == ([], [], f"{scene.agent.name}\n{HOSTILE}")


async def test_a_message_that_is_no_reply_to_a_text_question_answers_nothing(scene):
    user = await scene.linked()
    text_id, text = await scene.asked(user, "Which name?")
    assert "press one of its buttons or reply" in await user.told(lambda: user.write("Bob"))
    assert "not a question" in await user.told(lambda: user.write("Bob", user.messages[0]))
    assert "Only text" in await user.told(lambda: user.write(None, text))
    assert "too long" in await user.told(lambda: user.write("x" * 4096, text))
    yesno_id, yesno = await scene.asked(user, type="yesno")
    assert "with its buttons" in await user.told(lambda: user.write("yes", yesno))
    assert [await scene.status(text_id), await scene.status(yesno_id)] == ["pending", "pending"]


async def test_what_a_chat_cannot_show_links_to_the_card_and_can_only_be_declined(scene):
    user = await scene.linked()
    question_id, message = await scene.asked(user, type="yesno", context="x" * 3500)
    assert (list(message.buttons), message.live) == (["Decline"], [f"http://localhost:3010/#/q/{question_id}"])
    made_up = message.buttons["Decline"].removesuffix("x") + "0"
    assert "cannot show all" in await user.told(lambda: user.press(message, made_up))
    assert "cannot show all" in await user.told(lambda: user.write("yes", message))
    user.press(message, message.buttons["Decline"])
    assert (await message.ending(), await scene.status(question_id)) == ("Declined by owner.", "declined")


async def test_typed_fields_link_to_their_card(scene):
    user = await scene.linked()
    question_id, message = await scene.asked(user, schema=SCHEMA)
    assert (list(message.buttons), message.live) == (["Decline"], [f"http://localhost:3010/#/q/{question_id}"])
    await scene.store.inbox.settle(question_id, await scene.device(), "answered", ANSWER)
    assert await message.ending() == "Answered by owner."


async def test_hidden_text_never_reaches_the_service(idle_scene):
    async with idle_scene.worker(public_url="https://ask.example.com"):
        user = await idle_scene.linked(hide_text=True)
        question_id, message = await idle_scene.asked(user, "The secret?")
        assert (list(message.buttons), message.live) == (["Decline"], [f"https://ask.example.com/#/q/{question_id}"])
        await user.told(lambda: user.write("pending"))
        await idle_scene.store.inbox.settle(question_id, await idle_scene.device(), "answered", "A secret")
        assert await message.ending() == "Answered by owner."
        assert "secret" not in str([message.raw for message in user.messages])


async def test_text_that_is_hidden_later_stays_out_of_the_edit(scene):
    user = await scene.linked()
    question_id, message = await scene.asked(user, "The secret?")
    await user.link(await scene.code(hide_text=True))
    await scene.store.inbox.settle(question_id, await scene.device(), "answered", "A secret")
    assert (await message.ending(), "secret" in str(message.raw)) == ("Answered by owner.", False)


async def test_someone_who_answers_each_question_is_not_flooded(scene):
    scene.service.burst = 100
    user = await scene.linked()
    for _ in range(13):
        _, message = await scene.asked(user, type="confirm")
        await user.press(message, message.buttons["Confirm"]).taken()
    assert len(user.messages) == 14


async def test_a_second_press_and_a_repeated_event_change_nothing(scene):
    user = await scene.linked()
    question_id, message = await scene.asked(user, type="yesno")
    yes, no = message.buttons["Yes"], message.buttons["No"]
    first = user.press(message, yes)
    await first.taken()
    await scene.service.deliver_again(first).taken()
    assert await user.told(lambda: user.press(message, no)) == "Nothing was changed. Answered by owner."
    assert ((await scene.question(question_id)).answer, len(scene.trail("answered"))) == (True, 1)
    assert sum("Nothing was changed" in said for said in user.heard) == 1


async def test_a_press_after_expiry_changes_nothing(scene):
    user = await scene.linked()
    question_id, message = await scene.asked(user, type="yesno")
    yes = message.buttons["Yes"]
    scene.raw_store.age(question_id, 600)
    assert await user.told(lambda: user.press(message, yes)) == "Nothing was changed. Expired with no answer."
    assert (await message.ending(), await scene.status(question_id)) == ("Expired with no answer.", "expired")


async def test_a_stranger_and_a_forwarded_button_change_nothing(scene):
    ana, bo = await scene.linked("ana", "team"), await scene.linked("bo", "team")
    question_id, message = await scene.asked(ana, type="yesno", to="team")
    await bo.message("Ship it?")
    yes, stranger = message.buttons["Yes"], scene.service.user("eve")
    assert "not linked" in await stranger.told(lambda: stranger.press(message, yes))
    assert "not linked" in await stranger.told(lambda: stranger.write("yes", message))
    # Bo may answer this question, but not with Ana's button.
    assert "only for the person" in await bo.told(lambda: bo.press(message, yes))
    assert "only for the person" in await ana.told(lambda: ana.press(message, yes, in_a_group=True))
    assert "only for the person" in await ana.told(lambda: ana.press(message, "nonsense"))
    assert await scene.status(question_id) == "pending"


async def test_a_removed_person_changes_nothing_and_is_not_shown_the_answer(scene):
    ana, bo = await scene.linked("ana", "team"), await scene.linked("bo", "team")
    question_id, message = await scene.asked(ana, type="yesno", to="team")
    yes, his = message.buttons["Yes"], await bo.message("Ship it?")
    await scene.store.people.remove("ana")
    await scene.store.people.add("ana", groups=["team"])
    assert "not linked" in await ana.told(lambda: ana.press(message, yes))
    assert await scene.status(question_id) == "pending"
    bo.press(his, his.buttons["No"])
    assert await message.ending() == "This question is no longer yours to answer here."
    assert scene.redis.hlen(scene.raw_store.key("chat", scene.service.NAME, "accounts")) == 1


async def test_a_message_that_was_on_its_way_when_its_reader_was_removed_loses_its_buttons(scene, monkeypatch):
    ana, record = await scene.linked("ana"), scene.store.chats.record

    async def remove_and_record(*arguments, **options):
        await scene.store.people.remove("ana")
        await record(*arguments, **options)

    monkeypatch.setattr(scene.store.chats, "record", remove_and_record)
    _, message = await scene.asked(ana, type="yesno", to="ana")
    assert await message.ending() == "This question is no longer yours to answer here."


async def test_after_a_hand_over_only_a_message_with_the_note_takes_an_answer(scene):
    owner, ana = await scene.linked(), await scene.linked("ana", "team")
    question_id, message = await scene.asked(owner, type="yesno")
    yes, device = message.buttons["Yes"], await scene.device()
    await scene.store.inbox.hand_over(question_id, device, "ana", "Only on staging")
    assert await message.ending() == "This question is no longer yours to answer here."
    assert "staging" not in message.text
    # The owner is an admin, which counts for nothing here.
    assert "no longer yours" in await owner.told(lambda: owner.press(message, yes))

    hers = await ana.message("Note from owner\nOnly on staging")
    yes = hers.buttons["Yes"]
    await scene.store.inbox.hand_over(question_id, device, "team", "No, production")
    assert "a note that this message lacks" in await hers.ending()
    newer = await ana.message("No, production")
    assert "a note that this message lacks" in await ana.told(lambda: ana.press(hers, yes))
    assert await scene.status(question_id) == "pending"
    ana.press(newer, newer.buttons["Yes"])
    assert await newer.ending() == "Answered by ana: Yes"


async def test_an_ending_elsewhere_is_edited_in_though_no_worker_ran_and_the_service_failed(idle_scene):
    scene = idle_scene
    async with scene.worker():
        user = await scene.linked(language="pt-BR")
        asked = [await scene.asked(user, f"Ship {number}?") for number in range(3)]
        await eventually(lambda: scene.redis.zcard(scene.raw_store.key("chat", scene.service.NAME, "open")) == 3)
    (answered, _), (cancelled, _), (expired, _) = asked
    await scene.store.inbox.settle(answered, await scene.device(), "answered", "😀" * 50_000)
    await scene.store.asking.cancel(cancelled, scene.agent.token, Reason.WITHDRAWN)
    scene.raw_store.age(expired, 600)
    await scene.raw_store.sweep()
    scene.service.failures += [502, 502]
    async with scene.worker():
        assert [await message.ending() for _, message in asked] == [
            f"Respondida por owner: {'😀' * 150}…",
            "Cancelada. O agente retirou a pergunta.",
            "Expirou sem resposta.",
        ]
        await eventually(lambda: not scene.redis.exists(scene.raw_store.key("chat", scene.service.NAME, "open")))
    assert "Ship 0?" in asked[0][1].text


@pytest.mark.parametrize("kind", ["text", "yesno"])
async def test_a_message_that_its_worker_never_recorded_still_takes_an_answer(scene, kind):
    user = await scene.linked()
    question_id, message = await scene.asked(user, type=kind)
    records = await eventually(lambda: scene.redis.keys(scene.raw_store.key("chat:*:message*")))
    scene.redis.delete(*records, scene.raw_store.key("chat", scene.service.NAME, "open"))
    _ = user.write("Yes", message) if kind == "text" else user.press(message, message.buttons["Yes"])
    assert (await message.ending(), await scene.status(question_id)) == ("Answered by owner: Yes", "answered")


async def test_a_summary_leads_to_its_questions(idle_scene):
    async with idle_scene.worker():
        user = await idle_scene.linked()
        assert await user.told(lambda: user.write("/Pending ")) == "No question is waiting for you."
    ids = [await idle_scene.ask(f"Ship {number}?", type="yesno") for number in range(7)]
    async with idle_scene.worker():
        summary = await user.message("7 new questions")
        await eventually(lambda: idle_scene.service.listeners)
        user.press(summary, summary.buttons["Show questions"])
        more = await user.message("More questions")
        user.press(more, more.buttons["Show questions"])
        await user.message("Ship 1?")
        oldest = await user.message("Ship 0?")
        await user.press(oldest, oldest.buttons["Yes"]).taken()
    assert (await idle_scene.status(ids[0]), sum("Ship" in said for said in user.heard)) == ("answered", 7)
