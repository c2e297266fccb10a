"""The one client that loads every server: agents, and a person with a socket."""

import asyncio
import json
import socket
import statistics
from collections import defaultdict
from contextlib import asynccontextmanager

import aiohttp
import socketio

from harness.agents import LEGACY, WireAgent
from servers import ASKRELAY
from texts import answer_to, words

AGENTS = 16
_AT_ONCE = 50


def http_session():
    # With two address families, a slow connection would take a second socket, and so a second open file.
    connector = aiohttp.TCPConnector(limit=0, family=socket.AF_INET, keepalive_timeout=120)
    timeout = aiohttp.ClientTimeout(total=None, sock_read=120)
    return aiohttp.ClientSession(connector=connector, cookie_jar=aiohttp.DummyCookieJar(), timeout=timeout)


def p99(samples):
    return statistics.quantiles(samples, n=100, method="inclusive")[98]


async def each(items, work, at_once=_AT_ONCE):
    """Calls `work` for every item, with this many under way."""
    queue = iter(items)

    async def worker():
        for item in queue:
            await work(item)

    async with asyncio.TaskGroup() as workers:
        for _ in range(at_once):
            workers.create_task(worker())


async def new_agent(server, http, revision=LEGACY, query=""):
    agent = WireAgent(server, http, query, revision=revision, token=server.token)
    # The baselines are stateless, and have no session to give.
    return await agent.connect() if server.subject == ASKRELAY else agent


class Call:
    """Reads a response to its end, as a host does, so that its connection can be used again."""

    last_event_id = None
    progress = 0

    async def result(self, stream):
        """None if the stream ends without one."""
        response, result = stream.response, None
        assert response.status == 200, await response.text()
        if response.content_type == "application/json":
            return (await response.json())["result"]
        async for line in response.content:
            name, _, value = line.decode().strip().partition(": ")
            if name == "id":
                self.last_event_id = value
            elif name == "data":
                message = json.loads(value)
                self.progress += message.get("method") == "notifications/progress"
                result = message["result"] if "id" in message else result
        return result


def text_of(result):
    return result["content"][0]["text"]


@asynccontextmanager
async def browser_socket(person, on_question):
    """A socket as a browser opens it, which offers compression."""
    client = socketio.AsyncClient(reconnection=False, handle_sigint=False, websocket_extra_options={"compress": 15})
    client.on("question", on_question)
    await client.connect(person.url, headers={"Cookie": person.cookie}, transports=["websocket"], wait_timeout=60)
    try:
        yield client
    finally:
        await client.disconnect()


class Desk:
    """A person who learns of questions from their socket."""

    def __init__(self, person):
        self.person = person
        self._cards = defaultdict(asyncio.get_running_loop().create_future)

    def on_question(self, question):
        if question["status"] == "pending" and not (card := self._cards[question["question"]]).done():
            card.set_result(question["id"])

    async def card(self, question):
        question_id = await asyncio.wait_for(self._cards[question], 60)
        del self._cards[question]
        return question_id

    async def answer(self, question_id, question):
        reply = await self.person.answer(question_id, answer_to(question))
        assert reply.status == 200, reply

    async def round_trip(self, agent, question):
        stream = await agent.start(question=question)
        await self.answer(await self.card(question), question)
        result = await Call().result(stream)
        assert text_of(result) == answer_to(question), result


@asynccontextmanager
async def desk_of(person):
    desk = Desk(person)
    async with browser_socket(person, desk.on_question):
        yield desk


async def echo(agent, question):
    result = await Call().result(await agent.start("echo", question=question))
    assert text_of(result) == question, result


async def keep_busy(agents, count, trip):
    """`count` trips in all. Each agent starts its next as soon as it has a result."""
    numbers = iter(range(count))
    async with asyncio.TaskGroup() as group:
        for agent in agents:
            group.create_task(each(numbers, lambda n, agent=agent: trip(agent, words(n)), at_once=1))
