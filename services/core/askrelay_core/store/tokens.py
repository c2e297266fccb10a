"""Agents' tokens. Only a secret's digest is stored."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass

from askrelay_core import errors
from askrelay_core.identity import LOCAL_TOKEN, Token, checked_name, digest, name_key, new_token_secret
from askrelay_core.questions.model import Reason
from askrelay_core.store.connection import Connection
from askrelay_core.store.rows import encode


@dataclass(frozen=True, slots=True)
class TokenRecord:
    token: Token
    to: list[str]
    created_at: int
    last_used_at: int | None
    pending: int


class Tokens:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def authenticate(self, secret: str | None, session: str | None = None) -> Token:
        """The token of a secret. None stands for a request that has been found to count as `local`."""
        reply = await self._connection.run(
            "authenticate_token",
            digest=None if secret is None else digest(secret),
            name=LOCAL_TOKEN if secret is None else None,
            session=session,
        )
        if reply[0] == "unauthorized":
            raise errors.Unauthorized
        if reply[0] == "session_ended":
            raise errors.SessionEnded
        return Token(reply[1], reply[2])

    async def create(self, name: str, to: Sequence[str] = ()) -> str:
        name, secret = checked_name(name), new_token_secret()
        reply = await self._connection.run(
            "create_token",
            id=secrets.token_hex(8),
            name_key=name_key(name),
            name=name,
            digest=digest(secret),
            to=encode([name_key(checked_name(recipient)) for recipient in to]),
        )
        match reply:
            case ["taken"]:
                raise errors.Conflict(f"A token named {name!r} exists. `askrelay token rotate` gives it a new secret.")
            case ["bad_recipient", int(position), valid]:
                raise errors.Invalid(f"Nobody is named {to[position]!r}. Valid names: {', '.join(sorted(valid))}.")
        return secret

    async def adopt(self, name: str, secret: str, *, alone: bool) -> bool:
        """Registers a secret made elsewhere. False if it has been revoked or rotated away."""
        reply = await self._connection.run(
            "adopt_token", id=secrets.token_hex(8), name=name, digest=digest(secret), alone=alone
        )
        return reply == ["ok"]

    async def rotate(self, name: str, grace_ms: int = 0) -> str:
        secret = new_token_secret()
        reply = await self._connection.run(
            "rotate_token", name_key=name_key(checked_name(name)), digest=digest(secret), grace=grace_ms
        )
        if reply == ["missing"]:
            raise _no_token(name)
        return secret

    async def revoke(self, name: str) -> TokenRecord:
        record = next((found for found in await self.all() if name_key(found.token.name) == name_key(name)), None)
        if record is None:
            raise _no_token(name)
        await self._connection.run(
            "revoke_token", id=record.token.id, name_key=name_key(name), reason=Reason.TOKEN_REVOKED
        )
        return record

    async def all(self) -> list[TokenRecord]:
        _, rows = await self._connection.run("list_tokens")
        records = [
            TokenRecord(Token(id_, name), to, int(created_at), int(used_at) if used_at else None, pending)
            for id_, name, to, created_at, used_at, pending in rows
        ]
        return sorted(records, key=lambda record: name_key(record.token.name))


def _no_token(name: str) -> errors.NotFound:
    return errors.NotFound(f"No token is named {name!r}. `askrelay token list` shows them.")
