"""What differs between MCP's revisions: how a host introduces itself, and what a result carries.

A host on one of the older revisions opens with `initialize`. On 2026-07-28 there is none, and each request says in its
`_meta` who sends it. A connection's first request decides which of the two it is.
"""

from typing import NamedTuple

from askrelay.stdio.messages import (
    INVALID_PARAMS,
    INVALID_REQUEST,
    METHOD_NOT_FOUND,
    UNSUPPORTED_REVISION,
    Json,
    Request,
    RpcError,
    is_id,
)
from askrelay_core import __version__
from askrelay_gateway.tools.instructions import INSTRUCTIONS

# Oldest first.
WITH_HANDSHAKE = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
WITHOUT_HANDSHAKE = ("2026-07-28",)

_REVISION, _CLIENT, _CAPABILITIES, _SERVER = (
    f"io.modelcontextprotocol/{name}" for name in ("protocolVersion", "clientInfo", "clientCapabilities", "serverInfo")
)
_SERVER_INFO = {"name": "askrelay", "version": __version__}
_ABOUT = {"capabilities": {"tools": {"listChanged": False}}, "instructions": INSTRUCTIONS}
# The list of tools names the people whom a token may ask, so a host must not keep or share it.
_UNCACHED = {"ttlMs": 0, "cacheScope": "private"}


class Caller(NamedTuple):
    """The host that sent a request."""

    name: str = ""
    version: str = ""
    has_roots: bool = False
    # On 2026-07-28 a server sends no requests.
    takes_requests: bool = True


class Revisions:
    def __init__(self) -> None:
        self._has_handshake: bool | None = None
        self._caller: Caller | None = None

    def admit(self, request: Request) -> Caller | Json:
        """Returns the sender of a valid `tools/list` or `tools/call`, and the result of any other. Raises RpcError."""
        meta = request.params.get("_meta")
        names_its_revision = isinstance(meta, dict) and _REVISION in meta and request.method != "initialize"
        if request.method == "ping" and not names_its_revision:
            # Revision 2026-07-28 has no ping, but Crush sends one before each call and restarts us if it fails.
            return {}
        if self._has_handshake is None:
            self._has_handshake = not names_its_revision
        if not self._has_handshake:
            return self._admit_without_handshake(request)
        if names_its_revision:
            raise RpcError(INVALID_REQUEST, "This connection began on an older revision, so `_meta` cannot name one.")
        if request.method == "initialize":
            return self._initialize(request.params)
        _check_tools_request(request)
        if self._caller is None:
            raise RpcError(INVALID_PARAMS, "Received request before initialization was complete", "")
        return self._caller

    def initialized(self) -> None:
        """Takes `notifications/initialized`, which is enough to be served even with no `initialize` before it."""
        self._caller = self._caller or Caller()

    def completed(self, request: Request, result: Json) -> Json:
        """Adds what the connection's revision wants in a result."""
        if self._has_handshake:
            return result
        meta = {_SERVER: _SERVER_INFO} | result.get("_meta", {})
        cache = {} if request.method == "tools/call" else _UNCACHED
        return {"resultType": "complete"} | cache | result | {"_meta": meta}

    def _initialize(self, params: Json) -> Json:
        wanted = params.get("protocolVersion")
        _require(isinstance(wanted, str) and "clientInfo" in params)
        self._caller = _caller(params["clientInfo"] or {}, params.get("capabilities"), takes_requests=True)
        revision = wanted if wanted in WITH_HANDSHAKE else WITH_HANDSHAKE[-1]
        return _ABOUT | {"protocolVersion": revision, "serverInfo": _SERVER_INFO}

    def _admit_without_handshake(self, request: Request) -> Caller | Json:
        if request.method == "initialize":
            message = f"This connection began on revision {WITHOUT_HANDSHAKE[-1]}, which has no `initialize`."
            raise _unsupported(request.params.get("protocolVersion"), message)
        meta = request.params.get("_meta")
        if not (isinstance(meta, dict) and isinstance(meta.get(_REVISION), str) and _CAPABILITIES in meta):
            raise RpcError(INVALID_PARAMS, f"Each request's `_meta` must have {_REVISION} and {_CAPABILITIES}.")
        if meta[_REVISION] not in WITHOUT_HANDSHAKE:
            raise _unsupported(meta[_REVISION], "Unsupported protocol version")
        is_discover = request.method == "server/discover"
        if not is_discover:
            _check_tools_request(request)
            _require(isinstance(request.params.get("inputResponses"), dict | None))
        caller = _caller(meta.get(_CLIENT), meta[_CAPABILITIES], takes_requests=False)
        return self.completed(request, _ABOUT | {"supportedVersions": WITHOUT_HANDSHAKE}) if is_discover else caller


def _check_tools_request(request: Request) -> None:
    params = request.params
    if request.method == "tools/call":
        _require(isinstance(params.get("name"), str) and isinstance(params.get("arguments"), dict | None))
    elif request.method == "tools/list":
        _require(isinstance(params.get("cursor"), str | None))
    else:
        raise RpcError(METHOD_NOT_FOUND, "Method not found", request.method)
    meta = params.get("_meta")
    _require(meta is None or (isinstance(meta, dict) and _can_be_token(meta.get("progressToken", 0))))


def _can_be_token(value: object) -> bool:
    """The SDK lets 1.0 and true pass too, and sends no progress for them."""
    return is_id(value) or isinstance(value, bool) or (isinstance(value, float) and value.is_integer())


def _caller(info: object, capabilities: object, *, takes_requests: bool) -> Caller:
    match {"name": "", "version": ""} if info is None else info, capabilities:
        case {"name": str(name), "version": str(version)}, dict(declared):
            return Caller(name, version, declared.get("roots") is not None, takes_requests)
    raise _invalid_params()


def _require(is_valid: bool) -> None:
    if not is_valid:
        raise _invalid_params()


def _invalid_params() -> RpcError:
    return RpcError(INVALID_PARAMS, "Invalid request parameters", "")


def _unsupported(wanted: object, message: str) -> RpcError:
    requested = {"requested": wanted} if isinstance(wanted, str) else {}
    return RpcError(UNSUPPORTED_REVISION, message, {"supported": WITHOUT_HANDSHAKE, **requested})
