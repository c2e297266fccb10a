"""The TypeScript client and real hosts, which get askrelay's URL and no token. Run it through slow.offline."""

import asyncio
import json
import re
import sys
import traceback
from functools import partial
from pathlib import Path
from subprocess import PIPE, STDOUT

from harness.oauth import DocumentSite, allow, oauth_server, query_of
from harness.people import http_session, sign_in
from harness.waiting import eventually
from slow.mock_model import MockModel
from slow.programs import NODE_PACKAGES, tool, with_tools
from slow.real_hosts import ClaudeCode, Codex

ANSWER = "Ship it on Friday"
_SCENE_SECONDS = 180
_AUTHORIZATION_URL = re.compile(r"http://localhost:\d+/oauth/authorize\?[\w%&=.+*~-]+(?=[\s\x07\x1b])")


class Scene:
    def __init__(self, name, folder, server, site, person):
        self.name, self.folder, self.site, self.person = name, folder / name, site, person
        self.url, self.seen = f"{server.url}/mcp?hold=60", {}

    async def consent(self, printed):
        """Plays the browser and the person, and returns the address at which the host is waiting."""
        url = _AUTHORIZATION_URL.search(printed)[0]
        asked = query_of(url)
        self.seen["by document"] = asked["client_id"].startswith("https://")
        if self.seen["by document"]:
            # A host's real document is on its maker's site, which a test cannot reach.
            self.site.publish([re.sub(r":\d+", "", asked["redirect_uri"])], at=asked["client_id"])
        return await allow(self.person, url)

    async def answer(self):
        async def find():
            return await self.person.questions()

        [card] = await eventually(find, _SCENE_SECONDS, pause=0.25)
        self.seen["token"] = card["agent"]["tokenName"]
        await self.person.answer(card["id"], ANSWER)

    async def log_in_and_ask(self, host, login, *flags):
        """Runs the host's own command for signing in, and then has its model ask."""
        screen = host.home / "screen.log"

        async def shown(pattern):
            try:
                return await eventually(lambda: re.search(pattern, screen.read_text("utf-8", "replace")), 90, pause=0.2)
            except Exception as error:
                raise AssertionError(screen.read_text("utf-8", "replace")) from error

        async with host.in_terminal(*login):
            callback = await self.consent((await shown(_AUTHORIZATION_URL)).string)
            (await self.person.http.get(callback)).close()
            await shown("Successfully logged in|Authenticated with")
        answering = asyncio.create_task(self.answer())
        try:
            output = await host.work(*flags)
        finally:
            answering.cancel()
        assert "token" in self.seen, (output, host.model.offered, host.model.received)
        self.seen["received"] = host.model.received[0]


async def typescript(method, scene):
    way = ["none", "https://clients.test/agent.json"] if method == "document" else [method]
    command = [tool("node"), NODE_PACKAGES / "oauth_agent.js", scene.url, scene.name, *way]
    agent = await asyncio.create_subprocess_exec(*command, env=with_tools(), stdin=PIPE, stdout=PIPE, stderr=STDOUT)
    agent.stdin.write(f"{await scene.consent((await agent.stdout.readline()).decode())}\n".encode())
    await scene.answer()
    scene.seen["received"] = (await agent.stdout.read()).decode()
    await agent.wait()


async def claude_code(scene):
    async with MockModel([("ask_user", {"question": scene.name})]) as model:
        host = ClaudeCode(scene.folder, model)
        # The mock model cannot search for a tool that the host has deferred.
        host.env["ENABLE_TOOL_SEARCH"] = "false"
        await host.run(tool("claude"), "mcp", "add", "--transport", "http", "askrelay", scene.url)
        login = [tool("claude"), "mcp", "login", "--no-browser", "askrelay"]
        await scene.log_in_and_ask(host, login, "--allowedTools", "mcp__askrelay")


async def codex(way, scene):
    async with MockModel([("ask_user", {"question": scene.name})]) as model:
        host = Codex(scene.folder, model)
        host.append(".codex/config.toml", f'[mcp_servers.askrelay]\nurl = "{scene.url}"\nrequired = true')
        await scene.log_in_and_ask(
            host, [tool("codex"), "mcp", "login", f"--oauth-client-registration={way}", "askrelay"]
        )


SCENES = {
    **{f"typescript {way}": partial(typescript, way) for way in ("document", "none", "client_secret_basic")},
    "claude-code document": claude_code,
    "codex document": partial(codex, "cimd"),
    "codex registration": partial(codex, "dcr"),
}


async def main(folder, words=""):
    seen, site = {}, DocumentSite(folder, "claude.ai", "chatgpt.com")
    async with site, oauth_server(folder / "server", site) as server, http_session() as http:
        owner = await sign_in(server, http)
        for name in filter(lambda name: words in name, SCENES):
            scene = Scene(name, folder, server, site, await owner.add(name))
            try:
                await asyncio.wait_for(SCENES[name](scene), _SCENE_SECONDS)
                seen[name] = {"seen": scene.seen}
            except Exception:
                seen[name] = {"fault": traceback.format_exc()}
    (folder / "seen.json").write_text(json.dumps(seen))


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), *sys.argv[2:]))
