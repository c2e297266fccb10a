"""The scripts for OAuth grants. `code`, `family`, `client` and `access` are digests, and `lifetime` is in ms."""

from typing import Literal, NamedTuple

from askrelay_core.store.connection import Connection
from askrelay_core.store.scripts.declare import script
from askrelay_core.store.scripts.shared import ActorArguments, Found


class ConsentReply(NamedTuple):
    outcome: Literal["ok", "no_person", "too_many", "too_fast"]


@script
async def consent(
    connection: Connection,
    *,
    code: str,
    request: str,
    person: str,
    client: str,
    site: str,
    id: str,
    label: str,
    label_key: str,
    actor: ActorArguments,
) -> ConsentReply:
    """Stores an authorization code. `id` and the label are for the grant, if it has to be made."""


class StoredConsent(NamedTuple):
    request: str | None


@script
async def read_consent(connection: Connection, *, code: str) -> StoredConsent:
    """Reads what `consent` stored."""


class RedeemReply(NamedTuple):
    outcome: Literal["ok", "missing", "late", "reused"]


@script
async def redeem_consent(
    connection: Connection, *, code: str, family: str, client: str, access: str, lifetime: int, not_after: int
) -> RedeemReply:
    """Starts a family with its first access token."""


class RefreshReply(NamedTuple):
    outcome: Literal["ok", "missing", "late", "raced", "reused"]


@script
async def refresh_family(
    connection: Connection, *, family: str, generation: int, access: str, lifetime: int, not_after: int
) -> RefreshReply:
    """Spends the refresh token of this generation, and adds an access token."""


@script
async def revoke_family(connection: Connection, *, family: str, client: str) -> Found:
    """Ends a family, if it is this client's."""
