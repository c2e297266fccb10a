"""The app's first load, and its smoothness with many cards: `PYTHONPATH=tests python bench/inbox.py`."""

import argparse
import asyncio
import os
import platform
import statistics
import tempfile
from pathlib import Path

from playwright.async_api import async_playwright, expect

from browser.chromium import LAUNCH
from browser.driver import answer_box, is_controlled, rows
from harness.agents import WireAgent
from harness.people import http_session, sign_in_link
from harness.processes import Askrelay

TARGET_BYTES = 100_000
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
SCROLL_PX_PER_FRAME = 120
TYPED = "Yes, but run the migration on staging first and tell me how long it took. " * 2

FETCHED_BY_PAGE = "performance.getEntriesByType('resource').map(entry => entry.name)"
PRECACHED = "async () => (await (await caches.open((await caches.keys())[0])).keys()).map(request => request.url)"

# A message posted from an animation frame is handled once that frame has been painted.
PROBES = """
const painted = () => new Promise(resolve => requestAnimationFrame(() => {
    const {port1, port2} = new MessageChannel();
    port1.onmessage = () => resolve(performance.now());
    port2.postMessage(0);
}));
self.listShown = new Promise(resolve => {
    const observer = new MutationObserver(() => {
        if (!document.querySelector("[data-connection=live]") || !document.querySelector("[data-row-id]")) return;
        observer.disconnect();
        resolve(painted());
    });
    observer.observe(document, {childList: true, subtree: true, attributes: true});
});
self.keyTimes = [];
addEventListener("keydown", async ({timeStamp}) => keyTimes.push(await painted() - timeStamp), true);
"""

SCROLL_TO_END = """async step => {
    const list = document.querySelector(".list-body"), frames = [];
    let before = await new Promise(requestAnimationFrame);
    for (let still = 0; still < 10 && frames.length < 10000; ) {
        const top = list.scrollTop;
        list.scrollTop += step;
        const now = await new Promise(requestAnimationFrame);
        still = list.scrollTop === top ? still + 1 : 0;
        frames.push(now - before);
        before = now;
    }
    return frames;
}"""


async def wire_sizes(http, urls):
    """The bytes of each body as the server sends it to a browser."""
    sizes = {}
    for url in urls:
        async with http.get(url, headers={"Accept-Encoding": "gzip, br"}, auto_decompress=False) as response:
            sizes[url] = len(await response.read())
    return sizes


async def measure_first_load(page, server, http):
    await page.goto(await sign_in_link(server))
    await expect(page.get_by_text("Connect an agent")).to_be_visible()
    await is_controlled(page)
    fetched = {url for url in await page.evaluate(FETCHED_BY_PAGE) if "/api/" not in url} | {f"{server.url}/"}
    worker = await page.evaluate("navigator.serviceWorker.controller.scriptURL")
    first = await wire_sizes(http, fetched | {worker})
    later = await wire_sizes(http, set(await page.evaluate(PRECACHED)) - fetched)

    def script(sizes):
        return sum(size for url, size in sizes.items() if url.endswith(".js"))

    print("\nfirst load, compressed")
    print(f"  script               {script(first) / 1000:5.1f} KB   (target under {TARGET_BYTES // 1000} KB)")
    print(f"    of which, worker   {first[worker] / 1000:5.1f} KB")
    print(f"  page, styles, font   {(sum(first.values()) - script(first)) / 1000:5.1f} KB")
    print(f"  precached afterwards {sum(later.values()) / 1000:5.1f} KB   ({script(later) / 1000:.1f} KB of script)")


async def type_in(page):
    await page.evaluate("keyTimes.length = 0")
    await answer_box(page).press_sequentially(TYPED, delay=60)
    return await page.evaluate("keyTimes")


async def measure_smoothness(page, server, http, cards, loads):
    address = page.url
    await page.goto("about:blank")
    agents = [await WireAgent(server, http, f"?agent=agent-{n}").connect() for n in range(10)]
    for n in range(cards):
        # Under an hour, every countdown changes every second.
        await agents[n % 10].leave(f"Question {n}: may I change `service_{n}.py`?", timeoutMs=3_000_000)

    shown = []
    for _ in range(loads):
        await page.goto("about:blank")
        await page.goto(address)
        shown.append(await page.evaluate("listShown"))
    await expect(page).to_have_title(f"({cards}) askrelay")
    keys_at_top = await type_in(page)
    frames = await page.evaluate(SCROLL_TO_END, SCROLL_PX_PER_FRAME)
    await expect(rows(page).last).to_contain_text(f"Question {cards - 1}:")
    keys_at_end = await type_in(page)

    slow = sum(frame > 25 for frame in frames) / len(frames)
    print(f"\n{cards} pending cards")
    print(f"  open to list shown    median {statistics.median(shown):5.0f} ms   ({loads} loads)")
    print(f"  frame while scrolling {spread(frames)}   ({len(frames)} frames, {slow:.1%} late at 60 Hz)")
    print(f"  key to paint          {spread(keys_at_top)}")
    print(f"    after scrolling     {spread(keys_at_end)}")


def spread(samples):
    p99 = statistics.quantiles(samples, n=100, method="inclusive")[98]
    return f"median {statistics.median(samples):5.1f} ms   p99 {p99:5.1f} ms"


async def main(options):
    with tempfile.TemporaryDirectory() as folder:
        server = Askrelay(Path(folder), "serve", "--no-open", max_pending_per_token=options.cards)
        async with server, http_session() as http, async_playwright() as playwright:
            browser = await playwright.chromium.launch(**LAUNCH)
            print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Chromium {browser.version}")
            page = await browser.new_page(locale="en-US", **DESKTOP)
            await page.add_init_script(PROBES)
            await measure_first_load(page, server, http)
            await measure_smoothness(page, server, http, options.cards, options.loads)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cards", type=int, default=1000)
    parser.add_argument("--loads", type=int, default=5)
    asyncio.run(main(parser.parse_args()))
