"""The text of a form's answer, and arguments of any shape."""

from contextlib import suppress
from dataclasses import astuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from askrelay_core.errors import Invalid
from askrelay_core.questions.answers import answer_text, check_answer
from askrelay_core.questions.validate import read_ask, read_form_ask
from askrelay_core.store.rows import encode


@pytest.mark.parametrize(
    ("several", "selected", "other", "text"),
    [
        (False, ["Go"], None, "Which?\nGo"),
        (False, [], " Zig\nor C ", "Which?\n Zig\nor C "),
        (False, [], None, "Which?"),
        (True, ["Go"], None, "Which?\n- Go"),
        (True, ["Go", "Rust"], "Zig", "Which?\n- Go\n- Rust\n- Zig"),
        (True, [], "Zig", "Which?\nZig"),
        (True, [], None, "Which?"),
    ],
)
def test_a_forms_item_reads_as_its_question_and_reply(several, selected, other, text):
    items = [
        {"question": "Which?", "options": ["Go", "Rust"], "multiSelect": several},
        {"question": "Sure?", "options": ["Yes", "No"]},
    ]
    content = read_form_ask({"questions": items}).content
    answer = check_answer(content, [{"selected": selected, "other": other}, {"selected": ["Yes"]}])
    assert answer_text(content, answer) == f"{text}\n\nSure?\nYes"


NAMES = ["question", "type", "options", "timeoutMs", "context", "key", "wait", "to"]
ITEM_NAMES = ["question", "header", "options", "multiSelect", "label", "description", "preview", "selected", "other"]
LEAVES = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.floats(),
    st.text(st.characters(codec=None), max_size=4),
    st.sampled_from(["Q", "yesno", "true", "1e999", "9" * 5000, "[" * 5000, '["a","b"]', '{"label":"x"}', "\ud800"]),
)
VALUES = st.recursive(
    LEAVES,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(ITEM_NAMES), inner),
    max_leaves=8,
)


@settings(max_examples=300, derandomize=True, database=None, deadline=None)
@given(
    st.dictionaries(st.sampled_from(NAMES), VALUES, max_size=2), st.dictionaries(st.sampled_from(ITEM_NAMES), VALUES)
)
def test_any_arguments_are_refused_or_can_be_stored(arguments, item):
    readers = [
        lambda: read_ask({"question": "Q"} | arguments, 60_000),
        lambda: read_form_ask({"questions": [{"question": "Q", "options": ["a", "b"]} | item]}),
    ]
    for read in readers:
        with suppress(Invalid):
            ask = read()
            assert ask.content.question.strip()
            assert 1000 <= ask.timeout_ms <= 7 * 86_400_000
            assert encode(astuple(ask)).encode()
