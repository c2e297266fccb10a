"""Why a sign-in or a recheck failed."""

from enum import StrEnum, auto


class Why(StrEnum):
    """Each has a sentence in page.py."""

    OFF = auto()
    BAD_NEXT = auto()
    UNKNOWN_ATTEMPT = auto()
    DENIED = auto()
    PROVIDER_AWAY = auto()
    MISCONFIGURED = auto()
    BAD_REPLY = auto()
    NOT_ALLOWED = auto()
    UNVERIFIED = auto()
    UNMANAGED = auto()
    TOO_MANY_GROUPS = auto()
    SIGNED_OUT = auto()
    ANOTHER_PERSON = auto()
    ACCOUNT_TAKEN = auto()
    ALREADY_LINKED = auto()
    STORE_AWAY = auto()


class SignOnError(Exception):
    """`fact` is a name or a code for the person's page. `detail` is for the operator, and never holds a secret."""

    def __init__(self, why: Why, fact: str = "", detail: str = "") -> None:
        self.why, self.fact, self.detail = why, fact, detail
        super().__init__(detail or why)


class GrantRefused(SignOnError):
    """The provider has answered, and does not accept this code or refresh token."""


class ReplyLost(SignOnError):
    """The provider may have acted on the request."""
