"""The main loop in Firefox and WebKit. test_engines.py runs this file where only loopback can be reached."""

import asyncio

import pytest
from selenium.webdriver import Keys

from browser import conftest as chromium_fixtures
from browser.axe import SIDEWAYS
from browser.samples import SAMPLES
from harness.balancer import Balancer
from slow.engines import ENGINES, open_window

CARD = "[data-question-id]"
PHONE, DESKTOP = (360, 740), (1200, 800)

agent, host = chromium_fixtures.agent, chromium_fixtures.host


@pytest.fixture(scope="module")
async def network(shared_server):
    """Neither driver can take a browser offline, so the way to the server is cut instead."""
    async with Balancer([shared_server]) as balancer:
        yield balancer


@pytest.fixture(scope="module", params=ENGINES)
def engine(request, tmp_path_factory):
    with open_window(request.param, tmp_path_factory.mktemp(request.param)) as window:
        yield window


@pytest.fixture
async def window(engine, network, server, tmp_path):
    """Signs in anew, since the store forgets its devices after each test."""
    await engine.visit(network.url)
    await engine.resize(*DESKTOP)
    await engine.type("Pairing code", (await server.pair())["code"])
    await engine.click("button", "Sign in")
    await engine.shows("Live", "[data-connection]")
    yield engine
    engine.driver.save_screenshot(tmp_path / "last.png")
    await engine.visit("about:blank")


async def fits(window):
    """Nothing scrolls sideways."""
    await window.holds(f"({SIDEWAYS})().length === 0")


async def test_each_type_of_question_is_answered(window, agent):
    async def answer(kind, words, *clicks):
        call = agent.hold(*SAMPLES[kind])
        await window.shows(words, CARD)
        await fits(window)
        for role, name in clicks:
            await window.click(role, name)
        return (await asyncio.wait_for(call, 30))["answer"]

    await window.resize(*PHONE)
    send = ("button", "Send")
    assert await answer("yesno", "Run the migration", ("button", "No")) is False
    assert await answer("multiple_choice", "Which database", ("button", "SQLite")) == "SQLite"
    assert await answer("confirm", "Plug in", ("button", "OK, confirmed")) is True
    assert await answer("scale", "How close", ("slider", None), send) == 3
    assert await answer("form", "Which SDKs", ("radio", "OAuth"), ("checkbox", "Rust"), send) == [
        {"selected": ["OAuth"], "other": None},
        {"selected": ["Rust"], "other": None},
    ]

    call = agent.hold(*SAMPLES["text"])
    await window.type("Your answer", f"São João{Keys.SHIFT}{Keys.ENTER * 5}")
    await window.type("Your answer", "and more")
    await window.holds("document.activeElement.scrollHeight <= document.activeElement.clientHeight + 2")
    await fits(window)
    await window.press(Keys.ENTER, when_enabled="Send")
    assert (await asyncio.wait_for(call, 30))["answer"] == "São João\n\n\n\n\nand more"


async def test_an_approval_shows_its_input_exactly_and_is_allowed(window, host):
    await window.resize(*PHONE)
    given = {"id": 12345678901234567891, "path": "build/*.o"}
    decision = host.request("mcp__tracker__close", given)
    await window.shows("12345678901234567891", CARD)
    await fits(window)
    await window.click("button", "Allow")
    assert await asyncio.wait_for(decision, 30) == {"behavior": "allow", "updatedInput": given}


async def test_a_dialog_closes_and_gives_the_focus_back(window):
    await window.click("button", "Account")
    await window.press(Keys.ESCAPE, when_enabled="Sign out")
    await window.holds("!document.querySelector('dialog') && document.activeElement.ariaLabel === 'Account'")
    await window.click("button", "Account")
    await window.holds("document.querySelector('dialog[open]')")
    await fits(window)
    await window.click_at(5, 300)
    await window.holds("!document.querySelector('dialog')")


async def test_the_other_screens_fit_a_phone(window, network, agent, person):
    await person.add("Ana", "oncall")
    await person.answer(await agent.ask("Which region?"), "eu-west")
    await agent.notify("The build is green")
    await window.resize(*PHONE)
    screens = {"history": "Which region?", "notices": "is green", "settings": "This device", "admin": "oncall"}
    for section, words in screens.items():
        await window.visit(f"{network.url}/#/{section}")
        await window.shows(words, "main")
        await fits(window)


async def test_an_answer_given_offline_outlasts_a_reload_and_is_sent_on_return(window, network, agent):
    asked = await agent.ask("Which region?")
    await window.type("Your answer", "eu-west")
    await window.holds("navigator.serviceWorker.controller")
    await window.holds(f"localStorage['askrelay:snapshot']?.includes('{asked}')")
    await network.close()
    try:
        await window.holds("!document.querySelector('[data-connection=live]')")
        await window.click("button", "Send")
        await window.shows("Not sent yet", CARD)
        await window.reload()
        await window.shows("Not sent yet", CARD)
        await fits(window)
    finally:
        await network.open()
    assert (await agent.collect(asked))["answer"] == "eu-west"
    await window.shows("Live", "[data-connection]")


async def test_the_inbox_works_with_no_websocket(window, network, agent, monkeypatch):
    monkeypatch.setattr(network, "websockets", "refuse")
    await window.reload()
    await window.shows("No WebSocket")
    call = agent.hold(*SAMPLES["yesno"])
    await window.click("button", "Yes")
    await fits(window)
    assert (await asyncio.wait_for(call, 30))["answer"] is True
