"""The way to the provider and back, and linking an account."""

import asyncio
import base64
import json
from urllib.parse import parse_qsl, urlsplit

from joserfc import jwt
from joserfc.jwk import OctKey

from harness.provider import CLIENT_SECRET, new_key
from harness.rest import RestAgent


async def test_a_first_sign_in_makes_a_person_who_is_then_known_by_subject_alone(site, provider):
    provider.add("ana", groups=["sre", "unmapped"])
    laptop, phone = site.browser(), site.browser()
    assert await laptop.sign_in("ana", next="/oauth/consent?a=b%20c&d=é#/q/1") == "ok"
    assert laptop.last.headers["Location"] == "https://ask.test/oauth/consent?a=b%20c&d=%C3%A9#/q/1"
    assert laptop.last.headers["Cache-Control"] == "no-store"
    assert [cookie.secure for cookie in laptop.cookies.jar] == [True]
    assert await laptop.who() == ("ana", False, ["ops"])

    await site.store.people.update("ana", admin=True, join=["local"])
    provider.add("ana", email="renamed@example.com", groups=["eng"])
    assert await phone.sign_in("ana") == "ok"
    assert await phone.who() == await laptop.who() == ("ana", True, ["dev", "local"])
    assert await (await site.joined("other", email="ana@example.com")).who() == ("ana-2", False, [])
    assert [each[:3] for each in await site.trail("person_added", "account_linked", "device_added")][:3] == [
        ("person_added", "provider", "ana"),
        ("account_linked", "device", "ana"),
        ("device_added", "provider", "ana"),
    ]


async def test_a_sign_in_takes_no_name_that_is_or_was_somebody_elses(site):
    await site.store.people.add("Bo", groups=["team"])
    await site.store.people.add("gone")
    await site.store.people.remove("gone")
    for name in ("OWNER", "bo", "team", "gone", "ops"):
        assert await (await site.joined(name)).who() == (f"{name}-2", False, [])


async def test_a_removed_person_comes_back_as_somebody_new(site):
    ana = await site.joined("ana")
    await site.store.people.update("ana", admin=True, join=["local"])
    await site.store.people.remove("ana")
    assert await ana.who() is None
    assert await ana.sign_in("ana") == "ok"
    assert await ana.who() == ("ana-2", False, [])


async def test_a_wrong_id_token_signs_nobody_in(site, provider):
    def unsigned(claims):
        parts = [base64.urlsafe_b64encode(json.dumps(part).encode()).decode() for part in ({"alg": "none"}, claims)]
        return ".".join([*parts, ""]).replace("=", "")

    wrong_claims = [
        *({name: None} for name in ("nonce", "aud", "iss", "sub", "exp")),
        *({name: "another"} for name in ("nonce", "aud", "iss", "azp")),
        {"exp": 1},
        {"sub": ""},
    ]
    wrong_signatures = [
        unsigned,
        lambda claims: jwt.encode({"alg": "ES256", "kid": provider.key.kid}, claims, new_key()),
        lambda claims: jwt.encode({"alg": "ES256", "kid": "unknown"}, claims, new_key()),
        lambda claims: jwt.encode({"alg": "HS256", "kid": provider.key.kid}, claims, OctKey.import_key(CLIENT_SECRET)),
        lambda claims: "no.token",
        lambda claims: None,
    ]
    browser, sign = site.browser(), provider.sign
    for claims, provider.sign in [*((each, sign) for each in wrong_claims), *(({}, each) for each in wrong_signatures)]:
        provider.add("ana", **claims)
        assert (await browser.sign_in("ana"), await browser.who()) == ("bad_reply", None), claims
    provider.sign, provider.userinfo = sign, {"sub": "another"}
    assert await browser.sign_in("ana") == "bad_reply"

    provider.userinfo, provider.key = {}, new_key()
    assert await browser.sign_in("ana") == "ok"


async def test_an_attempt_works_once_and_only_in_the_browser_that_began_it(site, provider):
    provider.add("ana")
    ana, other = site.browser(), site.browser()
    first_tab, second_tab, others = await ana.leave("ana"), await ana.leave("ana"), await other.leave("ana")
    for query in (first_tab, {}, {"state": others["state"][:12], "code": others["code"]}):
        assert await other.come_back(query) == "unknown_attempt"
    assert provider.grants == []
    # PKCE ties a code to its own attempt.
    assert await other.come_back(others | {"code": (await site.browser().leave("ana"))["code"]}) == "denied"

    twice = await asyncio.gather(*(ana.get("/auth/callback", params=first_tab) for _ in range(2)))
    assert sorted(reply.status_code for reply in twice) == [303, 400]
    assert len(provider.grants) == 2
    assert await ana.come_back(second_tab) == "ok"
    assert len((await ana.get("/api/devices")).json()["devices"]) == 1


async def test_a_visitor_leaves_little_in_the_browser_and_in_the_store(site):
    browser, states = site.browser(), site.raw.key("states")
    queries = [await browser.leave("nobody") for _ in range(5)]
    assert (len(browser.cookies), site.raw.redis.exists(states)) == (3, 0)
    site.raw.redis.zadd(states, dict.fromkeys(map(str, range(10_000)), 1))
    assert await browser.come_back(queries[-1]) == "denied"
    assert site.raw.redis.zcard(states) == 10_000


async def test_a_failure_names_its_cause(site, provider):
    provider.add("ana")
    browser, discovery = site.browser(), "/.well-known/openid-configuration"
    assert await browser.come_back(await browser.leave("ana") | {"error": "<b>call 555"}) == "denied"
    assert "555" not in browser.last.text
    assert await browser.come_back(await browser.leave("ana") | {"iss": "https://evil.test"}) == "bad_reply"
    for provider.faults, cause in [
        ({"/token": 503}, "provider_away"),
        ({"/token": 200}, "bad_reply"),
        ({"/token": (401, {"error": "invalid_client"})}, "misconfigured"),
        ({"/keys": (200, {"keys": 5})}, "bad_reply"),
        ({"/userinfo": 500}, "provider_away"),
    ]:
        assert await browser.sign_in("ana") == cause
    for provider.faults, provider.metadata, cause in [
        ({discovery: 502}, {}, "provider_away"),
        ({discovery: 404}, {}, "misconfigured"),
        ({}, {"issuer": "https://another.test"}, "misconfigured"),
        ({}, {"token_endpoint": "ftp://127.0.0.1/token"}, "misconfigured"),
    ]:
        assert f'data-cause="{cause}"' in (await browser.get("/auth/login")).text
    assert 'data-cause="bad_next"' in (await browser.get("/auth/login?next=//evil.test")).text


async def test_a_sign_in_at_another_address_moves_to_the_public_url_once(site, provider):
    browser = site.browser()
    moved = (await browser.get("http://localhost/auth/login?next=/a")).headers["Location"]
    assert moved.startswith("https://ask.test/auth/login?next=%2Fa")
    onward = (await browser.get(moved, headers={"Host": "rewritten"})).headers["Location"]
    assert dict(parse_qsl(urlsplit(onward).query))["redirect_uri"] == "https://ask.test/auth/callback"


async def test_a_link_is_made_from_the_persons_own_session_and_replaces_no_other(site, provider):
    await site.joined("ana")
    provider.add("boss", groups=["sre"])
    provider.add("spare")
    owner = await site.paired("owner")
    assert await owner.sign_in("boss") == "another_person"
    assert await owner.link("ana") == "account_taken"
    for origin, status in (("https://evil.test", 403), ("http://ask.test", 409)):
        assert (await owner.post("/api/sign-on/account", headers={"Origin": origin})).status_code == status

    assert await owner.link("boss") == "ok"
    assert await owner.link("spare") == "already_linked"
    assert (await owner.get("/api/sign-on/account")).json() == {"account": "boss@example.com", "admitted": True}
    assert await (await site.joined("boss", groups=["sre"])).who() == ("owner", True, ["ops"])

    await site.store.identities.unlink("owner")
    assert await owner.link("spare") == "ok"


async def test_a_link_ends_with_the_session_that_began_it(site, provider):
    provider.add("ana")
    await site.store.people.add("Bo")
    browser = await site.paired("Bo")
    query = provider.authorize((await browser.post("/api/sign-on/account")).json()["url"], "ana")
    await browser.redeem((await site.store.devices.pair("owner")).long_code)
    assert await browser.come_back(query) == "signed_out"
    assert await site.store.identities.all() == []


async def test_the_role_follows_the_admin_group_but_the_last_admin_stays(site, provider):
    await site.start(oidc_admin_group="admins")
    provider.add("boss")
    owner = await site.paired("owner")
    await owner.link("boss")
    assert await owner.who() == ("owner", True, [])
    ana = await site.joined("ana", groups=["admins"])
    await site.recheck()
    assert [await owner.who(), await ana.who()] == [("owner", False, []), ("ana", True, [])]


async def test_with_oidc_only_no_code_from_the_app_leads_round_the_provider(site):
    await site.store.people.add("Bo")
    owner, ana = await site.paired("owner"), await site.joined("ana")
    earlier = [await owner.post("/api/admin/invites", json={"name": "Bo"}), await owner.post("/api/pairings")]
    await site.start(oidc_only=True)

    assert [await site.browser().redeem(made.json()["code"]) for made in earlier] == [401, 401]
    refusals = [await owner.post("/api/admin/invites", json={"name": "ana"}), await owner.post("/api/pairings")]
    assert [reply.json()["error"]["cause"] for reply in refusals] == ["no_invitations", "not_linked"]
    assert await site.browser().redeem((await ana.post("/api/pairings")).json()["code"]) == 200
    assert await (await site.paired("Bo")).who() == ("Bo", False, [])


async def test_the_providers_tokens_are_accepted_nowhere(site, provider, server, http):
    ana = await site.joined("ana")
    assert len(provider.issued) == 3
    for token in provider.issued:
        assert (await RestAgent(server, http, token).request("GET", "questions")).status == 401
        headers = {"Authorization": f"Bearer {token}", "Cookie": f"{next(iter(ana.cookies))}={token}"}
        assert (await site.browser().get("/api/session", headers=headers)).status_code == 401
        assert await site.browser().redeem(token) == 401


async def test_only_so_many_codes_are_with_the_provider_at_once(site, provider, monkeypatch):
    monkeypatch.setattr("askrelay_realtime.sign_on.flow._CODES_AT_ONCE", 2)
    await site.start()
    answer, under_way, counts = provider._token, set(), []

    async def slowly(request):
        under_way.add(id(request))
        counts.append(len(under_way))
        await asyncio.sleep(0.1)
        under_way.remove(id(request))
        return await answer(request)

    provider._token = slowly
    assert await asyncio.gather(*(site.browser().sign_in("nobody") for _ in range(5))) == ["denied"] * 5
    assert max(counts) <= 2
