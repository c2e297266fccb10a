"""The Python code that gives askrelay's MCP tools to an agent in each framework."""

import json

from askrelay.connect.steps import NAME, Step
from askrelay.connect.transports import TIMEOUT_SECONDS, HttpTransport, Transport
from askrelay_core.settings import variable

_TOKEN = variable("token")
# Code gets committed, so it reads the token from the environment.
_HEADERS = f'{{"Authorization": "Bearer " + os.environ["{_TOKEN}"]}}'
_ENV = f'{{"{_TOKEN}": os.environ["{_TOKEN}"]}}'
# Connecting over stdio may have to start the server.
_START_SECONDS = 60


def langgraph(transport: Transport) -> list[Step]:
    """The adapter has no limit on a call. It gets one, so that a call whose reply is lost does not wait for ever."""
    fields = {
        "transport": '"streamable_http"' if isinstance(transport, HttpTransport) else '"stdio"',
        **_server(transport),
        "session_kwargs": f'{{"read_timeout_seconds": timedelta(seconds={TIMEOUT_SECONDS})}}',
    }
    return _steps(
        transport,
        "Install langchain-mcp-adapters",
        ["from datetime import timedelta", "", "from langchain_mcp_adapters.client import MultiServerMCPClient"],
        f'MultiServerMCPClient({{"{NAME}": {_dict(fields, depth=0)}}})',
        f"agent = create_agent(model, tools=await {NAME}.get_tools())\nresult = await agent.ainvoke(...)",
    )


def openai_agents(transport: Transport) -> list[Step]:
    kind, fields = "MCPServerStdio", _server(transport)
    if isinstance(transport, HttpTransport):
        # It cannot resume a call, so five minutes in which no heartbeat got through would withdraw the question.
        kind, fields["sse_read_timeout"] = "MCPServerStreamableHttp", str(TIMEOUT_SECONDS)
    return _steps(
        transport,
        "Install openai-agents",
        ["", f"from agents.mcp import {kind}"],
        _call(
            kind,
            _dict(fields, depth=1),
            f'name="{NAME}"',
            f"client_session_timeout_seconds={TIMEOUT_SECONDS}",
        ),
        f'async with {NAME}:\n    result = await Runner.run(Agent(name="agent", mcp_servers=[{NAME}]), ...)',
    )


def pydantic_ai(transport: Transport) -> list[Step]:
    imports, fields = ["", "from pydantic_ai.mcp import MCPToolset"], _server(transport)
    if isinstance(transport, HttpTransport):
        server = [fields["url"], f"headers={fields['headers']}"]
    else:
        imports.insert(1, "from fastmcp.client.transports import StdioTransport")
        command = _call("StdioTransport", *(f"{name}={code}" for name, code in fields.items()), depth=1)
        server = [command, f"init_timeout={_START_SECONDS}"]
    return _steps(
        transport,
        "Install pydantic-ai",
        imports,
        # By default a tool's error counts as a retry, and a second question that nobody answers would end the run.
        _call("MCPToolset", *server, f"read_timeout={TIMEOUT_SECONDS}", 'tool_error_behavior="failed"'),
        f"result = await Agent(model, toolsets=[{NAME}]).run(...)",
    )


def _steps(transport: Transport, install: str, imports: list[str], value: str, use: str) -> list[Step]:
    """`imports` are the standard library's, an empty line, and the framework's."""
    lines = [*(["import os"] if transport.token else []), *imports, "", f"{NAME} = {value}"]
    steps = [Step(f"{install}, and add this to your program:", "\n".join(lines).lstrip())]
    if transport.token:
        steps.append(Step(f"Set {_TOKEN} in the program's environment to:", transport.token))
    return [*steps, Step("Give it to your agent:", use)]


def _server(transport: Transport) -> dict[str, str]:
    """Returns the code for each argument that says where the server is. The three frameworks name them alike."""
    if isinstance(transport, HttpTransport):
        return {"url": _literal(transport.url(long_hold=True)), "headers": _HEADERS}
    program, *arguments = transport.command(long_hold=True)
    return {"command": _literal(program), "args": _literal(arguments)} | ({"env": _ENV} if transport.token else {})


def _literal(value: str | list[str]) -> str:
    """Python reads JSON's strings alike, unless an emoji is escaped as a surrogate pair."""
    return json.dumps(value, ensure_ascii=False)


def _call(name: str, *arguments: str, depth: int = 0) -> str:
    return f"{name}({_one_to_a_line(list(arguments), depth)})"


def _dict(fields: dict[str, str], *, depth: int) -> str:
    return "{" + _one_to_a_line([f'"{name}": {code}' for name, code in fields.items()], depth) + "}"


def _one_to_a_line(items: list[str], depth: int) -> str:
    indent = "    " * depth
    return "".join(f"\n{indent}    {item}," for item in items) + f"\n{indent}"
