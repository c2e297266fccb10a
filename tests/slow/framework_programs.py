"""The programs that framework_scenes.py runs, each in its framework's environment, and the model that they call."""

import asyncio
import json
import re
import signal
import textwrap
from itertools import pairwise

from aiohttp import web

from harness.processes import Process
from harness.waiting import eventually
from slow.mock_model import MockModel
from slow.offline import require_offline
from slow.programs import ROOT, tool, with_tools

EXAMPLES = ROOT / "examples"
FRAMEWORKS = ("langgraph", "openai-agents", "pydantic-ai")
PATIENCE = 600

_QUIET = {"OPENAI_AGENTS_DISABLE_TRACING": "1", "LANGSMITH_TRACING": "false", "FASTMCP_CHECK_FOR_UPDATES": "off"}
# What a user's program has already, and the lines that `connect` prints take for granted.
_IMPORTS = {
    "langgraph": "from langchain.agents import create_agent",
    "openai-agents": "from agents import Agent, Runner",
    "pydantic-ai": "from pydantic_ai import Agent",
}
_PROMPTS = {"langgraph": '{"messages": [("user", "Go.")]}'}


def environment_of(framework):
    folder = ROOT / ".tools/frameworks" / framework
    assert folder.exists(), f"{framework} is missing: run `make tools`."
    return folder


def example_of(framework):
    return EXAMPLES / f"with_{framework.replace('-', '_')}.py"


def program_from(framework, printed):
    """Returns the program that a user would write from what `connect` printed, and the variables to set for it."""
    paragraphs = re.split("\n\n+", printed.stderr)
    steps = dict(pairwise(paragraphs))
    use = steps["Give it to your agent:"].replace("...", _PROMPTS.get(framework, '"Go."'))
    lines = ["import asyncio", _IMPORTS[framework], printed.stdout, 'model = "openai:gpt-6.1-sol"', "async def main():"]
    token = steps.get("Set ASKRELAY_TOKEN in the program's environment to:")
    code = "\n".join([*lines, textwrap.indent(use, "    "), "asyncio.run(main())"])
    return code, {"ASKRELAY_TOKEN": token} if token else {}


class Program(Process):
    """A Python or TypeScript file that runs in `folder`, for as long as a `with` block lasts."""

    def __init__(self, framework, folder, model, *words, **variables):
        require_offline()
        folder.mkdir(parents=True, exist_ok=True)
        self.is_python = framework != "typescript"
        python = [environment_of(framework) / "bin/python", "-P", "-u", ROOT / "tests/slow/frameworks/later.py"]
        openai = {"OPENAI_BASE_URL": f"{model.url}/v1", "OPENAI_API_KEY": "none"}
        env = with_tools(PYTHONPATH="", **_QUIET, **openai, **variables)
        super().__init__([*(python if self.is_python else [tool("node")]), *words], folder / "output.log", env)

    def __enter__(self):
        self.spawn()
        return self

    def __exit__(self, _, error, __):
        self.kill()
        if error:
            error.add_note(self.output[-4000:])

    def skip_six_minutes(self):
        if self.is_python:
            self.process.send_signal(signal.SIGUSR1)

    async def until(self, condition):
        """Waits for an async function to return something, and fails at once if the program has exited."""

        async def check():
            assert self.process.poll() is None, "The program has exited."
            return await condition()

        return await eventually(check, timeout=PATIENCE, pause=0.5)

    async def finish(self):
        assert await asyncio.to_thread(self.process.wait, PATIENCE) == 0

    @property
    def refunds(self):
        """What the examples' tool has printed. Two threads may have printed on one line."""
        return re.findall(r"Refunding [^.]*\.", self.output)


class FrameworkModel(MockModel):
    """Replies whole, as the frameworks ask it to. It makes the first `at_once` calls in one turn."""

    def __init__(self, calls, at_once=1):
        super().__init__(calls)
        self.is_refusing, self._at_once = False, at_once

    async def _responses(self, request):
        if self.is_refusing:
            raise web.HTTPBadRequest
        body = await request.json()
        results = [item["output"] for item in body["input"] if item.get("type") == "function_call_output"]
        offered = [each["name"] for each in body["tools"]]
        turn = [self._next(body, offered, results + [""] * n) for n in range(1 if results else self._at_once)]
        calls = [
            {"type": "function_call", "id": call_id, "call_id": call_id, "name": name, "arguments": json.dumps(values)}
            for call_id, name, values in filter(None, turn)
        ]
        text = {"type": "output_text", "text": "Done.", "annotations": []}
        done = {"type": "message", "id": "done", "role": "assistant", "status": "completed", "content": [text]}
        head = {"id": f"response_{len(results)}", "object": "response", "created_at": 0, "model": body["model"]}
        return web.json_response(head | {"status": "completed", "output": calls or [done]})
