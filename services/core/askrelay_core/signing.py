"""Signs the values that a client carries for us, so that any replica can trust them. They are not encrypted."""

import base64
import hmac
import json
from functools import lru_cache
from typing import Any

_to_json = json.JSONEncoder(separators=(",", ":")).encode


def sign(key: str, bound_to: str, fields: list[Any]) -> str:
    """Returns the fields with a signature. `bound_to` is signed but not included, so `verify` needs it too."""
    payload = _base64(_to_json(fields).encode())
    return f"{payload}.{_signature(key, bound_to, payload)}"


def verify(key: str, bound_to: str, signed: str) -> list[Any] | None:
    """Returns the fields that `sign` was given, or None if the signature is wrong."""
    payload, _, signature = signed.partition(".")
    if not hmac.compare_digest(signature.encode(), _signature(key, bound_to, payload).encode()):
        return None
    fields: list[Any] = json.loads(base64.urlsafe_b64decode(payload + "==").decode())
    return fields


def _signature(key: str, bound_to: str, payload: str) -> str:
    mac = _keyed(key).copy()
    mac.update(f"{bound_to}\n{payload}".encode())
    return _base64(mac.digest()[:18])


@lru_cache(4)
def _keyed(key: str) -> hmac.HMAC:
    """Setting up the key takes longer than signing a short text with it."""
    return hmac.new(key.encode(), digestmod="sha256")


def _base64(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")
