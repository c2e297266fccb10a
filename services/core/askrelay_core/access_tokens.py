"""The form of an OAuth access token, which the realtime service makes and the gateway reads.

It is `ask_oauth.AUDIENCE.FAMILY.RANDOM`. The store keeps the digest of all of it, so no part can be changed. A family
is the access and refresh tokens that come from one consent.
"""

import secrets
from typing import NamedTuple

from askrelay_core.identity import digest

_PREFIX = "ask_oauth."


class AccessToken(NamedTuple):
    audience: str
    family: str


def audience_of(public_url: str) -> str:
    """Returns what ties a token to one address, so that a copy of the store at another address refuses it."""
    return digest(public_url)[:16]


def new_access_token(public_url: str, family: str) -> str:
    return f"{_PREFIX}{audience_of(public_url)}.{family}.{secrets.token_urlsafe(32)}"


def read_access_token(secret: str | None) -> AccessToken | None:
    """Returns what a secret says of itself, or None if it is not an access token. Only the store can confirm it."""
    if not (secret and secret.startswith(_PREFIX) and secret.count(".") == 3):
        return None
    return AccessToken(*secret.split(".")[1:3])
