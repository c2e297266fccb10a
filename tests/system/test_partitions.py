"""Failovers that the old primary lives through, on a network that can be cut. No question that was accepted is lost."""

import asyncio
import time
import uuid
from contextlib import suppress

import pytest
import redis

from askrelay_core.errors import StoreAway
from askrelay_core.identity import SAMPLE_TOKEN, Agent
from askrelay_core.questions.model import Ask, Content
from harness.network import THIS_PROCESS, Network
from harness.processes import frozen
from harness.sentinel import NAME, ReplicatedRedis
from harness.stores import open_store
from harness.waiting import eventually


@pytest.fixture
async def group(tmp_path):
    with Network() as network:
        async with ReplicatedRedis(tmp_path, network=network) as group:
            yield group


@pytest.fixture
async def store(group):
    async with open_store(group.url, redis_url=group.url) as store:
        await store.prepare()
        assert await eventually(lambda: ask(store))
        yield store


async def ask(store):
    """The key of a question that was accepted, else None."""
    question_id, question = str(uuid.uuid4()), Ask(Content("text", "Q"), 600_000)
    with suppress(StoreAway):
        await store.asking.ask(question_id, question, Agent(SAMPLE_TOKEN, "agent"), None)
        return f"askrelay:question:{question_id}"


async def ask_for(seconds, store):
    """The keys of the questions that were accepted."""
    keys, end = [], time.monotonic() + seconds
    while time.monotonic() < end:
        keys.append(await ask(store))
        await asyncio.sleep(0.1)
    return list(filter(None, keys))


def is_primary(node):
    # A Sentinel that promotes a node also closes its clients' connections.
    with suppress(redis.ConnectionError):
        return node.client.role()[0] == "master"


async def lost(keys, new):
    """Those that the new primary lacks. Every other node is about to be overwritten with its data."""
    await eventually(lambda: is_primary(new))
    return [key for key in keys if not new.client.exists(key)]


def never_promote(node):
    node.client.config_set("replica-priority", 0)
    # The Sentinels read a replica's priority when they connect, and otherwise only every 10 s.
    node.client.client_kill_filter(_type="normal")


async def prefer(group, chosen):
    """Makes sure that a failover promotes `chosen`, and returns the other replica."""
    [other] = [node for node in group.replicas if node is not chosen]
    never_promote(other)
    await eventually(
        lambda: all(
            any(replica["slave-priority"] == 0 for replica in sentinel.client.sentinel_slaves(NAME))
            for sentinel in group.sentinels
        )
    )
    return other


@pytest.mark.parametrize("fate", ["stalls", "crashes"])
async def test_a_leader_that_is_lost_just_after_it_has_promoted_a_replica(group, store, fate):
    old, new, leader = group.primary, group.replicas[0], group.sentinels[-1]
    other = await prefer(group, new)
    # The leader can promote, but can tell nobody else, so the moment at which it is lost does not matter.
    with group.network.cut([leader], [old, other, *group.sentinels[:-1]], one_way=True, resets=True):
        with group.network.cut([new], group.sentinels[:-1]):
            await group.begin_failover()
            await eventually(lambda: "+promoted-slave" in leader.output)
            if fate == "stalls":
                with frozen(leader.pid):
                    accepted = await ask_for(2.5, store)
            else:
                leader.kill()
                accepted = await ask_for(1, store)
                await leader.start()
    assert await group.successor(old) is new
    assert await lost(accepted, new) == []


@pytest.mark.parametrize("client", ["is with the minority", "reaches both sides"])
async def test_a_primary_that_is_cut_off_together_with_a_replica(group, store, client):
    old, (other, new) = group.primary, group.replicas
    minority = [old, other, group.sentinels[0], *([THIS_PROCESS] if "minority" in client else [])]
    with group.network.cut(minority, [new, *group.sentinels[1:]]):
        accepted = await ask_for(2.5, store)
        assert await group.successor(old, group.sentinels[1:]) is new
        assert await lost(accepted, new) == []
