"""A tool behind the guard runs once for each allow, and never without one."""

import asyncio

import pytest

from harness.guard import ALLOW, DENY, GuardHost, cards, decide, text_of, until_collected
from harness.lossy import LossyProxy, page
from harness.waiting import eventually

slow = pytest.mark.slow


async def test_a_tool_runs_as_allowed_or_edited_and_not_when_denied_declined_or_expired(server, person, raw_store):
    async with GuardHost(server, name="some-host") as host:
        assert text_of(await host.call("read", n=0)) == '{"n": 0}'

        call = host.start("write", n=1)
        card = await person.card()
        assert card["permission"] == {"toolName": "write", "input": {"n": 1}, "toolUseId": None}
        assert card["agent"]["name"].endswith(" · plain")
        assert "Host: some-host" in card["context"]
        assert host.runs() == []
        await person.answer(card["id"], ALLOW)
        assert await call.outcome() == {"ran": {"n": 1}}

        call = host.start("write", n=1)
        await decide(person, ALLOW | {"updatedInput": {"n": 2}})
        assert await call.outcome() == {"ran": {"n": 2}}
        assert 'in place of yours, so do not call it again: {"n":2}' in text_of(await call)

        async def expire(question_id):
            raw_store.age(question_id, 86_400)
            await raw_store.sweep()

        endings = {
            '"owner" denied this call. Their reason: "Not now"': lambda each: person.answer(each, DENY, note="Not now"),
            "denied this call": person.decline,
            "nobody decided in time": expire,
        }
        for words, end in endings.items():
            call = host.start("write", n=3)
            await end((await person.card())["id"])
            result = (await call)["result"]
            assert (words in text_of(result), result["isError"], "structuredContent" in result) == (True, True, False)
        await host.settled()
        assert host.runs() == [{"n": 1}, {"n": 2}]


@slow
@pytest.mark.parametrize(("decision", "runs"), [(ALLOW, 1), (DENY, 0)])
async def test_a_decision_between_two_calls_goes_to_the_next_one_and_only_to_that(server, person, decision, runs):
    async with GuardHost(server, "--hold", "0.2") as host:
        for arguments in ({"a": 1, "b": 2}, {"b": 2, "a": 1}):
            result = await host.call("write", **arguments)
            assert result["isError"]
            assert text_of(result).startswith("[not run yet] Nothing has run")
        await cards(person, 1)
        await until_collected(person, await decide(person, decision))
        await host.settled()
        assert host.runs() == []

        async def heard():
            text = text_of(await host.call("write", a=1, b=2))
            return "[not run yet]" not in text and text

        assert (await eventually(heard)).startswith("[denied]") == (decision == DENY)
        assert "[not run yet]" in text_of(await host.call("write", a=1, b=2))
        await cards(person, 1)
        assert len(host.runs()) == runs


@slow
async def test_one_allow_runs_one_of_two_identical_calls(server, person):
    async with GuardHost(server) as host:
        older, newer = host.start("write"), host.start("write")
        await decide(person, ALLOW)

        assert await newer.outcome() == {"ran": {}}
        assert text_of(await older).startswith("[not run] This call has not run. An identical one")
        assert (host.runs(), await person.questions()) == ([{}], [])


@slow
async def test_two_guards_share_no_card(server, person):
    async with GuardHost(server) as one, GuardHost(server) as other:
        call = one.start("write")
        card = await person.card()
        other.start("write")
        await cards(person, 2)
        await person.answer(card["id"], ALLOW | {"forSession": True})
        await call
        await other.settled()
        assert (one.runs(), other.runs()) == ([{}], [])


@slow
async def test_a_cancelled_call_never_runs_and_the_same_call_takes_up_its_card(server, person):
    async with GuardHost(server) as host:
        cancelled = host.start("write")
        card = await person.card()
        host.cancel(cancelled)
        await host.settled()
        await person.answer(card["id"], ALLOW)
        await until_collected(person, card)
        await host.settled()
        assert (host.runs(), host.received("notifications/cancelled")) == ([], [])

        assert await host.outcome("write") == {"ran": {}}
        assert (host.runs(), cancelled.done()) == ([{}], False)


@slow
async def test_the_card_of_a_cancelled_call_goes_unless_the_call_comes_again(server, person):
    async with GuardHost(server, times={"hold.AFTER_CANCEL_SECONDS": 1}) as host:
        calls = [host.start("write", n=n) for n in (1, 2)]
        await cards(person, 2)
        host.cancel(calls[0])
        host.start("write", n=1)
        host.cancel(calls[1])

        [left] = await cards(person, 1)
        assert left["permission"]["input"] == {"n": 1}


@slow
async def test_an_allow_that_was_not_spent_in_time_is_asked_again(server, person):
    async with GuardHost(server, "--hold", "0.2", times={"hold.KEEP_SECONDS": 0.5}) as host:
        await host.call("write")
        await until_collected(person, await decide(person, ALLOW))
        await asyncio.sleep(0.6)

        assert "[not run yet]" in text_of(await host.call("write"))
        await person.card()
        assert host.runs() == []


@slow
async def test_the_ten_minutes_count_from_the_allow_and_not_from_when_the_guard_heard_of_it(server, person, raw_store):
    async with LossyProxy(lambda: server) as proxy:
        proxy.faults["GET"] = [page(502)] * 1000
        token = (server.data_dir / "local.token").read_text().strip()
        async with GuardHost(server, "--url", proxy.url, "--hold", "deadline", ASKRELAY_TOKEN=token) as host:
            call = host.start("write")
            first = await decide(person, ALLOW)
            await eventually(lambda: proxy.count("GET"))
            raw_store.age(first["id"], 601)
            proxy.faults["GET"].clear()

            assert (await person.card())["id"] != first["id"]
            assert host.runs() == []
            await decide(person, ALLOW)
            assert await call.outcome() == {"ran": {}}


@slow
async def test_for_this_session_covers_that_tool_and_its_waiting_calls(server, person):
    async with GuardHost(server) as host:
        calls = [host.start("write", n=1), host.start("write", n=2)]
        host.start("delete")
        card = next(card for card in await cards(person, 3) if card["permission"]["input"] == {"n": 1})
        assert card["sessionRules"] == ["plain: write(*)"]
        await person.answer(card["id"], ALLOW | {"forSession": True})

        assert [await call.outcome() for call in calls] == [{"ran": {"n": 1}}, {"ran": {"n": 2}}]
        assert await host.outcome("write", n=3) == {"ran": {"n": 3}}
        assert [card["permission"]["toolName"] for card in await person.questions()] == ["delete"]


@slow
async def test_a_reply_on_the_card_reaches_the_model_and_allows_nothing(server, person):
    async with GuardHost(server) as host:
        call = host.start("write")
        card = await person.card()
        await person.write("questions", card["id"], "Which folder?")

        assert text_of(await call).startswith("[not run yet]")
        assert text_of(await call).endswith('not an approval of anything: "Which folder?"')
        await person.until_collected("questions", card["id"])
        assert (host.runs(), len(await person.questions())) == ([], 1)


@slow
async def test_progress_rises_while_a_person_decides(server, person):
    async with GuardHost(server, times={"proxy.PROGRESS_SECONDS": 0.05}) as host:
        host.start("write", progress="mine")
        host.start("delete")
        await eventually(lambda: len(host.notifications) >= 3)

        sent = [each["params"] for each in host.notifications]
        assert {each["progressToken"] for each in sent} == {"mine"}
        assert 0 < sent[0]["progress"] < sent[1]["progress"] < sent[2]["progress"] < 1


@slow
@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({"ASKRELAY_TOKEN": "ask_of_another_server"}, "does not know this token"),
        ({"ASKRELAY_HOLD_SECONDS": "soon"}, "HOLD_SECONDS"),
    ],
)
async def test_a_wrong_setting_runs_nothing_and_says_why(server, variables, cause):
    async with GuardHost(server, "--url", server.url, **variables) as host:
        text = text_of(await host.call("write"))
        assert text.startswith("[not run] Nothing has run")
        assert cause in text
        assert await host.outcome("read") == {"ran": {}}
        assert host.runs() == []


@slow
@pytest.mark.parametrize("way", ["stdin", "signal", "server"])
async def test_a_guard_that_exits_withdraws_its_cards_and_says_that_nothing_ran(server, person, way):
    async with GuardHost(server) as host:
        call = host.start("write")
        card = await person.card()
        if way == "server":
            assert "the server exited before it replied" in (await host.start("exit"))["error"]["message"]
        elif way == "signal":
            host.process.terminate()
        else:
            host.process.stdin.close()

        assert await host.process.wait() == (7 if way == "server" else 0)
        assert "Nothing has run" in text_of(await call)
        assert ((await person.question(card["id"]))["status"], host.runs()) == ("cancelled", [])
