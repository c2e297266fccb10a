"""A server built on the official SDK, to put behind the guard on revision 2026-07-28.

Arguments: the file in which it records each round of `book`, and a port if it is to speak HTTP.
"""

import json
import sys
from pathlib import Path
from typing import Annotated

import mcp_types as types
from mcp.server.mcpserver import Context, MCPServer
from pydantic import Field

SEAT = {"type": "object", "properties": {"seat": {"type": "string"}}, "required": ["seat"]}

server = MCPServer("bookings")


def asking(*wanted):
    form = types.ElicitRequest(params=types.ElicitRequestFormParams(message="Which seat?", requested_schema=SEAT))
    requests = {"seat": form, "roots": types.ListRootsRequest()}
    return types.InputRequiredResult(input_requests={name: requests[name] for name in wanted}, request_state="half")


@server.tool()
def book(
    city: Annotated[str, Field(json_schema_extra={"x-mcp-header": "City"})], needs: list[str], context: Context
) -> str | types.InputRequiredResult:
    given = {name: each.model_dump(exclude_none=True) for name, each in (context.input_responses or {}).items()}
    with Path(sys.argv[1]).open("a") as record:
        print(json.dumps([city, context.request_state, sorted(given)]), file=record)
    if needs and not given:
        return asking(*needs)
    return f"Booked {city} {given.get('seat', {}).get('content')}"


@server.tool(annotations=types.ToolAnnotations(read_only_hint=True))
def timetable() -> str:
    return "Hourly"


@server.prompt()
def ticket(context: Context) -> str | types.InputRequiredResult:
    return f"Seat {context.input_responses['seat'].content['seat']}" if context.input_responses else asking("seat")


if __name__ == "__main__":
    if sys.argv[2:]:
        server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[2]))
    else:
        server.run()
