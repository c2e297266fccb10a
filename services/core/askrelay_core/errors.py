"""Every refusal that askrelay gives. A message names the cause and says what to do next."""

from enum import StrEnum, auto
from typing import TYPE_CHECKING, ClassVar, Unpack

from askrelay_core.limits import HEAD_BYTES

# Every command imports this module as it starts, and most never need the views.
if TYPE_CHECKING:
    from askrelay_core.views import Facts


class Cause(StrEnum):
    """Why a request was refused, where its code leaves that open.

    A message is English and is written for a program's author. The app shows a sentence of its own instead, which it
    finds by the cause or else the code, in web/src/i18n/words/refusals.ts.
    """

    # No person could have caused this by what they entered: the request itself is wrong.
    MALFORMED = auto()
    BLANK = auto()
    TOO_LONG = auto()
    TOO_DEEP = auto()
    TOO_MANY_NAMES = auto()
    BROKEN_CHARACTER = auto()
    BAD_NUMBER = auto()
    BAD_NAME = auto()
    RESERVED_NAME = auto()
    NAME_TAKEN = auto()
    UNKNOWN_NAME = auto()
    UNKNOWN_TOKEN = auto()
    TOKENS_OFF = auto()
    SLASH_IN_NAME = auto()
    TOO_MANY_TOKENS = auto()
    UNKNOWN_STEP = auto()
    UNKNOWN_DEVICE = auto()
    UNKNOWN_DESTINATION = auto()
    BAD_DELAY = auto()
    BAD_CALLBACK = auto()
    NO_CALLBACK = auto()
    UNKNOWN_QUESTION = auto()
    ANOTHER_PERSON = auto()
    NO_PROVIDER = auto()
    OTHER_ADDRESS = auto()
    NO_INVITATIONS = auto()
    NOT_ADMITTED = auto()
    NOT_LINKED = auto()
    BAD_RECIPIENT = auto()
    LAST_ADMIN = auto()
    LOOP = auto()
    BAD_WAIT = auto()
    PAST = auto()
    TOO_FAR = auto()
    SAME_TIME = auto()
    UNKNOWN_ZONE = auto()
    FIXED_DEADLINE = auto()
    FOLLOW_UP_STAYS = auto()
    EDITED = auto()
    TOO_FEW_PEOPLE = auto()
    NOT_LISTED = auto()
    PUSH_SERVICE = auto()
    NO_BOT = auto()
    UNKNOWN_NOTICE = auto()
    AGENT_GONE = auto()
    NOT_ITS_PERSON = auto()
    TOO_MANY_UNCOLLECTED = auto()
    THREAD_FULL = auto()
    UNCONFIRMED = auto()
    NO_FILES = auto()
    FILE_TOO_LARGE = auto()
    FILE_QUOTA = auto()
    TOO_MANY_FILES = auto()
    UNKNOWN_FILE = auto()
    TAKES_NO_FILES = auto()
    HEIC = auto()
    DAMAGED_IMAGE = auto()


class AskrelayError(Exception):
    code: ClassVar[str]
    status: ClassVar[int]
    default: ClassVar[str] = ""
    headers: ClassVar[dict[str, str] | None] = None

    def __init__(self, message: str = "", cause: Cause | None = None, **facts: Unpack["Facts"]) -> None:
        """`facts` are the names and numbers that the app's sentence for `cause` needs."""
        self.message = message or self.default
        self.cause, self.facts = cause, facts
        super().__init__(self.message)


class BadRequest(AskrelayError):
    code, status = "bad_request", 400


class Unauthorized(AskrelayError):
    code, status = "unauthorized", 401
    default = (
        "This request has no valid agent token. Run `askrelay connect HOST` on the server's machine "
        "and use the set-up that it prints, which carries one."
    )


class Retired(Unauthorized):
    default = (
        "This token was revoked, or rotated to a new secret. Get the new one from an admin, or run "
        "`askrelay connect HOST` on the server's machine and use the set-up that it prints."
    )


class TokenExpired(Unauthorized):
    default = (
        "This token has expired. Its owner can make a new one under Settings in the askrelay app, "
        "and use the set-up that is shown there."
    )


class SignedOut(AskrelayError):
    code, status = "signed_out", 401
    default = "This browser is not signed in. Run `askrelay pair` and open the link that it prints."


class BadCode(AskrelayError):
    code, status = "bad_code", 401
    default = (
        "That code is wrong, used or over 10 minutes old, or the invitation has ended. "
        "Run `askrelay pair` for a new one."
    )


class ForeignOrigin(AskrelayError):
    code, status = "foreign_origin", 403
    default = (
        "The request comes from a page on another origin. If that is this server's own address behind "
        "a proxy, name it with --public-url (ASKRELAY_PUBLIC_URL)."
    )


class Forbidden(AskrelayError):
    code, status = "forbidden", 403
    default = "Only an admin may do this."


class NotFound(AskrelayError):
    code, status = "not_found", 404


class SessionEnded(AskrelayError):
    code, status = "session_ended", 404
    default = "This MCP session has ended or is unknown. Send `initialize` again."


class Conflict(AskrelayError):
    code, status = "conflict", 409


class TooSlow(AskrelayError):
    code, status = "too_slow", 408


class TooLarge(AskrelayError):
    code, status = "too_large", 413


class UrlTooLong(AskrelayError):
    code, status = "too_large", 414
    default = f"The request's URL is too long: with the headers, it is over the limit of {HEAD_BYTES // 1024} KiB."


class HeadersTooLarge(AskrelayError):
    code, status = "too_large", 431
    default = f"The request's headers are over the limit of {HEAD_BYTES // 1024} KiB. In a browser, clear its cookies."


class Invalid(AskrelayError):
    code, status = "invalid", 422


class OverLimit(AskrelayError):
    code, status = "over_limit", 429


class OverShare(OverLimit):
    """Room seldom comes back soon, so the header tells clients to report this and not to wait for it."""

    headers: ClassVar = {"Retry-After": "600"}


class TooManyGuesses(AskrelayError):
    code, status = "too_many_guesses", 429
    default = "Too many wrong codes. Wait a minute, or open the link that `askrelay pair` prints."


class ProviderAway(AskrelayError):
    code, status = "provider_away", 503
    default = "askrelay cannot use its identity provider just now. `askrelay doctor` says why."


class StoreError(AskrelayError):
    """The store did not do what was asked. A background loop catches this, and goes on with its next round."""

    code, status = "internal", 500


class StoreAway(StoreError):
    """The store cannot be used for now, so the same request may succeed later."""

    code, status = "store_away", 503
    default = "askrelay cannot reach its store (Redis). Nothing already accepted is lost. Try again shortly."


class StoreRefused(StoreError):
    """A script raised, or Redis refused a command. That is a bug or a fault in the set-up, and retrying is no cure."""

    def __init__(self, what: str, reply: str, *, is_forbidden: bool) -> None:
        """`reply` is Redis's own message, which is for the operator alone."""
        self.reply, self.is_forbidden = reply, is_forbidden
        super().__init__(f"askrelay's store (Redis) refused or failed {what}, and askrelay's log says why.")


class Unconfirmed(StoreAway):
    """The store may have made the change."""

    default = (
        "askrelay's store (Redis) could not confirm this with its replicas, so the outcome is unknown. "
        "Send it again with the same answerId, key or Idempotency-Key."
    )

    def __init__(self) -> None:
        super().__init__(cause=Cause.UNCONFIRMED)


class ReplyLost(Unconfirmed):
    default = (
        "askrelay sent this to its store (Redis) and got no reply, so the outcome is unknown. "
        "Send it again with the same answerId, key or Idempotency-Key."
    )


class Stopped(StoreAway):
    default = (
        "This askrelay process was stopped before it had finished the request, so the outcome is unknown. "
        "Send it again with the same answerId or key."
    )


class StoreFull(AskrelayError):
    code, status = "store_full", 507
    default = (
        "askrelay's store (Redis) is over 80% of its maxmemory, counting the room that pending questions need to end, "
        "so it takes answers only. Its operator can raise maxmemory (for the private store, "
        "ASKRELAY_STORE_MAX_MEMORY), or lower ASKRELAY_RETENTION_DAYS or ASKRELAY_AUDIT_RETENTION_DAYS."
    )


class ObjectStoreError(AskrelayError):
    """The object store is away, full or refusing, or this process is not set up to reach it. Redis may be well."""

    code, status = "store_away", 503


class ObjectMissing(ObjectStoreError):
    """The object store works, but this object is gone or damaged."""


class ArchiveMissing(ObjectStoreError):
    """The object store replies, and has none of this installation's objects."""


class Crashed(AskrelayError):
    code, status = "internal", 500
    default = "askrelay failed; its log says why."


class SetupError(AskrelayError):
    """A fault in the set-up, which only the person who runs askrelay can mend."""

    code, status = "setup", 500


def no_token(name: str) -> NotFound:
    return NotFound(f"No token is named {name!r}. `askrelay token list` shows them.", Cause.UNKNOWN_TOKEN, name=name)
