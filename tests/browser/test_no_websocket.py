"""The inbox behind a proxy that passes no WebSocket, and sends each request to the other of two replicas."""

import pytest
from playwright.async_api import expect

from browser.axe import assert_accessible
from browser.driver import PHONE, button, card, connection, dialog, rows
from harness.balancer import Balancer
from harness.processes import Askrelay
from harness.waiting import eventually


@pytest.fixture(scope="module")
async def second_replica(shared_server, tmp_path_factory):
    async with Askrelay(tmp_path_factory.mktemp("replica"), "realtime", redis_url=shared_server.store_url) as replica:
        yield replica
        await replica.terminate()


@pytest.fixture
async def balancer(server, second_replica):
    async with Balancer([server, second_replica], "refuse") as balancer:
        yield balancer


def asked_for(balancer, start):
    """The replica of each request that starts so."""
    return [port for request, port in balancer.requests if request.startswith(start)]


async def test_every_kind_of_news_arrives_with_no_reload_of_the_list(balancer, open_page, agent, person):
    ana, bo = await person.add("Ana", "oncall"), await person.add("Bo", "oncall")
    page = await open_page(at=balancer, name="Ana")
    loads = len(asked_for(balancer, "GET /api/questions?status=pending"))

    asked = await agent.ask("Ship it?", type="yesno", to="oncall")
    async with bo.socket() as feed:
        await expect(card(page)).to_contain_text("Ship it?")
        await feed.next("viewing", id=asked, person="Ana", open=True)
        await feed.client.emit("viewing", {"id": asked, "open": True})
        await expect(card(page)).to_contain_text("Bo has it open")
    await button(page, "Yes").click()
    await ana.until(asked, status="answered")
    assert (await agent.collect(asked))["answer"] is True
    await expect(card(page)).to_contain_text("The agent has it")
    assert asked_for(balancer, "POST /api/shown")

    ended, moved = await agent.ask("Ends?", to="oncall"), await agent.ask("Moves?", to="oncall")
    await expect(rows(page).filter(has_text="Moves?")).to_be_visible()
    await bo.answer(ended, "Yes")
    await bo.hand_over(moved, "owner")
    await agent.notify("The build is green", to="Ana")
    await expect(page.get_by_text("The build is green")).to_be_visible()
    await expect(page).to_have_title("askrelay")
    # Other requests take turns too, so every poll so far may have gone to one replica.
    await eventually(lambda: len(set(asked_for(balancer, "GET /api/changes"))) == 2)
    await person.hand_over(moved, "Ana")
    await expect(page).to_have_title("(1) askrelay")

    assert len(asked_for(balancer, "GET /api/questions?status=pending")) == loads
    await person.admin("DELETE", "people", name="Ana")
    await expect(button(page, "Sign in")).to_be_visible()


@pytest.mark.parametrize("treatment", ["strip upgrade", "hang"])
async def test_the_app_names_the_cause_and_returns_to_the_socket(balancer, open_page, agent, treatment):
    balancer.websockets = treatment
    page = await open_page(at=balancer, **PHONE)
    await agent.ask("Ship it?")
    await expect(card(page)).to_contain_text("Ship it?")
    await button(page, "No WebSocket").tap(timeout=30_000)
    await expect(dialog(page)).to_contain_text("does not pass WebSockets")
    await assert_accessible(page)

    balancer.websockets = "pass"
    await page.evaluate("dispatchEvent(new Event('online'))")
    await expect(button(page, "No WebSocket")).to_have_count(0)
    await eventually(lambda: len(asked_for(balancer, "GET /api/questions?status=pending")) == 2)
    await expect(connection(page)).to_have_text("Live")


async def test_an_outage_behind_that_proxy_reads_as_an_outage(balancer, open_page, agent):
    page = await open_page(at=balancer)
    await expect(button(page, "No WebSocket")).to_be_visible()
    await balancer.close()
    await expect(connection(page)).to_have_text("Reconnecting…")
    await expect(button(page, "No WebSocket")).to_have_count(0)
    await agent.ask("Asked meanwhile?")
    await balancer.open()
    await expect(card(page)).to_contain_text("Asked meanwhile?")
