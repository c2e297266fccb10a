"""People sign in through the identity provider, going out by one replica and back by any, and then sign out."""

import random
from contextlib import suppress

from agents import BROKEN
from features.credentials import Credentials
from wire import Caller, Unexpected


class SignOn(Credentials):
    name = "sign-ins"

    async def set_up(self, deployment):
        self.deployment, self.subjects = deployment, [f"employee{number}" for number in range(5)]
        for subject in self.subjects:
            deployment.provider.add(subject)

    async def once(self, words):
        cookie = None
        while not cookie:
            await self.linger()
            with suppress(*BROKEN):
                cookie = await self._sign_in(self.dice.choice(self.subjects))
        browser = Caller(self.deployment.realtime, {"Cookie": cookie})
        await self.check(words, browser, "/api/session", is_good=True)
        await browser.request("DELETE", "/api/session")
        await self.check(words, browser, "/api/session", is_good=False)

    async def _sign_in(self, subject):
        """Returns the session's cookie, or None if askrelay is away."""
        if leaving := await self._visit("/auth/login", {"moved": 1}, "", 302):
            location, attempt = leaving
            back = await self._visit(
                "/auth/callback", self.deployment.provider.authorize(location, subject), attempt, 303
            )
            return back and back[1]
        return None

    async def _visit(self, path, query, cookie, status):
        url = random.choice(self.deployment.services["realtime"]).url + path
        async with self.deployment.http.get(
            url, params=query, headers={"Cookie": cookie}, allow_redirects=False
        ) as page:
            if page.status == 503:
                return None
            if page.status != status:
                raise Unexpected(f"{path}: {page.status} {(await page.text())[-700:]}")
            cookies = "; ".join(f"{name}={each.value}" for name, each in page.cookies.items() if each.value)
            return page.headers["Location"], cookies
