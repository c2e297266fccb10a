"""Installing, opening offline, sign-in proxies and new versions."""

import pytest
from playwright.async_api import expect

from browser.chromium import LAUNCH
from browser.driver import (
    answer_box,
    button,
    card,
    connection,
    rows,
    set_hidden,
    tab,
    wait_for_service_worker,
    wait_until_saved,
)
from harness.people import sign_in_link

CACHED = """async () => {
    const found = {};
    for (const name of await caches.keys()) {
        const cache = await caches.open(name);
        for (const request of await cache.keys()) {
            const text = await (await cache.match(request)).text();
            found[`${name} ${new URL(request.url).pathname}`] = text.slice(0, 99);
        }
    }
    return found;
}"""


@pytest.fixture
async def proxied(open_page, proxy):
    page = await open_page(at=proxy, prepare=proxy.admit, worker=True)
    await wait_for_service_worker(page)
    return page


def version(page):
    return page.locator("meta[name=version]")


async def test_chromium_can_install_the_app_from_behind_a_sign_in_proxy(playwright, proxy, tmp_path):
    # A private window, which is what every other context is, installs nothing.
    async with await playwright.chromium.launch_persistent_context(tmp_path, **LAUNCH) as context:
        await proxy.admit(context)
        page = context.pages[0]
        await page.goto(await sign_in_link(proxy))
        await wait_for_service_worker(page)
        devtools = await context.new_cdp_session(page)

        assert (await devtools.send("Page.getInstallabilityErrors"))["installabilityErrors"] == []
        assert (await devtools.send("Page.getAppManifest"))["errors"] == []
        icons = await page.evaluate("""async () => {
            const {icons} = await (await fetch(document.querySelector("link[rel=manifest]").href)).json();
            return Promise.all(icons.map(async ({src, sizes, purpose}) => {
                const {width, height} = await createImageBitmap(await (await fetch(src)).blob());
                return [purpose, sizes, `${width}x${height}`];
            }));
        }""")
    assert icons == [["any", "192x192", "192x192"], ["any", "512x512", "512x512"], ["maskable", "512x512", "512x512"]]


async def test_the_install_button_opens_the_browsers_own_dialog_once(page):
    await tab(page, "Settings").click()
    await expect(page.get_by_role("heading", name="Devices", exact=True)).to_be_visible()
    await expect(button(page, "Install")).to_have_count(0)

    # A browser without a screen never makes the offer itself.
    await page.evaluate("""dispatchEvent(Object.assign(new Event("beforeinstallprompt"), {
        async prompt() { self.prompted = navigator.userActivation.isActive },
    }))""")
    await button(page, "Install").click()
    assert await page.evaluate("self.prompted")
    await expect(button(page, "Install")).to_have_count(0)


@pytest.mark.quick
async def test_offline_the_app_opens_on_its_last_inbox_and_sends_an_answer_later(open_page, agent):
    page = await open_page(worker=True)
    asked, withdrawn = await agent.ask_many(["Which region?", "Withdrawn meanwhile?"])
    await expect(rows(page)).to_have_count(2)
    await wait_until_saved(page, asked, withdrawn)
    await wait_for_service_worker(page)
    address = page.url
    await page.goto("about:blank")
    # With the browser's own cache empty, all that opens comes from the worker.
    await (await page.context.new_cdp_session(page)).send("Network.clearBrowserCache")
    await page.context.set_offline(True)
    await agent.cancel(withdrawn)

    await page.goto(address)
    await expect(page.get_by_text("This is your inbox as of")).to_be_visible()
    await expect(rows(page)).to_have_count(2)
    await answer_box(page).fill("eu-west")
    await button(page, "Send").click()
    await expect(card(page)).to_contain_text("Not sent yet")
    # This screen's code is not in the first load.
    await tab(page, "Settings").click()
    await expect(page.get_by_role("heading", name="This device")).to_be_visible()
    await tab(page, "Inbox").click()
    await expect(rows(page)).not_to_have_count(0)

    await page.context.set_offline(False)
    assert (await agent.collect(asked))["answer"] == "eu-west"
    await expect(rows(page)).to_have_count(0)
    await expect(page.get_by_text("This is your inbox as of")).to_have_count(0)


async def test_behind_a_tunnel_whose_computer_sleeps_the_app_does_not_claim_that_all_is_clear(proxied, proxy):
    await wait_until_saved(proxied)
    proxy.upstream_down = True
    await proxied.reload()
    await expect(proxied.get_by_role("heading", name="Cannot reach the server")).to_be_visible()
    await expect(button(proxied, "Sign in again")).to_have_count(0)

    proxy.upstream_down = False
    await expect(proxied.get_by_role("heading", name="Nothing needs you right now")).to_be_visible()


@pytest.mark.parametrize("manner", ["redirect", "page"])
async def test_a_lapsed_proxy_gets_its_page_through_and_is_never_cached(proxied, proxy, agent, manner):
    await agent.ask("Thoughts?")
    await answer_box(proxied).fill("Half a sentence")
    cached = await proxied.evaluate(CACHED)
    assert cached
    assert [key for key in cached if " /api/" in key or " /socket.io" in key] == []

    proxy.turns_away_with = manner
    await proxy.lapse()
    await button(proxied, "Sign in again").click()
    await expect(proxied.get_by_role("heading", name="Company sign-in")).to_be_visible()
    assert await proxied.evaluate(CACHED) == cached

    await proxied.get_by_role("link", name="Continue").click()
    await expect(connection(proxied)).to_have_text("Live")
    await expect(answer_box(proxied)).to_have_value("Half a sentence")


async def test_a_new_version_waits_for_a_person_who_is_typing_and_keeps_the_draft(proxied, proxy, agent):
    asked = await agent.ask("Thoughts?")
    await answer_box(proxied).fill("Half a")

    await proxy.deploy("second")
    await expect(button(proxied, "Update")).to_be_visible()
    await proxied.keyboard.type(" sentence")
    await expect(version(proxied)).not_to_have_attribute("content", "second")

    await set_hidden(proxied, True)
    await expect(version(proxied)).to_have_attribute("content", "second")
    await expect(answer_box(proxied)).to_have_value("Half a sentence")
    await expect(answer_box(proxied)).to_be_focused()
    await expect(connection(proxied)).to_have_text("Live")
    await expect(button(proxied, "Update")).to_have_count(0)

    await proxy.deploy("third")
    await button(proxied, "Update").click()
    await expect(version(proxied)).to_have_attribute("content", "third")
    assert await proxied.evaluate("caches.keys()") == ["askrelay-third"]
    await button(proxied, "Send").click()
    assert (await agent.collect(asked))["answer"] == "Half a sentence"
