"""The realtime service's routes in this process, on the shared store, so that each test can have its own settings."""

import re
from contextlib import AsyncExitStack
from pathlib import Path

import httpx2
import pytest

from askrelay.connect.for_the_app import set_ups
from askrelay_core.settings import Settings
from askrelay_realtime.app import Realtime
from askrelay_realtime.sign_on.provider import Provider
from askrelay_realtime.sign_on.rechecks import Rechecks
from harness.provider import StandInProvider

URL = "https://ask.test"
USUAL = {"public_url": URL, "oidc_allow": "domain:example.com", "oidc_groups": "sre=ops,eng=dev"}


class Browser(httpx2.AsyncClient):
    def __init__(self, site):
        super().__init__(transport=httpx2.ASGITransport(site.app), base_url=URL)
        self.provider = site.provider

    async def leave(self, subject, **query):
        """Goes to the provider, and returns the query for the way back."""
        return self.provider.authorize((await self.get("/auth/login", params=query)).headers["Location"], subject)

    async def come_back(self, query):
        """Returns "ok", or the cause that the page names."""
        self.last = await self.get("/auth/callback", params=query)
        return "ok" if self.last.status_code == 303 else re.search(r'data-cause="(\w+)"', self.last.text)[1]

    async def sign_in(self, subject, **query):
        return await self.come_back(await self.leave(subject, **query))

    async def link(self, subject):
        url = (await self.post("/api/sign-on/account")).json()["url"]
        return await self.come_back(self.provider.authorize(url, subject))

    async def redeem(self, code):
        return (await self.post("/api/session", json={"code": code})).status_code

    async def who(self):
        """Returns the signed-in person's name, role and groups, or None."""
        person = (await self.get("/api/session")).json().get("person")
        return person and (person["name"], person["admin"], person["groups"])


class Site:
    def __init__(self, raw_store, provider, stack):
        self.raw, self.provider, self._stack = raw_store, provider, stack

    async def start(self, **settings):
        """Starts the service, or starts it again with other settings. Browsers stay as they are."""
        settings = self.provider.settings | USUAL | settings
        self.settings = Settings(data_dir=Path(), **settings)
        self.store = await self._stack.enter_async_context(self.raw.store(**settings))
        await self.store.prepare()
        self._realtime = Realtime(self.store, self.settings, set_ups)
        self.rechecks = Rechecks(self.store, self.settings, Provider(self.settings))
        return self

    async def app(self, scope, receive, send):
        await self._realtime.app_for(scope)(scope, receive, send)

    def browser(self):
        return Browser(self)

    async def joined(self, subject, **claims):
        self.provider.add(subject, **claims)
        browser = self.browser()
        assert await browser.sign_in(subject) == "ok"
        return browser

    async def paired(self, name):
        """Returns a browser that `askrelay pair` has signed in."""
        browser = self.browser()
        assert await browser.redeem((await self.store.devices.pair(name)).long_code) == 200
        return browser

    def make_due(self, days=0):
        """Makes every account due, and that many days longer unconfirmed."""
        for identity in self.raw.redis.zrange(self.raw.key("rechecks"), 0, -1):
            self.raw.redis.zadd(self.raw.key("rechecks"), {identity: 0})
            self.raw.redis.hincrby(self.raw.key("identity", identity), "confirmedAt", -round(days * 86_400_000))

    async def recheck(self, days=0):
        self.make_due(days)
        assert await self.rechecks.check_some()

    async def trail(self, *events):
        records = [record async for page in self.store.audit.pages() for record in page]
        return [
            (each["event"], each["via"], each["name"], each["reason"]) for each in records if each["event"] in events
        ]


@pytest.fixture
async def provider():
    async with StandInProvider() as provider:
        yield provider


@pytest.fixture
async def site(raw_store, provider):
    async with AsyncExitStack() as stack:
        # Names that earlier tests have removed would count as taken.
        raw_store.redis.delete(raw_store.key("removed"))
        site = await Site(raw_store, provider, stack).start()
        yield site
        await site.store.identities.unlink("owner")
        await site.store.people.update("owner", admin=True, only=True)
        for record in await site.store.people.all():
            if record.person.name != "owner":
                await site.store.people.remove(record.person.name)
        assert raw_store.redis.keys(raw_store.key("identit*")) == []
