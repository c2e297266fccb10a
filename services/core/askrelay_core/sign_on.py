"""The settings for sign-in by OpenID Connect, as people type them, and the times that docs/sign-on.md states."""

import re
from urllib.parse import urlsplit

from askrelay_client.addresses import is_on_this_machine, origin_of
from askrelay_core.errors import Invalid
from askrelay_core.identity import OWNER, checked_name, name_key
from askrelay_core.questions.fields import given

RECHECK_MINUTES = 15
# With no refresh token, the provider cannot be asked. These count from when it last admitted the person.
SESSION_DAYS, ACCESS_DAYS = 7, 14
# How long someone whom an edit of ASKRELAY_OIDC_ALLOW has left out keeps their tokens.
SUSPENSION_HOURS = 24

DISCOVERY_PATH = "/.well-known/openid-configuration"
GOOGLE = "https://accounts.google.com"
ENTRA_HOSTS = ("login.microsoftonline.com", "login.microsoftonline.us", "login.partner.microsoftonline.cn")

_DOMAIN = re.compile(r"[\w-]+(\.[\w-]+)+")
_GUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)


def unquoted(text: str) -> str:
    return text.strip().strip("\"'`<>").strip()


def checked_issuer(text: str) -> str:
    """Returns an issuer without a final slash. It may be given as its discovery URL, or with no scheme."""
    if not (url := unquoted(text)):
        return ""
    parts = urlsplit(url if "://" in url else f"https://{url}")
    try:
        origin = origin_of(f"{parts.scheme}://{parts.netloc}")
    except ValueError:
        raise ValueError(f"it must be an address such as {GOOGLE}") from None
    path = parts.path.rstrip("/").removesuffix(DISCOVERY_PATH).rstrip("/")
    if parts.query and DISCOVERY_PATH not in parts.path:
        raise ValueError("an issuer has no `?`. Copy `issuer` from the provider's OpenID configuration")
    if parts.scheme == "http" and not is_on_this_machine(origin):
        raise ValueError("it must start with https://, unless the provider is on this machine")
    if parts.hostname in ENTRA_HOSTS:
        if not (tenant := _GUID.match(path.lstrip("/"))):
            raise ValueError(f"for Entra it must have your directory's ID: {origin}/DIRECTORY-ID/v2.0")
        path = f"/{tenant[0].lower()}/v2.0"
    return origin + path


def group_key(name: str) -> str:
    """Returns the form in which the provider's groups are compared. Case counts, since users may name groups there."""
    # Keycloak sends a group's path, and Entra its id.
    plain = name.strip().removeprefix("/")
    return plain.lower() if _GUID.fullmatch(plain) else plain


def read_allowed(value: object) -> object:
    """Reads ASKRELAY_OIDC_ALLOW as entries in their clean form: `*`, `domain:example.com` or `group:NAME`."""
    if not isinstance(value, str):
        return value
    return tuple(map(_allowed_entry, _entries(re.sub(r"(?i)\s+(?=(?:domain|group)\s*:)", ",", value))))


def _allowed_entry(entry: str) -> str:
    kind, _, name = entry.partition(":")
    kind, name = kind.strip().lower(), unquoted(name)
    if entry == "*":
        return entry
    if kind == "group" and group_key(name):
        return f"group:{group_key(name)}"
    if kind == "domain" and _DOMAIN.fullmatch(domain := name.removeprefix("*@").removeprefix("@").lower()):
        return f"domain:{domain}"
    raise ValueError(f"{entry!r} is none of `domain:example.com` (a whole domain, with no wildcard), `group:NAME`, `*`")


def read_mapped_groups(value: object) -> object:
    """Reads ASKRELAY_OIDC_GROUPS as pairs of the provider's group and askrelay's."""
    return tuple(map(_mapped_group, _entries(value))) if isinstance(value, str) else value


def _mapped_group(entry: str) -> tuple[str, str]:
    theirs, _, ours = map(unquoted, entry.rpartition("="))
    if not (group_key(theirs) and ours) or re.search(r"=.*\s", theirs):
        raise ValueError(f"{entry!r} is not `theirs=ours`. Put commas between pairs, as in `sre=ops,eng=developers`")
    if name_key(ours) == OWNER or given(ours) is None:
        raise ValueError(f"{ours!r} cannot be a group's name")
    try:
        return group_key(theirs), checked_name(ours)
    except Invalid as error:
        raise ValueError(error.message.rstrip(".")) from None


def _entries(text: str) -> list[str]:
    return [entry for entry in map(unquoted, re.split(r"[,\n]", text)) if entry]
