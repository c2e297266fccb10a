"""askrelay.Client and askrelay.AsyncClient, on a healthy server."""

import asyncio
import pickle
import subprocess
import sys
import uuid
from datetime import datetime, timedelta

import pytest

import askrelay
from askrelay import Client, NoAnswer, Refused


def lifetime(card):
    return datetime.fromisoformat(card["expiresAt"]) - datetime.fromisoformat(card["createdAt"])


@pytest.mark.parametrize("said", [True, False])
async def test_a_question_is_yes_or_no_and_its_answer_is_true_only_for_a_yes(call, person, said):
    asking = call("ask", "Deploy?", context="Two commits.")
    card = await person.card()
    assert (card["type"], card["context"], lifetime(card)) == ("yesno", "Two commits.", timedelta(hours=24))
    await person.answer(card["id"], said, note="Mind the cache.")
    answer = await asking
    assert bool(answer) is answer.value is said
    assert (answer.id, answer.note, answer.answered_by, answer.replayed) == (
        card["id"],
        "Mind the cache.",
        "owner",
        False,
    )


@pytest.mark.parametrize(
    ("options", "said"), [({"type": "text"}, " no\r\n\0🙂"), ({"options": ["Yes", "No"]}, "No"), ({"type": "scale"}, 1)]
)
async def test_any_other_answer_is_exact_and_cannot_pass_for_a_yes(client, person, options, said):
    asking = asyncio.create_task(client.ask("Deploy?", **options))
    await person.answer((await person.card())["id"], said)
    answer = await asking
    assert answer.value == said
    with pytest.raises(TypeError, match="neither yes nor no"):
        bool(answer)


@pytest.mark.parametrize("ending", ["declined", "expired", "cancelled"])
async def test_a_question_with_no_answer_raises(call, person, raw_store, ending):
    asking = call("ask", "Deploy?", type="confirm", timeout=timedelta(minutes=10))
    card = await person.card()
    assert lifetime(card) == timedelta(minutes=10)
    if ending == "declined":
        await person.decline(card["id"], note="Not today.")
    elif ending == "expired":
        raw_store.age(card["id"], 600)
        await raw_store.sweep()
    else:
        assert await call("cancel", card["id"]) is None
    with pytest.raises(NoAnswer, match=ending) as raised:
        await asking
    # As it would come back from a process pool.
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.code, error.question_id) == (ending, card["id"])
    assert error.note == ("Not today." if ending == "declined" else None)


async def test_a_forgotten_await_is_no_yes(client):
    unawaited = client.ask("Deploy?")
    with pytest.raises(TypeError, match="await"):
        bool(unawaited)
    unawaited.close()


async def test_a_submitted_question_is_waited_for_later_and_a_late_cancel_gives_its_answer(call, person):
    question_id = await call("submit", "Deploy?")
    waiting = call("wait", question_id)
    await person.answer(question_id, False)
    assert (await waiting).value is False
    assert (await call("cancel", question_id)).value is False


async def test_the_blocking_client_works_inside_a_running_loop(server, person):
    Client(data_dir=server.data_dir, name="nightly & co").notify("Done.")
    [notice] = (await person.get("/api/notices"))["notices"]
    assert (notice["message"], notice["agent"]["name"]) == ("Done.", "nightly & co")


async def test_a_key_gives_the_old_answer_and_says_so(client, person, caplog):
    key = str(uuid.uuid4())
    await person.answer(await client.submit("Deploy?", key=key), True)
    first, again = await client.ask("Deploy?", key=key), await client.ask("Deploy?", key=key)
    assert (again.id, again.value, again.replayed) == (first.id, True, True)
    assert "nobody was asked again" in caplog.text
    with pytest.raises(Refused, match=first.id) as raised:
        await client.ask("Drop the database?", key=key)
    assert raised.value.code == "conflict"


@pytest.mark.parametrize(("key", "status"), [(None, "cancelled"), (" ", "cancelled"), ("kept", "pending")])
async def test_a_cancelled_task_withdraws_its_question_unless_it_has_a_key(client, person, key, status):
    asking = asyncio.create_task(client.ask("Deploy?", key=key))
    card = await person.until((await person.card())["id"], waiting=True)
    asking.cancel()
    with pytest.raises(asyncio.CancelledError):
        await asking
    assert (await person.question(card["id"]))["status"] == status


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"question": " "}, "must not be blank"),
        ({"question": "Ship \udc80?"}, "lone surrogate"),
        ({"options": "ab"}, "list of strings"),
        ({"type": "maybe"}, "must be one of"),
        ({"timeout": 0}, "1 second to 7 days"),
        ({"timeout": 3_600_000}, "not 3.6e.06 seconds"),
        ({"timeout": float("nan")}, "1 second to 7 days"),
        ({"to": "nobody"}, "Valid names: .*owner"),
    ],
)
async def test_bad_arguments_are_refused_with_their_cause_and_leave_no_card(client, person, arguments, cause):
    with pytest.raises(Refused, match=cause):
        await client.ask(**{"question": "Deploy?"} | arguments)
    assert await person.questions() == []


@pytest.mark.parametrize(("question_id", "code"), [(str(uuid.UUID(int=1)), "not_found"), ("../notices", "invalid")])
async def test_a_wrong_id_is_refused(client, question_id, code):
    with pytest.raises(Refused) as raised:
        await client.wait(question_id)
    assert raised.value.code == code


def test_importing_the_package_loads_next_to_nothing():
    program = "import sys; before = set(sys.modules); import askrelay; print(*sorted(set(sys.modules) - before))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["askrelay", "askrelay_core"]


def test_the_public_names_are_there_and_no_others():
    assert all(getattr(askrelay, name) for name in askrelay.__all__)
    assert set(askrelay.__all__) <= set(dir(askrelay))
    assert not hasattr(askrelay, "Link")
