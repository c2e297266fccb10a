"""Chromium signs in at oidc-provider, which is on another site, through two replicas that take requests in turn."""

import asyncio
import re
from contextlib import AsyncExitStack
from functools import partial
from urllib.parse import urlencode, urlsplit

import aiohttp
import pytest
from playwright.async_api import async_playwright, expect

from browser.axe import assert_accessible
from browser.chromium import LAUNCH
from browser.driver import PHONE, button, card, connection, tab, wait_for_service_worker
from harness.balancer import Balancer
from harness.people import sign_in_link
from harness.processes import Askrelay, RedisServer, free_port
from harness.stores import RawStore
from harness.waiting import eventually
from slow.programs import NODE_PACKAGES, Daemon, answers, tool, with_tools

WAIT_MS = 30_000


class Company:
    async def start(self, folder, stack):
        self.redis = RedisServer(folder / "redis")
        stack.callback(self.redis.kill)
        await self.redis.start()
        self.issuer, port = f"http://127.0.0.1:{free_port()}", free_port()
        self.url, self.store_url = f"http://localhost:{port}", self.redis.url
        command = [tool("node"), NODE_PACKAGES / "provider.js", urlsplit(self.issuer).port, f"{self.url}/auth/callback"]
        self.provider = Daemon(command, folder / "provider", with_tools(), partial(answers, f"{self.issuer}/jwks"))
        stack.callback(self.provider.kill)
        settings = {
            "redis_url": self.redis.url,
            "public_url": self.url,
            "oidc_issuer": f"{self.issuer}/.well-known/openid-configuration",
            "oidc_client_id": "askrelay",
            "oidc_client_secret": "a secret+with/odd:signs%",
            "oidc_allow": "domain:example.com",
            "oidc_groups": "sre=ops,eng=dev",
            "oidc_admin_group": "leads",
            "oauth": "true",
        }
        self.replicas = [Askrelay(folder, "realtime", **settings) for _ in range(2)]
        await asyncio.gather(self.provider.start(), *map(stack.enter_async_context, self.replicas))
        self.balancer = Balancer(self.replicas)
        self.balancer.port = port
        await stack.enter_async_context(self.balancer)
        playwright = await stack.enter_async_context(async_playwright())
        self.chromium = await stack.enter_async_context(await playwright.chromium.launch(**LAUNCH))
        expect.set_options(timeout=WAIT_MS)

    async def control(self, **wanted):
        async with aiohttp.request("POST", f"{self.issuer}/control", json=wanted) as reply:
            assert reply.status == 200

    async def add(self, name, **claims):
        await self.control(accounts={name: {"email": f"{name}@example.com", "email_verified": True} | claims})

    async def recheck(self):
        """Makes every account due, and waits until the replicas have dealt with each."""
        redis, due = self.redis.client, "askrelay:rechecks"
        identities = redis.zrange(due, 0, -1)
        redis.zadd(due, dict.fromkeys(identities, 0))

        def is_done():
            waiting = redis.zcount(due, 0, 0)
            return not (waiting or any(redis.hexists(f"askrelay:identity:{each}", "claim") for each in identities))

        await eventually(is_done, timeout=60)


@pytest.fixture(scope="module")
async def company(tmp_path_factory):
    async with AsyncExitStack() as stack:
        company = Company()
        await company.start(tmp_path_factory.mktemp("company"), stack)
        yield company
        RawStore(company.store_url).check_keys()


@pytest.fixture
async def open_page(company):
    contexts, faults = [], []

    async def open_page(url=company.url, worker=False, **options):
        options = {"locale": "en-US", "reduced_motion": "reduce"} | options
        contexts.append(await company.chromium.new_context(**options, service_workers="allow" if worker else "block"))
        page = await contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        await page.goto(url)
        return page

    yield open_page
    for context in contexts:
        await context.close()
    assert faults == []


async def at_the_provider(page, name):
    # The app, which may still be showing, has a button with this label.
    await page.get_by_role("textbox", name="Account", exact=True).fill(name)
    await button(page, "Continue").click()


async def sign_in(page, name):
    await page.locator("a[href^='/auth/login']").click()
    await at_the_provider(page, name)


async def who(page):
    person = (await page.evaluate("fetch('/api/session').then(reply => reply.json())")).get("person")
    return person and (person["name"], person["admin"], person["groups"])


async def inside(page):
    await expect(connection(page)).to_have_attribute("data-connection", "live")
    return await who(page)


async def refused(page, words):
    await expect(page.locator("main[data-cause]")).to_contain_text(words)
    assert [
        cookie["name"] for cookie in await page.context.cookies() if re.fullmatch(r"askrelay_[0-9a-f]+", cookie["name"])
    ] == []


async def test_a_first_sign_in_a_change_of_groups_and_leaving_in_the_installed_app(company, open_page):
    await company.add("ana", groups=["sre"])
    page = await open_page(f"{company.url}/#/settings", worker=True, **PHONE)
    await wait_for_service_worker(page)
    await expect(page.get_by_role("link", name="Use your company account")).to_be_visible()
    await assert_accessible(page)
    await sign_in(page, "ana")
    assert await inside(page) == ("ana", False, ["ops"])
    await expect(page.get_by_text(re.compile("Linked to .?ana@example.com"))).to_be_visible()

    await company.add("ana", groups=["eng", "leads"])
    await company.recheck()
    await expect(page.get_by_role("heading", name="Team", exact=True)).to_be_visible()
    assert await who(page) == ("ana", True, ["dev"])

    await company.control(accounts={"ana": None})
    await company.recheck()
    await expect(page.get_by_role("heading", name="Sign in to your inbox")).to_be_visible()


async def test_one_replica_finishes_what_the_other_began_and_leads_to_the_card(company, open_page):
    await company.add("bo")
    first = await open_page(f"{company.url}/auth/login")
    await at_the_provider(first, "bo")
    await inside(first)
    sample = "fetch('/api/sample', {method: 'POST', body: JSON.stringify({question: Q})}).then(reply => reply.json())"
    ids = [(await first.evaluate(sample.replace("Q", repr(words))))["id"] for words in ("One?", "Two?")]
    await first.close()

    page = await open_page(f"{company.url}/auth/login?next=%2F%23%2Fq%2F{ids[1]}")
    await at_the_provider(page, "bo")
    await expect(card(page)).to_have_attribute("data-question-id", ids[1])
    began, ended = [port for request, port in company.balancer.requests if " /auth/" in request][-2:]
    assert began != ended


async def test_a_host_that_connects_by_oauth_leads_through_the_provider_to_its_consent(company, open_page):
    await company.add("flo")
    returns_to = f"{company.issuer}/host"
    metadata = {"client_name": "Test host", "redirect_uris": [returns_to], "token_endpoint_auth_method": "none"}
    async with aiohttp.request("POST", f"{company.url}/oauth/register", json=metadata) as reply:
        asked = {"client_id": (await reply.json())["client_id"], "redirect_uri": returns_to, "state": "a b&c"}
    asked |= {"response_type": "code", "code_challenge": "c" * 43, "code_challenge_method": "S256"}
    url = f"{company.url}/oauth/authorize?{urlencode(asked)}"

    page = await open_page(url)
    await sign_in(page, "flo")

    await expect(page.locator("main.consent")).to_contain_text("Test host")
    await expect(page.locator("main.consent")).to_contain_text("flo")
    assert page.url == url


async def test_a_person_outside_the_list_or_with_an_unverified_address_is_told_why(company, open_page):
    await company.add("eve", email="eve@elsewhere.test")
    page = await open_page(**PHONE)
    await sign_in(page, "eve")
    await refused(page, "eve@elsewhere.test is not among those who may use this askrelay")
    await assert_accessible(page)
    async with page.expect_request(re.compile(r"prompt=login\+consent")):
        await sign_in(page, "eve")

    await company.add("uma", email_verified=False)
    page = await open_page(locale="pt-BR")
    await sign_in(page, "uma")
    await refused(page, "não diz que uma@example.com foi verificado")
    await sign_in(page, "")
    await refused(page, "O login foi cancelado")


async def test_a_wrong_state_nonce_audience_or_issuer_is_refused(company, open_page):
    await company.add("cy")
    page = await open_page()
    for name, words in (("state", "was begun in another browser"), ("nonce", "invalid_claim: nonce")):
        url = (await page.request.get(f"{company.url}/auth/login", max_redirects=0)).headers["location"]
        await page.goto(re.sub(f"{name}=[^&]+", f"{name}=another", url))
        await at_the_provider(page, "cy")
        await refused(page, words)
    for claim in ("aud", "iss"):
        await company.control(forge={claim: "https://another.test"})
        await sign_in(page, "cy")
        await refused(page, f"invalid_claim: {claim}")

    # Signing a token again is not what fails.
    await company.control(forge={})
    await sign_in(page, "cy")
    assert await inside(page) == ("cy", False, [])


async def test_the_owner_links_an_account_and_keys_are_rotated(company, open_page):
    await company.add("boss", groups=["leads"])
    page = await open_page(await sign_in_link(company), **PHONE)
    await tab(page, "Settings").click()
    await button(page, "Link account").scroll_into_view_if_needed()
    await assert_accessible(page)
    await button(page, "Link account").click()
    await at_the_provider(page, "boss")
    await expect(page.get_by_text(re.compile("Linked to .?boss@example.com"))).to_be_visible()

    await company.control(rotate=True)
    await company.add("boss", groups=["leads", "sre"])
    await company.recheck()
    assert await who(page) == ("owner", True, ["ops"])
    other = await open_page()
    await sign_in(other, "boss")
    assert await inside(other) == ("owner", True, ["ops"])
    assert "has no objection to the client's id" in (await company.replicas[0].cli("doctor", check=False)).stdout


# This comes last, since the provider stays down.
async def test_a_provider_that_is_down_signs_nobody_out(company, open_page):
    await company.add("di", groups=["sre"])
    page = await open_page()
    await sign_in(page, "di")
    await inside(page)

    company.provider.kill()
    await company.recheck()

    assert "could not be asked" in "".join(replica.output for replica in company.replicas)
    await page.reload()
    assert await inside(page) == ("di", False, ["ops"])
    await refused(await open_page(f"{company.url}/auth/login"), "cannot be reached")
