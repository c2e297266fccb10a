"""OAuth grants, their authorization codes, and their families of access and refresh tokens (lua/lib/grants.lua)."""

import secrets
import time

from askrelay_core import errors, limits
from askrelay_core.identity import Device, digest, display_name, name_key
from askrelay_core.store.connection import PATIENCE_SECONDS, Connection
from askrelay_core.store.scripts import grants as scripts
from askrelay_core.store.scripts.shared import ActorArguments
from askrelay_core.store.tokens import raise_if_not_made

ACCESS_SECONDS = 3600


class Grants:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def consent(self, by: Device, request: str, *, client: str, name: str, site: str) -> str:
        """Returns an authorization code for `request`. A person has one grant for each value of `client`."""
        code, label = secrets.token_urlsafe(32), _label_for(name)
        reply = await scripts.consent(
            self._connection,
            code=digest(code),
            request=request,
            person=by.person.key,
            client=digest(client),
            site=site,
            id=secrets.token_hex(8),
            label=label,
            label_key=name_key(label),
            actor=ActorArguments.of(by),
        )
        if reply.outcome == "too_fast":
            raise errors.OverLimit("You have allowed too many agents in this minute.")
        raise_if_not_made(reply.outcome, label)
        return code

    async def request_of(self, code: str) -> str | None:
        return (await scripts.read_consent(self._connection, code=digest(code))).request

    async def redeem(self, code: str, client_id: str, family: str, access_token: str) -> scripts.RedeemReply:
        reply = await scripts.redeem_consent(
            self._connection,
            code=digest(code),
            family=digest(family),
            client=digest(client_id),
            access=digest(access_token),
            lifetime=ACCESS_SECONDS * 1000,
            not_after=self._deadline(),
        )
        if reply.outcome == "late":
            raise errors.StoreAway
        return reply

    async def refresh(self, family: str, generation: int, access_token: str) -> scripts.RefreshReply:
        reply = await scripts.refresh_family(
            self._connection,
            family=digest(family),
            generation=generation,
            access=digest(access_token),
            lifetime=ACCESS_SECONDS * 1000,
            not_after=self._deadline(),
        )
        if reply.outcome == "late":
            raise errors.StoreAway
        return reply

    async def revoke(self, family: str, client_id: str) -> None:
        await scripts.revoke_family(self._connection, family=digest(family), client=digest(client_id))

    def _deadline(self) -> int:
        """Returns when this process will give up on a script. A store that was frozen may still run it afterwards."""
        return self._connection.store_time(time.time() + PATIENCE_SECONDS)


def _label_for(client_name: str) -> str:
    """Makes a client's name fit after `person/`, with room for a number."""
    words = "".join(" " if "/" in name_key(character) else character for character in client_name)
    return display_name(words[: limits.NAME_LENGTH - 4]) or "agent"
