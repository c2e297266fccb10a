"""Who may come in, under which name, and with which groups and role. These rules do no I/O."""

import re
from collections.abc import Mapping
from typing import Any

from askrelay_core import limits
from askrelay_core.errors import SetupError
from askrelay_core.identity import display_name, name_key
from askrelay_core.questions.fields import given
from askrelay_core.settings import Settings
from askrelay_core.sign_on import GOOGLE, group_key
from askrelay_core.store.identities import Admitted, Standing, identity_id
from askrelay_realtime.sign_on.failures import SignOnError, Why

Claims = Mapping[str, Any]

# A name that is taken gets a number, which must fit too.
_NAME_LENGTH = limits.NAME_LENGTH - 8


def require_complete(settings: Settings) -> None:
    """Raises SetupError if a setting is missing. Only the realtime service needs them, so Settings does not check."""
    if not settings.oidc_issuer:
        if settings.oidc_only or settings.oidc_client_id or settings.oidc_allow:
            raise SetupError("Other ASKRELAY_OIDC_ settings are set, and ASKRELAY_OIDC_ISSUER is not. Set it too.")
        return
    needed = {
        "ASKRELAY_OIDC_CLIENT_ID, from the provider": settings.oidc_client_id,
        "ASKRELAY_OIDC_CLIENT_SECRET, from the provider": settings.oidc_client_secret,
        "ASKRELAY_OIDC_ALLOW, which says who may join (`domain:example.com`, `group:NAME` or `*`)": settings.oidc_allow,
        "ASKRELAY_PUBLIC_URL, to which the provider sends people back": settings.public_url,
    }
    if missing := [name for name, value in needed.items() if not value]:
        raise SetupError(f"ASKRELAY_OIDC_ISSUER is set, so sign-in also needs {'; and '.join(missing)}.")


def uses_groups(settings: Settings) -> bool:
    allows_a_group = any(entry.startswith("group:") for entry in settings.oidc_allow)
    return bool(allows_a_group or settings.oidc_groups or settings.oidc_admin_group)


def merged(token_claims: Claims, userinfo: Claims) -> Claims:
    """Returns what the ID token and userinfo say together. What one says of its address does not cover another."""
    claims = dict(token_claims)
    if userinfo.get("email", claims.get("email")) != claims.get("email"):
        claims |= {"email_verified": False, "xms_edov": False}
    return claims | dict(userinfo)


def admit(claims: Claims, settings: Settings) -> Admitted:
    """Raises SignOnError unless ASKRELAY_OIDC_ALLOW lets this account in."""
    label = _label(claims)
    groups = _groups(claims, settings.oidc_groups_claim) if uses_groups(settings) else set()
    if groups is None:
        raise SignOnError(Why.TOO_MANY_GROUPS, label)
    is_in = "*" in settings.oidc_allow or any(f"group:{group}" in settings.oidc_allow for group in groups)
    if not is_in and (why := _domain_refusal(claims, settings)):
        raise SignOnError(why, label)
    return Admitted(identity_id(settings.oidc_issuer, claims["sub"]), label, _name(claims), standing(groups, settings))


def standing(groups: set[str], settings: Settings) -> Standing:
    """Returns what follows from being in these groups of the provider's."""
    join = {name_key(ours): ours for theirs, ours in settings.oidc_groups if theirs in groups}
    leave = {name_key(ours): ours for _, ours in settings.oidc_groups if name_key(ours) not in join}
    return Standing(join, leave, settings.oidc_admin_group in groups if settings.oidc_admin_group else None)


def _domain_refusal(claims: Claims, settings: Settings) -> Why | None:
    local, _, domain = _text(claims, "email").rpartition("@")
    # Outside ASCII, lower() could turn another domain into an allowed one.
    if not local or f"domain:{domain.lower() if domain.isascii() else domain}" not in settings.oidc_allow:
        return Why.NOT_ALLOWED
    # Entra has `xms_edov` in place of `email_verified`, and some providers send a string.
    if not any(claims.get(name) in (True, "true", "1") for name in ("email_verified", "xms_edov")):
        return Why.UNVERIFIED
    # Anyone can open a private Google account under a work address, and keep it after they leave.
    if settings.oidc_issuer == GOOGLE and f"domain:{_text(claims, 'hd').lower()}" not in settings.oidc_allow:
        return Why.UNMANAGED
    return None


def _groups(claims: Claims, claim: str) -> set[str] | None:
    """Returns None if the provider says that it has left the groups out, as Entra does when there are too many."""
    found: Any = claims.get(claim)
    if found is None:
        elsewhere = claims.get("_claim_names")
        if (isinstance(elsewhere, dict) and claim in elsewhere) or (claim == "groups" and claims.get("hasgroups")):
            return None
        found = claims
        for part in claim.split("."):
            found = found.get(part) if isinstance(found, Mapping) else None
    return {group_key(name) for name in (found if isinstance(found, list) else [found]) if isinstance(name, str)}


def _name(claims: Claims) -> str:
    for claim in ("preferred_username", "email", "name"):
        # A slash separates a person's name from their token's, and a comma one name from the next.
        words = re.sub(r"[/,]", " ", _text(claims, claim).partition("@")[0])
        if given(name := (display_name(words) or "")[:_NAME_LENGTH].strip()):
            return name
    return "person"


def _label(claims: Claims) -> str:
    label = _text(claims, "email") or _text(claims, "preferred_username") or claims["sub"]
    return "".join(filter(str.isprintable, label[:254]))


def _text(claims: Claims, name: str) -> str:
    value = claims.get(name)
    return value if isinstance(value, str) else ""
