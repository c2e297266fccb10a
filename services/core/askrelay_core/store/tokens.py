"""Agents' tokens. Only a secret's digest is stored."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from askrelay_core import errors, limits, views
from askrelay_core.clock import rfc3339
from askrelay_core.identity import (
    COMMAND,
    LOCAL_TOKEN,
    Actor,
    Person,
    Token,
    checked_label,
    checked_name,
    checked_token_name,
    digest,
    name_key,
    new_token_secret,
)
from askrelay_core.settings import Settings
from askrelay_core.store.audit import new_change_id
from askrelay_core.store.connection import Connection
from askrelay_core.store.rows import encode
from askrelay_core.store.scripts import tokens as scripts
from askrelay_core.store.scripts.asking import continue_cancelling
from askrelay_core.store.scripts.shared import ActorArguments


@dataclass(frozen=True, slots=True)
class TokenRecord:
    token: Token
    to: list[str]
    created_at: int
    last_used_at: int | None
    pending: int
    # What it holds in Redis, and its share, which is None if there is no limit.
    stored_bytes: int
    max_bytes: int | None
    # The fewest people who must say yes to each of its questions.
    approvers: int
    # The name of the person whose token it is.
    owner: str | None
    # For an OAuth grant, where its client returns to.
    client_site: str | None = None

    def view(self) -> views.Token:
        view: views.Token = {
            "name": self.token.name,
            "to": self.to,
            "createdAt": rfc3339(self.created_at),
            "lastUsedAt": rfc3339(self.last_used_at) if self.last_used_at else None,
            "pending": self.pending,
            "storedBytes": self.stored_bytes,
            "maxBytes": self.max_bytes,
        }
        if self.approvers > 1:
            view["approvers"] = self.approvers
        if self.owner:
            view["owner"] = self.owner
        if self.client_site:
            view["returnsTo"] = self.client_site
        if self.token.expires_at:
            view["expiresAt"] = rfc3339(self.token.expires_at)
        return view


@dataclass(frozen=True, slots=True)
class Revoked:
    name: str
    # What the token had when it was revoked.
    pending: int
    stored_bytes: int
    # How many of those questions the sweep must cancel, because the store went away. Nobody can answer them.
    left: int


class Tokens:
    def __init__(self, connection: Connection, settings: Settings) -> None:
        self._connection = connection
        self._settings = settings

    async def authenticate(self, secret: str | None, session: str | None = None) -> Token:
        """Returns a secret's token. With None it returns the token `local`, for a request that needs no secret."""
        reply = await scripts.authenticate_token(
            self._connection,
            digest=None if secret is None else digest(secret),
            name=LOCAL_TOKEN if secret is None else None,
            session=session,
        )
        if reply.outcome == "unauthorized":
            raise errors.Unauthorized
        if reply.outcome == "retired":
            raise errors.Retired
        if reply.outcome == "token_expired":
            raise errors.TokenExpired
        if reply.outcome == "session_ended":
            raise errors.SessionEnded
        return Token(reply.id, reply.name, expires_at=reply.expires_at)

    async def create(self, name: str, to: Sequence[str] = (), by: Actor = COMMAND, *, approvers: int = 1) -> str:
        name, secret = checked_name(name), new_token_secret()
        reply = await scripts.create_token(
            self._connection,
            id=secrets.token_hex(8),
            name_key=name_key(name),
            name=name,
            digest=digest(secret),
            to=_name_keys(to),
            approvers=approvers if approvers > 1 else None,
            change_id=new_change_id(),
            actor=ActorArguments.of(by),
        )
        _raise_if_refused(reply, name, to)
        return secret

    async def create_owned(self, owner: Person, label: str, expires_at: int | None, by: Actor) -> views.Secret:
        """Makes the token `owner/label`, which asks only its owner and goes with them."""
        label, secret = checked_label(label), new_token_secret()
        reply = await scripts.create_owned_token(
            self._connection,
            id=secrets.token_hex(8),
            person=owner.key,
            label=label,
            label_key=name_key(label),
            expires_at=expires_at,
            digest=digest(secret),
            change_id=new_change_id(),
            actor=ActorArguments.of(by),
        )
        raise_if_not_made(reply.outcome, reply.name)
        return {"name": reply.name, "token": secret}

    async def update(self, name: str, to: Sequence[str], by: Actor = COMMAND) -> TokenRecord:
        """Replaces the list of whom a token may ask. With an empty list it may ask anyone."""
        reply = await scripts.update_token(
            self._connection,
            name_key=name_key(checked_token_name(name)),
            to=_name_keys(to),
            change_id=new_change_id(),
            actor=ActorArguments.of(by),
        )
        _raise_if_refused(reply, name, to)
        return await self._named(name)

    async def adopt(self, name: str, secret: str, *, alone: bool) -> bool:
        """Registers a secret made elsewhere. Returns False if it has been revoked or rotated away."""
        reply = await scripts.adopt_token(
            self._connection, id=secrets.token_hex(8), name=name, digest=digest(secret), alone=alone
        )
        return reply.outcome == "ok"

    async def rotate(self, name: str, grace_ms: int = 0, by: Actor = COMMAND) -> str:
        secret = new_token_secret()
        reply = await scripts.rotate_token(
            self._connection,
            name_key=name_key(checked_token_name(name)),
            digest=digest(secret),
            grace=grace_ms,
            change_id=new_change_id(),
            actor=ActorArguments.of(by),
        )
        if reply.outcome == "missing":
            raise errors.no_token(name)
        return secret

    async def revoke(self, name: str, by: Actor = COMMAND, *, owner: Person | None = None) -> Revoked:
        """Removes a token, and cancels its pending questions in batches. With `owner`, only theirs is found."""
        reply = await scripts.revoke_token(
            self._connection,
            name_key=name_key(name),
            owner=owner.key if owner else None,
            change_id=new_change_id(),
            actor=ActorArguments.of(by),
        )
        if reply.outcome == "missing":
            raise errors.no_token(name)
        left = reply.left
        # The token is revoked by now, so an outage must not be reported as a failure.
        with suppress(errors.StoreAway):
            while left:
                left = (await continue_cancelling(self._connection, job=f"token:{reply.id}")).left
        return Revoked(reply.name, reply.pending, reply.bytes, left)

    async def count_usage(self) -> None:
        """Brings the count of tokens' bytes up to date. The sweep does that too, but only while a server runs."""
        while not (await scripts.count_usage(self._connection)).is_done:
            pass

    async def all(self, owner: Person | None = None) -> list[TokenRecord]:
        """Lists every token, or those of `owner`."""
        found = await scripts.list_tokens(
            self._connection, owner=owner.key if owner else None, max_bytes=self._settings.max_bytes_per_token
        )
        records = [
            TokenRecord(
                Token(row.id, row.name, expires_at=row.expires_at),
                row.to,
                row.created_at,
                row.last_used_at,
                row.pending,
                row.bytes,
                row.max_bytes,
                row.approvers,
                row.owner,
                row.client_site,
            )
            for row in found.tokens
        ]
        return sorted(records, key=lambda record: name_key(record.token.name))

    async def _named(self, name: str) -> TokenRecord:
        record = next((found for found in await self.all() if name_key(found.token.name) == name_key(name)), None)
        if record is None:
            raise errors.no_token(name)
        return record


def raise_if_not_made(outcome: scripts.OwnedTokenOutcome, name: str) -> None:
    match outcome:
        case "no_person":
            raise errors.SignedOut
        case "past":
            raise errors.Invalid("`expiresAt` is in the past. Give a later time.", errors.Cause.PAST)
        case "taken":
            message = f"A token named {name!r} exists. Choose another name."
            raise errors.Conflict(message, errors.Cause.NAME_TAKEN, name=name)
        case "too_many":
            message = f"A person may have {limits.TOKENS_PER_PERSON} tokens. Revoke one first."
            raise errors.Conflict(message, errors.Cause.TOO_MANY_TOKENS, limit=limits.TOKENS_PER_PERSON)


def _name_keys(names: Sequence[str]) -> str:
    return encode([name_key(checked_name(name)) for name in names])


def _raise_if_refused(reply: scripts.CreateTokenReply | scripts.UpdateTokenReply, name: str, to: Sequence[str]) -> None:
    match reply.outcome:
        case "missing":
            raise errors.no_token(name)
        case "taken":
            message = f"A token named {name!r} exists. `askrelay token rotate` gives it a new secret."
            raise errors.Conflict(message, errors.Cause.NAME_TAKEN, name=name)
        case "bad_recipient":
            unknown = to[reply.unknown_index]
            message = f"Nobody is named {unknown!r}. Valid names: {reply.valid.in_words()}."
            raise errors.Invalid(message, errors.Cause.UNKNOWN_NAME, name=unknown)
