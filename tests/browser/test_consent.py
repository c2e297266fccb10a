"""The page on which a person lets a host connect by OAuth."""

from urllib.parse import urlencode

import pytest
from playwright.async_api import expect

from browser.axe import assert_accessible
from browser.driver import PHONE, button, stop_time, tab, wait_for_service_worker
from harness.oauth import OAuthHost, oauth_server, query_of
from harness.people import sign_in_link
from harness.provider import StandInProvider
from harness.waiting import eventually

NAME = "<img src=x> Claude"


@pytest.fixture(scope="module")
async def provider():
    async with StandInProvider() as provider:
        yield provider


@pytest.fixture(scope="module")
async def oauth(tmp_path_factory, provider):
    async with oauth_server(tmp_path_factory.mktemp("consent"), oidc_allow="*", **provider.settings) as server:
        yield server


@pytest.fixture
async def client(oauth, http, other_site):
    """Gives a host on another site, so the browser treats a link from it as cross-site."""
    client = await OAuthHost(oauth, http).register(NAME, other_site.replace("localhost", "127.0.0.1") + "/callback")
    client.page = f"{oauth.url}/oauth/authorize?{client.query()}"
    return client


async def arrive(page, client):
    await page.goto(client.redirect)
    await page.evaluate("url => { location.href = url }", client.page)
    await page.wait_for_url("**/oauth/authorize?*")


async def press(page, name, client):
    """Presses a button, and returns the query with which the browser reaches the host."""
    await button(page, name).click()
    await page.wait_for_url(f"{client.redirect}?*")
    return query_of(page.url)


async def test_a_person_signs_in_reads_who_asks_and_allows(open_page, oauth, client):
    page = await open_page(oauth, signed_in=False, **PHONE)
    await arrive(page, client)
    await page.get_by_label("Pairing code").fill((await sign_in_link(oauth)).partition("#code=")[2])
    await button(page, "Sign in").click()
    await expect(page.locator("dd")).to_have_text([NAME, "A program on this device", client.redirect])
    await expect(button(page, "Allow")).to_be_enabled()
    await assert_accessible(page)
    reply = await client.exchange((await press(page, "Allow", client))["code"])
    assert await client.works(reply.body)

    await page.goto(oauth.url)
    await tab(page, "Settings").click()
    await expect(page.get_by_role("listitem", name=f"owner/{NAME}")).to_contain_text("OAuth · localhost")


async def test_a_newcomer_signs_in_at_the_provider_and_comes_back(open_page, oauth, provider, client):
    page = await open_page(oauth, signed_in=False)
    provider.add("ana")
    await arrive(page, client)
    async with page.expect_request(lambda request: request.url.startswith(provider.settings["oidc_issuer"])) as leaving:
        await page.get_by_role("link", name="Use your company account").click()
    await page.wait_for_url((await leaving.value).url)
    await page.goto(f"{oauth.url}/auth/callback?{urlencode(provider.authorize(page.url, 'ana'))}")
    await expect(page.get_by_text("It can send you (ana)")).to_be_visible()
    assert page.url == client.page
    assert (await client.exchange((await press(page, "Allow", client))["code"])).status == 200


async def test_a_signed_in_person_denies_in_portuguese_under_the_service_worker(open_page, oauth, client):
    page = await open_page(oauth, worker=True, locale="pt-BR")
    await wait_for_service_worker(page)
    cached = "async () => (await (await caches.open((await caches.keys())[0])).keys()).map(each => each.url)"
    assert "consent" not in str(await page.evaluate(cached))
    await arrive(page, client)
    assert await press(page, "Negar", client) == {"error": "access_denied", "state": "a b&c", "iss": oauth.url}


async def test_a_tap_as_the_page_appears_allows_nothing_and_a_lost_one_can_be_repeated(open_page, oauth, client):
    page, posts = await open_page(oauth), []
    page.on("request", lambda request: request.method == "POST" and "/oauth/" in request.url and posts.append(request))
    await stop_time(page)
    await page.goto(client.page)

    async def is_shown():
        await page.clock.run_for(20)
        return await button(page, "Allow").is_visible()

    await eventually(is_shown, 30, pause=0.2)
    await button(page, "Allow").click(force=True)
    await page.clock.resume()
    await expect(button(page, "Allow")).to_be_enabled()
    assert posts == []

    await page.context.set_offline(True)
    await button(page, "Allow").click()
    await expect(page.get_by_role("alert")).to_be_visible()
    await page.context.set_offline(False)
    assert "code" in await press(page, "Allow", client)


async def test_a_redirect_that_was_not_registered_is_refused_on_the_page(open_page, oauth, client):
    page = await open_page(oauth)
    await page.goto(f"{oauth.url}/oauth/authorize?{client.query(redirect_uri=f'{client.redirect}/other')}")
    await expect(page.get_by_role("alert")).to_contain_text("an address that it has not registered")
    await expect(button(page, "Allow")).to_have_count(0)


async def test_the_page_cannot_be_framed(open_page, oauth, client, other_site):
    # This page is not watched for breaches of the policy, which is the point here.
    page = await (await open_page(oauth)).context.new_page()
    await page.goto(other_site)
    async with page.expect_console_message(lambda line: "frame-ancestors" in line.text):
        await page.set_content(f'<iframe src="{client.page}"></iframe>')
    assert await page.frames[1].locator("#app").count() == 0


async def test_with_no_provider_the_sign_in_screen_fetches_none_of_its_code(open_page, server):
    page = await open_page(server, signed_in=False)
    async with page.expect_response("**/api/sign-on"):
        await page.reload()
    await page.wait_for_load_state("networkidle")
    loaded = await page.evaluate("performance.getEntriesByType('resource').map(each => each.name)")
    scripts = [await (await page.request.get(url)).text() for url in loaded if url.endswith(".js")]
    assert scripts
    assert not any("Use your company account" in script for script in scripts)
