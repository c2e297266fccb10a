"""Codes, access tokens and refresh tokens, and the grant that they belong to."""

import asyncio

import aiohttp
import pytest

from askrelay_core.identity import digest
from harness.agents import WireAgent
from harness.oauth import OAuthHost


def error_of(reply):
    return reply.status, reply.body.get("error")


REFUSED = (400, "invalid_grant")


async def names(person):
    return [token["name"] for token in (await person.get("/api/tokens"))["tokens"]]


def expire(raw_store, tokens):
    key = raw_store.key("secret", digest(tokens["access_token"]))
    assert 0 < raw_store.redis.ttl(key) <= tokens["expires_in"] == 3600
    raw_store.redis.delete(key)


def let_a_minute_pass(raw_store):
    for key in raw_store.redis.keys(raw_store.key("family", "*")):
        raw_store.redis.hincrby(key, "issuedAt", -61_000)


async def test_a_grant_is_its_persons_token_and_asks_only_them(connect, person, ana, host):
    agent = await connect(token=(await host.tokens(ana))["access_token"])
    question_id = await agent.submit()
    assert (await ana.question(question_id))["agent"]["tokenName"] == "ana/Test host"
    assert (await agent.call(question="Ship it?", to="owner"))["isError"]
    [listed] = (await ana.get("/api/tokens"))["tokens"]
    assert (listed["to"], listed["returnsTo"]) == (["ana"], "host.test")
    [record] = [record for record in await person.audit() if record["event"] == "token_authorized"]
    assert (record["name"], record["person"], record["details"]) == ("ana/Test host", "ana", {"returnsTo": "host.test"})


async def test_a_reused_code_is_refused_and_ends_what_it_gave(ana, host):
    code = await host.code(ana)
    tokens = (await host.exchange(code)).body
    assert await host.works(tokens)
    assert error_of(await host.exchange(code)) == error_of(await host.refresh(tokens)) == REFUSED
    assert not await host.works(tokens)


async def test_a_code_needs_its_client_verifier_redirect_and_resource(server, http, ana, host, raw_store):
    code, other = await host.code(ana), await OAuthHost(server, http).register()
    assert 0 < raw_store.redis.ttl(raw_store.key("consent", digest(code))) <= 300
    assert error_of(await host.exchange(code, client_id=other.client_id)) == REFUSED
    assert error_of(await host.exchange(code, code_verifier=other.verifier)) == REFUSED
    assert error_of(await host.exchange(code, code_verifier=None)) == (400, "invalid_request")
    assert error_of(await host.exchange(code, redirect_uri="https://other.test/")) == (400, "invalid_request")
    assert error_of(await host.exchange(code, resource="https://other.test/mcp")) == (400, "invalid_target")
    assert (await host.exchange(code)).status == 200


async def test_a_refresh_token_needs_its_client_and_resource(server, http, ana, host):
    tokens, other = await host.tokens(ana), await OAuthHost(server, http).register()
    assert error_of(await other.refresh(tokens)) == REFUSED
    assert error_of(await host.refresh({"refresh_token": tokens["access_token"]})) == REFUSED
    assert error_of(await host.refresh(tokens, resource="https://other.test/mcp")) == (400, "invalid_target")
    assert not await host.works({"access_token": tokens["refresh_token"]})
    assert (await host.refresh(tokens, scope="anything")).status == 200


async def test_of_refreshes_at_once_one_wins_and_keeps_its_tokens(ana, host):
    first = await host.tokens(ana)
    winner, *losers = sorted(await asyncio.gather(*(host.refresh(first) for _ in range(5))), key=lambda r: r.status)
    assert list(map(error_of, losers)) == [REFUSED] * 4
    assert (await host.works(first), await host.works(winner.body)) == (True, True)
    assert (await host.refresh(winner.body)).status == 200


@pytest.mark.parametrize("later", ["a minute", "another refresh"])
async def test_a_refresh_token_reused_later_ends_its_family_but_no_question(connect, ana, host, raw_store, later):
    first, elsewhere = await host.tokens(ana), await host.tokens(ana)
    question_id = await (await connect(token=first["access_token"])).submit()
    newest = (await host.refresh(first)).body
    if later == "a minute":
        let_a_minute_pass(raw_store)
    else:
        newest = (await host.refresh(newest)).body
    assert error_of(await host.refresh(first)) == error_of(await host.refresh(newest)) == REFUSED
    assert (await host.works(first), await host.works(newest)) == (False, False)
    await ana.answer(question_id, "Yes")
    agent = await connect(token=elsewhere["access_token"])
    assert (await agent.outcome("wait_for_answer", id=question_id))["answer"] == "Yes"


async def test_each_script_may_run_twice(ana, host, raw_store):
    code = await host.code(ana)
    async with raw_store.store() as store:
        replies = [await store.grants.redeem(code, host.client_id, "family", "first") for _ in range(2)]
        replies += [await store.grants.refresh("family", 1, "second") for _ in range(2)]
    assert [reply.outcome for reply in replies] == ["ok"] * 4


async def test_a_session_a_held_call_and_its_ticket_outlive_their_access_token(connect, ana, host, raw_store):
    first, elsewhere = await host.tokens(ana), await host.tokens(ana)
    agent = await connect(token=first["access_token"])
    held, broken = await agent.start(question="Held?"), await agent.start(question="Resumed?")
    approval = await agent.start("permission_prompt", tool_name="Bash", input={"command": "ls"})
    event_id = (await broken.event())["id"]
    broken.close()

    expire(raw_store, first)
    refused = (await agent.resume(event_id)).response
    assert (refused.status, "Refresh it" in await refused.text()) == (401, True)
    agent.headers["Authorization"] = f"Bearer {elsewhere['access_token']}"
    assert (await agent.resume(event_id)).response.status == 400
    agent.headers["Authorization"] = f"Bearer {(await host.refresh(first)).body['access_token']}"
    resumed = await agent.resume(event_id)

    for card in await ana.questions():
        await ana.answer(card["id"], {"behavior": "allow"} if card["type"] == "permission" else card["question"])
    assert [(await stream.outcome())["answer"] for stream in (held, resumed)] == ["Held?", "Resumed?"]
    assert '"allow"' in (await approval.result())["content"][0]["text"]
    assert await agent.submit()


async def test_consenting_again_adds_no_token_and_the_store_stays_bounded(server, http, ana, raw_store):
    hosts = [await OAuthHost(server, http).register(redirect=f"http://localhost:{4000 + n}/") for n in range(12)]
    tokens = [await host.tokens(ana) for host in hosts]
    assert await names(ana) == ["ana/Test host"]
    assert [await hosts[0].works(each) for each in tokens] == [False] * 2 + [True] * 10
    for _ in range(5):
        tokens[-1] = (await hosts[-1].refresh(tokens[-1])).body
    [families] = raw_store.redis.keys(raw_store.key("token", "*", "families"))
    assert raw_store.redis.scard(families.replace("families", "secrets")) == 11


async def test_a_client_that_copies_a_name_gets_a_grant_of_its_own(server, http, ana):
    for name, redirect in [("A/B", "https://a.test/"), ("A/B", "https://b.test/"), (None, "cursor://app/callback")]:
        await (await OAuthHost(server, http).register(name, redirect)).tokens(ana)
    assert await names(ana) == ["ana/A B", "ana/A B 2", "ana/agent"]


@pytest.mark.parametrize("how", ["its person revokes", "an admin rotates", "its person is removed"])
async def test_what_ends_a_tokens_secrets_ends_its_refresh_tokens(person, ana, host, raw_store, how):
    tokens = await host.tokens(ana)
    if how == "its person revokes":
        code = await host.code(ana)
        await ana.request("DELETE", "/api/tokens", params={"name": "ana/Test host"})
        assert error_of(await host.exchange(code)) == REFUSED
    elif how == "an admin rotates":
        await person.admin("POST", "tokens/rotate", name="ana/Test host")
    else:
        await person.admin("DELETE", "people", name="ana")
    assert (await host.works(tokens), error_of(await host.refresh(tokens))) == (False, REFUSED)
    assert raw_store.redis.keys(raw_store.key("*famil*")) == []


async def test_a_client_revokes_one_consent_and_the_grant_goes_with_the_last(server, http, ana, host):
    one, two, other = await host.tokens(ana), await host.tokens(ana), await OAuthHost(server, http).register()
    for token in [one["access_token"], one["refresh_token"], "made-up"]:
        assert (await other.post("/oauth/revoke", token=token)).status == 200
    assert await host.works(one)
    await host.post("/oauth/revoke", token=one["refresh_token"])
    assert (await host.works(one), await host.works(two), await names(ana)) == (False, True, ["ana/Test host"])
    await host.post("/oauth/revoke", token=two["access_token"])
    assert (error_of(await host.refresh(two)), await names(ana)) == (REFUSED, [])


@pytest.mark.parametrize("method", ["client_secret_post", "client_secret_basic"])
async def test_a_confidential_client_needs_its_secret(server, http, ana, method):
    host, other = [await OAuthHost(server, http).register(method=method) for _ in range(2)]
    code = await host.code(ana)

    async def exchange(secret):
        if method == "client_secret_post":
            return await host.exchange(code, client_secret=secret)
        headers = {"Authorization": aiohttp.encode_basic_auth(host.client_id, secret)}
        return await host.exchange(code, client_id=None, client_secret=None, headers=headers)

    assert error_of(await exchange("")) == error_of(await exchange(other.client_secret)) == (401, "invalid_client")
    assert (await exchange(host.client_secret)).status == 200


async def test_a_host_with_a_token_works_as_before(server, http, person):
    agent = await WireAgent(server, http, token=(server.data_dir / "local.token").read_text().strip()).connect()
    call = await agent.start(question="Ship it?")
    await person.answer((await person.card())["id"], "Yes")
    assert (await call.outcome())["answer"] == "Yes"
