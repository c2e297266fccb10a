"""The OAuth routes as everyone, and the table in tests/teams/test_access.py as the bearer of an OAuth token."""

from collections import defaultdict
from pathlib import Path

import pytest
import socketio

from askrelay_core.settings import Settings
from askrelay_realtime.oauth.routes import oauth_api
from askrelay_realtime.sessions import Sessions
from harness.people import Person
from harness.stores import open_store
from teams.test_access import ROLES, ROUTES, routes_of

CALLERS = ("a person", "an admin", "a token", "an access token", "a refresh token", "a code", "nobody")
PEOPLE = [200, 200, 401, 401, 401, 401, 401]
# Each route's statuses, in the order of CALLERS. A cookie or a bearer token does not make a request a client's.
OAUTH_ROUTES = {
    **{
        f"GET /.well-known/oauth-{name}{path}": [200] * 7
        for name in ("protected-resource", "authorization-server")
        for path in ("", "/mcp", "/mcp/")
    },
    "GET /oauth/authorize": [200] * 7,
    "GET /oauth/consent": PEOPLE,
    "POST /oauth/consent": PEOPLE,
    "POST /oauth/register": [201] * 7,
    "POST /oauth/token": [401] * 7,
    "POST /oauth/revoke": [401] * 7,
}


@pytest.fixture
async def secrets(server, ana, host):
    tokens = await host.tokens(ana)
    return {
        "a token": (server.data_dir / "local.token").read_text().strip(),
        "an access token": tokens["access_token"],
        "a refresh token": tokens["refresh_token"],
        "a code": await host.code(ana),
    }


def offered(secret, person):
    """Returns headers that offer a secret both as a token and as a session."""
    return {"Authorization": f"Bearer {secret}", "Cookie": f"{person.cookie.partition('=')[0]}={secret}"}


def test_every_oauth_route_has_a_row():
    store, settings = open_store("redis://127.0.0.1:1"), Settings(data_dir=Path())
    api = oauth_api(store, settings, Sessions(store, settings))
    assert {f"{method} {path}" for method, path in routes_of(api)} == set(OAUTH_ROUTES)


async def test_an_oauth_route_serves_only_those_that_it_is_for(person, ana, host, secrets):
    headers = {caller: offered(secret, ana) for caller, secret in secrets.items()}
    headers |= {"a person": {"Cookie": ana.cookie}, "an admin": {"Cookie": person.cookie}, "nobody": {}}
    found = defaultdict(list)
    for route in OAUTH_ROUTES:
        method, path = route.split()
        for caller in CALLERS:
            body = {"person": "owner" if caller == "an admin" else "ana", "redirect_uris": [host.redirect]}
            form = {"data": {"grant_type": "refresh_token", "token": "a"}}
            sent = form if path.endswith(("token", "revoke")) else {"json": body}
            reply = await host.stranger.request(method, f"{path}?{host.query()}", headers=headers[caller], **sent)
            found[route].append(reply.status)
    assert found == OAUTH_ROUTES


async def test_no_oauth_token_can_answer_or_do_anything_else_of_a_persons(connect, ana, host, secrets):
    question_id = await (await connect(token=secrets["an access token"])).submit()
    closed = {route: row for route, row in ROUTES.items() if row[0][ROLES.index("agent")] == 401}
    assert {"POST /api/questions/{question_id}/answer", "GET /api/session", "POST /api/pairings"} < set(closed)
    for route, row in closed.items():
        method, path = route.format_map(defaultdict(lambda: question_id)).split()
        body = next((each for each in row[1:2] if isinstance(each, dict)), {})
        for secret in secrets.values():
            reply = await host.stranger.request(method, path, body, offered(secret, ana), params=[*row, None, None][2])
            assert (route, reply.status) == (route, 401)
    assert (await ana.question(question_id))["status"] == "pending"


async def test_no_session_can_be_had_with_an_oauth_token(server, http, ana, host, secrets):
    for secret in secrets.values():
        reply = await host.stranger.request("POST", "/api/session", {"code": secret}, offered(secret, ana))
        assert (reply.status, reply.headers.get("Set-Cookie")) == (401, None)
    with pytest.raises(socketio.exceptions.ConnectionError):
        async with Person(server.url, http).socket(**offered(secrets["an access token"], ana)):
            pass
