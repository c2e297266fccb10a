"""Signing in and out, and keeping other sites out."""

import gzip
import re
from http.cookies import SimpleCookie

import aiohttp
import pytest
import socketio

from askrelay_realtime.static import built_page
from harness.people import Person, sign_in
from harness.waiting import eventually


@pytest.fixture
def stranger(server, http):
    return Person(server.url, http)


@pytest.fixture
async def pairing(raw_store):
    async with raw_store.store() as store:
        return await store.devices.pair("owner")


def redeem(person, code, **headers):
    return person.request("POST", "/api/session", {"code": code}, headers)


async def test_every_route_needs_a_session_even_on_loopback(agent, stranger):
    question = f"/api/questions/{await agent.submit()}"
    reads = [("GET", path) for path in ("/api/session", "/api/questions", question, "/api/notices")]
    reads += [("GET", f"/api/{path}") for path in ("devices", "agents", "push/test")]
    writes = [("POST", f"{question}/{action}") for action in ("answer", "decline", "extend")]
    writes += [("POST", f"/api/{path}") for path in ("pairings", "sample", "push/subscribe", "push/unsubscribe")]
    writes += [("PATCH", "/api/devices/x"), ("DELETE", "/api/devices/x"), ("DELETE", "/api/session")]
    for method, path in reads + writes:
        reply = await stranger.request(method, path)
        assert (reply.status, reply.body["error"]["code"]) == (401, "signed_out")
        assert "askrelay pair" in reply.body["error"]["message"]
    with pytest.raises(socketio.exceptions.ConnectionError, match="failed to connect"):
        await stranger.socket().__aenter__()


async def test_a_code_works_once_and_sets_a_guarded_cookie_for_a_year(stranger, pairing):
    reply = await redeem(stranger, pairing.long_code)
    assert reply.body["person"] == {"name": "owner", "admin": True, "awayUntil": None, "groups": []}
    [cookie] = SimpleCookie(reply.headers["Set-Cookie"]).values()
    assert re.fullmatch("askrelay_[0-9a-f]{8}", cookie.key)
    assert (cookie["httponly"], cookie["samesite"], cookie["max-age"]) == (True, "lax", "31536000")
    assert not cookie["secure"]

    for spent in (pairing.long_code, pairing.short_code):
        assert (await redeem(stranger, spent)).body["error"]["code"] == "bad_code"


async def test_a_cookie_set_over_https_is_secure(stranger, pairing):
    reply = await redeem(stranger, pairing.long_code, Host="ask.example.com", Origin="https://ask.example.com")
    assert "Secure" in reply.headers["Set-Cookie"]


@pytest.mark.parametrize(
    "as_typed",
    [
        lambda pairing: pairing.short_code,
        lambda pairing: f" {pairing.short_code.lower().replace('-', ' ')}\n",
        lambda pairing: pairing.short_code.replace("-", "\N{EN DASH}").replace("0", "O").replace("1", "l"),
        lambda pairing: "".join(chr(ord(letter) + 0xFEE0) for letter in pairing.short_code),
        lambda pairing: pairing.link("https://ask.example.com"),
    ],
    ids=["clean", "lower case", "look-alikes", "full width", "the whole link"],
)
async def test_a_code_is_read_as_people_type_it(stranger, pairing, as_typed):
    assert (await redeem(stranger, as_typed(pairing))).status == 200


async def test_codes_last_ten_minutes_and_a_session_a_year_from_its_last_use(person, pairing, raw_store):
    assert 590 < max(map(raw_store.redis.ttl, raw_store.redis.keys(raw_store.key("code", "*")))) <= 600

    device = raw_store.key("device", (await person.get("/api/session"))["device"]["id"])
    raw_store.redis.hincrby(device, "seenAt", -86_400_000)
    raw_store.redis.expire(device, 1000)
    reply = await person.request("GET", "/api/questions")
    assert "Max-Age=31536000" in reply.headers["Set-Cookie"]
    assert raw_store.redis.ttl(device) > 31_535_000


async def test_guesses_at_the_short_code_are_limited_but_a_link_still_works(stranger, pairing):
    statuses = [(await redeem(stranger, f"ZZZZ-ZZ{n:02}")).status for n in range(11)]
    assert statuses == [401] * 10 + [429]
    assert (await redeem(stranger, pairing.short_code)).status == 429
    assert (await redeem(stranger, pairing.long_code)).status == 200


async def test_a_browser_that_signs_in_again_stays_the_same_device(person, pairing):
    assert (await redeem(person, pairing.long_code)).body == await person.get("/api/session")


async def test_no_secret_is_stored_as_it_is(server, person, pairing, raw_store):
    stored = b"".join(file.read_bytes() for file in (server.data_dir / "store").rglob("*.aof"))
    assert (await person.get("/api/session"))["device"]["id"].encode() in stored
    token = (server.data_dir / "local.token").read_text().strip()
    for secret in (person.cookie.partition(".")[2], pairing.long_code, pairing.short_code.replace("-", ""), token):
        assert secret.lower().encode() not in stored.lower()


async def test_signing_out_closes_that_browsers_socket_alone(server, http, agent, person):
    leaving = await sign_in(server, http)
    async with leaving.socket() as gone, person.socket() as stays:
        assert (await leaving.request("DELETE", "/api/session")).status == 204
        await eventually(lambda: not gone.client.connected)
        await stays.next("question", id=await agent.submit())
    assert (await leaving.request("GET", "/api/questions")).status == 401


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://elsewhere.example"},
        {"Origin": "http://localhost:1"},
        {"Origin": "null"},
        {"Origin": "https://elsewhere.example", "X-Forwarded-Host": "elsewhere.example"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
async def test_another_site_can_neither_answer_nor_listen(agent, person, pairing, headers):
    question_id = await agent.submit(type="yesno")
    reply = await person.request("POST", f"/api/questions/{question_id}/answer", {"answer": True}, headers)
    assert (reply.status, reply.body["error"]["code"]) == (403, "foreign_origin")
    assert "--public-url" in reply.body["error"]["message"]
    assert (await redeem(person, pairing.long_code, **headers)).status == 403
    with pytest.raises(socketio.exceptions.ConnectionError):
        await person.socket(**headers).__aenter__()
    assert (await person.question(question_id))["status"] == "pending"


@pytest.mark.parametrize(
    ("accepted", "encoding"), [("gzip, deflate, br, zstd", "br"), ("gzip, br;q=0", "gzip"), ("identity", None)]
)
async def test_a_script_is_sent_in_the_smallest_encoding_that_the_browser_takes(server, http, accepted, encoding):
    options = {"headers": {"Accept-Encoding": accepted}, "auto_decompress": False}
    async with http.get(f"{server.url}/sw.js", **options) as reply:
        assert (reply.headers.get("Content-Encoding"), reply.headers["Vary"]) == (encoding, "Accept-Encoding")
        assert reply.content_type == "text/javascript"
        body = await reply.read()
    expected = built_page("sw.js.br" if encoding == "br" else "sw.js")
    assert (gzip.decompress(body) if encoding == "gzip" else body) == expected
    async with http.get(f"{server.url}/assets/gone.js", **options) as reply:
        assert reply.status == 404


async def test_the_page_and_the_api_carry_their_headers(stranger, person):
    page, api = await stranger.request("GET", "/"), await person.request("GET", "/api/questions")
    assert (page.status, page.headers["Cache-Control"], api.headers["Cache-Control"]) == (200, "no-cache", "no-store")
    assert "default-src 'self'" in page.headers["Content-Security-Policy"]
    assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
    assert (await stranger.request("GET", "/health")).status == 200
    assert (await stranger.request("PUT", "/api/session")).body["error"]["code"] == "method_not_allowed"


@pytest.mark.parametrize("frame", ["4", "4x", "42", "42[", "42{}", "44"])
async def test_a_socket_that_sends_nonsense_is_closed_quietly(server, http, frame):
    async with http.ws_connect(f"{server.url}/socket.io/?EIO=4&transport=websocket") as socket:
        await socket.receive_str()
        await socket.send_str(frame)
        assert (await socket.receive(timeout=5)).type == aiohttp.WSMsgType.CLOSE
    assert "Traceback" not in server.output


async def test_a_malformed_host_is_no_crash(person):
    assert (await person.request("POST", "/api/pairings", headers={"Host": "["})).status == 201


async def test_a_devices_id_without_its_secret_learns_nothing_about_a_question(agent, person):
    forged = Person(person.url, person.http, person.cookie.partition(".")[0] + ".wrong")
    for question_id in (await agent.submit(options=["a", "b"]), "unknown"):
        assert (await forged.answer(question_id, "c")).body["error"]["code"] == "signed_out"
