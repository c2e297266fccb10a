"""Invitations that last longer than 10 minutes."""

import json

import pytest

from harness.people import Person


async def invite(admin, lasts="7d"):
    return await admin.admin("POST", "invites", {"name": "ana", "lasts": lasts})


async def try_link(server, http, invitation):
    return (await Person(server.url, http).request("POST", "/api/session", {"code": invitation["url"]})).status


async def invited_until(admin):
    [ana] = [each for each in (await admin.admin("GET", "people"))["people"] if each["name"] == "ana"]
    return ana.get("invitedUntil")


async def test_it_lasts_a_week_works_once_and_has_no_short_code(server, http, person, raw_store):
    await person.admin("POST", "people", {"name": "ana"})
    before = set(raw_store.redis.keys(raw_store.key("code", "*")))
    invitation = await invite(person, "7 days")

    stored = set(raw_store.redis.keys(raw_store.key("code", "*"))) - before
    assert [name for name in stored if not name.endswith(":invitation")] == [raw_store.key("code", invitation["id"])]
    assert 7 * 86_400 - 60 < raw_store.redis.ttl(raw_store.key("code", invitation["id"])) <= 7 * 86_400
    assert invitation["code"] is None
    assert await invited_until(person)
    assert [await try_link(server, http, invitation) for _ in range(2)] == [200, 401]
    assert await invited_until(person) is None
    assert (await invite(person, "10m"))["code"]


@pytest.mark.parametrize("how", ["withdrawn", "replaced", "person removed", "maker signed out", "maker demoted"])
async def test_it_ends_early(server, http, person, how):
    maker = await person.add("maker")
    await person.admin("PATCH", "people", {"admin": True}, name="maker")
    await person.admin("POST", "people", {"name": "ana"})
    invitation = await invite(maker)

    if how == "withdrawn":
        await person.admin("DELETE", "invites", name=" ANA ")
        events = [(each["event"], each["person"]) for each in await person.audit() if "invitation" in each["event"]]
        assert events[-2:] == [("invitation_made", "maker"), ("invitation_withdrawn", "owner")]
    elif how == "replaced":
        assert await try_link(server, http, await invite(person, "1d")) == 200
    elif how == "person removed":
        await person.admin("DELETE", "people", name="ana")
        await person.admin("POST", "people", {"name": "ana"})
    elif how == "maker signed out":
        await maker.request("DELETE", "/api/session")
    else:
        await person.admin("PATCH", "people", {"admin": False}, name="maker")

    assert await invited_until(person) is None
    assert await try_link(server, http, invitation) == 401


@pytest.mark.parametrize(("lasts", "words"), [("8d", "1m and 7d"), ("0s", "1m and 7d"), ("7", "needs a unit")])
async def test_a_bad_duration_is_refused(person, lasts, words):
    reply = await person.request("POST", "/api/admin/invites", {"name": "owner", "lasts": lasts})
    assert (reply.status, words in json.dumps(reply.body)) == (422, True)


@pytest.mark.slow
async def test_the_command_makes_lists_and_withdraws_one(server, http, person):
    await person.admin("POST", "people", {"name": "ana"})
    printed = (await server.cli("pair", "ana", "--lasts", "3d")).stdout
    assert printed.endswith("as ana, within 3d.\n")
    assert "and type" not in printed
    assert "ana has an invitation until" in (await server.cli("user", "list")).stdout
    assert "Withdrew" in (await server.cli("pair", "ana", "--withdraw")).stdout
    assert await try_link(server, http, {"url": next(word for word in printed.split() if "#code=" in word)}) == 401
