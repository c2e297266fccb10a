"""The fixtures that every folder shares, and the rule for which tests are slow. docs/testing.md explains both."""

import gc
from pathlib import Path

import pytest

from harness.agents import WireAgent
from harness.approvers import Ops
from harness.people import http_session, sign_in
from harness.processes import Askrelay, RedisServer
from harness.push import PushService
from harness.stores import RawStore, check_keys_if_reachable

SLOW_FOLDERS = [Path(__file__).with_name(name) for name in ("browser", "system", "slow")]


def pytest_itemcollected(item):
    """Marks each test of a slow folder `slow`, so that one joins `make test` only if someone marks it `quick`."""
    if any(map(item.path.is_relative_to, SLOW_FOLDERS)) and not item.get_closest_marker("quick"):
        item.add_marker("slow")


def pytest_collection_finish():
    """Spares the garbage collector from scanning every imported module again and again while the tests run."""
    gc.freeze()


@pytest.fixture(scope="session")
async def shared_push_service():
    async with PushService() as service:
        yield service


@pytest.fixture
def push_service(shared_push_service):
    """Gives a mock push service on loopback, to which the shared server may send."""
    yield shared_push_service
    shared_push_service.drop_subscriptions()


@pytest.fixture(scope="session")
async def shared_server(tmp_path_factory, shared_push_service):
    folder = tmp_path_factory.mktemp("shared")
    async with Askrelay(folder, "serve", "--no-open", push_origins=shared_push_service.origin) as server:
        yield server


@pytest.fixture
async def raw_store(shared_server):
    """Gives direct access to the shared server's store. Afterwards it empties the store, and fails on a leaked key."""
    raw_store = RawStore(shared_server.store_url, files_url=shared_server.files_url)
    yield raw_store
    await raw_store.clear()


@pytest.fixture
def server(shared_server, raw_store):
    """Gives the `askrelay serve` that this worker's tests share, with an empty inbox."""
    return shared_server


@pytest.fixture
async def own_server(tmp_path):
    """Starts an `askrelay serve` that this test may kill and start again."""
    async with Askrelay(tmp_path, "serve", "--no-open") as server:
        url = server.store_url
        yield server
        check_keys_if_reachable(url)


@pytest.fixture
async def own_redis(tmp_path):
    redis = RedisServer(tmp_path / "redis")
    yield await redis.start()
    try:
        check_keys_if_reachable(redis.url)
    finally:
        redis.kill()


@pytest.fixture
async def http():
    async with http_session() as session:
        yield session


@pytest.fixture
async def person(server, http):
    return await sign_in(server, http)


@pytest.fixture
async def ops(server, person):
    """Gives a group of three, and a program whose token needs a yes from two of them."""
    return await Ops.make(person, server)


@pytest.fixture
def connect(server, http):
    """Connects a WireAgent to the shared server: `await connect("?hold=1", revision=..., name=..., token=...)`."""
    return lambda *query, **options: WireAgent(server, http, *query, **options).connect()


@pytest.fixture
async def agent(connect):
    return await connect()
