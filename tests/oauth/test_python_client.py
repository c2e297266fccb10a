"""The official Python client, which is given the URL and a browser. tests/slow/test_oauth_hosts.py has the others."""

import asyncio

import httpx2
import pytest
from mcp import Client
from mcp.client.oauth import BrowserAuth
from mcp.client.streamable_http import streamable_http_client

from harness.oauth import allow, query_of


@pytest.mark.parametrize("way", ["document", "none", "client_secret_post", "client_secret_basic"])
async def test_it_connects_asks_and_refreshes(server, http, ana, site, raw_store, way):
    client_ids = []

    async def browse(url):
        async with http.get(url) as page:
            client_ids.append(query_of(str(page.url))["client_id"])
        (await http.get(await allow(ana, str(page.url)))).close()

    async def open_url(url):
        browsers.create_task(browse(url))

    document = site.publish(["http://127.0.0.1/cimd/callback"])
    registering = (
        {"client_metadata_url": document}
        if way == "document"
        else {"registration_params": {"token_endpoint_auth_method": way}}
    )
    auth = BrowserAuth("Python agent", open_url=open_url, **registering)
    async with (
        asyncio.TaskGroup() as browsers,
        httpx2.AsyncClient(auth=auth, timeout=120, trust_env=False) as session,
        Client(streamable_http_client(f"{server.url}/mcp?hold=60", http_client=session)) as client,
    ):
        asked = await client.call_tool("ask_user", {"question": "Ship it?", "wait": False})
        await ana.answer(asked.structured_content["id"], "Yes")
        [family] = raw_store.redis.keys(raw_store.key("family", "*"))
        raw_store.redis.delete(raw_store.key("secret", raw_store.redis.hget(family, "access")))
        answered = await client.call_tool("wait_for_answer", {"id": asked.structured_content["id"]})

    assert answered.structured_content["answer"] == "Yes"
    assert [client_id == document for client_id in client_ids] == [way == "document"]
    assert raw_store.redis.hget(family, "generation") == "2"
