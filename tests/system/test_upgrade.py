"""Upgrading from the last release: what it stored opens whole, and its replicas work beside today's."""

import asyncio
import itertools
import json

import pytest

from askrelay_client import AsyncClient, NoAnswer, Refused
from browser.samples import FORM
from harness.agents import WireAgent
from harness.files import upload
from harness.guard import GuardHost, text_of
from harness.oauth import OAuthHost, with_oauth
from harness.people import redeem
from harness.processes import Askrelay
from harness.released import install_release
from harness.rest import RestAgent
from harness.schemas import ANSWER, SCHEMA
from harness.stores import RawStore
from harness.waiting import eventually

ASKS = [
    {"question": "Why?", "context": "A long café story. " * 300},
    {"question": "Ship it?", "type": "yesno"},
    {"question": "Which store?", "options": ["Redis", "Valkey"], "to": "ops"},
    {"question": "How good?", "type": "scale"},
    {"question": "Plugged in?", "type": "confirm", "schema": {"type": "boolean"}},
    {"questions": FORM},
]
LISTS = ["questions", "questions?status=settled", "notices", "admin/people", "admin/escalations"]


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    return install_release(tmp_path_factory.mktemp("release"))


async def sign_in_by_command(server, http):
    return await redeem(server.url, http, (await server.pair())["code"])


async def all_that_is_shown(person):
    shown = {path: await person.get(f"/api/{path}") for path in LISTS}
    whole = [await person.question(each["id"]) for each in await person.questions()]
    devices = [(each["id"], each["name"], each["subscribed"]) for each in (await person.get("/api/devices"))["devices"]]
    return shown | {"whole": whole, "devices": devices}


@pytest.mark.parametrize("moved_by", ["data folder", "backup"])
async def test_what_the_release_stored_opens_whole(release, tmp_path, http, push_service, moved_by):
    backup = tmp_path / "askrelay.backup"
    async with Askrelay(tmp_path, "serve", "--no-open", program=release, push_origins=push_service.origin) as old:
        owner = await sign_in_by_command(old, http)
        await owner.add("Ana", "ops")
        await owner.chain("ops", "owner")
        token = (await owner.admin("POST", "tokens", {"name": "ci"}))["token"]
        program = RestAgent(old, http, token)
        keyed = [await program.ask(**ask, key=f"key-{place}") for place, ask in enumerate(ASKS)]
        await owner.answer((await program.ask(question="Done?", type="yesno"))["id"], True, note="Go")
        await owner.decline((await program.ask(question="Really?"))["id"])
        await owner.hand_over((await program.ask(question="Whose?"))["id"], "Ana", note="Yours")
        await program.request("POST", "notices", {"message": "Built."})
        subscriber = await push_service.subscribe(owner)
        shown, trail = await all_that_is_shown(owner), await owner.audit()
        await old.cli("backup", backup)
        await old.terminate()

    folder = tmp_path if moved_by == "data folder" else tmp_path / "elsewhere"
    new = Askrelay(folder, "serve", "--no-open", push_origins=push_service.origin)
    if moved_by == "backup":
        await new.cli("restore", backup)
    async with new:
        owner, program = owner.at(new), RestAgent(new, http, token)
        assert await all_that_is_shown(owner) == shown
        assert (await owner.audit())[: len(trail)] == trail
        again = [await program.ask(**ask, key=f"key-{place}") for place, ask in enumerate(ASKS)]
        assert [each["id"] for each in again] == [each["id"] for each in keyed]

        async def lists_are_whole():
            return [len(await program.listed(status)) for status in ("pending", "settled")] == [len(ASKS) + 1, 2]

        await eventually(lists_are_whole)

        await owner.request("POST", "/api/push/test", {})
        await subscriber.received()
        await owner.answer(keyed[1]["id"], False)
        assert (await program.request("GET", f"questions/{keyed[1]['id']}")).body["answer"] is False


async def test_gateways_and_realtime_services_of_both_versions_work_side_by_side(release, start, token, http):
    old, new = await start("gateway", "realtime", program=release), await start("gateway", "realtime")
    person = await sign_in_by_command(new[1], http)

    for (gateway, realtime), (other_gateway, other_realtime) in itertools.permutations([old, new]):
        async with person.at(realtime).socket() as feed:
            for ask in ASKS[:2] + ASKS[3:]:
                keyed = ask | {"key": f"{gateway.port} {ask}"[:200]}
                asked = await RestAgent(gateway, http, token).ask(**keyed)
                assert (await RestAgent(other_gateway, http, token).ask(**keyed))["id"] == asked["id"]
                await feed.next("question", id=asked["id"])

            # A held call breaks, is resumed on the other version, and is answered through the other version.
            agent = await WireAgent(gateway, http, token=token).connect()
            held = await agent.start(question=f"From {gateway.port}?", type="yesno")
            await held.event()
            held.close()
            agent.move_to(other_gateway)
            resumed = await agent.resume(held.last_event_id)
            card = await person.at(other_realtime).card(f"From {gateway.port}?")
            await person.at(other_realtime).answer(card["id"], True)
            assert (await resumed.outcome())["answer"] is True
            await feed.next("question", id=card["id"], status="answered")

            # A call is held by one version, and cancelled through the other.
            held = await agent.start(question=f"Withdrawn from {gateway.port}?")
            card = await person.card(f"Withdrawn from {gateway.port}?")
            agent.move_to(gateway)
            await agent.cancel(held.request_id)
            await feed.next("question", id=card["id"], status="cancelled")
            held.close()

    assert await person.at(old[1]).audit() == await person.audit()

    # The release lists typed fields and gives an agent their answer, but takes no answer that it cannot check.
    typed = (await RestAgent(new[0], http, token).ask(question="How much?", schema=SCHEMA))["id"]
    assert (await person.at(old[1]).card("How much?"))["type"] == "fields"
    assert (await person.at(old[1]).answer(typed, ANSWER)).status == 422
    await person.answer(typed, ANSWER)
    agent = await WireAgent(old[0], http, token=token).connect()
    assert json.loads((await agent.call("wait_for_answer", id=typed))["content"][0]["text"]) == ANSWER


async def test_the_release_works_beside_messages_and_stops_at_the_first_upload(release, start, token, http, tmp_path):
    old = await start("gateway", "realtime", program=release)
    gateway, realtime = await start("gateway", "realtime", files_url=f"file://{tmp_path / 'objects'}")
    person, program = await sign_in_by_command(realtime, http), RestAgent(old[0], http, token)
    asked = (await program.ask(question="Ship it?", type="yesno"))["id"]
    await program.request("POST", "notices", {"message": "Built."})
    [notice] = (await person.get("/api/notices"))["notices"]
    await person.write("questions", asked, "Which build?")
    await person.write("notices", notice["id"], "Thanks.")
    newer = RestAgent(gateway, http, token)
    await newer.request("POST", "notices", {"message": "The nightly.", "about": asked})

    assert (await program.request("GET", f"questions/{asked}")).body["status"] == "pending"
    assert len((await person.at(old[1]).get("/api/notices"))["notices"]) == 2
    await person.at(old[1]).answer(asked, True)
    assert [each["event"] for each in await person.at(old[1]).audit()][-3:] == ["message", "message", "answered"]
    collected = (await newer.request("GET", "messages")).body["messages"]
    assert [each["text"] for each in collected] == ["Which build?", "Thanks."]
    await realtime.cli("backup", tmp_path / "backup")
    await Askrelay(tmp_path / "back", program=release).cli("restore", tmp_path / "backup")

    await upload(newer, b"A log.")
    for replica in old:
        assert await asyncio.to_thread(replica.process.wait, 30) == 1
        assert "The store is in format 2" in replica.output


async def test_the_release_works_beside_approvals_and_lists_and_stops_at_metadata(release, start, token, http):
    old, (gateway,) = await start("gateway", "realtime", program=release), await start("gateway")
    person, program = await sign_in_by_command(old[1], http), RestAgent(gateway, http, token)
    approval = (await program.ask(permission={"toolName": "refund", "input": {"amount": 120}}))["id"]
    older = (await RestAgent(old[0], http, token).ask(question="Ship it?"))["id"]
    assert (await person.answer(approval, {"behavior": "allow", "updatedInput": {"amount": 12}})).status == 200
    assert (await program.request("GET", f"questions/{approval}")).body["answer"]["updatedInput"] == {"amount": 12}

    async def lists_are_mended():
        return [await program.listed(status) for status in ("pending", "settled")] == [[older], [approval]]

    await eventually(lists_are_mended, 30)

    await program.ask(question="Mine?", metadata={"run": 7})
    for replica in old:
        assert await asyncio.to_thread(replica.process.wait, 30) == 1
        assert "The store is in format 2" in replica.output


async def test_the_release_stops_at_the_first_oauth_grant(release, start, http):
    [old] = await start("gateway", program=release)
    async with with_oauth(Askrelay(old.log.parent, "realtime", redis_url=old.store_url)) as realtime:
        person, host = await sign_in_by_command(realtime, http), await OAuthHost(realtime, http).register()
        assert RawStore(old.store_url).redis.hget("askrelay:meta", "format") == "1"
        await host.code(person)
        assert await asyncio.to_thread(old.process.wait, 30) == 1
        assert "The store is in format 2" in old.output


async def test_the_release_stops_once_a_token_has_a_callback(release, start):
    [old] = await start("gateway", program=release)
    today = Askrelay(old.log.parent, "gateway", redis_url=old.store_url)
    await today.cli("token", "callback", "bootstrap", old.url)
    assert await asyncio.to_thread(old.process.wait, 30) == 1
    assert "The store is in format 2" in old.output


async def test_the_release_takes_a_lasting_invitation_and_stops_at_a_personal_token(release, start, http):
    [old], [realtime] = await start("realtime", program=release), await start("realtime", personal_tokens="true")
    owner = await sign_in_by_command(realtime, http)
    await owner.admin("POST", "people", {"name": "Ana"})
    invitation = await owner.admin("POST", "invites", {"name": "Ana", "lasts": "7d"})
    ana = await redeem(old.url, http, invitation["url"])

    assert (await ana.at(realtime).request("POST", "/api/tokens", {"name": "laptop"})).status == 201
    assert await asyncio.to_thread(old.process.wait, 30) == 1
    assert "The store is in format 2" in old.output


@pytest.mark.parametrize("first", ["ask", "token"])
async def test_the_release_stops_at_the_first_use_of_approvers(release, start, token, http, first):
    old, (gateway, realtime) = await start("gateway", program=release), await start("gateway", "realtime")
    person = await sign_in_by_command(realtime, http)
    for name in ("Ana", "Bo"):
        await person.add(name, "ops")
    await person.admin("POST", "tokens", {"name": "alone", "approvers": 1})

    # The release ignores the field, so the client takes its question back.
    with pytest.raises(Refused, match="too old to ask several approvers") as refused:
        await AsyncClient(old[0].url, token).ask("Deploy?", to="ops", approvers=2)
    assert (await person.question(refused.value.question_id))["status"] == "cancelled"

    if first == "ask":
        await AsyncClient(gateway.url, token).submit("Deploy?", to="ops", approvers=2)
    else:
        await person.admin("POST", "tokens", {"name": "deploys", "approvers": 2})
    for replica in old:
        assert await asyncio.to_thread(replica.process.wait, 30) == 1
        assert "The store is in format 2" in replica.output


async def test_push_workers_of_both_versions_send_each_push_once(release, start, token, http, push_service):
    allowed = {"push_origins": push_service.origin}
    await start("push-worker", program=release, **allowed)
    gateway, realtime, _ = await start("gateway", "realtime", "push-worker", **allowed)
    subscribers = [await push_service.subscribe(await sign_in_by_command(realtime, http)) for _ in range(2)]

    asked = []
    for count in range(1, 5):
        asked.append((await RestAgent(gateway, http, token).ask(question=f"Number {count}?"))["id"])
        for subscriber in subscribers:
            await subscriber.received(count)

    assert [subscriber.tags for subscriber in subscribers] == [asked, asked]


async def test_a_guard_runs_nothing_through_an_old_gateway_and_says_to_upgrade_it(release, start, token):
    [gateway] = await start("gateway", program=release)
    async with GuardHost(gateway, "--url", gateway.url, ASKRELAY_TOKEN=token) as host:
        assert "too old for the guard. Upgrade it." in text_of(await host.call("write"))
        assert host.runs() == []


async def test_the_client_says_to_upgrade_a_gateway_that_lacks_approvals_and_metadata(release, start, token):
    [gateway] = await start("gateway", program=release)
    client = AsyncClient(gateway.url, token)
    with pytest.raises(Refused, match="too old to take approvals"):
        await client.approve("refund", {"amount": 120})
    with pytest.raises(Refused, match="too old to keep metadata") as refused:
        await client.submit("Ship it?", metadata={"run": 7})
    with pytest.raises(NoAnswer, match="cancelled"):
        await client.wait(refused.value.question_id)
