"""The tests of this folder share a server of their own, which has OAuth on."""

import pytest

from harness.oauth import DocumentSite, OAuthHost, oauth_server
from harness.stores import RawStore


@pytest.fixture(scope="session")
async def site(tmp_path_factory):
    async with DocumentSite(tmp_path_factory.mktemp("site")) as site:
        yield site


@pytest.fixture(scope="session")
async def shared_oauth_server(tmp_path_factory, site):
    async with oauth_server(tmp_path_factory.mktemp("oauth"), site) as server:
        yield server


@pytest.fixture
async def raw_store(shared_oauth_server):
    raw_store = RawStore(shared_oauth_server.store_url, files_url=shared_oauth_server.files_url)
    yield raw_store
    await raw_store.clear()


@pytest.fixture
def server(shared_oauth_server, raw_store):
    return shared_oauth_server


@pytest.fixture
async def ana(person):
    """Gives a teammate, whose grants go with her after the test."""
    return await person.add("ana")


@pytest.fixture
async def host(server, http):
    return await OAuthHost(server, http).register()
