"""Every route and socket event, as everyone. The routes are read from the apps, so a new one needs a row."""

import ast
import asyncio
import inspect
import uuid
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from types import SimpleNamespace

import pytest
import socketio
from fastapi import FastAPI
from fastapi.routing import iter_route_contexts

import askrelay_realtime
from askrelay.connect.for_the_app import set_ups
from askrelay_core.http import old_transport
from askrelay_core.http.server import Server
from askrelay_core.settings import Settings
from askrelay_core.upkeep import Upkeep
from askrelay_gateway.app import Gateway
from askrelay_gateway.tools.catalog import TOOLS
from askrelay_realtime.app import Realtime
from harness.agents import WireAgent
from harness.people import Person, sign_in
from harness.stores import open_store
from harness.waiting import eventually

# The question is for a group of the recipient and the teammate, and the agent asked it.
ROLES = ("recipient", "teammate", "outsider", "admin", "agent", "other agent", "nobody")


def anyone(status):
    return [status] * 7


def people(status):
    return [status] * 4 + [401] * 3


def admins(status):
    return [403, 403, 403, status, 401, 401, 401]


def its_person_and_admins(status):
    return [status, 404, 404, status, 401, 401, 401]


def agents(own, other=None):
    return [401] * 4 + [own, other or own, 401]


ITS_PEOPLE = [200, 200, 404, 404, 401, 401, 401]
AND_ADMINS = [200, 200, 404, 200, 401, 401, 401]
SUBSCRIPTION = object()

# Each route: the statuses in the order of ROLES, then a body and a query.
ROUTES = {
    "GET /health": [anyone(200)],
    "GET /ready": [anyone(200)],
    "GET /": [anyone(200)],
    "POST /api/session": [anyone(401), {"code": "a-wrong-long-code"}],
    "GET /api/session": [people(200)],
    "DELETE /api/session": [people(204)],
    # This server has no identity provider. tests/sign_on has one.
    "GET /auth/login": [anyone(404)],
    "GET /auth/callback": [anyone(404)],
    "GET /api/sign-on": [anyone(200)],
    "GET /api/sign-on/account": [people(200)],
    "POST /api/sign-on/account": [people(404)],
    "GET /api/questions": [people(200)],
    "GET /api/questions/{question_id}": [AND_ADMINS],
    "POST /api/questions/{question_id}/answer": [ITS_PEOPLE, {"answer": "A"}],
    "POST /api/questions/{question_id}/decline": [ITS_PEOPLE],
    # It gives an outcome for each id, and tests/realtime/test_bulk.py checks those for each role.
    "POST /api/questions/bulk": [people(200), {"ids": [str(uuid.uuid4())], "action": "decline", "answerId": "a"}],
    "POST /api/questions/{question_id}/extend": [ITS_PEOPLE, {"expiresAt": "2999-01-01T00:00:00Z"}],
    "POST /api/questions/{question_id}/handover": [AND_ADMINS, {"to": "outsider"}],
    "POST /api/files": [people(201), "a file"],
    "GET /api/files/{file_id}": [AND_ADMINS],
    "POST /api/questions/{question_id}/reply": [[201, 201, 404, 404, 401, 401, 401], {"text": "Why?"}],
    "GET /api/questions/{question_id}/messages": [AND_ADMINS],
    "POST /api/notices/{notice_id}/reply": [[201, 201, 404, 404, 401, 401, 401], {"text": "Why?"}],
    "GET /api/notices/{notice_id}/messages": [ITS_PEOPLE],
    # The agent's token may ask anyone, and by default asks the owner, who is the admin here.
    "POST /api/agents/{agent_id}/messages": [admins(201), {"text": "Stop."}],
    "GET /api/agents/{agent_id}/messages": [admins(200)],
    "POST /api/sample": [people(201), {"question": "Q"}],
    "GET /api/changes": [people(200)],
    "POST /api/shown": [people(204), {"id": str(uuid.uuid4())}],
    "POST /api/viewing": [people(404), {"id": str(uuid.uuid4()), "open": True}],
    "GET /api/agents": [people(200)],
    "GET /api/notices": [people(200)],
    "GET /api/recipients": [people(200)],
    "PUT /api/away": [people(200), {"until": None}],
    "PUT /api/quiet-hours": [people(200), {"from": None}],
    "PUT /api/notices/read": [people(204), {"until": "2027-01-31T09:00:00Z"}],
    "GET /api/devices": [people(200)],
    "PATCH /api/devices/{device_id}": [[200, 404, 404, 404, 401, 401, 401], {"name": "Mine"}],
    "DELETE /api/devices/{device_id}": [people(204)],
    "GET /api/tokens": [people(200)],
    # They are off here. tests/teams/test_personal_tokens.py has a server where they are on.
    "POST /api/tokens": [people(403), {"name": "mine"}],
    "DELETE /api/tokens": [people(404), None, "name=other"],
    "GET /api/set-ups": [people(200)],
    "GET /api/destinations": [people(200)],
    "PATCH /api/destinations/{destination_id}": [its_person_and_admins(200), {"hideText": True}],
    "DELETE /api/destinations/{destination_id}": [its_person_and_admins(204)],
    "POST /api/destinations/{destination_id}/test": [its_person_and_admins(202)],
    "GET /api/admin/destinations": [admins(200)],
    "POST /api/pairings": [people(201)],
    "GET /api/pairings": [people(200), None, "id=unknown"],
    "POST /api/chat-links": [people(409), {"channel": "telegram"}],
    "GET /api/chat-links": [people(200), None, "id=unknown"],
    "GET /api/vapid-public-key": [anyone(200)],
    "POST /api/push/subscribe": [people(201), SUBSCRIPTION],
    "POST /api/push/unsubscribe": [people(204), {"endpoint": "https://fcm.googleapis.com/x"}],
    "GET /api/push/test": [people(202)],
    "POST /api/push/test": [people(202)],
    "GET /api/admin/people": [admins(200)],
    "POST /api/admin/people": [admins(201), {"name": "new"}],
    "PATCH /api/admin/people": [admins(200), {"admin": True}, "name=outsider"],
    "DELETE /api/admin/people": [admins(204), None, "name=teammate"],
    "POST /api/admin/invites": [admins(201), {"name": "owner"}],
    "DELETE /api/admin/invites": [admins(204), None, "name=outsider"],
    "GET /api/admin/tokens": [admins(200)],
    "POST /api/admin/tokens": [admins(409), {"name": "asker"}],
    "PATCH /api/admin/tokens": [admins(200), {"to": []}, "name=other"],
    "POST /api/admin/tokens/rotate": [admins(200), None, "name=other"],
    "DELETE /api/admin/tokens": [admins(204), None, "name=other"],
    "PUT /api/admin/tokens/callback": [admins(404), {"url": "http://127.0.0.1/"}, "name=unknown"],
    "POST /api/admin/tokens/callback/resend": [admins(404), None, "name=other"],
    "DELETE /api/admin/tokens/callback": [admins(404), None, "name=other"],
    "GET /api/admin/escalations": [admins(200)],
    "POST /api/admin/escalations": [admins(201), {"from": "team", "to": "outsider", "after": "1h"}],
    "DELETE /api/admin/escalations": [admins(404), None, "from=team"],
    "GET /api/admin/questions": [admins(200)],
    "GET /api/admin/audit": [admins(200)],
    "GET /v1/openapi.json": [anyone(200)],
    "POST /v1/questions": [agents(201), {"question": "Q"}],
    "GET /v1/questions": [agents(200)],
    "GET /v1/questions/{question_id}": [agents(200, 404)],
    "DELETE /v1/questions/{question_id}": [agents(200, 404)],
    "POST /v1/files": [agents(201), "a file"],
    "GET /v1/files/{file_id}": [agents(200, 404)],
    "POST /v1/notices": [agents(201), {"message": "M"}],
    "GET /v1/messages": [agents(200)],
    "POST /v1/hooks/claude-code": [agents(200), {"hook_event_name": "Stop", "session_id": "s"}],
    "POST /mcp": [agents(200), {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}],
    "GET /mcp": [agents(405)],
    "DELETE /mcp": [agents(405)],
    **{f"{method} {path}": [anyone(404)] for method in ("GET", "POST") for path in old_transport.PATHS},
}
# Who may see the secret words in a route's reply. Everywhere else, nobody may.
MAY_SEE = {"recipient", "teammate", "agent"}
ADMINS_MAY_SEE = ("/api/files/", "GET /api/questions/{", "/handover", "/api/admin/questions", "/api/admin/audit")

# Who hears each event that the scene below sets off.
HEARD_BY = {
    "question": {"recipient", "teammate"},
    "notice": {"recipient", "teammate"},
    "waiting": {"recipient", "teammate"},
    "removed": {"recipient", "teammate"},
    "viewing": {"recipient", "teammate"},
    "resync": {"recipient"},
}
# For whom each event from a browser has an effect.
HEEDED_FROM = {
    "connect": {"recipient", "teammate", "outsider", "admin"},
    "disconnect": {"recipient", "teammate", "outsider", "admin"},
    "viewing": {"recipient", "teammate"},
    "shown": {"recipient", "teammate"},
}
# The tools that could reach a question of somebody else.
TAKES_AN_ID = {"wait_for_answer", "cancel_question"}


def test_every_route_and_event_has_a_row(monkeypatch):
    apps, handled, make = [], set(), FastAPI.__init__
    monkeypatch.setattr(FastAPI, "__init__", lambda app, **options: (apps.append(app), make(app, **options))[1])
    monkeypatch.setattr(socketio.AsyncServer, "on", lambda _, event, *__: handled.add(event))
    store, settings = open_store("redis://127.0.0.1:1"), Settings(data_dir=Path())
    services = [Gateway(store, settings), Realtime(store, settings, set_ups)]
    Server(services, store, settings, Upkeep(store, settings))

    routes = {f"{method} {path}" for app in apps for method, path in routes_of(app)}
    # The services give some paths to handlers of their own.
    for service in services:
        routes |= {
            f"{method} {path.rstrip('/')}"
            for path in texts_in(inspect.getsource(type(service)))
            if path.startswith("/") and path not in ("/", "/api/", "/auth/", "/v1/")
            for method in (("GET",) if "socket.io" in path else ("GET", "POST", "DELETE"))
        }
    # The socket has its own table, and /metrics its own port.
    assert routes - {"GET /socket.io", "GET /metrics"} == set(ROUTES)
    assert handled == set(HEEDED_FROM)
    assert emitted_events() == set(HEARD_BY)
    assert {name for name, tool in TOOLS.items() if "id" in tool.input_schema["properties"]} == TAKES_AN_ID | {
        "read_attachment"
    }


def routes_of(app):
    for route in iter_route_contexts(app.routes):
        for method in route.methods or ["GET"]:
            yield method, route.path or "/"


def texts_in(source):
    return [node.value for node in ast.walk(ast.parse(source)) if isinstance(getattr(node, "value", None), str)]


def emitted_events():
    trees = [ast.parse(file.read_text()) for file in Path(askrelay_realtime.__file__).parent.rglob("*.py")]
    calls = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Call)]
    names = [call.args[0] for call in calls if getattr(call.func, "attr", "") == "emit"]
    return {name.value for name in names if isinstance(name, ast.Constant)}


@pytest.fixture
async def scene(server, http, person):
    cast = {name: await person.add(name, "team") for name in ("recipient", "teammate")}
    cast |= {"outsider": await person.add("outsider"), "admin": person}
    secrets = [(await person.admin("POST", "tokens", {"name": name}))["token"] for name in ("asker", "other")]
    headers = {name: {"Cookie": member.cookie} for name, member in cast.items()}
    # An agent offers its token in both ways. All come through a proxy, so that none counts as `local`.
    for role, secret in zip(("agent", "other agent"), secrets, strict=True):
        headers[role] = {"Authorization": f"Bearer {secret}", "Cookie": f"{person.cookie.partition('=')[0]}={secret}"}
    headers = {role: headers.get(role, {}) | {"Via": "1.1 proxy"} for role in ROLES}
    agent, other = [await WireAgent(server, http, token=secret).connect() for secret in secrets]
    yield SimpleNamespace(cast=cast, headers=headers, agent=agent, other=other)
    for name in ("asker", "other"):
        await (await sign_in(server, http)).request("DELETE", f"/api/admin/tokens?name={name}")


@pytest.mark.parametrize("route", ROUTES)
async def test_a_route_serves_only_those_that_it_is_for(server, http, scene, push_service, route):
    statuses, body, query = [*ROUTES[route], None, None][:3]
    method, path = route.split()
    if body is SUBSCRIPTION:
        body = push_service.subscriber("").json
    recipient = scene.cast["recipient"]
    device_id = (await recipient.get("/api/session"))["device"]["id"]
    await scene.agent.call("notify_human", message="secret words", to="team")

    ids = {}
    if "{notice_id}" in path:
        ids["notice_id"] = (await recipient.get("/api/notices"))["notices"][0]["id"]
    if "{agent_id}" in path:
        ids["agent_id"] = await recipient.agent_id(scene.agent)

    found, saw = {}, set()
    # Those with the least right go first, while there is still something to take.
    for role in ("nobody", "other agent", "agent", "outsider", "teammate", "admin", "recipient"):
        attachments = ["data:,secret words"] if "{file_id}" in path else []
        question_id = await scene.agent.submit("secret words", to="team", attachments=attachments)
        file_id = attachments and (await recipient.question(question_id))["attachments"][0]["id"]
        if "{device_id}" in path:
            assert (await recipient.get("/api/session"))["device"]["name"] == "Browser"
        destination_id = None
        if "destinations" in path:
            # No worker has this channel, so nothing is sent.
            async with open_store(server.store_url) as store:
                destination_id = (await store.destinations.add("pager", "desk", "a pager", person="recipient")).id
        url = server.url + path.format(
            question_id=question_id, device_id=device_id, destination_id=destination_id, file_id=file_id, **ids
        )
        headers = scene.headers[role] | {"Accept": "application/json, text/event-stream"}
        async with http.request(method, url, params=query, json=body, headers=headers) as response:
            found[role] = response.status
            saw |= {role} if "secret words" in await response.text() else set()
    assert found == dict(zip(ROLES, statuses, strict=True))
    assert saw <= MAY_SEE | ({"admin"} if any(part in route for part in ADMINS_MAY_SEE) else set())


@pytest.mark.parametrize("query", ["", "q=secret", "status=settled", "status=settled&q=secret"])
async def test_lists_and_searches_hold_only_a_persons_own(scene, query):
    await scene.cast["recipient"].decline(await scene.agent.submit("secret words", to="team"))
    await scene.agent.submit("secret words", to="team")
    counts = {role: len((await each.get(f"/api/questions?{query}"))["questions"]) for role, each in scene.cast.items()}
    assert counts == {"recipient": 1, "teammate": 1, "outsider": 0, "admin": 0}


@pytest.mark.parametrize("tool", sorted(TAKES_AN_ID))
async def test_a_tool_knows_only_its_own_tokens_questions(scene, tool):
    question_id = await scene.agent.submit(to="team")
    await scene.cast["recipient"].answer(question_id, "secret words")
    answers = [(await agent.outcome(tool, id=question_id))["answer"] for agent in (scene.agent, scene.other)]
    assert answers == ["secret words", None]


async def test_a_tool_reads_only_the_files_of_its_own_tokens_questions(scene):
    question_id = await scene.agent.submit(to="team")
    answered = await scene.cast["recipient"].answer(question_id, "A", attachments=["data:,secret words"])
    [file] = answered.body["answerAttachments"]
    own, other = [await agent.call("read_attachment", id=file["id"]) for agent in (scene.agent, scene.other)]
    assert ("secret words" in str(own), "secret words" in str(other), other["isError"]) == (True, False, True)


async def test_socket_events_and_pushes_go_only_to_and_from_those_that_they_are_for(
    server, http, scene, raw_store, push_service
):
    await scene.cast["admin"].add("elsewhere")
    phones = {role: await push_service.subscribe(member) for role, member in scene.cast.items()}
    devices = {role: (await member.get("/api/session"))["device"]["id"] for role, member in scene.cast.items()}
    async with AsyncExitStack() as stack:
        feeds = {}
        for role in ROLES:
            with suppress(socketio.exceptions.ConnectionError):
                feeds[role] = await stack.enter_async_context(Person(server.url, http).socket(**scene.headers[role]))
        assert set(feeds) == HEEDED_FROM["connect"]

        question_id = await scene.agent.submit(to="team")
        await asyncio.gather(*(feed.client.call("shown", {"id": question_id}) for feed in feeds.values()))
        record = raw_store.redis.hgetall(raw_store.key("question", question_id))
        assert {role for role, device in devices.items() if f"reached:{device}" in record} == HEEDED_FROM["shown"]
        for feed in feeds.values():
            await feed.client.call("viewing", {"id": question_id, "open": True})
        await scene.agent.call("notify_human", message="M", to="team")
        await scene.agent.start("wait_for_answer", id=question_id)
        await feeds["teammate"].next("waiting")
        await scene.cast["recipient"].hand_over(question_id, "elsewhere")
        await scene.cast["admin"].admin("PATCH", "people", {"admin": True}, name="recipient")

        # Each person's last event and last push, which come after anything that went astray.
        last = {role: await scene.agent.submit("last", to=role.replace("admin", "owner")) for role in feeds}
        for role, feed in feeds.items():
            await feed.next("question", id=last[role])
            await eventually(lambda role=role: last[role] in phones[role].tags)

    heard = {}
    for role, feed in feeds.items():
        for event, data in feed.events:
            if (data or {}).get("id") != last[role]:
                heard.setdefault(event, set()).add(role)
    assert heard == HEARD_BY
    assert {data["person"] for feed in feeds.values() for data in feed.named("viewing")} == HEEDED_FROM["viewing"]
    assert {role for role, phone in phones.items() if phone.tags != [last[role]]} == HEARD_BY["notice"]
