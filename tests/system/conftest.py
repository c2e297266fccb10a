import asyncio
from contextlib import AsyncExitStack

import pytest

from harness.processes import Askrelay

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
