"""Real hosts, each in a new home folder, set up by following what `askrelay connect` prints."""

import asyncio
import json
import os
import re
import signal
import termios
from contextlib import asynccontextmanager, suppress
from subprocess import DEVNULL, PIPE, STDOUT

from slow.offline import require_offline
from slow.programs import TOOLS, tool


class RealHost:
    """A subclass says only how to point the host at the mock model, and how to give it a prompt."""

    def __init__(self, folder, model):
        require_offline()
        self.home, self.project, self.model = folder / "home", folder / "project", model
        self.project.mkdir(parents=True)
        self.home.mkdir()
        # As on a desktop, askrelay is not on this PATH.
        self.env = {"HOME": str(self.home), "PATH": f"{TOOLS}:/usr/bin:/bin"}
        self.use_model()

    async def follow(self, printed):
        """Does what a person would with `connect`'s output."""
        first, _, later = printed.stderr.partition("\n\n")
        paragraphs = [first, printed.stdout, *later.strip().split("\n\n")]
        for where, text in zip(paragraphs[::2], paragraphs[1::2], strict=True):
            if where == "Run this:":
                await self.run("sh", "-c", text)
            elif "erge this into" in where:
                self.merge(re.search(r"~/(\S+):$", where)[1], json.loads(text))
            else:
                self.append(re.search(r"~/(\S+):$", where)[1], text)

    def append(self, name, text):
        file = self.home / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text((file.read_text() if file.exists() else "") + text + "\n")

    def merge(self, name, settings):
        file = self.home / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(_merged(json.loads(file.read_text()) if file.exists() else {}, settings)))

    async def run(self, *command):
        process = await asyncio.create_subprocess_exec(
            *command, cwd=self.project, env=self.env, stdin=DEVNULL, stdout=PIPE, stderr=STDOUT
        )
        output = (await process.communicate())[0].decode(errors="replace")
        assert process.returncode == 0, output[-3000:]
        return output

    @asynccontextmanager
    async def in_terminal(self, *command):
        """Runs a host that waits for its user and never exits, for as long as the body does. Yields a way to type."""
        screen, terminal = os.openpty()
        termios.tcsetwinsize(terminal, (40, 120))
        pipes, loop = dict.fromkeys(("stdin", "stdout", "stderr"), terminal), asyncio.get_running_loop()
        process = await asyncio.create_subprocess_exec(
            *command, cwd=self.project, env=self.env | {"TERM": "xterm-256color"}, start_new_session=True, **pipes
        )
        with (self.home / "screen.log").open("wb", buffering=0) as log:
            loop.add_reader(screen, lambda: log.write(os.read(screen, 2**16)))
            try:
                yield lambda keys: os.write(screen, keys.encode())
            finally:
                loop.remove_reader(screen)
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                await process.wait()
                os.close(screen)
                os.close(terminal)


def _merged(old, new):
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    return old | {key: _merged(old.get(key), value) for key, value in new.items()}


class Codex(RealHost):
    def use_model(self):
        provider = f'name = "mock"\nbase_url = "{self.model.url}/v1"\nwire_api = "responses"'
        self.append(
            ".codex/config.toml", f'model = "mock"\nmodel_provider = "mock"\n[model_providers.mock]\n{provider}'
        )

    async def work(self):
        # On a busy machine even a running server can miss Codex's one second. Over stdio, `connect` sees to that.
        is_http = "http_headers" in (self.home / ".codex/config.toml").read_text()
        patience = ["--config", "mcp_optional_startup_grace_ms=30000"] if is_http else []
        return await self.run(tool("codex"), "exec", *patience, "--skip-git-repo-check", "Go.")


class OpenCode(RealHost):
    def use_model(self):
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{self.model.url}/v1"},
            # OpenCode sends no image to a model that is not said to take them.
            "models": {"mock": {"modalities": {"input": ["text", "image"], "output": ["text"]}}},
        }
        settings = {"model": "mock/mock", "provider": {"mock": provider}, "permission": {"*": "ask"}}
        self.merge(".config/opencode/opencode.json", settings)
        self.env["OPENCODE_DISABLE_MODELS_FETCH"] = "1"

    async def work(self):
        return await self.run(tool("opencode"), "run", "Go.")


class Gemini(RealHost):
    def use_model(self):
        self.merge(".gemini/settings.json", {"security": {"auth": {"selectedType": "gemini-api-key"}}})
        self.merge(".gemini/trustedFolders.json", {str(self.project): "TRUST_FOLDER"})
        self.env |= {"GEMINI_API_KEY": "mock", "GOOGLE_GEMINI_BASE_URL": self.model.url}

    async def work(self):
        return await self.run(tool("gemini"), "--model", "mock", "--prompt", "Go.")

    def planning(self):
        """In a terminal, since without one Plan Mode admits no server's tools."""
        return self.in_terminal(tool("gemini"), "--model", "mock", "--approval-mode", "plan", "-i", "Go.")


class ClaudeCode(RealHost):
    def use_model(self):
        self.env |= {"ANTHROPIC_API_KEY": "mock", "ANTHROPIC_BASE_URL": self.model.url}
        # On a busy machine the bridge starts too late for the first turn, which then has none of its tools.
        self.env["CLAUDE_CODE_MCP_STARTUP_WAIT_MS"] = "30000"

    def use_prompt_tool(self):
        """In place of the hooks: with both, the host asks twice."""
        self.merge(".claude/settings.json", {"disableAllHooks": True})
        return ["--permission-prompt-tool", "mcp__askrelay__permission_prompt"]

    async def work(self, *flags):
        return await self.run(tool("claude"), "--print", "Go.", "--permission-mode", "default", *flags)

    def chatting(self):
        """In a terminal, for somebody who has been through its first-run dialogs."""
        answered = {"hasCompletedOnboarding": True, "customApiKeyResponses": {"approved": ["mock"]}}
        self.merge(".claude.json", answered | {"projects": {str(self.project): {"hasTrustDialogAccepted": True}}})
        return self.in_terminal(tool("claude"), "--permission-mode", "default", "Go.")


HOSTS = {"codex": Codex, "opencode": OpenCode, "gemini": Gemini, "claude-code": ClaudeCode}
