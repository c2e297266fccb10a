"""Asking the provider again: who loses their access, and who must not."""

import asyncio
import json

import pytest
from structlog.testing import capture_logs

from askrelay.doctor.sign_on import check_accounts
from askrelay_core.identity import COMMAND

WHOLE = {"session": True, "tokens": 1, "destinations": 1}
NOTHING = {"session": False, "tokens": 0, "destinations": 0}


@pytest.fixture
async def equip(site):
    """Signs Ana in, with a token and a chat. Returns her browser, and a function that says what she still has."""

    async def equip():
        browser = await site.joined("ana", groups=["sre"])
        ana = next(record.person for record in await site.store.people.all() if record.person.name == "ana")
        await site.store.tokens.create_owned(ana, "laptop", None, COMMAND)
        await site.store.destinations.add("telegram", "7", "@ana", person="ana")

        async def left():
            tokens = [each for each in await site.store.tokens.all() if each.token.name == "ana/laptop"]
            destinations = await site.store.destinations.all()
            return {"session": bool(await browser.who()), "tokens": len(tokens), "destinations": len(destinations)}

        return browser, left

    return equip


@pytest.mark.parametrize("reason", ["invalid_grant", "not_allowed", "unverified"])
async def test_someone_who_is_no_longer_admitted_loses_everything(site, provider, equip, reason):
    ana, left = await equip()
    phone, owner = site.browser(), await site.paired("owner")
    await phone.redeem((await ana.post("/api/pairings")).json()["code"])
    codes = [await ana.post("/api/pairings"), await owner.post("/api/admin/invites", json={"name": "ana"})]
    lasting = await site.store.devices.invite("ana", lifetime_ms=86_400_000)
    provider.accounts["ana"] |= {"email": "ana@else.test"} if reason == "not_allowed" else {"email_verified": False}
    if reason == "invalid_grant":
        del provider.accounts["ana"]

    await site.recheck()

    assert (await left(), await phone.who()) == (NOTHING, None)
    assert [await site.browser().redeem(made.json()["code"]) for made in codes] == [401, 401]
    assert await site.browser().redeem(lasting.long_code) == 401
    assert (await owner.post("/api/admin/invites", json={"name": "ana"})).json()["error"]["cause"] == "not_admitted"
    assert (await site.store.people.roster()).groups == {"ops": []}
    assert await site.trail("access_ended") == [("access_ended", "provider", "ana", reason)]
    assert await (await site.joined("ana", groups=["sre"])).who() == ("ana", False, ["ops"])


async def test_a_refused_sign_in_ends_the_persons_access_at_once(site, provider, equip):
    _, left = await equip()
    provider.add("ana", email="ana@else.test")
    assert (await site.browser().sign_in("ana"), await left()) == ("not_allowed", NOTHING)


async def test_groups_follow_through_rotated_refresh_tokens_and_one_replica_asks(site, provider):
    ana = await site.joined("ana", groups=["sre"])
    assert await site.rechecks.check_some() == 0
    for theirs, ours in ((["eng"], ["dev"]), (["sre", "eng"], ["dev", "ops"]), (None, [])):
        provider.add("ana", groups=theirs)
        site.make_due(days=30)
        assert sorted(await asyncio.gather(site.rechecks.check_some(), site.rechecks.check_some())) == [0, 1]
        assert await ana.who() == ("ana", False, ours)
    assert provider.grants.count("refresh_token") == 3


async def test_a_refresh_need_not_bring_an_id_token(site, provider, equip):
    ana, left = await equip()
    provider.refreshes_id_tokens = False
    await site.recheck()
    assert (await left(), await ana.who()) == (WHOLE, ("ana", False, ["ops"]))


async def test_an_outage_or_a_wrong_secret_is_no_refusal(site, provider, equip):
    _, left = await equip()
    faults = [
        {"/.well-known/openid-configuration": 503},
        {"/token": (500, {"error": "invalid_grant"})},
        {"/token": (429, {"error": "too_many_requests"})},
        {"/token": (401, {"error": "invalid_client"})},
        {"/token": 403},
        {"/keys": 500},
        {"/userinfo": 401},
    ]
    with capture_logs() as logs:
        for provider.faults in faults:
            await site.recheck(days=30)
            assert await left() == WHOLE
            assert (await site.store.identities.all())[0].fault
    assert len(logs) == len(faults)
    assert not any(token in str(logs) for token in provider.issued)

    # The token was rotated during the last two, and the newest was kept.
    provider.faults = {}
    await site.recheck()
    assert await site.store.identities.all() == [("ana", "ana@example.com", "admitted", True, None)]
    provider.faults = {"/token": 503}
    await site.recheck()
    provider.faults, provider.accounts = {}, {}
    await site.recheck()
    assert await left() == NOTHING


@pytest.mark.parametrize("cause", ["none given", "reply lost", "replica died", "another client", "too many groups"])
async def test_with_no_word_from_the_provider_sessions_last_7_days_and_the_rest_14(site, provider, equip, cause):
    provider.gives_refresh_tokens = cause != "none given"
    _, left = await equip()
    if cause == "reply lost":
        provider.loses_replies = True
        await site.recheck()
        provider.loses_replies = False
    elif cause == "replica died":
        site.make_due()
        (row,) = await site.store.identities.claim("dead", 1)
        await (await site.rechecks._provider.reach()).refresh(site.rechecks._provider.usable_grant(row.grant))
    elif cause == "another client":
        await site.start(oidc_client_id="new")
    elif cause == "too many groups":
        provider.add("ana", _claim_names={"groups": "src1"})

    for days, expected in ((6.9, WHOLE), (0, WHOLE), (0.2, WHOLE | {"session": False}), (7, NOTHING)):
        await site.recheck(days)
        assert await left() == expected


async def test_nothing_lapses_while_the_provider_is_down(site, provider, equip):
    provider.gives_refresh_tokens = False
    _, left = await equip()
    await provider.stop()
    await site.recheck(days=30)
    assert await left() == WHOLE


def let_hours_of_suspension_pass(site, hours):
    entry = json.loads(site.raw.redis.hget(site.raw.key("names"), "ana"))
    entry["signOn"]["suspendedAt"] -= round(hours * 3_600_000)
    site.raw.redis.hset(site.raw.key("names"), "ana", json.dumps(entry))


@pytest.mark.parametrize("mistake", [{"oidc_allow": "group:ser"}, {"oidc_groups_claim": "gropus"}])
async def test_a_mistake_in_the_list_costs_no_tokens_if_it_is_corrected(site, provider, equip, mistake):
    await site.start(oidc_allow="group:sre")
    _, left = await equip()
    await site.start(**{"oidc_allow": "group:sre"} | mistake)
    await site.recheck()
    # Someone who finds that they are signed out tries to sign in.
    assert (await site.browser().sign_in("ana"), await left()) == ("not_allowed", NOTHING | {"tokens": 1})
    assert await site.trail("access_suspended", "access_ended") == [
        ("access_suspended", "provider", "ana", "not_allowed")
    ]
    assert any("left out ana" in str(each) for each in await check_accounts(site.store, site.settings))

    await site.start(oidc_allow="group:sre")
    await site.recheck()
    assert (await site.store.identities.all())[0].state == "admitted"
    assert (list((await site.store.people.all())[0].groups), (await left())["tokens"]) == (["ops"], 1)


@pytest.mark.parametrize("has_refresh_token", [True, False])
async def test_a_suspension_ends_the_tokens_after_a_day(site, provider, equip, has_refresh_token):
    provider.gives_refresh_tokens = has_refresh_token
    _, left = await equip()
    await site.start(oidc_allow="group:other")
    await site.browser().sign_in("ana")
    for hours, tokens in ((23.9, 1), (0.2, 0)):
        let_hours_of_suspension_pass(site, hours)
        await site.recheck(days=4)
        assert await left() == NOTHING | {"tokens": tokens}


async def test_a_leaver_gets_no_day_of_grace_from_an_edit_of_the_list(site, provider, equip):
    _, left = await equip()
    await site.start(oidc_allow="group:sre")
    await site.recheck()
    provider.add("ana", groups=[])
    await site.recheck()
    assert await left() == NOTHING

    _, left = await equip()
    await site.start(oidc_allow="group:other")
    await site.recheck()
    del provider.accounts["ana"]
    await site.recheck()
    assert await left() == NOTHING


async def test_an_admin_sees_who_is_linked_and_who_is_refused(site, provider):
    owner = await site.paired("owner")
    await site.joined("ana"), await site.joined("bo")
    del provider.accounts["bo"]
    await site.recheck()
    people = (await owner.get("/api/admin/people")).json()["people"]
    assert {person["name"]: person.get("signOn") for person in people} == {
        "ana": {"account": "ana@example.com", "state": "admitted"},
        "bo": {"account": "bo@example.com", "state": "refused"},
        "owner": None,
    }
