"""The guard on fetching a client's metadata document. Every name resolves to loopback here."""

import asyncio
import ssl

import pytest
from aiohttp import web

from askrelay_client.addresses import is_loopback
from askrelay_core.errors import OverLimit
from askrelay_realtime.oauth import documents
from askrelay_realtime.oauth.documents import Documents, is_public
from askrelay_realtime.oauth.refusals import BadMetadata
from harness.oauth import SITE, LoopbackResolver


@pytest.fixture
def fetcher(site):
    """Gives a fetcher for which loopback, and only that, counts as public."""
    site.asked.clear()
    return Documents(LoopbackResolver(site.port), is_loopback, ssl.create_default_context(cafile=site.certificate))


def test_only_public_addresses_count():
    """This calls the rule alone, and opens no socket."""
    private = """0.0.0.0 127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 198.18.0.1 224.0.0.1 240.0.0.1
        :: ::1 fe80::1 fec0::1 fd00::1 ff0e::1 ::ffff:127.0.0.1 ::127.0.0.1 64:ff9b::a00:1 2002:a00:1:: 2001::1"""
    assert [address for address in private.split() if is_public(address)] == []
    assert all(map(is_public, ["93.184.216.34", "2606:2800:220:1::1"]))


@pytest.mark.parametrize("host", [SITE, "localhost", "127.0.0.1", "[::1]"])
async def test_no_connection_is_made_to_an_address_that_is_not_public(host):
    connections = []
    async with await asyncio.start_server(lambda *pair: connections.append(pair), "127.0.0.1", 0) as listener:
        with pytest.raises(BadMetadata, match="not at a public address"):
            await Documents(LoopbackResolver(listener.sockets[0].getsockname()[1])).get(f"https://{host}/client.json")
    assert connections == []


@pytest.mark.parametrize(
    "url",
    [
        f"http://{SITE}/a",
        f"http://{SITE}:443/a",
        f"https://{SITE}:6379/a",
        f"https://{SITE}:port/a",
        f"https://{SITE}",
        f"https://{SITE}/a/../b",
        f"https://user@{SITE}/a",
        f"https://{SITE}/a#b",
        f"https://{SITE}/a\r\nHost: b",
        f"https://{SITE}\\.other.test/a",
        f"https://{SITE}/{'a' * 500}",
        "https:///a",
        "file:///a",
    ],
)
async def test_only_a_plain_https_address_is_fetched(fetcher, site, url):
    with pytest.raises(BadMetadata, match="must be at an HTTPS address"):
        await fetcher.get(url)
    assert site.asked == []


async def test_the_certificate_must_be_for_the_name(fetcher, site):
    with pytest.raises(BadMetadata, match="TLS"):
        await fetcher.get(site.publish().replace(SITE, "other.test"))


async def test_a_redirect_is_not_followed(fetcher, site):
    async def redirect(_):
        return web.Response(status=302, headers={"Location": site.publish()})

    with pytest.raises(BadMetadata, match="status 302"):
        await fetcher.get(site.serve(redirect))
    assert len(site.asked) == 1


@pytest.mark.parametrize(("chunk", "seconds", "fault"), [(b" " * 4096, 60, "16 KiB"), (b" ", 0.2, "within 0.2 s")])
async def test_a_document_that_never_ends_is_cut_off(fetcher, site, monkeypatch, chunk, seconds, fault):
    async def endless(request):
        await (response := web.StreamResponse()).prepare(request)
        for _ in range(1000):
            await response.write(chunk)
            await asyncio.sleep(0.01)
        return response

    monkeypatch.setattr(documents, "SECONDS", seconds)
    with pytest.raises(BadMetadata, match=fault):
        await fetcher.get(site.serve(endless))


async def test_documents_are_cached_and_fetches_are_counted(fetcher, site):
    urls = [site.publish() for _ in range(documents.MOST_IN_A_MINUTE)]
    for url in urls * 2:
        assert url.encode() in await fetcher.get(url)
    with pytest.raises(OverLimit):
        await fetcher.get(site.publish())
    assert len(site.asked) == len(urls)
