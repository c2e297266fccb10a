"""Signs the values that a client carries for us, so that any replica can trust them. They are not encrypted."""

import base64
import hmac
import json
from typing import Any


def sign(key: str, bound_to: str, fields: list[Any]) -> str:
    """Returns the fields with a signature. `bound_to` is signed but not included, so `verify` needs it too."""
    payload = _base64(json.dumps(fields, separators=(",", ":")).encode())
    return f"{payload}.{_signature(key, bound_to, payload)}"


def verify(key: str, bound_to: str, signed: str) -> list[Any] | None:
    """Returns the fields that `sign` was given, or None if the signature is wrong."""
    payload, _, signature = signed.partition(".")
    if not hmac.compare_digest(signature.encode(), _signature(key, bound_to, payload).encode()):
        return None
    fields: list[Any] = json.loads(base64.urlsafe_b64decode(payload + "=="))
    return fields


def _signature(key: str, bound_to: str, payload: str) -> str:
    return _base64(hmac.digest(key.encode(), f"{bound_to}\n{payload}".encode(), "sha256")[:18])


def _base64(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")
