"""Approvals, forms, models, metadata and lists in the Python client."""

from datetime import date
from decimal import Decimal
from types import MappingProxyType
from typing import Literal

import pytest
from pydantic import BaseModel, ConfigDict, Field, field_validator

import askrelay
import askrelay.client
import askrelay_client
from askrelay_client import AsyncClient, NoAnswer, Refused, calls
from browser.samples import FORM

REFUND = {"order": 7, "amount": 120.5}


class Payment(BaseModel):
    """What the customer gets back."""

    model_config = ConfigDict(strict=True)

    amount: float = Field(gt=0)
    due: date = Field(alias="dueDate")
    way: Literal["card", "bank"] = "card"
    remark: str | None = None

    @field_validator("amount")
    @classmethod
    def is_not_unlucky(cls, amount):
        assert amount != 13, "is unlucky"
        return amount


@pytest.mark.parametrize("name", askrelay_client.__all__)
def test_askrelay_exports_the_clients_own_names(name):
    assert getattr(askrelay, name) == getattr(askrelay_client, name)
    assert name == "__version__" or getattr(askrelay.client, name) is getattr(askrelay_client, name)
    assert askrelay.__all__ == askrelay_client.__all__


@pytest.mark.parametrize(
    ("decision", "allowed"),
    [
        ({"behavior": "allow"}, REFUND),
        ({"behavior": "allow", "updatedInput": {"order": 7, "amount": 12}}, {"order": 7, "amount": 12}),
        ({"behavior": "allow", "updatedInput": {}}, {}),
        ({"behavior": "deny"}, None),
    ],
)
async def test_an_approval_is_true_only_for_an_allow_and_has_the_input_to_run(call, person, decision, allowed):
    asking = call("approve", "refund", MappingProxyType(REFUND), context="It came broken.")
    card = await person.card()
    assert (card["permission"]["toolName"], card["context"]) == ("refund", "It came broken.")
    await person.answer(card["id"], decision, note="Why")
    answer = await asking
    assert (bool(answer), answer.input, answer.note) == (allowed is not None, allowed, "Why")


async def test_an_approval_that_nobody_decides_raises(client, person, raw_store):
    declined, expired = [await client.submit_approval("refund", REFUND) for _ in range(2)]
    await person.decline(declined)
    raw_store.age(expired, 86_400)
    for question_id, code in ((declined, "declined"), (expired, "expired")):
        with pytest.raises(NoAnswer) as ending:
            await client.wait(question_id)
        assert ending.value.code == code


async def test_another_client_finds_an_approval_and_gets_its_whole_input_and_metadata(server, client, person):
    large = {"content": "A line.\n" * 2000}
    question_id = await client.submit_approval("write", large, metadata={"thread": 42})
    await person.answer(question_id, {"behavior": "allow"})

    later = AsyncClient(data_dir=server.data_dir)
    [listed] = await later.list_questions("settled")
    answer = await later.wait(listed["id"])
    assert (listed["metadata"], answer.metadata, answer.input) == ({"thread": 42}, {"thread": 42}, large)


async def test_a_list_reads_page_after_page_up_to_its_limit(call, client, monkeypatch):
    monkeypatch.setattr(calls, "_PAGE", 2)
    newest_first = [await client.submit(f"Q{n}") for n in range(5)][::-1]
    for limit in (None, 0, 1, 3, 9):
        assert [each["id"] for each in await call("list_questions", limit=limit)] == newest_first[:limit]


async def test_a_form_is_answered_with_a_reply_for_each_item(call, person):
    asking = call("ask", questions=FORM[:2])
    replies = [{"selected": ["OAuth"], "other": None}, {"selected": [], "other": "Go"}]
    await person.answer((await person.card())["id"], replies)
    answer = await asking
    assert (answer.value, answer.input, answer.metadata) == (replies, None, {})
    with pytest.raises(TypeError, match="neither yes nor no"):
        bool(answer)


async def test_a_pydantic_model_is_asked_as_a_form_and_comes_back_as_an_instance(call, client, person):
    asking = call("ask", "How much?", schema=Payment)
    card = await person.card()
    assert [field["name"] for field in card["fields"]] == ["amount", "dueDate", "way", "remark"]
    await person.answer(card["id"], {"amount": 12, "dueDate": "2027-01-31"})
    expected = Payment(amount=12, dueDate=date(2027, 1, 31))
    assert (await asking).value == (await client.wait(card["id"], schema=Payment)).value == expected


async def test_an_answer_that_the_models_own_validator_refuses_is_not_lost(client, person):
    question_id = await client.submit("How much?", schema=Payment)
    await person.answer(question_id, {"amount": 13, "dueDate": "2027-01-31"})
    with pytest.raises(Refused, match=r"(?s)Payment refuses the answer.*is unlucky") as refused:
        await client.wait(question_id, schema=Payment)
    assert (await client.wait(refused.value.question_id)).value["amount"] == 13


@pytest.mark.parametrize(
    ("name", "arguments", "options", "cause"),
    [
        ("approve", ["refund", {"amount": Decimal(1)}], {}, "input must be a dict of JSON .JSON has no Decimal"),
        ("approve", ["refund", {"amount": float("nan")}], {}, "input must be a dict of JSON"),
        ("approve", ["refund", [1]], {}, "`permission.input` must be an object"),
        ("approve", ["", {}], {}, "`permission.toolName`"),
        ("submit", ["Q"], {"metadata": {"on": date(2027, 1, 1)}}, "`metadata` must be a dict of JSON"),
        ("submit", ["Q"], {"questions": FORM}, "`questions` is a whole form"),
        ("submit", ["Q"], {"schema": Payment(amount=1, dueDate=date(2027, 1, 1))}, "a pydantic model's class"),
        ("submit", [], {}, "`question`"),
        ("list_questions", ["answered"], {}, "`status`"),
    ],
)
async def test_a_mistake_is_refused_with_its_cause(client, person, name, arguments, options, cause):
    with pytest.raises(Refused, match=cause):
        await getattr(client, name)(*arguments, **options)
    assert await person.questions() == []
