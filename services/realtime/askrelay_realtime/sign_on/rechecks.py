"""Asks the provider again about each linked person, so that someone who leaves the company loses their access."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress

import structlog

from askrelay_core.errors import StoreAway, StoreError
from askrelay_core.settings import Settings
from askrelay_core.sign_on import ACCESS_DAYS, SESSION_DAYS
from askrelay_core.store import Store
from askrelay_core.store.identities import Verdict
from askrelay_core.store.scripts.identities import RecheckRow
from askrelay_realtime.sign_on.admission import admit, standing
from askrelay_realtime.sign_on.failures import GrantRefused, ReplyLost, SignOnError, Why
from askrelay_realtime.sign_on.provider import Endpoints, Grant, Provider

log = structlog.get_logger()

_PAUSE_SECONDS = 2
_AT_ONCE = 10
_DAY_MS = 86_400_000


def refusal(reason: str, settings: Settings) -> Verdict:
    return Verdict("refused", reason, standing(set(), settings))


def unlisted(why: Why, settings: Settings) -> Verdict:
    """The verdict on an account that the list leaves out. The store makes it a refusal unless the list has changed."""
    return Verdict("suspended", why, standing(set(), settings))


class Rechecks:
    def __init__(self, store: Store, settings: Settings, provider: Provider) -> None:
        self._identities, self._settings, self._provider = store.identities, settings, provider

    async def run(self) -> None:
        while True:
            with suppress(StoreError):
                if await self.check_some():
                    continue
            await asyncio.sleep(_PAUSE_SECONDS)

    async def check_some(self) -> int:
        """Checks some of the accounts that are due, and returns how many."""
        claim = secrets.token_hex(8)
        due = await self._identities.claim(claim, _AT_ONCE)
        for result in await asyncio.gather(*(self._check(row, claim) for row in due), return_exceptions=True):
            # One account must not stop the service. Its claim lapses, and it is tried again.
            if isinstance(result, Exception):
                log.error("a recheck with the identity provider crashed", exc_info=result)
        return len(due)

    async def _check(self, row: RecheckRow, claim: str) -> None:
        try:
            # Even an account with no refresh token waits for the provider, where its person must sign in again.
            endpoints = await self._provider.reach()
        except SignOnError as error:
            verdict = Verdict(fault=error.detail, in_doubt=row.in_doubt)
        else:
            grant = self._provider.usable_grant(row.grant)
            verdict = await self._ask(endpoints, grant, row, claim) if grant else self._by_age(row)
        if verdict.fault:
            log.warning("the identity provider could not be asked about a person", cause=verdict.fault)
        await _until_stored(lambda: self._identities.apply(row.id, verdict, claim))

    async def _ask(self, endpoints: Endpoints, grant: Grant, row: RecheckRow, claim: str) -> Verdict:
        async def keep(stored: str | None) -> None:
            await _until_stored(lambda: self._identities.keep_grant(row.id, claim, stored))

        try:
            tokens, grant = await endpoints.refresh(grant)
        except GrantRefused as error:
            if not row.in_doubt:
                return refusal(error.fact, self._settings)
            # The provider may only be refusing a token that it replaced during an outage.
            await keep(None)
            return Verdict()
        except SignOnError as error:
            return Verdict(fault=error.detail, in_doubt=row.in_doubt or isinstance(error, ReplyLost))
        await keep(grant.stored())
        try:
            claims = await endpoints.refreshed_claims(tokens, grant, row.id)
        except SignOnError as error:
            return Verdict(fault=error.detail)
        try:
            return Verdict("admitted", standing=admit(claims, self._settings).standing)
        except SignOnError as error:
            return self._by_age(row) if error.why == Why.TOO_MANY_GROUPS else unlisted(error.why, self._settings)

    def _by_age(self, row: RecheckRow) -> Verdict:
        """Decides on an account of which the provider can say nothing until its person signs in again."""
        if row.unconfirmed_ms >= ACCESS_DAYS * _DAY_MS:
            return refusal("unconfirmed", self._settings)
        return Verdict("lapsed", "unconfirmed") if row.unconfirmed_ms >= SESSION_DAYS * _DAY_MS else Verdict()


async def _until_stored(write: Callable[[], Awaitable[None]]) -> None:
    """Waits out an outage of the store, since what the provider has said cannot be had twice."""
    while True:
        with suppress(StoreAway):
            return await write()
        await asyncio.sleep(1)
