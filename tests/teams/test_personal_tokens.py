"""A person's own tokens, through the routes and the commands."""

import json
import re
from datetime import UTC, datetime, timedelta

import pytest

from askrelay.connect.for_the_app import set_ups
from askrelay.connect.hosts import HOSTS
from askrelay.connect.set_up import set_up
from askrelay_core.identity import COMMAND
from askrelay_core.settings import Settings
from harness.agents import WireAgent
from harness.people import Person, sign_in
from harness.processes import Askrelay
from harness.rest import RestAgent
from harness.stores import RawStore, check_keys_if_reachable, open_store
from harness.waiting import eventually


def from_now(**span):
    return (datetime.now(UTC) + timedelta(**span)).isoformat()


async def make(person, name="laptop", **more):
    return await person.request("POST", "/api/tokens", {"name": name, **more})


async def names(person):
    return [token["name"] for token in (await person.get("/api/tokens"))["tokens"]]


@pytest.fixture(scope="module")
async def company(tmp_path_factory):
    async with Askrelay(tmp_path_factory.mktemp("company"), "serve", "--no-open", personal_tokens="true") as server:
        yield server
        check_keys_if_reachable(server.store_url)


@pytest.fixture
async def admin(company, http):
    return await sign_in(company, http)


@pytest.fixture
async def ana(admin):
    yield await admin.add("Ana")
    await admin.request("DELETE", "/api/admin/people?name=Ana")


async def test_a_person_makes_uses_and_revokes_a_token_that_nobody_else_can_touch(company, http, admin, ana):
    made = await make(ana, " Laptop ")
    assert (made.status, made.body["name"]) == (201, "Ana/Laptop")
    program = RestAgent(company, http, made.body["token"])
    question_id = (await program.ask(question="Ship it?"))["id"]
    assert [each["id"] for each in await ana.questions()] == [question_id]
    assert (await program.request("POST", "questions", {"question": "Q", "to": "owner"})).status == 422
    as_a_browser = await Person(company.url, http).request("POST", "/api/tokens", {"name": "more"}, program.headers)
    assert as_a_browser.status == 401

    [listed] = (await ana.get("/api/tokens"))["tokens"]
    assert (listed["owner"], listed["to"], listed["pending"]) == ("Ana", ["Ana"], 1)
    lasts = datetime.fromisoformat(listed["expiresAt"]) - datetime.fromisoformat(listed["createdAt"])
    assert round(lasts / timedelta(days=1)) == 90
    assert await names(admin) == []
    assert (await admin.request("DELETE", "/api/tokens?name=Ana/Laptop")).status == 404

    assert (await ana.request("DELETE", "/api/tokens?name=ana/laptop")).status == 204
    assert (await program.request("GET", "questions")).status == 401
    assert (await ana.question(question_id))["status"] == "cancelled"
    created, revoked = [each for each in await admin.audit() if each["name"] == "Ana/Laptop"]
    assert (created["event"], created["person"]) == ("token_created", "Ana")
    assert created["details"] == {"owner": "Ana", "until": listed["expiresAt"]}
    assert (revoked["event"], revoked["person"]) == ("token_revoked", "Ana")


async def test_a_bad_name_or_expiry_is_refused_with_its_cause(ana):
    assert (await make(ana, "ana/ci")).body["name"] == "Ana/ci"
    for body, status, words in [
        ({"name": "CI"}, 409, "exists"),
        ({"name": "owner/ci"}, 422, "slash"),
        ({"name": "a\N{FULLWIDTH SOLIDUS}b"}, 422, "slash"),
        ({"name": "Ana/"}, 422, "1 to 64"),
        ({"name": "x" * 65}, 422, "1 to 64"),
        ({"expiresAt": from_now(minutes=-1)}, 422, "in the past"),
        ({"expiresAt": from_now(days=400)}, 422, "within a year"),
        ({"expiresAt": "soon"}, 422, "RFC 3339"),
    ]:
        reply = await make(ana, **body)
        assert (reply.status, words in json.dumps(reply.body)) == (status, True), reply
    assert await names(ana) == ["Ana/ci"]


async def test_at_its_expiry_a_held_call_ends_and_the_next_is_told_why(company, http, admin, ana):
    secret = (await make(ana)).body["token"]
    call = await (await WireAgent(company, http, token=secret).connect()).start(question="Ship it?")
    await ana.card()
    raw_store = RawStore(company.store_url)
    token_id = raw_store.redis.hget(raw_store.key("tokens"), "ana/laptop")
    raw_store.redis.hset(raw_store.key("token", token_id), "expiresAt", 1)
    raw_store.redis.zadd(raw_store.key("expiring"), {token_id: 1})

    assert (await call.outcome())["status"] == "cancelled"
    refused = await RestAgent(company, http, secret).request("POST", "questions", {"question": "Q"})
    assert (refused.status, "has expired" in json.dumps(refused.body)) == (401, True)

    async def is_swept():
        return await names(ana) == []

    await eventually(is_swept)
    assert ("token_expired", "server") in [(each["event"], each["via"]) for each in await admin.audit()]


async def test_the_owner_may_write_to_their_agent_whomever_it_asks(company, http, admin, ana):
    agent = await WireAgent(company, http, token=(await make(ana)).body["token"]).connect()
    await agent.call("notify_human", message="Started.")
    agent_id = await ana.agent_id(agent)
    for to, admins_status in [(["Ana"], 404), ([], 403), (["owner"], 201)]:
        await admin.admin("PATCH", "tokens", {"to": to}, name="Ana/laptop")
        await ana.write("agents", agent_id, "Stop.")
        assert (
            await admin.request("POST", f"/api/agents/{agent_id}/messages", {"text": "Go."})
        ).status == admins_status


async def test_with_the_setting_off_a_token_works_and_can_be_revoked_but_not_made(server, http, person):
    async with open_store(server.store_url) as store:
        owner = (await store.devices.authenticate(person.cookie.partition("=")[2])).person
        secret = (await store.tokens.create_owned(owner, "old", None, COMMAND))["token"]

    assert "personalTokens" not in await person.get("/api/session")
    assert "ASKRELAY_PERSONAL_TOKENS" in json.dumps((await make(person)).body)
    await RestAgent(server, http, secret).ask(question="Still here?")
    assert await names(person) == ["owner/old"]
    assert (await person.request("DELETE", "/api/tokens?name=old")).status == 204


@pytest.mark.parametrize("host", [name for name, host in HOSTS.items() if host.speaks_http])
def test_the_apps_set_up_is_what_connect_prints(host, tmp_path, monkeypatch):
    address, token = "https://ask.example.com", "ask_" + "x" * 43
    settings = Settings(data_dir=tmp_path, redis_url="redis://127.0.0.1:1", url=address, token=token)
    for platform in ("linux", "win32"):
        [shown] = [each["steps"] for each in set_ups(address, token, platform) if each["id"] == host]
        with monkeypatch.context() as patch:
            patch.setattr("sys.platform", platform)
            printed = set_up(HOSTS[host], settings, builtin_question=False, follow_up=False)
        if host == "claude-code":
            # Each ends with its own wording of the advice to install askrelay.
            shown, printed = shown[:-1], printed[:-1]
        assert shown == [step._asdict() for step in printed]


@pytest.mark.slow
async def test_a_backup_carries_owners_and_expiries_and_the_commands_show_them(company, http, ana, tmp_path):
    kept = (await make(ana)).body["token"]
    await make(ana, "brief", expiresAt=from_now(days=1))
    before = (await ana.get("/api/tokens"))["tokens"]
    await company.cli("backup", tmp_path / "backup")
    copy = Askrelay(tmp_path / "copy", "serve", "--no-open")
    await copy.cli("restore", tmp_path / "backup")

    async with copy:
        after = (await ana.at(copy).get("/api/tokens"))["tokens"]
        facts = [[(each["name"], each["owner"], each["expiresAt"]) for each in tokens] for tokens in (before, after)]
        assert facts[0] == facts[1]
        raw_store = RawStore(copy.store_url)
        expiries = [datetime.fromisoformat(each["expiresAt"]).timestamp() * 1000 for each in before]
        await eventually(
            lambda: (
                [at for _, at in raw_store.redis.zrange(raw_store.key("expiring"), 0, -1, withscores=True)]
                == list(map(round, expiries))
            )
        )
        assert re.search(r"(?m)^Ana/brief .* Ana +20\d\d-", (await copy.cli("token", "list")).stdout)
        removed = await copy.cli("user", "remove", "ana")
        assert "Revoked their tokens: Ana/brief, Ana/laptop." in removed.stdout
        assert "Warning" not in removed.stderr
        assert (await RestAgent(copy, http, kept).request("GET", "questions")).status == 401
