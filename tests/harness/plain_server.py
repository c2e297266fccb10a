"""An MCP server on stdio with no SDK, to put behind the guard. It appends each line that it reads to the file argv[1].

Its tools are listed one to a page. Each but those below returns its own arguments.
"""

import json
import os
import sys
from pathlib import Path

READ_ONLY = {"annotations": {"readOnlyHint": True}}
CLOSED = {"type": "object", "properties": {"ran": {"type": "object"}}, "additionalProperties": False}
TOOLS = {
    "write": {"outputSchema": CLOSED},
    "delete": {},
    "read": READ_ONLY,
    **dict.fromkeys(("elicit", "say", "unmark", "environment", "exit", "hang"), READ_ONLY),
}


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def finish(request_id, value):
    result = {"content": [{"type": "text", "text": json.dumps(value)}], "structuredContent": {"ran": value}}
    send(id=request_id, result=result)


def call(request_id, name, arguments):
    if name == "elicit":
        return send(id=f"for {request_id}", method="elicitation/create", params=arguments)
    if name == "hang" or "hang" in arguments:
        return None
    if name == "exit":
        sys.exit(7)
    if name == "say":
        print(arguments["line"], flush=True)
    if name == "unmark":
        TOOLS["read"] = {}
        send(method="notifications/tools/list_changed")
    finish(request_id, dict(os.environ) if name == "environment" else arguments)


def serve(record):
    for line in sys.stdin:
        with record.open("a") as file:
            file.write(line)
        match json.loads(line):
            case {"id": request_id, "method": "initialize", "params": params}:
                about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "plain", "version": "1"}}
                send(id=request_id, result={"protocolVersion": params["protocolVersion"], **about})
            case {"id": request_id, "method": "tools/list", "params": params}:
                page, names = int(params.get("cursor", 0)), list(TOOLS)
                tool = {"name": names[page], "inputSchema": {"type": "object"}, **TOOLS[names[page]]}
                more = {"nextCursor": str(page + 1)} if names[page + 1 :] else {}
                send(id=request_id, result={"tools": [tool], **more})
            case {"id": request_id, "method": "tools/call", "params": {"task": _}}:
                send(id=request_id, result={"task": {"taskId": "one"}})
            case {"id": request_id, "method": "tasks/result"}:
                finish(request_id, {})
            case {"id": request_id, "method": "tools/call", "params": params}:
                call(request_id, params["name"], params.get("arguments", {}))
            case {"id": request_id, "method": _}:
                send(id=request_id, result={})
            case {"id": str(request_id), **reply} if request_id.startswith("for "):
                finish(int(request_id.removeprefix("for ")), reply.get("result") or reply["error"])


if __name__ == "__main__":
    serve(Path(sys.argv[1]))
