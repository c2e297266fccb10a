"""The two ends of a question: an agent on the official MCP client, and a person's page."""

import asyncio
import time
from typing import Any
from urllib.parse import urlencode

from playwright.async_api import Locator, Page, expect

from harness.agents import WireAgent, official_client
from harness.people import http_session
from harness.processes import Askrelay
from harness.waiting import eventually

PHONE = {"viewport": {"width": 320, "height": 568}, "has_touch": True, "is_mobile": True}
IPHONE = PHONE | {
    "user_agent": "Mozilla/5.0 (iPhone; CPU iPhone OS 18_4 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) "
    "Version/18.4 Mobile/15E148 Safari/604.1"
}


class Agent:
    """Opens a connection for each call, so that it carries on across a server's restart."""

    def __init__(self, server: Askrelay) -> None:
        self.server = server
        self._held: list[asyncio.Task[Any]] = []

    def _client(self, name: str) -> Any:
        return official_client(self.server, f"?{urlencode({'agent': name})}")

    async def _call(self, tool: str, arguments: dict[str, Any], name: str = "builder") -> Any:
        async with self._client(name) as client:
            return (await client.call_tool(tool, arguments)).structured_content

    def hold(self, tool: str, arguments: dict[str, Any], name: str = "builder") -> asyncio.Task[Any]:
        """Starts a call that waits for the person. Await it for the result."""
        self._held.append(asyncio.create_task(self._call(tool, arguments, name)))
        return self._held[-1]

    async def ask(self, question: str, name: str = "builder", **arguments: Any) -> str:
        """Asks without waiting, and returns the question's id."""
        return (await self._call("ask_user", {"question": question, "wait": False, **arguments}, name))["id"]

    async def ask_many(self, questions: list[str]) -> list[str]:
        """Asks each question in order through a WireAgent, which is much faster than the official client."""
        async with http_session() as http:
            bare = await WireAgent(self.server, http, "?agent=builder").connect()
            return [await bare.submit(question) for question in questions]

    async def collect(self, question_id: str) -> Any:
        return await self._call("wait_for_answer", {"id": question_id})

    async def cancel(self, *question_ids: str) -> None:
        async with self._client("builder") as client:
            for question_id in question_ids:
                await client.call_tool("cancel_question", {"id": question_id})

    async def notify(self, message: str, **arguments: Any) -> None:
        await self._call("notify_human", {"message": message, **arguments})

    async def cancel_calls(self) -> None:
        for call in self._held:
            call.cancel()
        await asyncio.gather(*self._held, return_exceptions=True)


def card(page: Page) -> Locator:
    return page.locator("[data-question-id]")


def rows(page: Page) -> Locator:
    return page.locator("[data-row-id]")


def connection(page: Page) -> Locator:
    return page.locator("[data-connection]")


def button(page: Page, name: str) -> Locator:
    return page.get_by_role("button", name=name, exact=True)


def dialog(page: Page) -> Locator:
    return page.get_by_role("dialog")


def tab(page: Page, name: str) -> Locator:
    return page.get_by_role("navigation").get_by_role("link", name=name)


def answer_box(page: Page) -> Locator:
    return page.get_by_role("textbox", name="Your answer")


def switch(page: Page, name: str) -> Locator:
    return page.get_by_role("switch", name=name)


def this_device(page: Page) -> Locator:
    return page.get_by_role("listitem").filter(has_text="This device")


async def open_settings(page: Page) -> None:
    """Waits for the parts that load late, since a control that they move in mid-click gets no click."""
    await tab(page, "Settings").click()
    await expect(switch(page, "Quiet hours")).to_be_visible()
    await expect(this_device(page)).to_be_visible()


async def wait_for_service_worker(page: Page) -> None:
    """Waits for the service worker, which takes over once it holds the app's files."""
    await page.wait_for_function("() => navigator.serviceWorker.controller?.state === 'activated'")


async def saved_inbox(page: Page) -> str:
    return await page.evaluate("localStorage['askrelay:snapshot'] ?? ''")


async def wait_until_saved(page: Page, *question_ids: str) -> None:
    """Waits for an offline inbox with these questions, since a busy browser may close a page without its last save."""

    async def is_saved() -> bool:
        saved = await saved_inbox(page)
        return bool(saved) and all(question_id in saved for question_id in question_ids)

    await eventually(is_saved)


async def wait_until_dropped(page: Page, question_id: str) -> None:
    """Waits for a question to leave the offline inbox."""

    async def is_dropped() -> bool:
        return question_id not in await saved_inbox(page)

    await eventually(is_dropped)


async def set_hidden(page: Page, hidden: bool) -> None:
    """Tells the page that it is hidden or visible. Playwright itself keeps every page visible."""
    await page.evaluate(
        """hidden => {
            Object.defineProperties(document, {
                hidden: {value: hidden, configurable: true},
                visibilityState: {value: hidden ? "hidden" : "visible", configurable: true},
            });
            document.dispatchEvent(new Event("visibilitychange"));
        }""",
        hidden,
    )


async def press_when_ready(page: Page, key: str, control: Locator) -> None:
    """Presses a key once `control` is enabled. Playwright waits for that before a click, but not before a key."""
    await expect(control).to_be_enabled()
    await page.keyboard.press(key)


def replies_sent(page: Page) -> list[Any]:
    """Returns a list that fills with the body of each answer that the page tries to send."""
    sent: list[Any] = []
    page.on("request", lambda request: request.url.endswith("/answer") and sent.append(request.post_data_json))
    return sent


async def stop_time(page: Page) -> None:
    """Holds the page's timers until `page.clock.resume()`, so a brief moment lasts on any machine."""
    real_clear = await page.evaluate_handle("() => clearTimeout.bind(self)")
    await page.clock.install()
    # Playwright's clock cannot clear a timer from before it. One of those would end a pause that was begun again.
    await page.evaluate(
        """realClear => {
            const fakeClear = clearTimeout;
            self.clearTimeout = id => { realClear(id); fakeClear(id) };
        }""",
        real_clear,
    )
    # A running clock could pass the time to pause at, which Playwright then refuses.
    now = time.time()
    await page.clock.set_fixed_time(now)
    await page.clock.pause_at(now + 2)
    await page.clock.set_system_time(now + 2)
