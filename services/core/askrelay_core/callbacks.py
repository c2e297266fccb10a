"""The rules of a token's callback: which addresses it may have, how a post is signed, and when one is tried again."""

import base64
import hmac
import re
import secrets
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import urlsplit

from askrelay_core import views
from askrelay_core.errors import Cause, Invalid

GIVE_UP_MS = 3 * 86_400_000
_LONGEST_BACK_OFF_SECONDS = 300
_LONGEST_RETRY_AFTER_SECONDS = 3600
_URL_LENGTH = 2000
_SECRET_PREFIX = "whsec_"


class Address(NamedTuple):
    url: str
    # As much of it as may be shown.
    label: str


def read_address(text: str) -> Address:
    """Checks a callback's URL. Raises Invalid, whose message never quotes it, since it may hold a secret."""
    url = text.strip()
    if not re.match(r"(?i)https?://", url):
        raise _bad_address("must start with http:// or https://")
    if len(url) > _URL_LENGTH:
        raise _bad_address(f"can have {_URL_LENGTH:,} characters at most")
    if " " in url or not url.isprintable():
        raise _bad_address("cannot hold a space or an invisible character")
    if "#" in url:
        raise _bad_address("cannot hold a #, because what follows one is never sent. Write it as %23")
    try:
        parts = urlsplit(url)
        host = (parts.hostname or "").encode("idna").decode()
        is_valid = re.fullmatch(r"[\w.:%-]+", host) and parts.port != 0 and "\\" not in parts.netloc
    except ValueError:
        is_valid = False
    if not is_valid:
        raise _bad_address("needs a valid host, and any port must be a number up to 65535")
    has_more = parts.path.strip("/") or parts.query
    return Address(url, f"{parts.scheme}://{parts.netloc.rpartition('@')[2].lower()}{'/…' if has_more else ''}")


def _bad_address(rule: str) -> Invalid:
    return Invalid(f"A callback's address {rule}. For example: https://example.com/askrelay", Cause.BAD_CALLBACK)


def new_secret() -> str:
    return _SECRET_PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()


def signed_headers(secret: str, message_id: str, sent_at: int, body: bytes) -> dict[str, str]:
    """Returns the headers that Standard Webhooks asks for. `sent_at` is in seconds."""
    key = base64.b64decode(secret.removeprefix(_SECRET_PREFIX))
    signature = hmac.digest(key, f"{message_id}.{sent_at}.".encode() + body, "sha256")
    return {
        "webhook-id": message_id,
        "webhook-timestamp": str(sent_at),
        "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
    }


@dataclass(frozen=True, slots=True)
class Try:
    """How one post went: the receiver's status, or else why there is none."""

    status: int | None = None
    fault: views.CallbackFault | None = None
    retry_after_seconds: float = 0

    def result(self, waited_ms: int) -> views.CallbackResult:
        """No status is final: a 401 or a 404 is as often a receiver that is half set up."""
        if self.status and 200 <= self.status < 300:
            return "delivered"
        return "retrying" if waited_ms < GIVE_UP_MS else "failed"

    @property
    def pause_ms(self) -> int | None:
        """For how long the receiver has asked to be sent nothing, within reason."""
        seconds = min(self.retry_after_seconds, _LONGEST_RETRY_AFTER_SECONDS)
        return round(seconds * 1000) if seconds > 0 else None


def back_off_ms(earlier_tries: int) -> int:
    """Returns an ending's wait for its next try: 1 s, doubling with each one that fails."""
    return 1000 * min(1 << min(earlier_tries, 16), _LONGEST_BACK_OFF_SECONDS)
