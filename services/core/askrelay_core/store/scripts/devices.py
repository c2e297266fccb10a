"""The scripts for pairing codes and devices. Codes and secrets are passed as digests."""

from typing import Literal, NamedTuple

from askrelay_core.store.connection import Connection
from askrelay_core.store.scripts.declare import script
from askrelay_core.store.scripts.shared import ActorArguments, PersonRow, Row


class CreateCodeReply(NamedTuple):
    outcome: Literal["ok", "missing", "no_invitations", "not_admitted", "not_linked"]
    person_name: str


@script
async def create_code(
    connection: Connection,
    *,
    person: str | None,
    short: str | None,
    long: str,
    lifetime: int,
    made_on: str | None,
    invited_by: str | None,
    actor: ActorArguments,
    sign_on: str | None,
) -> CreateCodeReply:
    """Stores a pairing for the name key `person`, or for the default person.

    If a device makes it, `made_on` is that device's id and `invited_by` is its person's name.
    """


class WithdrawInvitationReply(NamedTuple):
    outcome: Literal["ok", "missing", "none"]


@script
async def withdraw_invitation(
    connection: Connection, *, person: str | None, change_id: str, actor: ActorArguments
) -> WithdrawInvitationReply:
    """Ends the lasting invitation of the name key `person`, or of the default person."""


class PairingState(NamedTuple):
    outcome: Literal["waiting", "used", "gone"]
    used_by: str | None


@script
async def read_pairing(connection: Connection, *, id: str, device: str) -> PairingState:
    """Tells the device that made a pairing whether it has been used, and by which device."""


class SignInReply(NamedTuple):
    outcome: Literal["ok", "unchanged", "bad_code", "too_many_guesses", "another_person"]
    # For `another_person`: whom the code is for.
    person_name: str


@script
async def sign_in(
    connection: Connection,
    *,
    code: str,
    guesser: str | None,
    max_each: int,
    max_all: int,
    id: str,
    secret: str,
    name: str,
    lifetime: int,
    old_id: str,
    old_secret: str,
    keep_person: bool,
    sign_on: str | None,
) -> SignInReply:
    """Spends a code on the new device `id`. `old_id` and `old_secret` are from the cookie that the browser has now.

    `guesser` names the address that sent a short code. It may send `max_each` wrong ones a minute, and all addresses
    together `max_all`. With `keep_person`, the script refuses to sign somebody else out, and spends nothing.
    """


class DeviceCheck(NamedTuple):
    outcome: Literal["ok", "signed_out"]
    device_name: str
    person: PersonRow
    question_body: str | None


@script
async def authenticate_device(
    connection: Connection, *, id: str, secret: str, lifetime: int, question: str | None
) -> DeviceCheck:
    """Finds a device by its cookie. It also returns the body of `question`, if that is its person's."""


class DeviceList(NamedTuple):
    devices: list[Row]


@script
async def list_devices(connection: Connection, *, person: str) -> DeviceList:
    """Lists a person's devices."""


class UpdateDeviceReply(NamedTuple):
    outcome: Literal["ok", "missing"]
    device: Row


@script
async def update_device(
    connection: Connection, *, id: str, person: str, name: str | None, hide_text: int | None, unsubscribe: bool
) -> UpdateDeviceReply:
    """Changes a device. `hide_text` is 0, 1, or None for no change."""


@script
async def sign_out(
    connection: Connection, *, id: str, person: str, person_name: str, change_id: str, actor: ActorArguments
) -> None:
    """Removes a device, if it is this person's."""
