"""The scripts for agents' tokens. A `digest` is that of a secret, and `to` is a JSON array of name keys."""

from typing import Literal, NamedTuple

from askrelay_core.store.connection import Connection
from askrelay_core.store.scripts.declare import script
from askrelay_core.store.scripts.shared import ActorArguments, Found, ValidNames


class TokenCheck(NamedTuple):
    outcome: Literal["ok", "unauthorized", "retired", "token_expired", "session_ended"]
    id: str
    name: str
    expires_at: int | None


@script
async def authenticate_token(
    connection: Connection, *, digest: str | None, name: str | None, session: str | None
) -> TokenCheck:
    """Finds a token by `digest`, or else by `name`."""


class CreateTokenReply(NamedTuple):
    outcome: Literal["ok", "taken", "bad_recipient"]
    # The index in `to` of a name that nobody has.
    unknown_index: int
    valid: ValidNames


@script
async def create_token(
    connection: Connection,
    *,
    id: str,
    name_key: str,
    name: str,
    digest: str,
    to: str,
    approvers: int | None,
    change_id: str,
    actor: ActorArguments,
) -> CreateTokenReply:
    """Creates a token. `approvers` is given if its questions need more than one yes."""


# What `new_owned_token` in lua/lib/owned_tokens.lua returns.
OwnedTokenOutcome = Literal["ok", "no_person", "past", "taken", "too_many"]


class CreateOwnedTokenReply(NamedTuple):
    outcome: OwnedTokenOutcome
    name: str


@script
async def create_owned_token(
    connection: Connection,
    *,
    id: str,
    person: str,
    label: str,
    label_key: str,
    expires_at: int | None,
    digest: str,
    change_id: str,
    actor: ActorArguments,
) -> CreateOwnedTokenReply:
    """Creates a token for the person with this key."""


class UpdateTokenReply(NamedTuple):
    outcome: Literal["ok", "missing", "bad_recipient"]
    unknown_index: int
    valid: ValidNames


@script
async def update_token(
    connection: Connection, *, name_key: str, to: str, change_id: str, actor: ActorArguments
) -> UpdateTokenReply:
    """Replaces the list of whom a token may ask."""


class AdoptTokenReply(NamedTuple):
    outcome: Literal["ok", "retired"]


@script
async def adopt_token(connection: Connection, *, id: str, name: str, digest: str, alone: bool) -> AdoptTokenReply:
    """Adds a secret to the token of this name, and creates the token if needed. `alone` ends its other secrets."""


@script
async def rotate_token(
    connection: Connection, *, name_key: str, digest: str, grace: int, change_id: str, actor: ActorArguments
) -> Found:
    """Gives a token a new secret."""


class RevokeReply(NamedTuple):
    outcome: Literal["ok", "missing"]
    id: str
    name: str
    # What the token had when it was revoked.
    pending: int
    bytes: int
    # How many of those questions are not cancelled yet.
    left: int


@script
async def revoke_token(
    connection: Connection, *, name_key: str, owner: str | None, change_id: str, actor: ActorArguments
) -> RevokeReply:
    """Removes a token, and cancels the first batch of its pending questions. With `owner`, it must be theirs."""


class TokenRow(NamedTuple):
    id: str
    name: str
    to: list[str]
    created_at: int
    last_used_at: int | None
    pending: int
    bytes: int
    # Its share, or None if there is no limit.
    max_bytes: int | None
    approvers: int
    # The owner's name.
    owner: str | None
    expires_at: int | None
    client_site: str | None


class TokenList(NamedTuple):
    tokens: list[TokenRow]


@script
async def list_tokens(connection: Connection, *, owner: str | None, max_bytes: int | None) -> TokenList:
    """Lists every token, or those of the person with the key `owner`. `max_bytes` is ASKRELAY_MAX_BYTES_PER_TOKEN."""


class Counted(NamedTuple):
    is_done: bool


@script
async def count_usage(connection: Connection) -> Counted:
    """Takes the count of tokens' bytes further, as the sweep does."""
