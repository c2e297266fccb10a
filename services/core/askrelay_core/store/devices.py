"""Signing browsers in: one-time codes, and the session cookie that each is exchanged for."""

import re
import secrets
import unicodedata
from dataclasses import dataclass

from askrelay_core import errors, views
from askrelay_core.clock import parse_span
from askrelay_core.identity import COMMAND, OWNER, Actor, Device, Person, checked_name, digest, name_key
from askrelay_core.store.audit import new_change_id
from askrelay_core.store.connection import Connection
from askrelay_core.store.rows import DeviceRecord, device_from
from askrelay_core.store.scripts import devices as scripts
from askrelay_core.store.scripts.shared import ActorArguments

SESSION_SECONDS = 365 * 24 * 3600
CODE_MINUTES = 10
CODE_MS = CODE_MINUTES * 60_000
_LONGEST_INVITATION_MS = 7 * 86_400_000
# How many wrong short codes are allowed in a minute, from one address and from all together.
_GUESSES_EACH, _GUESSES_ALL = 10, 100

# Crockford's base 32, which leaves out the letters that read as digits. Eight of them are 40 bits.
_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_SHORT_LENGTH = 8
_LOOKALIKES = str.maketrans("OIL", "011")

_NO_CODE = {
    "no_invitations": "Invitations are off (ASKRELAY_OIDC_ONLY). People sign in through the identity provider.",
    "not_admitted": "That person must first sign in through the identity provider, which does not admit them now.",
    "not_linked": "Link your account at the identity provider before you pair a device (ASKRELAY_OIDC_ONLY).",
}


@dataclass(frozen=True, slots=True)
class Pairing:
    # None if it lasts longer than CODE_MINUTES, which would leave too much time for guessing.
    short_code: str | None
    long_code: str
    person: str
    lifetime_ms: int

    @property
    def id(self) -> str:
        """Returns an id for the pairing that cannot be used to sign in."""
        return digest(_plain(self.long_code))

    def link(self, address: str) -> str:
        # A fragment is never sent to a server, so no proxy logs it and no link preview spends it.
        return f"{address}/#code={self.long_code}"


class Devices:
    def __init__(self, connection: Connection, sign_on: views.SignOnMode | None) -> None:
        self._connection = connection
        self._sign_on = sign_on

    async def pair(self, person: str = OWNER) -> Pairing:
        """Makes a code for a command. OWNER means the default person, who is an admin if the owner was removed."""
        return await self.invite(None if person == OWNER else person)

    async def invite(self, person: str | None, by: Device | None = None, lifetime_ms: int = CODE_MS) -> Pairing:
        """Makes a code for a person, or for the default person. It stops working if the device `by` is signed out."""
        short = "".join(secrets.choice(_ALPHABET) for _ in range(_SHORT_LENGTH))
        long, is_brief = secrets.token_hex(20), lifetime_ms <= CODE_MS
        reply = await scripts.create_code(
            self._connection,
            person=None if person is None else name_key(checked_name(person)),
            made_on=by.id if by else None,
            invited_by=by.person.name if by else None,
            sign_on=self._sign_on,
            short=digest(short) if is_brief else None,
            long=digest(_plain(long)),
            lifetime=lifetime_ms,
            actor=ActorArguments.of(by or COMMAND),
        )
        if reply.outcome == "missing":
            raise _no_person(person)
        if reply.outcome != "ok":
            raise errors.Forbidden(_NO_CODE[reply.outcome], errors.Cause(reply.outcome), name=reply.person_name)
        return Pairing(f"{short[:4]}-{short[4:]}" if is_brief else None, long, reply.person_name, lifetime_ms)

    async def withdraw_invitation(self, person: str | None, by: Actor = COMMAND) -> bool:
        """Ends a person's invitation that lasts longer than CODE_MINUTES. Returns whether there was one."""
        reply = await scripts.withdraw_invitation(
            self._connection,
            person=None if person is None else name_key(checked_name(person)),
            change_id=new_change_id(),
            actor=ActorArguments.of(by),
        )
        if reply.outcome == "missing":
            raise _no_person(person)
        return reply.outcome == "ok"

    async def pairing_state(self, pairing_id: str, maker: Device) -> tuple[views.PairingState, str | None]:
        """Returns whether a device's code is `waiting`, `used` or `gone`, and the name of the device that used it."""
        state = await scripts.read_pairing(self._connection, id=pairing_id, device=maker.id)
        return state.outcome, state.used_by

    async def sign_in(
        self, code: str, device_name: str, old_cookie: str = "", address: str = "", *, keep_person: bool = False
    ) -> str:
        """Spends a code, short or long or the whole link, and returns the session's cookie.

        With `keep_person`, raises Conflict and spends nothing if the old cookie is somebody else's.
        """
        plain = _plain(code.rpartition("#code=")[2])
        device_id, secret = secrets.token_hex(8), secrets.token_urlsafe(32)
        old_id, _, old_secret = old_cookie.partition(".")
        reply = await scripts.sign_in(
            self._connection,
            code=digest(plain),
            guesser=digest(address)[:16] if len(plain) <= _SHORT_LENGTH else None,
            max_each=_GUESSES_EACH,
            max_all=_GUESSES_ALL,
            id=device_id,
            secret=digest(secret),
            name=device_name,
            old_id=old_id,
            old_secret=digest(old_secret),
            keep_person=keep_person,
            sign_on=self._sign_on,
            lifetime=SESSION_SECONDS * 1000,
        )
        if reply.outcome == "too_many_guesses":
            raise errors.TooManyGuesses
        if reply.outcome == "bad_code":
            raise errors.BadCode
        if reply.outcome == "another_person":
            message = (
                f"That code is for {reply.person_name}, and this browser is somebody else's. Leave `keepPerson` out."
            )
            raise errors.Conflict(message, errors.Cause.ANOTHER_PERSON, name=reply.person_name)
        return old_cookie if reply.outcome == "unchanged" else f"{device_id}.{secret}"

    async def authenticate(self, cookie: str) -> Device:
        return (await authenticate(self._connection, cookie))[0]

    async def all(self, person: Person) -> list[DeviceRecord]:
        found = await scripts.list_devices(self._connection, person=person.key)
        return sorted(map(device_from, found.devices), key=lambda record: record.created_at)

    async def update(
        self, person: Person, device_id: str, name: str | None, hide_text: bool | None, *, unsubscribe: bool = False
    ) -> DeviceRecord:
        """Changes a device. A field that is given as None stays as it is."""
        reply = await scripts.update_device(
            self._connection,
            id=device_id,
            person=person.key,
            name=name,
            hide_text=None if hide_text is None else int(hide_text),
            unsubscribe=unsubscribe,
        )
        if reply.outcome == "missing":
            raise errors.NotFound("You have no device with that id.", errors.Cause.UNKNOWN_DEVICE)
        return device_from(reply.device)

    async def sign_out(self, by: Device, device_id: str) -> None:
        """Signs a device out. It does nothing if that is not a device of the same person."""
        await scripts.sign_out(
            self._connection,
            id=device_id,
            person=by.person.key,
            person_name=by.person.name,
            change_id=new_change_id(),
            actor=ActorArguments.of(by),
        )


async def authenticate(
    connection: Connection, cookie: str, question_id: str | None = None
) -> tuple[Device, str | None]:
    """Returns a cookie's device, and the question's stored body if the device's person may answer it.

    The body is empty for a question that has been packed.
    """
    device_id, _, secret = cookie.partition(".")
    reply = await scripts.authenticate_device(
        connection,
        id=device_id,
        secret=digest(secret),
        lifetime=SESSION_SECONDS * 1000,
        question=question_id,
    )
    if reply.outcome == "signed_out":
        raise errors.SignedOut
    return Device(device_id, reply.device_name, reply.person.as_person()), reply.question_body


def device_id_of(cookie: str) -> str:
    return cookie.partition(".")[0]


def parse_lifetime(text: str) -> int:
    """Returns how many milliseconds an invitation is to last. Raises ValueError if that is not allowed."""
    if not 60_000 <= (ms := parse_span(text)) <= _LONGEST_INVITATION_MS:
        raise ValueError(f"{text!r} is not between 1m and 7d")
    return ms


def _no_person(name: str | None) -> errors.NotFound:
    message = f"No person is named {name!r}. `askrelay user list` shows them."
    return errors.NotFound(message, errors.Cause.UNKNOWN_NAME, name=str(name))


def _plain(code: str) -> str:
    """Returns a code as it was meant, whatever its case, spaces, dashes and look-alike letters."""
    return re.sub("[^0-9A-Z]", "", unicodedata.normalize("NFKC", code).upper()).translate(_LOOKALIKES)
