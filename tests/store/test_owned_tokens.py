"""Tokens that belong to a person, in a store that is swept only when a test says so."""

import time
from dataclasses import replace
from pathlib import Path
from unittest.mock import AsyncMock

import pytest

from askrelay_core import errors, limits
from askrelay_core.identity import COMMAND, Agent, digest
from askrelay_core.settings import Settings
from askrelay_gateway.auth import Authenticator


def in_a_day():
    return round(time.time() * 1000) + 86_400_000


async def own_agent(tenants, person, label="laptop"):
    made = await tenants.store.tokens.create_owned(person, label, in_a_day(), COMMAND)
    return made["token"], Agent(await tenants.store.tokens.authenticate(made["token"]), "bot")


def expire(tenants, agent):
    tenants.redis.hset(tenants.key(f"token:{agent.token.id}"), "expiresAt", 1)
    tenants.redis.zadd(tenants.key("expiring"), {agent.token.id: 1})


def stored(tenants, question_id, *fields):
    return tenants.redis.hmget(tenants.key(f"question:{question_id}"), fields)


@pytest.fixture
async def ana(tenants):
    return (await tenants.store.people.add("Ana")).person


async def test_it_asks_only_its_owner_until_an_admin_widens_that(tenants, ana):
    assert tenants.redis.hget(tenants.key("meta"), "format") == "1"
    _, agent = await own_agent(tenants, ana)
    assert tenants.redis.hget(tenants.key("meta"), "format") == "2"
    assert agent.token.name == "Ana/laptop"
    with pytest.raises(errors.Invalid, match="may not ask"):
        await tenants.ask(agent, to="owner")

    await tenants.store.tokens.update("ana/LAPTOP", [])

    assert stored(tenants, await tenants.ask(agent, to="owner"), "recipients") == ['["owner"]']
    assert stored(tenants, await tenants.ask(agent), "recipients") == ['["ana"]']


@pytest.mark.parametrize("is_swept", [False, True])
async def test_an_expired_token_is_refused_with_the_reason(tenants, ana, is_swept):
    secret, agent = await own_agent(tenants, ana)
    agent = replace(agent, token=replace(agent.token, unchecked=digest(secret)))
    question_id = await tenants.ask(agent)
    expire(tenants, agent)
    if is_swept:
        await tenants.sweep_all()

    with pytest.raises(errors.TokenExpired):
        await tenants.store.tokens.authenticate(secret)
    with pytest.raises(errors.TokenExpired):
        await tenants.ask(agent)
    question = await tenants.store.asking.read(question_id, agent.token)
    assert (question.status, question.reason) == ("cancelled", "The agent's token expired.")
    assert len(await tenants.store.tokens.all(ana)) == (not is_swept)


async def test_all_of_a_persons_tokens_go_and_a_namesake_of_an_admins_stays(tenants, ana):
    tokens = tenants.store.tokens
    await tokens.create("Ana/ci")
    with pytest.raises(errors.Conflict, match="'Ana/ci' exists"):
        await own_agent(tenants, ana, "ci")
    with pytest.raises(errors.NotFound):
        await tokens.revoke("Ana/ci", owner=ana)
    owned = [await own_agent(tenants, ana, label) for label in ("one", "two")]
    asked = [await tenants.ask(agent) for _, agent in owned]

    await tenants.store.people.remove("ana")

    assert [record.token.name for record in await tokens.all()] == ["Ana/ci"]
    assert [stored(tenants, question_id, "status") for question_id in asked] == [["cancelled"]] * 2
    for secret, _ in owned:
        with pytest.raises(errors.Retired):
            await tokens.authenticate(secret)
    assert not tenants.redis.exists(tenants.key("expiring"), tenants.key("owned:ana"))


async def test_a_person_has_only_so_many_tokens_and_one_share_for_them_all(tenants, ana):
    agents = [(await own_agent(tenants, ana, str(number)))[1] for number in range(limits.TOKENS_PER_PERSON)]
    with pytest.raises(errors.Conflict, match="Revoke one first"):
        await own_agent(tenants, ana)
    for agent in agents[:4]:
        await tenants.ask(agent, "x" * 200_000)

    with pytest.raises(errors.OverShare):
        await tenants.ask(agents[4], "x" * 200_000)
    await tenants.ask(await tenants.agent("ci"), "x" * 200_000)


async def test_the_longest_name_can_be_changed_rotated_and_purged(tenants):
    person = (await tenants.store.people.add("p" * limits.NAME_LENGTH)).person
    name = (await own_agent(tenants, person, "t" * limits.NAME_LENGTH))[1].token.name

    assert (await tenants.store.tokens.update(name, ["owner"])).owner == person.name
    assert (await tenants.store.tokens.authenticate(await tenants.store.tokens.rotate(name))).name == name
    await tenants.store.purging.plan(name)


async def test_a_gateway_that_has_lost_the_store_knows_a_token_only_until_its_expiry(tenants, ana, monkeypatch):
    secret, agent = await own_agent(tenants, ana)
    authenticator = Authenticator(tenants.store, Settings(data_dir=Path()), allow_tokenless=False)
    await authenticator.token_of(secret, None)
    with monkeypatch.context() as patch:
        patch.setattr(tenants.store.tokens, "authenticate", AsyncMock(side_effect=errors.StoreAway))
        assert (await authenticator.token_of(secret, None)).id == agent.token.id

        patch.setattr(time, "time", lambda: agent.token.expires_at / 1000 + 1)
        with pytest.raises(errors.TokenExpired):
            await authenticator.token_of(secret, None)


async def test_a_restored_token_whose_owner_is_missing_is_revoked(tenants, ana):
    secret, agent = await own_agent(tenants, ana)
    tenants.redis.hdel(tenants.key("names"), "ana")
    tenants.redis.zadd(tenants.key("expiring"), {agent.token.id: 0})

    await tenants.sweep_all()

    with pytest.raises(errors.Retired):
        await tenants.store.tokens.authenticate(secret)


async def test_a_gateway_remembers_only_the_secrets_that_were_used_last(tenants, ana, monkeypatch):
    monkeypatch.setattr("askrelay_gateway.auth._MOST_KNOWN", 2)
    authenticator = Authenticator(tenants.store, Settings(data_dir=Path()), allow_tokenless=False)
    busy, old, new = [(await own_agent(tenants, ana, label))[0] for label in ("busy", "old", "new")]
    for secret in (busy, old, busy, new):
        await authenticator.token_of(secret, None)
    monkeypatch.setattr(tenants.store.tokens, "authenticate", AsyncMock(side_effect=errors.StoreAway))
    assert [(await authenticator.token_of(secret, None)).name for secret in (busy, new)] == ["Ana/busy", "Ana/new"]
    with pytest.raises(errors.StoreAway):
        await authenticator.token_of(old, None)
