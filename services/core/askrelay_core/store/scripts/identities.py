"""The scripts for people's accounts at the identity provider. lua/lib/identities.lua describes the records."""

from typing import Literal, NamedTuple

from askrelay_core.store.connection import Connection
from askrelay_core.store.scripts.declare import script
from askrelay_core.store.scripts.shared import ActorArguments

AccountState = Literal["admitted", "lapsed", "suspended", "refused"]


class SpentState(NamedTuple):
    is_first: bool


@script
async def spend_state(connection: Connection, *, state: str, claim: str, lifetime: int) -> SpentState:
    """Notes that a sign-in's `state` has been used. `claim` is random, and tells a repeat of this very call."""


class SignOnReply(NamedTuple):
    outcome: Literal["ok", "unchanged", "signed_out", "another_person", "account_taken", "already_linked"]
    # For the last three: the person who is in the way.
    name: str


@script
async def sign_on(
    connection: Connection,
    *,
    id: str,
    label: str,
    name: str,
    name_key: str,
    standing: str,
    list: str,
    grant: str | None,
    recheck_after: int,
    linking: bool,
    old_id: str,
    old_secret: str,
    device: str,
    secret: str,
    device_name: str,
    lifetime: int,
    change_id: str,
    actor: ActorArguments,
) -> SignOnReply:
    """Signs the new `device` in with the account `id`. `old_id` and `old_secret` are from the browser's cookie."""


class RecheckRow(NamedTuple):
    id: str
    grant: str | None
    # How long ago the provider last admitted the person.
    unconfirmed_ms: int
    # An earlier recheck may have spent the refresh token without getting the new one.
    in_doubt: bool


class ClaimedRechecks(NamedTuple):
    rechecks: list[RecheckRow]


@script
async def claim_rechecks(connection: Connection, *, claim: str, lease: int, limit: int) -> ClaimedRechecks:
    """Claims up to `limit` accounts that are due, for `lease` milliseconds."""


@script
async def keep_grant(connection: Connection, *, id: str, claim: str, grant: str | None) -> None:
    """Replaces a claimed account's refresh token."""


@script
async def finish_recheck(
    connection: Connection,
    *,
    id: str,
    claim: str | None,
    state: str | None,
    reason: str | None,
    standing: str | None,
    list: str,
    suspension: int,
    fault: str | None,
    in_doubt: bool,
    recheck_after: int,
    change_id: str,
    actor: ActorArguments,
) -> None:
    """Puts an account in `state`, with all that follows for its person. With no state, it only ends the claim.

    "suspended" becomes "refused" if this same `list` has admitted them, or after `suspension` milliseconds.
    """


class UnlinkReply(NamedTuple):
    outcome: Literal["ok", "missing", "not_linked"]


@script
async def unlink_identity(
    connection: Connection, *, name_key: str, change_id: str, actor: ActorArguments
) -> UnlinkReply:
    """Forgets which account is this person's."""


class Account(NamedTuple):
    person: str
    label: str
    state: AccountState
    can_recheck: bool
    # Why its last recheck failed.
    fault: str | None


class AccountList(NamedTuple):
    accounts: list[Account]


@script
async def list_identities(connection: Connection, *, person: str | None) -> AccountList:
    """Lists the account of the person with this key, or else every account."""
