"""What the server really sends, against the one definition in `views/` and the kinds of question.

mypy checks the code that builds each reply. These tests cover what it cannot see: values that come from the store's
JSON, the fields of each kind's payload, and which data goes with which event.
"""

from unittest.mock import Mock

import jsonschema
import pytest
from fastapi.routing import APIRoute
from starlette.responses import Response
from typing_extensions import is_typeddict

from askrelay_core import views
from askrelay_core.questions.kinds import KINDS
from askrelay_core.schemas import schemas_of
from askrelay_core.settings import Settings
from askrelay_realtime import app
from harness.rest import RestAgent
from harness.schemas import ANSWER, SCHEMA
from harness.waiting import eventually

ITEM = {"question": "Auth?", "header": "Auth", "options": [{"label": "A", "preview": "GET /"}, "B"]}
RULE = {"type": "addRules", "behavior": "allow", "rules": [{"toolName": "Bash", "ruleContent": "ls:*"}]}
# An ask and an answer for each kind that /v1 can ask for. A new kind needs a line here.
EXAMPLES = {
    "text": ({"question": "Q", "context": "x" * 5000}, "Because."),
    "yesno": ({"question": "Q", "type": "yesno"}, False),
    "multiple_choice": ({"question": "Q", "options": ["a", "b"]}, "a"),
    "scale": ({"question": "Q", "type": "scale"}, 3),
    "confirm": ({"question": "Q", "type": "confirm"}, True),
    "fields": ({"question": "Q", "schema": SCHEMA}, ANSWER),
    "form": ({"questions": [ITEM]}, [{"selected": ["A"], "other": None}]),
}


def closed(schemas):
    """Makes the schemas refuse a field that they do not name."""
    return {name: {"additionalProperties": False} | s if "properties" in s else s for name, s in schemas.items()}


SCHEMAS = closed(schemas_of(*filter(is_typeddict, vars(views).values())))


def check(name, value):
    jsonschema.Draft202012Validator({"$ref": f"#/$defs/{name}", "$defs": SCHEMAS}).validate(value)
    return value


def check_events(events):
    for name, data in events:
        field = SCHEMAS["Events"]["properties"][name]
        jsonschema.Draft202012Validator({**field, "$defs": SCHEMAS}).validate(data)
    return {name for name, _ in events}


def test_every_route_of_the_app_names_the_view_that_it_returns(tmp_path, monkeypatch):
    api = app.new_api()
    monkeypatch.setattr(app, "new_api", lambda: api)
    app.Realtime(Mock(), Settings(data_dir=tmp_path), Mock())

    routes = [route for route in api.routes if isinstance(route, APIRoute)]
    assert routes
    for route in routes:
        returned = route.endpoint.__annotations__["return"]
        if is_typeddict(returned):
            assert returned is getattr(views, returned.__name__)
            assert route.response_model is not returned, f"{route.path} must be made with `new_router`"
        else:
            assert returned is None or issubclass(returned, Response), route.path


@pytest.mark.parametrize("kind", [name for name in KINDS if name != "permission"])
async def test_each_kind_is_sent_as_the_app_and_the_openapi_document_expect(server, http, person, kind):
    program, (ask, answer) = RestAgent(server, http), EXAMPLES[kind]
    documented = closed((await person.get("/v1/openapi.json"))["components"]["schemas"])
    question = {"$ref": "#/components/schemas/Question", "components": {"schemas": documented}}

    asked = await program.ask(**ask, key=kind, colour="red")
    check("QuestionPage", await person.get("/api/questions"))
    assert check("Question", (await person.answer(asked["id"], answer, note="N")).body)["type"] == kind
    assert "question" in check("Refusal", (await person.decline(asked["id"])).body)
    collected = (await program.request("GET", f"questions/{asked['id']}")).body
    again = await program.ask(**ask, key=kind)

    assert (asked["ignored"], again["replayed"]) == (["colour"], True)
    for reply in (asked, collected, again):
        jsonschema.Draft202012Validator(question).validate(reply)


async def test_an_approval_is_sent_as_defined(server, http, person):
    hook = RestAgent(server, http).start_hook(tool_input={"command": "x" * 5000}, permission_suggestions=[RULE])
    listed = check("Question", await person.card())
    assert listed["permission"]["gist"]
    check("Question", await person.question(listed["id"]))
    decision = {"behavior": "allow", "updatedInput": {"command": "ls"}, "forSession": True}
    check("Question", (await person.answer(listed["id"], decision)).body)
    await hook


async def test_events_are_sent_as_defined_by_socket_and_by_polling(server, http, person):
    program, ana = RestAgent(server, http), await person.add("ana", "ops")
    await person.admin("PATCH", "people", {"groups": ["ops"]}, name="owner")
    cursor = (await person.get("/api/changes"))["next"]
    async with person.socket() as feed:
        first, second = [(await program.ask(question=text, to="ops"))["id"] for text in "AB"]
        check("NoticeReceipt", (await program.request("POST", "notices", {"message": "Done.", "x": 1})).body)
        await ana.request("POST", "/api/viewing", {"id": first, "open": True})
        assert check("Question", (await ana.hand_over(first, "ana", note="Mine.")).body)["route"]
        await person.answer(second, "Yes")
        await program.request("GET", f"questions/{second}")
        expected = set(views.Events.__annotations__) - {"resync"}
        await eventually(lambda: check_events(feed.events) >= expected)
    assert check_events(check("Changes", await person.get(f"/api/changes?cursor={cursor}"))["events"]) >= expected
    assert check_events((await person.get("/api/changes?cursor=1-0_1"))["events"]) >= {"resync"}


async def test_the_lists_that_come_from_the_store_are_sent_as_defined(person, agent, push_service):
    await person.add("ana", "ops")
    await person.chain("owner", "ops")
    await agent.call("notify_human", message="Done.")
    check("Session", await person.away())
    check("Secret", await person.admin("POST", "tokens", {"name": "views"}))
    pairing = check("Pairing", (await person.request("POST", "/api/pairings", {})).body)
    check("PairingFate", await person.get(f"/api/pairings?id={pairing['id']}"))
    check("VapidKey", await person.get("/api/vapid-public-key"))
    await push_service.subscribe(person)
    check("TestPush", (await person.request("POST", "/api/push/test", {})).body)

    async def pushed():
        return any(device["lastPush"] for device in (await person.get("/api/devices"))["devices"])

    await eventually(pushed)
    for name, path in {
        "AgentList": "agents",
        "NoticePage": "notices",
        "DeviceList": "devices",
        "RecipientList": "recipients",
        "Team": "admin/people",
        "TokenList": "admin/tokens",
        "StepList": "admin/escalations",
    }.items():
        # An empty list would fit any schema.
        assert [] not in check(name, await person.get(f"/api/{path}")).values(), path
    await person.admin("DELETE", "escalations", **{"from": "owner"})
