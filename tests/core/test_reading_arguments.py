"""Each way in which models, frameworks and proxies write an argument gives what the clean form gives."""

import json
import random
from contextlib import suppress

import pytest

from askrelay_core.errors import Invalid
from askrelay_core.questions import names, validate
from askrelay_core.questions.model import Content

ID = "3f2b8c1e-5d4a-4e7b-9c60-1a2b3c4d5e6f"
AB = ["a", "b"]
CHOICES = [{"label": "a", "description": "first"}, {"label": "b", "description": "second"}]
ITEM = {"question": "Q", "header": "H", "options": CHOICES, "multiSelect": True}
POSTED_ASK = "POST /v1/questions"
SHAPES = {
    "ask_user": validate.ASK,
    POSTED_ASK: validate.POSTED_ASK,
    "AskUserQuestion": validate.FORM_ASK,
    "ask_human": validate.TEXT_ASK,
    "notify_human": validate.NOTICE,
    "wait_for_answer": validate.QUESTION_ID,
    "permission_prompt": validate.PERMISSION,
}
READERS = {
    "ask_user": lambda arguments: validate.read_ask(arguments, 300_000),
    POSTED_ASK: validate.read_posted_ask,
    "AskUserQuestion": validate.read_form_ask,
    "ask_human": validate.read_text_ask,
    "notify_human": validate.read_notice,
    "wait_for_answer": validate.read_question_id,
    "permission_prompt": validate.read_permission_prompt,
}
WHOLE = {
    "ask_user": {"question": "Q", "options": AB, "timeoutMs": 60_000, "key": "k", "wait": False},
    POSTED_ASK: {"questions": [ITEM], "to": "ana"},
    "AskUserQuestion": {"questions": [ITEM], "context": "C"},
    "ask_human": {"question": "Q"},
    "notify_human": {"message": "M", "to": "ana"},
    "wait_for_answer": {"id": ID},
    "permission_prompt": {"tool_name": "Bash", "input": {"command": "ls", "n": 1.5, "input": {"tool": "x"}}},
}


def ask(**arguments):
    return READERS["ask_user"]({"question": "Q"} | arguments)


def assert_same(tool, loose, clean):
    assert READERS[tool](loose) == READERS[tool](clean)
    assert validate.ignored_by(SHAPES[tool], loose) == []


def short(value):
    return ascii(value)[:60]


@pytest.mark.parametrize("tool", ["ask_user", POSTED_ASK])
@pytest.mark.parametrize("filler", [None, "", " ", [], {}, False, "null", "None", "undefined"], ids=short)
def test_a_filler_in_every_optional_argument_is_no_argument(tool, filler):
    filled = dict.fromkeys(["type", "options", "questions", "timeoutMs", "context", "key", "to"], filler)
    assert READERS[tool]({"question": "Q"} | filled) == READERS[tool]({"question": "Q"})


@pytest.mark.parametrize(
    ("loose", "clean"),
    [
        (dict.fromkeys(["type", "options", "timeoutMs", "context", "to"], 0), {}),
        *((dict.fromkeys(["type", "options", "timeoutMs", "wait"], word), {}) for word in ("NULL", "none", "N/A")),
        *(({"options": filler}, {}) for filler in ([""], [None], ["null"], ["", ""], "[]", [{"label": ""}], [{}])),
        *(({"timeoutMs": zero}, {}) for zero in ("0", 0.0)),
        ({"wait": []}, {}),
        *(
            ({"options": options}, {"options": AB})
            for options in (
                json.dumps(json.dumps(AB)),
                "['a', 'b']",
                [AB],
                [json.dumps(AB)],
                {"item": AB},
                [{"item": "a"}, {"item": "b"}],
                {"1": "b", "0": "a"},
                '{"1": "a", "2": "b"}',
                [{"label": "a", "preview": "null"}, {"Label": "b", "description": None, "preview": "null"}],
                [{"label": "a", "value": "a"}, {"value": "b"}],
                [{"title": "a"}, '{"label": "b"}'],
            )
        ),
        ({"options": {str(n): f"o{n}" for n in reversed(range(12))}}, {"options": [f"o{n}" for n in range(12)]}),
        ({"options": {"label": "a"}}, {"options": ["a"]}),
        ({"choices": AB, "options": []}, {"options": AB}),
        ({"type": "single-select", "Options": AB}, {"options": AB}),
        *(({"type": "yesno", "options": o}, {"type": "yesno"}) for o in (["Yes", "No"], ["NO", "yes"], [True, False])),
        ({"type": "scale", "options": [1, 2, 3, 4, 5]}, {"type": "scale"}),
        ({"type": "confirm", "options": ["OK"]}, {"type": "confirm"}),
        *(({"type": kind}, {"type": "yesno"}) for kind in ("bool", "Y/N", ["yesno"], '"yesno"')),
        ({"question_type": "scale (1-5)"}, {"type": "scale"}),
        *(({"timeoutMs": t}, {"timeoutMs": 600_000}) for t in ("10m", "10 minutes", "600000ms", "600,000", "PT10M")),
        *(({name: 600_000}, {"timeoutMs": 600_000}) for name in ("timeout_ms", "TimeoutMS", "timeout-millis")),
        ({"timeout_seconds": "600", "timeoutMs": None}, {"timeoutMs": 600_000}),
        ({"timeoutMinutes": 1.5}, {"timeoutMs": 90_000}),
        ({"timeout": "1h30m"}, {"timeoutMs": 5_400_000}),
        *(({"wait": no}, {"wait": False}) for no in ("no", "FALSE", "0", 0.0, '"false"')),
        ({"to": ["ana"]}, {"to": "ana"}),
        ({"details": ["One.", "Two."]}, {"context": "One.\n\nTwo."}),
        ({"context": {"rows": "é```"}}, {"context": '````\n{\n  "rows": "é```"\n}\n````'}),
        ({"wait_for_previous": True, "unknown": None}, {}),
    ],
    ids=short,
)
def test_an_argument_of_ask_user_is_read_as_meant(loose, clean):
    assert_same("ask_user", {"question": "Q"} | loose, {"question": "Q"} | clean)


@pytest.mark.parametrize("tool", READERS)
@pytest.mark.parametrize(
    "wrapped",
    [
        lambda inner: {"args": [], "kwargs": inner},
        lambda inner: {"kwargs": json.dumps(inner)},
        lambda inner: {"input": inner},
        lambda inner: {"arguments": json.dumps(json.dumps({"kwargs": inner}))},
        lambda inner: {name.upper(): value for name, value in inner.items()},
        lambda inner: dict.fromkeys(inner) | {"params": inner},
    ],
)
def test_every_tool_finds_its_arguments_in_a_wrapper_and_in_any_case(tool, wrapped):
    assert_same(tool, wrapped(WHOLE[tool]), WHOLE[tool])


@pytest.mark.parametrize("tool", ["AskUserQuestion", "ask_user", POSTED_ASK])
@pytest.mark.parametrize(
    "questions",
    [
        ITEM,
        json.dumps(ITEM),
        str([ITEM]),
        {"0": ITEM},
        {"item": ITEM | {"options": {"item": CHOICES}}},
        [{"prompt": "Q", "title": "H", "choices": CHOICES, "multi_select": "yes"}],
        [ITEM | {"options": [{"name": "a", "desc": "first", "preview": ""}, {"title": "b", "text": "second"}]}],
    ],
    ids=short,
)
def test_a_form_is_read_as_meant(tool, questions):
    assert_same(tool, {"questions": questions}, {"questions": [ITEM]})
    assert READERS[tool]({"questions": questions}).content.payload["questions"][0]["multiSelect"] is True


@pytest.mark.parametrize(
    ("tool", "loose", "clean"),
    [
        ("AskUserQuestion", ITEM | {"context": "C"}, {"questions": [ITEM], "context": "C"}),
        ("ask_user", {"prompt": "Q"}, {"question": "Q"}),
        ("ask_human", {"__arg1": "Q"}, {"question": "Q"}),
        ("notify_human", {"text": "M", "to": []}, {"message": "M"}),
        ("wait_for_answer", {"question_id": [ID]}, {"id": ID}),
        ("permission_prompt", {"toolName": "T", "tool_input": '"{}"'}, {"tool_name": "T", "input": {}}),
    ],
    ids=short,
)
def test_a_main_argument_has_other_names(tool, loose, clean):
    assert_same(tool, loose, clean)


def test_the_person_sees_each_description_and_the_answer_is_a_label():
    options = [{"label": "a", "description": "Two\nlines"}, "b", {"label": "c", "preview": "None"}]
    explained = "Why.\n\n- a: Two\n  lines\n- c:\n  ```\n  None\n  ```"
    assert ask(options=options, context="Why.").content == Content(
        "multiple_choice", "Q", explained, {"options": ["a", "b", "c"]}
    )
    yes_and_no = [{"label": "Yes", "description": "Drops it."}, {"label": "No"}]
    assert ask(type="yesno", options=yes_and_no).content == Content("yesno", "Q", "- Yes: Drops it.")
    assert validate.read_text_ask({"question": "Q", "context": "Why."}).content.context == "Why."


@pytest.mark.parametrize(
    "options",
    [["Yes", "No"], ["None", "null"], ['{"a": 1}', '{"a": 2}'], ["[1, 2]", "[3, 4]"], ["0"], ["'a'", '"a"', " b "]],
    ids=short,
)
def test_text_that_looks_like_something_else_stays_as_it_was_sent(options):
    """A key's fingerprint is made of these values, so an ask from before an upgrade must find its question."""
    asked = ask(question='{"question": "x"}', options=options, context="[1]", key=0, kwargs={"question": "other"})
    assert (asked.content, asked.key) == (
        Content("multiple_choice", '{"question": "x"}', "[1]", {"options": options}),
        "0",
    )


@pytest.mark.parametrize(
    ("arguments", "field"),
    [
        ({"type": "yesno", "options": ["Yes, delete it", "No"]}, "options"),
        ({"type": "yesno", "options": ["Yes", "No", "Later"]}, "options"),
        ({"type": "yesno", "options": ["Yes", "true"]}, "options"),
        ({"type": "yesno", "options": [0, 1]}, "options"),
        ({"type": "confirm", "options": ["Yes", "No"]}, "options"),
        ({"type": "scale", "options": [1, 2, 3]}, "options"),
        ({"type": "scale 1-10"}, "type"),
        ({"type": "multi_select", "options": AB}, "type"),
        ({"options": {"name": "By name", "title": "By title"}}, "options"),
        ({"options": {"0": "a", "2": "b"}}, "options"),
        ({"options": "['a' 'b']"}, "options"),
        ({"options": "['a', 3.10]"}, "options"),
        ({"options": [{"description": "first"}]}, "options[0].label"),
        ({"options": [{"colour": "red"}]}, "options[0].label"),
        ({"options": CHOICES, "context": "x" * 200_000}, "context"),
        *(({"timeoutMs": timeout}, "timeoutMs") for timeout in ("300", "P1M", True, -1, 0.4, "1,5", "1e999")),
        ({"to": ["ana", "bo"]}, "to"),
    ],
    ids=short,
)
def test_what_has_no_single_meaning_is_refused_by_name(arguments, field):
    with pytest.raises(Invalid) as refusal:
        ask(**arguments)
    assert refusal.value.message.startswith(f"`{field}` ")
    assert "Example: " in refusal.value.message


@pytest.mark.parametrize(
    ("tool", "arguments", "ignored"),
    [
        ("ask_user", {"question": "Q", "minApprovals": 2, "multiSelect": True}, ["minApprovals", "multiSelect"]),
        ("ask_user", {"question": "Q", "timeout": 3600}, ["timeout"]),
        ("ask_user", {"question": "Q", "timeout_ms": 2000, "timeoutMs": 1000}, ["timeout_ms"]),
        ("ask_user", {"question": "Q", "questions": [ITEM]}, ["questions"]),
        (
            "AskUserQuestion",
            {"questions": [ITEM | {"options": ["a", {"label": "b", "value": 2}]}]},
            ["questions[0].options[1].value"],
        ),
        ("ask_user", {"type": "text", "kwargs": {"question": "Q", "type": "yesno", "x": True}}, ["type", "x"]),
        ("AskUserQuestion", {"questions": [ITEM | {"required": True}], "to": "ana"}, ["questions[0].required", "to"]),
        (POSTED_ASK, {"question": "Q", "wait": True}, ["wait"]),
        ("ask_human", {"question": "Q", "a\n\ud800": 1, "é" * 100: 1}, ["a??", "é" * 24 + "…"]),
        ("ask_human", {f"k{n}": 1 for n in range(500)} | {"question": "Q"}, [*(f"k{n}" for n in range(16)), "…"]),
    ],
    ids=short,
)
def test_what_has_no_place_is_accepted_and_named(tool, arguments, ignored):
    assert READERS[tool](arguments)
    assert validate.ignored_by(SHAPES[tool], arguments) == ignored


def test_any_json_is_read_or_refused():
    chance = random.Random(1)
    keys = [*{name for whole in WHOLE.values() for name in whole} | {*ITEM, "type", "label", "item", "kwargs", "0"}]
    keys.sort()
    leaves = [None, True, 0, 1.5, 10**400, "", "a", "null", "yesno", "1h", "\ud800", "{1: 2}", "[{1}]", "[b'']", ID]

    def value(depth):
        match chance.randrange(5) if depth else 0:
            case 1:
                return [value(depth - 1) for _ in range(chance.randrange(4))]
            case 2:
                return {key: value(depth - 1) for key in chance.sample(keys, chance.randrange(4))}
            case 3:
                return chance.choice([json.dumps, repr])(value(depth - 1))
        return chance.choice(leaves)

    accepted = 0
    for _ in range(5000):
        tool = chance.choice(list(READERS))
        arguments = WHOLE[tool] | {key: value(3) for key in chance.sample(keys, 3)}
        json.dumps(validate.ignored_by(SHAPES[tool], arguments), ensure_ascii=False).encode()
        with suppress(Invalid):
            accepted += bool(READERS[tool](arguments))
    assert 1000 < accepted < 5000


@pytest.mark.parametrize("tool", SHAPES)
def test_arguments_under_their_listed_names_are_read_as_the_full_search_reads_them(tool, monkeypatch):
    shapes, pick = SHAPES[tool], random.Random(0)
    values = ["Q", "", " ", "null", None, 0, 60_000, True, [], AB, {"question": "inner"}]
    cases = [
        {name.own: pick.choice(values) for name in shapes[0] if name is shapes[0][0] or pick.random() < 0.3}
        for _ in range(300)
    ]
    found = [names.find(case, *shapes) for case in cases]
    monkeypatch.setattr(names, "_are_all_as_listed", lambda *_: False)
    assert found == [names.find(case, *shapes) for case in cases]
