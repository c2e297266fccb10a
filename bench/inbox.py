"""The app in a browser."""

import statistics

from playwright.async_api import async_playwright, expect

from browser.chromium import LAUNCH
from browser.driver import answer_box, rows, wait_for_service_worker
from clients import http_session, new_agent, p99
from harness.people import sign_in_link
from servers import running

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PATIENCE_MS = 30_000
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
addEventListener("keydown", ({timeStamp}) => keyTimes.push(painted().then(at => at - timeStamp)), true);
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


async def wire_sizes(http, urls, encodings="gzip, br"):
    """The bytes of each body as the server sends it to a browser. On plain HTTP, that takes no Brotli."""
    sizes = {}
    for url in urls:
        async with http.get(url, headers={"Accept-Encoding": encodings}, auto_decompress=False) as response:
            sizes[url] = len(await response.read())
    return sizes


async def measure_first_load(run, page, server, http):
    await page.goto(await sign_in_link(server))
    await expect(page.get_by_text("Connect an agent")).to_be_visible()
    await wait_for_service_worker(page)
    fetched = {url for url in await page.evaluate(FETCHED_BY_PAGE) if "/api/" not in url} | {f"{server.url}/"}
    worker = await page.evaluate("navigator.serviceWorker.controller.scriptURL")
    first = await wire_sizes(http, fetched | {worker})
    later = await wire_sizes(http, set(await page.evaluate(PRECACHED)) - fetched)

    def script(sizes):
        return sum(size for url, size in sizes.items() if url.endswith(".js"))

    run.target("script on the app's first load, compressed", script(first) / 1000, 100, "KB")
    for name, size in {
        "first load: script": script(first),
        "first load: script, with gzip alone": script(await wire_sizes(http, first, "gzip")),
        "first load: the service worker's part": first[worker],
        "first load: page, styles and font": sum(first.values()) - script(first),
        "precached afterwards": sum(later.values()),
        "precached afterwards: script": script(later),
    }.items():
        run.figure(name, size / 1000, "KB")


async def type_in(page, text):
    await page.evaluate("keyTimes.length = 0")
    await answer_box(page).press_sequentially(text, delay=60)
    return await page.evaluate("Promise.all(keyTimes)")


async def measure_smoothness(run, page, server, http):
    address, cards, text = page.url, run.scaled(1000), TYPED[: run.scaled(len(TYPED), least=5)]
    await page.goto("about:blank")
    agents = [await new_agent(server, http, query=f"?agent=agent-{n}") for n in range(10)]
    for n in range(cards):
        # Under an hour, every countdown changes every second.
        await agents[n % 10].submit(f"Question {n}: may I change `service_{n}.py`?", timeoutMs=3_000_000)

    for _ in range(run.repeats):
        await page.goto("about:blank")
        await page.goto(address)
        run.figure("opening to 1,000 pending cards", await page.evaluate("listShown"), "ms")
    await expect(page).to_have_title(f"({cards}) askrelay")
    keys_at_top = await type_in(page, text)
    frames = await page.evaluate(SCROLL_TO_END, SCROLL_PX_PER_FRAME)
    await expect(rows(page).last).to_contain_text(f"Question {cards - 1}:")
    keys_at_end = await type_in(page, text)

    run.figure("frames late at 60 Hz while scrolling", 100 * sum(frame > 25 for frame in frames) / len(frames), "%")
    for name, samples in {
        "a frame while scrolling": frames,
        "key to paint": keys_at_top,
        "key to paint after scrolling": keys_at_end,
    }.items():
        run.figure(f"{name}, median", statistics.median(samples), "ms")
        run.figure(f"{name}, p99", p99(samples), "ms")


async def app(run):
    """The app in headless Chromium with no GPU: the bytes of its first load, and its smoothness with 1,000 cards.

    Sizes are of bodies as the server sends them. Opening is timed until the list is painted and the socket is live,
    once for each repeat. Scrolling to the end and typing an answer are done once.
    """
    async with running() as server, http_session() as http, async_playwright() as playwright:
        browser = await playwright.chromium.launch(**LAUNCH)
        run.notes.append(f"Chromium {browser.version}")
        page = await browser.new_page(locale="en-US", **DESKTOP)
        expect.set_options(timeout=PATIENCE_MS)
        await page.add_init_script(PROBES)
        await measure_first_load(run, page, server, http)
        await measure_smoothness(run, page, server, http)
