"""Discovery, registration, and what a request for consent must have."""

from pathlib import Path

import pytest
from pydantic import ValidationError

from askrelay_core.settings import Settings
from harness.oauth import CALLBACK, OAuthHost, allow, query_of
from harness.people import Person

DOCUMENTS = [
    f"/.well-known/oauth-{name}{path}"
    for name in ("protected-resource", "authorization-server")
    for path in ("", "/mcp")
]


async def refusal(person, host, **changes):
    """Returns the code with which both the page's reading and its Allow are refused. Neither may redirect."""
    path = f"/oauth/consent?{host.query(**changes)}"
    replies = [await person.request(method, path, {"person": "ana"}) for method in ("GET", "POST")]
    assert [(reply.status, list(reply.body)) for reply in replies] == [(400, ["error"])] * 2
    [code] = {reply.body["error"]["code"] for reply in replies}
    return code


async def test_a_401_leads_to_both_documents(server, http):
    stranger = Person(server.url, http)
    for method, path in [("POST", "/mcp?hold=1"), ("GET", "/v1/questions")]:
        challenge = (await stranger.request(method, path)).headers["WWW-Authenticate"]
        assert f'resource_metadata="{server.url}{DOCUMENTS[1]}"' in challenge
    resource, resource_again, issuer, issuer_again = [await stranger.get(path) for path in DOCUMENTS]
    assert (resource, issuer) == (resource_again, issuer_again)
    assert (resource["resource"], resource["authorization_servers"]) == (f"{server.url}/mcp", [issuer["issuer"]])


async def test_nothing_shows_while_oauth_is_off(shared_server, http):
    stranger = Person(shared_server.url, http)
    routes = [("GET", path) for path in [*DOCUMENTS, "/oauth/authorize"]] + [("POST", "/oauth/register")]
    assert {(await stranger.request(*route)).status for route in routes} == {404}
    reply = await stranger.request("POST", "/mcp", headers={"Authorization": "Bearer wrong"})
    assert "resource_metadata" not in reply.headers["WWW-Authenticate"]


@pytest.mark.parametrize("url", ["", "http://ask.example.com"])
def test_oauth_needs_a_public_url_with_tls(url):
    with pytest.raises(ValidationError, match="needs ASKRELAY_PUBLIC_URL"):
        Settings(data_dir=Path(), oauth=True, public_url=url)


async def test_registering_stores_nothing(server, http, raw_store):
    def keys():
        return set(raw_store.redis.keys()) - set(raw_store.redis.keys("*:claim"))

    before = keys()
    ids = {(await OAuthHost(server, http).register(method="client_secret_post")).client_id for _ in range(50)}
    assert (len(ids), keys() - before) == (50, set())


@pytest.mark.parametrize(
    ("metadata", "status", "error"),
    [
        *(
            ({"redirect_uris": uris}, 400, "invalid_redirect_uri")
            for uris in [
                None,
                ["http://host.test/callback"],
                ["http://localhost.host.test/"],
                ["JavaScript:alert(1)"],
                ["data:text/html,a"],
                [f"{CALLBACK}#a"],
                ["https://claude.ai@host.test/"],
                [f"{CALLBACK}{n}" for n in range(11)],
                [CALLBACK + "a" * 600],
            ]
        ),
        ({"redirect_uris": ["callback"]}, 400, "invalid_client_metadata"),
        ([], 400, "invalid_client_metadata"),
        ({"redirect_uris": [CALLBACK], "client_name": "a" * 20_000}, 413, "invalid_request"),
    ],
)
async def test_a_registration_is_bounded_and_checked(host, metadata, status, error):
    reply = await host.stranger.request("POST", "/oauth/register", metadata)
    assert (reply.status, reply.body["error"]) == (status, error)


async def test_a_faulty_request_is_shown_and_never_redirected(server, ana, host):
    others = ["https://other.test/callback", f"{CALLBACK}/a", f"{CALLBACK}?a", "https://host.test:8443/callback"]
    faults = {
        "unknown_redirect": [{"redirect_uri": uri} for uri in [*others, f"{CALLBACK}#a"]],
        "unknown_client": [{"client_id": "made-up"}, {"client_id": f"A{host.client_id}"}, {"client_id": "é.é"}],
        "invalid_target": [
            {"resource": url}
            for url in ["https://other.test/mcp", f"{server.url}/other", [host.resource, "https://other.test"], "//["]
        ],
        "invalid_request": [
            {"code_challenge": None},
            {"code_challenge": "short"},
            {"code_challenge_method": None},
            {"code_challenge_method": "plain"},
            {"response_type": "token"},
            {"redirect_uri": [CALLBACK, "https://other.test/"]},
        ],
    }
    for code, cases in faults.items():
        assert [await refusal(ana, host, **changes) for changes in cases] == [code] * len(cases)
    assert (await ana.get("/api/tokens"))["tokens"] == []


async def test_the_resource_may_be_as_it_was_typed(server, ana, host):
    for typed in [f"{server.url}/mcp?hold=30&agent=a", f"{server.url}/mcp/", server.url.upper(), None]:
        code = await host.code(ana, resource=typed, scope="openid anything")
        assert (await host.exchange(code, resource=typed)).status == 200


async def test_the_reply_has_the_state_and_the_issuer_and_keeps_the_query(server, http, ana):
    host = await OAuthHost(server, http).register(redirect=f"{CALLBACK}?tenant=1")
    denied = (await ana.get(f"/oauth/consent?{host.query()}"))["denyUrl"]
    allowed = query_of(await allow(ana, f"?{host.query()}"))
    common = {"tenant": "1", "state": "a b&c", "iss": server.url}
    assert (query_of(denied), allowed) == (common | {"error": "access_denied"}, common | {"code": allowed["code"]})


@pytest.mark.parametrize("name", ["localhost", "127.0.0.1", "[::1]"])
async def test_a_loopback_redirect_may_have_any_port(server, http, ana, name):
    host = await OAuthHost(server, http).register(redirect=f"http://{name}/callback")
    host.redirect = f"http://{name}:49152/callback"
    assert await host.works(await host.tokens(ana))
    assert await refusal(ana, host, redirect_uri=f"http://{name}:49152/other") == "unknown_redirect"


async def test_only_the_pages_own_person_can_consent(ana, host):
    path = f"/oauth/consent?{host.query()}"
    for headers in [{"Origin": "https://host.test"}, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}]:
        assert (await ana.request("POST", path, {"person": "ana"}, headers)).status == 403
    assert (await ana.request("POST", path, {"person": "owner"})).body["error"]["code"] == "other_person"
    assert (await ana.get("/api/tokens"))["tokens"] == []


async def test_a_persons_consents_are_counted(ana, host):
    replies = [await ana.request("POST", f"/oauth/consent?{host.query()}", {"person": "ana"}) for _ in range(31)]
    assert [reply.status for reply in replies] == [200] * 30 + [429]


async def test_a_document_is_fetched_only_for_a_person(server, http, ana, site):
    host = OAuthHost(server, http, site.publish())
    site.asked.clear()
    assert (await host.stranger.request("GET", f"/oauth/authorize?{host.query()}")).status == 200
    assert (await host.stranger.request("GET", f"/oauth/consent?{host.query()}")).status == 401
    assert (await host.exchange("made-up")).status == 400
    assert site.asked == []
    assert (await ana.get(f"/oauth/consent?{host.query()}"))["publisher"] == "clients.test"
    assert (await host.refresh(await host.tokens(ana))).status == 200
    assert len(site.asked) == 1


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"client_id": "https://other.test/client.json"}, "bad_client_metadata"),
        ({"token_endpoint_auth_method": "private_key_jwt"}, "bad_client_metadata"),
        ({"client_secret": "shared"}, "bad_client_metadata"),
        ({"redirect_uris": 3}, "bad_client_metadata"),
        ({"redirect_uris": ["https://other.test/"]}, "unknown_redirect"),
    ],
)
async def test_a_document_must_describe_this_client(server, http, ana, site, fields, code):
    assert await refusal(ana, OAuthHost(server, http, site.publish(**fields))) == code
