import asyncio
import os
import uuid
from contextlib import AsyncExitStack

import pytest

from harness.processes import Askrelay
from harness.s3 import Place, S3Server

TOKEN = "a-token-for-the-tests"


@pytest.fixture
async def start(own_redis, tmp_path):
    """Starts single services side by side on one Redis: `await start("gateway", "realtime")`."""
    async with AsyncExitStack() as stack:

        async def start_all(*services, **settings):
            processes = [
                Askrelay(tmp_path, service, redis_url=own_redis.url, bootstrap_token=TOKEN, **settings)
                for service in services
            ]
            return await asyncio.gather(*map(stack.enter_async_context, processes))

        yield start_all


@pytest.fixture
def token():
    return TOKEN


@pytest.fixture(scope="session")
async def shared_s3(tmp_path_factory):
    server = S3Server(tmp_path_factory.mktemp("s3"))
    try:
        yield await server.start()
    finally:
        server.kill()


@pytest.fixture
async def s3(shared_s3, monkeypatch):
    """Gives a real S3 server, which a test may kill, and points this process's own S3 client at it."""
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    for name, value in shared_s3.variables.items():
        monkeypatch.setenv(name, value)
    yield shared_s3
    # While it is down, `free_port` would give its port to a later test's server.
    if shared_s3.process.poll() is not None:
        await shared_s3.start()


@pytest.fixture(params=["folder", "s3"])
def place(request, tmp_path, s3):
    """Gives an empty object store: a folder, and then a prefix on the S3 server."""
    if request.param == "folder":
        return Place(f"file://{tmp_path / 'objects'}")
    return Place(s3.url(uuid.uuid4().hex), s3)
