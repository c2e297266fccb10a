import pytest
from aiohttp import web
from playwright.async_api import async_playwright, expect

from browser.driver import PHONE, Agent, connection
from harness.browser import launch
from harness.people import sign_in_link
from harness.processes import free_port

PATIENCE_MS = 15_000
# With no animation, axe never measures a colour in mid-fade, and an idle page uses no processor.
DEVICE = {"locale": "en-US", "color_scheme": "dark", "reduced_motion": "reduce"}


@pytest.fixture(scope="session")
async def chromium():
    expect.set_options(timeout=PATIENCE_MS)
    async with async_playwright() as playwright, await launch(playwright) as browser:
        yield browser


@pytest.fixture
async def open_page(chromium, server):
    """Opens the app as a new device. The test fails if the app throws or breaks its own security policy."""
    contexts, faults = [], []

    async def open_page(at=server, signed_in=True, **options):
        context = await chromium.new_context(**DEVICE | options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        page = await context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        await page.goto(await sign_in_link(at) if signed_in else at.url)
        if signed_in:
            await expect(connection(page)).to_have_attribute("data-connection", "live")
        return page

    yield open_page
    for context in contexts:
        await context.close()
    assert faults == []


@pytest.fixture
async def page(open_page):
    return await open_page()


@pytest.fixture
async def phone(open_page):
    return await open_page(**PHONE)


@pytest.fixture
async def agent(server):
    agent = Agent(server)
    yield agent
    await agent.hang_up()


@pytest.fixture
async def other_site():
    """The address of a blank page on the same host as askrelay, but another port."""

    async def blank(_request):
        return web.Response(text="<title>Another site</title>", content_type="text/html")

    runner = web.ServerRunner(web.Server(blank), shutdown_timeout=0.1)
    await runner.setup()
    port = free_port()
    await web.TCPSite(runner, "127.0.0.1", port).start()
    yield f"http://localhost:{port}"
    await runner.cleanup()
