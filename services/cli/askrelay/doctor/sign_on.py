"""Checks the identity provider, and people's accounts there."""

import asyncio
from collections import Counter
from collections.abc import Iterator

from askrelay.doctor.findings import Finding, fault, note, ok
from askrelay_core.errors import SetupError
from askrelay_core.settings import Settings
from askrelay_core.sign_on import ACCESS_DAYS, GOOGLE, SESSION_DAYS, SUSPENSION_HOURS
from askrelay_core.store import Store
from askrelay_core.store.people import Roster
from askrelay_core.store.scripts.identities import Account
from askrelay_realtime.sign_on.admission import require_complete
from askrelay_realtime.sign_on.attempts import Attempt
from askrelay_realtime.sign_on.failures import GrantRefused, SignOnError, Why

_SUBJECT = "sign-on"
_GUIDE = "docs/sign-on.md has the steps for each provider."


def check_provider(settings: Settings) -> Iterator[Finding]:
    try:
        require_complete(settings)
    except SetupError as error:
        yield fault(_SUBJECT, error.message, _GUIDE)
        return
    if settings.oidc_issuer:
        yield asyncio.run(_try_provider(settings))
    if settings.oidc_issuer == GOOGLE and "*" in settings.oidc_allow:
        yield note(_SUBJECT, "Any Google account may join, unless the app is internal.", "Allow `domain:` and yours.")


async def _try_provider(settings: Settings) -> Finding:
    from askrelay_realtime.sign_on.provider import Provider

    issuer = settings.oidc_issuer
    try:
        # A provider checks the client before the code, so a made-up code tests the secret.
        await (await Provider(settings).reach()).redeem("askrelay-doctor", Attempt.begin("/"))
    except GrantRefused:
        returns = f"It must allow the redirect URI {settings.public_url}/auth/callback."
        return ok(_SUBJECT, f"{issuer} replies, and has no objection to the client's id and secret. {returns}")
    except SignOnError as error:
        if error.why == Why.PROVIDER_AWAY:
            remedy = "Check ASKRELAY_OIDC_ISSUER, and that this machine may connect there."
            return fault(_SUBJECT, f"The provider cannot be reached: {error.detail}.", remedy)
        if error.fact in ("invalid_client", "unauthorized_client"):
            remedy = "Check ASKRELAY_OIDC_CLIENT_ID and ASKRELAY_OIDC_CLIENT_SECRET. A secret can expire."
            return fault(_SUBJECT, f"{issuer} refuses askrelay's client ({error.fact}).", remedy)
        return fault(_SUBJECT, f"The provider cannot be used: {error.detail}.", _GUIDE)
    return fault(_SUBJECT, f"{issuer} accepted a made-up code.", "Do not use this provider.")


async def check_accounts(store: Store, settings: Settings) -> list[Finding]:
    if not settings.oidc_issuer:
        return []
    return list(_account_findings(await store.identities.all(), await store.people.roster(), settings))


def _account_findings(accounts: list[Account], roster: Roster, settings: Settings) -> Iterator[Finding]:
    for cause, count in Counter(account.fault for account in accounts if account.fault).items():
        text = f"The last recheck failed for {count:,} of the people, who keep their access meanwhile: {cause}."
        yield fault(_SUBJECT, text, "Check that the realtime service reaches the provider, with the right secret.")
    if names := [account.person for account in accounts if account.state == "admitted" and not account.can_recheck]:
        text = f"No refresh token is stored for {_some(names)}, so the provider cannot be asked about them."
        remedy = f"They must sign in every {SESSION_DAYS} days, and lose their tokens after {ACCESS_DAYS}. {_GUIDE}"
        yield note(_SUBJECT, text, remedy)
    if names := [account.person for account in accounts if account.state == "suspended"]:
        text = f"An edit of ASKRELAY_OIDC_ALLOW or of the groups claim has left out {_some(names)}."
        remedy = f"If that is a mistake, undo it: their tokens are revoked {SUSPENSION_HOURS} hours after it."
        yield note(_SUBJECT, text, remedy)
    linked = {account.person for account in accounts}
    if names := [each.person.name for each in roster.people if each.devices and each.person.name not in linked]:
        text = f"The provider has no say over {_some(names)}: signed in, with no account linked."
        yield note(_SUBJECT, text, "Have each link their account in Settings.")
    people = {each.person.name.casefold() for each in roster.people}
    if names := [ours for _, ours in settings.oidc_groups if ours.casefold() in people]:
        text = f"ASKRELAY_OIDC_GROUPS maps a group to a person's name, so nobody joins it: {_some(names)}."
        yield fault(_SUBJECT, text, "Give the group another name.")


def _some(names: list[str]) -> str:
    return ", ".join(names[:10]) + (f" and {len(names) - 10:,} more" if names[10:] else "")
