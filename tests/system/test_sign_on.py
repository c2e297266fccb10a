"""Sign-in by OpenID Connect through a backup, beside the first release, and as the commands see it."""

import asyncio
import gzip

import pytest

from harness.people import Person
from harness.processes import Askrelay
from harness.provider import StandInProvider
from harness.released import install_release
from harness.stores import RawStore
from harness.waiting import eventually


@pytest.fixture
async def provider():
    async with StandInProvider() as provider:
        provider.add("ana")
        yield provider


def settings(provider):
    return provider.settings | {"oidc_allow": "domain:example.com", "public_url": "http://localhost:1"}


async def sign_on(server, http, provider, subject):
    visitor = Person(server.url, http)
    leaving = await visitor.request("GET", "/auth/login?moved=1", allow_redirects=False)
    visitor.cookie = leaving.headers["Set-Cookie"].partition(";")[0]
    query = provider.authorize(leaving.headers["Location"], subject)
    back = await visitor.request("GET", "/auth/callback", params=query, allow_redirects=False)
    return Person(server.url, http, back.headers["Set-Cookie"].partition(";")[0])


async def test_a_backup_carries_identities_and_no_token_of_the_providers(start, provider, http, tmp_path):
    (old,), (server,) = await asyncio.gather(
        start("gateway", program=install_release(tmp_path)), start("realtime", **settings(provider))
    )
    assert RawStore(server.store_url).redis.hget("askrelay:meta", "format") == "1"
    ana = await sign_on(server, http, provider, "ana")
    # The first release would never ask the provider about her again.
    assert await asyncio.to_thread(old.process.wait, 30) == 1
    assert "The store is in format 2" in old.output

    await server.cli("backup", tmp_path / "backup")
    kept = gzip.decompress((tmp_path / "backup").read_bytes()).decode() + server.output
    assert [token for token in provider.issued if token in kept] == []
    restored = Askrelay(tmp_path / "elsewhere", "serve", "--no-open", **settings(provider))
    await restored.cli("restore", tmp_path / "backup")
    async with restored:
        redis = RawStore(restored.store_url).redis
        await eventually(lambda: redis.zcount("askrelay:rechecks", 1, "+inf"))
        assert await ana.at(restored).get("/api/sign-on/account") == {"account": "ana@example.com", "admitted": True}
        report = (await restored.cli("doctor", check=False, ASKRELAY_OIDC_CLIENT_SECRET="wrong")).stdout
        assert "No refresh token is stored for ana" in report
        assert "refuses askrelay's client (invalid_client)" in report

        provider.add("ana", email="renamed@example.com")
        again = await sign_on(restored, http, provider, "ana")
        assert (await again.get("/api/session"))["person"]["name"] == "ana"
        assert "renamed@example.com" in (await restored.cli("user", "list")).stdout
        unlinked = await restored.cli("user", "unlink", "Ana", "owner")
        assert unlinked.stdout == "Unlinked Ana.\nowner has no account linked.\n"


async def test_a_server_with_a_missing_setting_does_not_start(own_redis, provider, tmp_path):
    server = Askrelay(tmp_path, "realtime", redis_url=own_redis.url, **provider.settings)
    refused = await server.cli("realtime", "--port", server.port, check=False)
    assert refused.returncode == 1
    assert "ASKRELAY_OIDC_ALLOW" in refused.stderr
    assert "ASKRELAY_PUBLIC_URL" in refused.stderr
