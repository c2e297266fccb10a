import asyncio
import os

import pytest

from askrelay import AsyncClient, Client
from harness.commands import commands
from harness.lossy import LossyProxy


@pytest.fixture(autouse=True)
def settings_of_the_test_alone(monkeypatch, tmp_path):
    for name in [
        name for name in os.environ if name.upper().startswith("ASKRELAY_") or name.upper().endswith("_PROXY")
    ]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("ASKRELAY_DATA_DIR", str(tmp_path / "no-server"))


@pytest.fixture
def local_token(server):
    return (server.data_dir / "local.token").read_text().strip()


@pytest.fixture
def client(server):
    return AsyncClient(data_dir=server.data_dir)


@pytest.fixture
async def proxy(server):
    async with LossyProxy(lambda: server) as proxy:
        yield proxy


@pytest.fixture
async def run(server):
    async with commands(server.env) as run:
        yield run


@pytest.fixture(params=["blocking", "async"])
def call(request, server):
    """Starts a call of either client as a task."""

    def start(name, *arguments, **options):
        if request.param == "async":
            return asyncio.create_task(getattr(AsyncClient(data_dir=server.data_dir), name)(*arguments, **options))
        method = getattr(Client(data_dir=server.data_dir), name)
        return asyncio.create_task(asyncio.to_thread(method, *arguments, **options))

    return start
