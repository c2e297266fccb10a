"""Socket events that are lost, repeated or out of order."""

import json

import pytest
from playwright.async_api import expect

from browser.driver import answer_box, card, rows
from harness.waiting import eventually


class Wire:
    """Holds back every event from the server, for the test to pass on as it likes."""

    def __init__(self):
        self.held = []

    async def prepare(self, context):
        await context.route_web_socket("**/socket.io/**", self._tap)

    def _tap(self, socket):
        self.socket = socket
        socket.connect_to_server().on_message(
            lambda frame: self.held.append(json.loads(frame[2:])) if frame.startswith("42") else socket.send(frame)
        )

    def send(self, *event):
        self.socket.send("42" + json.dumps(event))

    async def question(self, question_id, status):
        def find():
            questions = [data for name, data in self.held if name == "question"]
            return [each for each in questions if (each["id"], each["status"]) == (question_id, status)]

        return (await eventually(find))[0]


@pytest.fixture
def wire():
    return Wire()


@pytest.fixture
async def page(open_page, wire):
    return await open_page(prepare=wire.prepare)


async def test_resync_makes_up_for_lost_events_and_keeps_the_draft(page, wire, agent):
    kept, withdrawn = await agent.ask_many(["Kept?", "Withdrawn?"])
    for asked in (kept, withdrawn):
        wire.send("question", await wire.question(asked, "pending"))
    await answer_box(page).fill("Half a thought")
    await agent.cancel(withdrawn)
    await agent.ask("Missed?")
    await expect(rows(page)).to_contain_text(["Kept?", "Withdrawn?"])

    wire.send("resync")

    await expect(rows(page)).to_contain_text(["Kept?", "Missed?"])
    await expect(rows(page)).to_have_count(2)
    await expect(answer_box(page)).to_have_value("Half a thought")


async def test_an_event_that_comes_late_or_twice_revives_nothing(page, wire, agent):
    ended, last = await agent.ask_many(["Ended?", "Last?"])
    born = await wire.question(ended, "pending")
    await agent.cancel(ended)

    wire.send("question", await wire.question(ended, "cancelled"))
    wire.send("question", born)
    for _ in range(2):
        wire.send("question", await wire.question(last, "pending"))

    await expect(card(page)).to_contain_text("Last?")
    await expect(rows(page)).to_have_count(1)


async def test_word_that_an_agent_waits_may_overtake_its_question(page, wire, agent):
    asked = await agent.ask("Anyone there?")
    question = await wire.question(asked, "pending")

    wire.send("waiting", {"id": asked, "waiting": True, "collectedAt": None, "idleSince": None})
    wire.send("question", question | {"waiting": False})

    await expect(card(page)).to_contain_text("The agent is waiting")


async def test_a_slow_list_does_not_undo_a_later_event(page, wire, agent):
    ended, _ = await agent.ask_many(["Ended?", "Still open?"])
    wire.send("question", await wire.question(ended, "pending"))
    listed = []

    async def hold(route):
        listed.append((route, await route.fetch()))

    await page.route("**/api/questions?status=pending*", hold)
    wire.send("resync")
    ((route, stale),) = await eventually(lambda: listed)
    await agent.cancel(ended)
    wire.send("question", await wire.question(ended, "cancelled"))
    await expect(card(page)).to_have_attribute("data-status", "cancelled")

    await route.fulfill(response=stale)
    await expect(rows(page).last).to_contain_text("Still open?")
    await expect(rows(page)).to_have_count(1)
