"""What the fence accepts while the network is cut, and whether a failover then loses it."""

import asyncio
import time
import uuid
from contextlib import aclosing, contextmanager, suppress

import pytest
import redis

from askrelay_core.errors import StoreAway
from askrelay_core.identity import SAMPLE_TOKEN, Agent
from askrelay_core.questions.model import Ask, Content
from askrelay_core.store import fence
from harness.network import THIS_PROCESS, Network
from harness.processes import frozen
from harness.sentinel import ReplicatedRedis
from harness.stores import open_store
from harness.waiting import eventually


@pytest.fixture
async def group(tmp_path):
    with Network() as network:
        async with ReplicatedRedis(tmp_path, network=network, ranked=True) as group:
            yield group


@pytest.fixture
async def store(group):
    async with open_store(group.url, redis_url=group.url) as store:
        await store.prepare()
        assert await eventually(lambda: ask(store))
        yield store


@pytest.fixture
async def strict_store(group):
    async with open_store(group.url, redis_url=group.url, redis_min_replicas=2) as store:
        await store.prepare()
        assert await eventually(lambda: ask(store))
        yield store


@pytest.fixture
def patient_fence(monkeypatch):
    """A busy disk can delay a replica by more than the fence's usual wait, and it then counts as missing."""
    monkeypatch.setattr(fence, "_SPARE_WAIT_MS", 2000)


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


@contextmanager
def muted_leader(group):
    """The last Sentinel can reach only the replica that it will promote, so it does not matter just when it is lost."""
    old, (new, other), (*followers, leader) = group.primary, group.replicas, group.sentinels
    cut = group.network.cut
    with cut([leader], [old, other, *followers], one_way=True, resets=True), cut([new], followers):
        yield old, new, leader


async def promote_the_first_replica(group):
    await group.begin_failover()
    await eventually(lambda: "+promoted-slave" in group.sentinels[-1].output)


@pytest.mark.parametrize("fate", ["stalls", "crashes"])
async def test_a_leader_that_is_lost_just_after_it_has_promoted_a_replica_loses_nothing(group, store, fate):
    with muted_leader(group) as (old, new, leader):
        await promote_the_first_replica(group)
        if fate == "stalls":
            with frozen(leader.pid):
                accepted = await ask_for(2.5, store)
        else:
            leader.kill()
            accepted = await ask_for(1, store)
            await leader.start()
    assert await group.successor(old, group.sentinels[:-1]) is new
    assert await lost(accepted, new) == []


@pytest.mark.parametrize("client", ["is with the minority", "reaches both sides"])
async def test_a_primary_that_is_cut_off_together_with_a_replica_loses_nothing(group, store, client):
    old, (other, new) = group.primary, group.replicas
    minority = [old, other, group.sentinels[0], *([THIS_PROCESS] if "minority" in client else [])]
    with group.network.cut(minority, [new, *group.sentinels[1:]]):
        accepted = await ask_for(4, store)
        assert await group.successor(old, group.sentinels[1:]) is new
        assert await lost(accepted, new) == []


async def test_a_leader_that_vanishes_with_its_replica_is_noticed_only_by_its_votes(group, store, strict_store):
    """SENTINEL FAILOVER takes no vote, so this is one of the two losses in docs/limits.md."""
    with muted_leader(group) as (old, new, leader):
        await promote_the_first_replica(group)
        with group.network.cut([leader, new], [THIS_PROCESS]):
            accepted, strictly = await asyncio.gather(eventually(lambda: ask(store)), ask(strict_store))
            # The vote that the leader would have needed, had it begun the failover by itself.
            candidate = (group.public_port(old), 1, leader.client.execute_command("SENTINEL", "MYID"))
            group.sentinels[0].client.execute_command("SENTINEL", "IS-MASTER-DOWN-BY-ADDR", "127.0.0.1", *candidate)
            after_a_vote = await ask(store)
    assert (await lost([accepted], new), strictly, after_a_vote) == ([accepted], None, None)


async def test_only_requiring_every_replica_survives_the_loss_of_both_copies(group, store, strict_store):
    """The other loss in docs/limits.md: Sentinel promotes a replica that is behind, if it can reach no other."""
    old, (other, new) = group.primary, group.replicas
    with group.network.cut([old], [new], resets=True):
        accepted, strictly = await asyncio.gather(eventually(lambda: ask(store)), ask(strict_store))
        old.kill()
        other.kill()
    assert await group.successor(old) is new
    assert (await lost([accepted], new), strictly) == ([accepted], None)


async def test_a_service_leaves_a_primary_that_it_still_reaches_for_the_one_that_has_replaced_it(group, store):
    minority = [group.primary, group.sentinels[0]]
    async with aclosing(store.events.wake_ups()) as wake_ups:
        await anext(wake_ups)
        with group.network.cut(minority, [*group.replicas, *group.sentinels[1:]]):
            accepted = await eventually(lambda: ask(store), timeout=60)
            assert await lost([accepted], await group.successor(minority[0], group.sentinels[1:])) == []
            async with asyncio.timeout(15):
                assert await anext(wake_ups) is None


async def test_what_the_fence_costs_as_replicas_go_and_come(patient_fence, group, store):
    primary, replicas, cut = group.primary, group.replicas, group.network.cut

    async def cost_of_reading():
        """Returns the WAITs of one read, and the bytes that it adds to the append-only file."""
        before = primary.client.info("everything")
        await store.tokens.all()
        after = primary.client.info("everything")
        waits = after["cmdstat_wait"]["calls"] - before["cmdstat_wait"]["calls"]
        return waits, after["aof_current_size"] - before["aof_current_size"]

    async def is_cheap():
        with suppress(StoreAway):
            return await cost_of_reading() == (1, 0)

    await eventually(is_cheap)
    with cut([primary], replicas[:1]):
        await eventually(is_cheap)
    with cut([primary], replicas, one_way=True), pytest.raises(StoreAway):
        await store.tokens.all()
    # With both replicas back, it needs no Sentinel. A read is cheap with one too, so that does not show that they are.
    await eventually(is_cheap)
    assert primary.client.pipeline(transaction=False).publish("probe", "").wait(2, 4000).execute()[1] == 2
    with cut([THIS_PROCESS], group.sentinels):
        assert await ask(store)


async def test_a_sentinel_and_a_replica_that_are_lost_together_stop_nothing_for_long(group):
    async with open_store(group.url, redis_url=group.url) as store:
        await store.prepare()
        with frozen(group.replicas[0].pid, group.sentinels[-1].pid):
            await eventually(lambda: ask(store))
            assert all([await ask(store) for _ in range(5)])


async def test_a_sentinel_that_several_connections_passed_over_at_once_is_not_forgotten(group):
    passed_over, *others = group.sentinels
    primary = group.primary
    async with open_store(group.url, redis_url=group.url) as store, aclosing(store.events.wake_ups()) as wake_ups:
        with frozen(passed_over.pid):
            await asyncio.gather(store.prepare(), anext(wake_ups))
        for sentinel in others:
            sentinel.kill()
        primary.client.client_kill_filter(_type="normal")
        assert await eventually(lambda: ask(store))
