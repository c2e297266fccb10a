"""A push shows every character of a question, and says what an approval is about."""

import pytest

from askrelay_core.push.destination import WEB_PUSH, Destination
from askrelay_core.push.policy import Item
from askrelay_core.questions.kinds.permission import Permission
from askrelay_core.questions.model import Content, Notice, Question
from askrelay_push.channel import Push
from askrelay_push.notification import notification_for
from text.cases import CASES, on_one_line, technical_text


def body_for(subject, language="en"):
    return notification_for(Push(Destination("", WEB_PUSH, ""), [Item("question")], subject), language).body


def question(text, permission=None):
    content = Content("permission", text, payload={"permission": permission}) if permission else Content("yesno", text)
    return Question("id", "pending", 1, content, False, {"name": "agent"}, "", [], 0, 60_000, None)


def approval(tool, tool_input):
    return question(f"Allow {tool}?", Permission(toolName=tool, input=tool_input, toolUseId=None))


@pytest.mark.parametrize("sent", CASES["unchanged"])
def test_what_only_looks_like_markup_is_unchanged(sent):
    assert body_for(question(sent)) == sent


@pytest.mark.parametrize("case", CASES["texts"], ids=lambda case: case["name"])
def test_a_question_and_a_notice_read_as_they_do_in_a_row(case):
    assert body_for(question(case["sent"])) == case["line"]
    assert body_for(Notice("id", case["sent"], {"name": "agent"}, 0)) == case["line"]


@pytest.mark.parametrize("case", CASES["approvals"], ids=lambda case: case["tool"])
def test_an_approval_reads_as_it_does_in_a_row(case):
    assert body_for(approval(case["tool"], case["input"])) == case["line"]


def test_every_character_of_technical_text_shows():
    for sent in map(technical_text, range(2000)):
        assert body_for(question(sent)) == on_one_line(sent)


def test_a_long_text_is_cut_after_its_markup_is_read():
    assert body_for(question(f"**{'é' * 3000}**")) == "é" * 300 + "…"
    progress = "".join(f"Fetch {count / 10}%\r" for count in range(900))
    assert body_for(question(f"{progress}\nGo on?")) == "Fetch 89.9% Go on?"


@pytest.mark.parametrize(("tool", "body"), [("Write", "Permitir Write?"), ("ExitPlanMode", "Seguir com este plano?")])
def test_a_large_approval_that_was_stored_with_no_gist_is_named_in_the_readers_language(tool, body):
    assert body_for(approval(tool, None), "pt") == body


async def test_a_large_approval_is_listed_and_pushed_with_its_path(agent, person, push_service):
    phone = await push_service.subscribe(person)
    given = {"content": "x" * 5000, "file_path": "/srv/__init__.py"}
    call = await agent.start("permission_prompt", tool_name="Write", input=given)
    assert (await phone.received()).notification["body"] == "Allow Write? /srv/__init__.py"
    listed = await person.card()
    assert listed["permission"].pop("digest")
    assert listed["permission"] == {"toolName": "Write", "input": None, "toolUseId": None, "gist": "/srv/__init__.py"}
    whole = await person.get(f"/api/questions/{listed['id']}")
    assert whole["permission"] == {"toolName": "Write", "input": given, "toolUseId": None}
    call.close()
