"""An operator's own Redis: managed services, and settings that can lose data."""

import asyncio
from pathlib import Path

import pytest

from askrelay_core.errors import SetupError, StoreFull, StoreRefused
from askrelay_core.identity import Agent
from askrelay_core.settings import Settings
from askrelay_core.store.server_info import ServerInfo
from askrelay_core.upkeep import Upkeep
from harness.agents import WireAgent, texts
from harness.managed_redis import ManagedRedis
from harness.people import sign_in
from harness.processes import Askrelay, RedisServer, free_port
from harness.stores import open_store
from harness.waiting import eventually


async def test_redis_cloud_serves_and_its_unsafe_settings_are_named(tmp_path, http):
    port, unsafe = free_port(), ["--maxmemory-policy", "volatile-lru", "--appendonly", "no"]
    async with (
        ManagedRedis(tmp_path / "redis", *unsafe, hidden=["maxmemory"]) as cloud,
        Askrelay(tmp_path, "serve", "--no-open", redis_url=cloud.url, metrics_port=port) as server,
    ):
        person, agent = await sign_in(server, http), await WireAgent(server, http).connect()
        call = await agent.start(question="Q")
        await person.answer((await person.card())["id"], "A")
        assert texts(await call.result()) == ["A"]
        await server.cli("backup", tmp_path / "backup")
        await server.cli("restore", tmp_path / "backup", "--replace")
        assert [question["answer"] for question in await person.questions("settled")] == ["A"]

        doctor = (await server.cli("doctor", check=False)).stdout
        async with http.get(f"http://localhost:{port}/metrics") as response:
            metrics = await response.text()
        assert "askrelay_store_max_bytes 0.0" in metrics
        for setting in ("maxmemory-policy", "appendonly"):
            assert f"The store can lose data. Its {setting} " in server.output
            assert f"FAULT  store          Its {setting} " in doctor
            assert f'askrelay_store_unsafe{{setting="{setting}"}} 1.0' in metrics


@pytest.mark.parametrize(
    ("reply", "met"),
    [
        ("maxmemory_policy:noeviction\r\naof_enabled:1\r\n", [True, True]),
        ("maxmemory_policy:allkeys-lru\r\naof_enabled:1\r\n", [False, True]),
        ("maxmemory_policy:volatile-ttl\r\naof_enabled:0\r\n", [False, False]),
        ("# Persistence\r\naof_enabled:1\r\n", [None, True]),
    ],
)
def test_which_settings_are_safe(reply, met):
    assert list(ServerInfo.parse(reply).requirements.values()) == met


@pytest.mark.parametrize(("version", "is_blamed"), [("6.2.14", True), ("7.0.0", False), ("10.1.0", False)])
def test_a_refused_script_is_blamed_on_the_version_only_if_that_is_old(version, is_blamed):
    refused = StoreRefused("the script try_info.lua", "Error compiling script", is_forbidden=False)
    message = ServerInfo.parse(f"redis_version:{version}\r\n").explain(refused).message
    assert ("7.0 or later" in message, "Error compiling script" in message) == (is_blamed, not is_blamed)


@pytest.mark.parametrize(("hidden", "declared"), [([], "5gb"), (["maxmemory"], "20mb")])
async def test_without_info_in_scripts_a_store_stops_at_its_limit_and_takes_no_extra_trip(tmp_path, hidden, declared):
    async with (
        ManagedRedis(tmp_path, "--maxmemory", "20mb", hidden=hidden) as cloud,
        open_store(cloud.url, store_max_memory=declared) as store,
    ):
        await store.prepare()
        assert (await store.figures()).max_bytes == 20 * 2**20
        agent = Agent(await store.tokens.authenticate(await store.tokens.create("one"), None), "one")
        await store.notices.send("The first loads the script.", None, agent)
        cloud.trips.clear()
        for _ in range(20):
            await store.notices.send("Hello", None, agent)
        assert [trip[0] for trip in cloud.trips] == ["EVALSHA"] * 20

        cloud.redis.client.setrange("ballast", 17 * 2**20, "x")
        with pytest.raises(StoreFull):  # noqa: PT012 (A reading lasts for a quarter of a second.)
            for _ in range(5000):
                await store.notices.send("Hello", None, agent)


async def test_start_up_names_a_store_that_refuses_a_script_with_no_key(tmp_path):
    async with ManagedRedis(tmp_path, needs_keys=True) as serverless, open_store(serverless.url) as store:
        with pytest.raises(SetupError, match=r"names no key.*ElastiCache Serverless cannot serve"):
            await store.prepare()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--cluster-enabled", "yes", "--cluster-port", "PORT"], "in cluster mode"),
        (["--user", "default", "on", "nopass", "~*", "&*", "+@all", "-@scripting"], r"Add \+@scripting"),
    ],
)
async def test_start_up_names_other_stores_that_cannot_serve(tmp_path, options, cause):
    redis = await RedisServer(tmp_path, *(free_port() if word == "PORT" else word for word in options)).start()
    try:
        async with open_store(redis.url) as store:
            with pytest.raises(SetupError, match=cause):
                await store.prepare()
    finally:
        redis.kill()


@pytest.mark.parametrize("command", ["info", "evalsha"])
async def test_a_service_that_has_started_outlasts_a_store_that_refuses_to_be_set_up_again(tmp_path, command):
    """As when Redis comes back empty, and its user is given their permissions a moment later."""
    redis = await RedisServer(tmp_path).start()
    try:
        async with open_store(redis.url) as store:
            await store.prepare()
            redis.client.flushall()
            redis.client.execute_command("ACL SETUSER default", f"-{command}")
            upkeep = asyncio.create_task(Upkeep(store, Settings(data_dir=Path())).run())
            await eventually(lambda: upkeep.done() or sum(entry["count"] for entry in redis.client.acl_log()) > 3)
            assert not upkeep.done(), upkeep.exception()

            redis.client.execute_command("ACL SETUSER default", f"+{command}")
            await eventually(lambda: redis.client.hget("askrelay:meta", "installation") == store.installation.id)
            upkeep.cancel()
            await asyncio.wait([upkeep])
    finally:
        redis.kill()
