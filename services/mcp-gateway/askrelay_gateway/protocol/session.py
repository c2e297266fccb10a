"""An MCP session lives wholly in its signed id, so there is no table and no sticky routing."""

import json
import secrets
from typing import Any, NamedTuple, Self

from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS, LATEST_HANDSHAKE_VERSION

from askrelay_core.errors import SessionEnded
from askrelay_core.identity import Token, digest, display_name
from askrelay_core.signing import sign, verify

SESSION_HEADER = "mcp-session-id"


class Session(NamedTuple):
    id: str
    token_id: str
    client: str | None
    # The revision is kept here because Gemini CLI sends no protocol version header.
    revision: str

    @classmethod
    def start(cls, token: Token, initialize_params: dict[str, Any]) -> Self:
        wanted = initialize_params.get("protocolVersion")
        revision = wanted if wanted in HANDSHAKE_PROTOCOL_VERSIONS else LATEST_HANDSHAKE_VERSION
        return cls(secrets.token_hex(12), token.id, client_name(initialize_params.get("clientInfo")), revision)

    @classmethod
    def read(cls, signing_key: str, header: str) -> Self:
        fields = verify(signing_key, "session", header)
        if fields is None:
            raise SessionEnded
        # A later version may add fields.
        return cls(*fields[:4])

    def header(self, signing_key: str) -> str:
        return sign(signing_key, "session", list(self))

    def call(self, request_id: object) -> str:
        """Returns an id for one request of this session, by which a cancellation finds it."""
        return f"{self.id}:{digest(json.dumps(request_id))[:16]}"


def client_name(client_info: object) -> str | None:
    return display_name(client_info.get("name")) if isinstance(client_info, dict) else None
