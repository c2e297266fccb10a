"""Reads as much of a POST to /mcp as the endpoint needs. The SDK validates the rest."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from mcp.shared.inbound import InboundModernRoute, classify_inbound_request, find_duplicated_routing_header
from mcp_types import CLIENT_INFO_META_KEY, DEFAULT_NEGOTIATED_VERSION, PROTOCOL_VERSION_META_KEY
from mcp_types.methods import validate_client_request
from starlette.datastructures import QueryParams

from askrelay_core.errors import BadRequest
from askrelay_core.identity import display_name
from askrelay_gateway.holding.hold_policy import read_hold
from askrelay_gateway.protocol.request import LONGEST_CACHED, VERSION_HEADER, McpRequest
from askrelay_gateway.protocol.resume import CallRequest
from askrelay_gateway.protocol.session import Session, client_name
from askrelay_gateway.tools.catalog import TOOLS, tools_to_list
from askrelay_gateway.tools.tool import Tool

_INITIALIZED = {"jsonrpc": "2.0", "method": "notifications/initialized"}


def revision_of(request: McpRequest, session: Session | None) -> str:
    return request.headers.get(VERSION_HEADER) or (session.revision if session else DEFAULT_NEGOTIATED_VERSION)


@dataclass(frozen=True, slots=True)
class UrlOptions:
    """The query string of /mcp."""

    agent: str | None
    hold: float | None
    tools: list[Tool]


def url_options(request: McpRequest) -> UrlOptions:
    query: bytes = request.scope["query_string"]
    return (_read_options if len(query) <= LONGEST_CACHED else _read_options.__wrapped__)(query)


@lru_cache(256)
def _read_options(query_string: bytes) -> UrlOptions:
    query = QueryParams(query_string)
    hold = read_hold(query.get("hold", ""))
    return UrlOptions(display_name(query.get("agent")), hold, _tools(",".join(query.getlist("tools")), hold))


def _tools(text: str, hold: float | None) -> list[Tool]:
    wanted = {name.lower() for name in text.replace(",", " ").split()}
    if not wanted:
        return list(TOOLS.values())
    known = {name.lower(): name for name in TOOLS}
    if unknown := wanted - known.keys():
        raise BadRequest(f"`tools` in the URL names {min(unknown)!r}. The tools are {', '.join(TOOLS)}.")
    return tools_to_list([known[name] for name in wanted], until_deadline=hold == math.inf)


class PostedMessage:
    """A parsed body of any shape. A part that is missing or misshapen reads as empty."""

    def __init__(self, body: object) -> None:
        self.body = body
        self.message = _object(body)
        self.method = self.message.get("method")
        self.id = self.message.get("id")
        self.params = _object(self.message.get("params"))
        meta = _object(self.params.get("_meta"))
        self.progress_token = meta.get("progressToken")
        self.names_its_revision = PROTOCOL_VERSION_META_KEY in meta
        self.client = client_name(meta.get(CLIENT_INFO_META_KEY))

    @property
    def request_id(self) -> str | int | None:
        """The id that a reply can carry, if this message is a request and has one."""
        return self.id if self.method and type(self.id) in (int, str) else None

    @property
    def is_bare_ping(self) -> bool:
        """Whether this is a ping as the 2025 revisions have it, without the `_meta` that 2026-07-28 requires."""
        return self.method == "ping" and self.request_id is not None and not self.names_its_revision

    def ends_handshake(self, request: McpRequest) -> bool:
        """Says whether this is a plain `notifications/initialized`, which the SDK would accept and then ignore."""
        return self.body == _INITIALIZED and not request.is_sessionless and _has_usual_media_types(request)

    def as_tool_call(self, request: McpRequest, session: Session | None) -> CallRequest | None:
        """Returns the request if it is a valid call of one of our tools. The SDK serves or refuses anything else."""
        headers, name = request.headers, self.params.get("name")
        if not (
            self.method == "tools/call"
            and self.message.get("jsonrpc") == "2.0"
            and self.request_id is not None
            and isinstance(name, str)
            and name in TOOLS
            and _has_usual_media_types(request)
        ):
            return None
        if request.is_sessionless and (
            find_duplicated_routing_header(headers.items())
            or not isinstance(classify_inbound_request(self.message, headers=headers), InboundModernRoute)
        ):
            return None
        revision = revision_of(request, session)
        try:
            validate_client_request("tools/call", revision, self.params)
        except ValueError:
            return None
        return CallRequest(self.message["id"], self.progress_token, revision)


def _has_usual_media_types(request: McpRequest) -> bool:
    content_type = request.headers.get("content-type", "").partition(";")[0].strip()
    return content_type == "application/json" and request.takes_json and request.takes_stream


def _object(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
