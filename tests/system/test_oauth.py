"""OAuth through replicas, in an outage, and across a backup."""

import asyncio
import gzip
import subprocess
import sys
from contextlib import AsyncExitStack

from harness.agents import WireAgent
from harness.balancer import Balancer
from harness.oauth import OAuthHost, oauth_server, with_oauth
from harness.people import Person, sign_in
from harness.processes import Askrelay
from harness.waiting import eventually

URL = "https://ask.example.com"


def test_the_realtime_service_loads_no_oauth_code_by_itself():
    program = "import sys, askrelay_realtime.app; print(*{'mcp', 'askrelay_realtime.oauth'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stdout == b"\n"


async def test_any_replica_serves_any_step_and_an_outage_costs_no_token(own_redis, tmp_path, http):
    replicas = [Askrelay(tmp_path / name, "serve", "--no-open", redis_url=own_redis.url) for name in "ab"]
    async with AsyncExitStack() as stack:
        balancer = await stack.enter_async_context(Balancer(replicas))
        await asyncio.gather(*(stack.enter_async_context(with_oauth(each, balancer.url)) for each in replicas))
        person, host = await sign_in(balancer, http), OAuthHost(replicas[0], http)
        host.stranger = Person(balancer.url, http)
        await host.register(method="client_secret_post")
        tokens = await host.tokens(person)
        for _ in replicas:
            tokens = (await host.refresh(tokens)).body
        assert len({port for line, port in balancer.requests if "/oauth/token" in str(line)}) == 2
        assert [await host.works(tokens) for _ in replicas] == [True, True]

        own_redis.kill()
        reply = await host.refresh(tokens)
        assert (reply.status, reply.body["error"]) == (503, "temporarily_unavailable")
        await own_redis.start()

        async def refreshes():
            return (reply := await host.refresh(tokens)).status != 503 and reply

        assert (await eventually(refreshes, 30)).status == 200


async def test_a_backup_carries_grants_which_work_only_at_their_own_address(tmp_path, http):
    servers = first, second = [with_oauth(oauth_server(tmp_path / name), URL) for name in ("first", "second")]
    async with AsyncExitStack() as stack:
        await asyncio.gather(*map(stack.enter_async_context, servers))
        person, host = await sign_in(first, http), await OAuthHost(first, http).register(method="client_secret_post")
        before = await host.tokens(person)
        question_id = await (await WireAgent(first, http, token=before["access_token"]).connect()).submit()
        await first.cli("backup", tmp_path / "backup")
        saved = gzip.decompress((tmp_path / "backup").read_bytes()).decode()
        assert not any(each in saved for each in [before["access_token"], before["refresh_token"], host.client_secret])
        # The host goes on refreshing after the backup.
        after = (await host.refresh((await host.refresh(before)).body)).body

        await second.cli("restore", tmp_path / "backup")
        person, host.stranger = person.at(second), Person(second.url, http)
        await eventually(lambda: host.works(before), 30)

        async def refreshed():
            return (reply := await host.refresh(after)).status == 200 and reply.body

        newest = await eventually(refreshed, 30)
        await person.answer(question_id, "Yes")
        agent = await WireAgent(second, http, token=newest["access_token"]).connect()
        assert (await agent.outcome("wait_for_answer", id=question_id))["answer"] == "Yes"
        await host.tokens(person)
        assert [token["name"] for token in (await person.get("/api/tokens"))["tokens"]] == ["owner/Test host"]

        await second.terminate()
        await with_oauth(second, "https://copy.example.com").start()
        assert not await host.works(newest)
        assert (await host.refresh(newest)).body["error"] == "invalid_grant"
