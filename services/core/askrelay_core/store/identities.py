"""People's accounts at the identity provider: signing in with one, linking one, and checking each again."""

import secrets
from dataclasses import asdict, dataclass

from askrelay_core.errors import Cause, NotFound
from askrelay_core.identity import COMMAND, Actor, Person, checked_name, digest, name_key
from askrelay_core.settings import Settings
from askrelay_core.sign_on import RECHECK_MINUTES, SUSPENSION_HOURS
from askrelay_core.store.audit import new_change_id
from askrelay_core.store.connection import Connection
from askrelay_core.store.devices import SESSION_SECONDS
from askrelay_core.store.rows import encode
from askrelay_core.store.scripts import identities as scripts
from askrelay_core.store.scripts.shared import ActorArguments

_PROVIDER = ActorArguments.of(Actor("provider"))
_RECHECK_MS = RECHECK_MINUTES * 60_000
_RETRY_MS = 60_000
_LEASE_MS = 90_000


@dataclass(frozen=True, slots=True)
class Standing:
    """The mapped groups that a person is in and is not in, by name key, and their role if the provider decides it."""

    join: dict[str, str]
    leave: dict[str, str]
    admin: bool | None


@dataclass(frozen=True, slots=True)
class Admitted:
    """An account that may come in. `label` is for people to read, and `name` is used only if its person is new."""

    id: str
    label: str
    name: str
    standing: Standing


@dataclass(frozen=True, slots=True)
class Verdict:
    """What a recheck found. With no state, nothing changes, and with a fault it is tried again soon."""

    state: scripts.AccountState | None = None
    reason: str | None = None
    standing: Standing | None = None
    fault: str | None = None
    in_doubt: bool = False


def identity_id(issuer: str, subject: str) -> str:
    return digest(f"{issuer}\n{subject}")


class Identities:
    def __init__(self, connection: Connection, settings: Settings) -> None:
        self._connection = connection
        self._list = digest(encode([sorted(settings.oidc_allow), settings.oidc_groups_claim]))[:16]

    async def spend_state(self, state: str, seconds: int) -> bool:
        """Returns whether this is the first use of a sign-in's state."""
        claim = secrets.token_hex(4)
        reply = await scripts.spend_state(self._connection, state=state[:32], claim=claim, lifetime=seconds * 1000)
        return reply.is_first

    async def sign_on(
        self, account: Admitted, grant: str | None, device_name: str, old_cookie: str, *, linking: bool
    ) -> tuple[scripts.SignOnReply, str | None]:
        """Signs a browser in, or links the account to its person. Returns the session's cookie unless it is refused."""
        device_id, secret = secrets.token_hex(8), secrets.token_urlsafe(32)
        old_id, _, old_secret = old_cookie.partition(".")
        reply = await scripts.sign_on(
            self._connection,
            id=account.id,
            label=account.label,
            name=account.name,
            name_key=name_key(account.name),
            standing=encode(asdict(account.standing)),
            list=self._list,
            grant=grant,
            recheck_after=_RECHECK_MS,
            linking=linking,
            old_id=old_id,
            old_secret=digest(old_secret),
            device=device_id,
            secret=digest(secret),
            device_name=device_name,
            lifetime=SESSION_SECONDS * 1000,
            change_id=new_change_id(),
            actor=_PROVIDER,
        )
        return reply, {"ok": f"{device_id}.{secret}", "unchanged": old_cookie}.get(reply.outcome)

    async def claim(self, claim: str, limit: int) -> list[scripts.RecheckRow]:
        return (await scripts.claim_rechecks(self._connection, claim=claim, lease=_LEASE_MS, limit=limit)).rechecks

    async def keep_grant(self, identity: str, claim: str, grant: str | None) -> None:
        await scripts.keep_grant(self._connection, id=identity, claim=claim, grant=grant)

    async def apply(self, identity: str, verdict: Verdict, claim: str | None = None) -> None:
        """Acts on a verdict, unless its claim has been overtaken. An account that nobody has is ignored."""
        await scripts.finish_recheck(
            self._connection,
            id=identity,
            claim=claim,
            state=verdict.state,
            reason=verdict.reason,
            standing=encode(asdict(verdict.standing)) if verdict.standing else None,
            list=self._list,
            suspension=SUSPENSION_HOURS * 3_600_000,
            fault=verdict.fault,
            in_doubt=verdict.in_doubt,
            recheck_after=_RETRY_MS if verdict.fault else _RECHECK_MS,
            change_id=new_change_id(),
            actor=_PROVIDER,
        )

    async def unlink(self, name: str, by: Actor = COMMAND) -> bool:
        """Forgets a person's account. Returns whether they had one."""
        reply = await scripts.unlink_identity(
            self._connection,
            name_key=name_key(checked_name(name)),
            change_id=new_change_id(),
            actor=ActorArguments.of(by),
        )
        if reply.outcome == "missing":
            raise NotFound(
                f"No person is named {name!r}. `askrelay user list` shows them.", Cause.UNKNOWN_NAME, name=name
            )
        return reply.outcome == "ok"

    async def of(self, person: Person) -> scripts.Account | None:
        return next(iter((await scripts.list_identities(self._connection, person=person.key)).accounts), None)

    async def all(self) -> list[scripts.Account]:
        found = await scripts.list_identities(self._connection, person=None)
        return sorted(found.accounts, key=lambda account: name_key(account.person))
