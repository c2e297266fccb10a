"""Sends a push to a browser through its push service.

pywebpush only encrypts here. Its own `webpush()` reuses one origin's claims for the next, has no timeout, and puts the
secret endpoint in its errors.
"""

import json
from contextlib import suppress
from dataclasses import replace

import aiohttp
from pywebpush import WebPusher
from yarl import URL

from askrelay_core.errors import Invalid, SetupError
from askrelay_core.push.subject import default_subject
from askrelay_core.push.subscription import Subscription, allowed_origin
from askrelay_core.settings import Settings
from askrelay_core.store import Store
from askrelay_push.channel import Channel, Push, Verdict
from askrelay_push.notification import notification_for
from askrelay_push.retry_after import seconds_to_wait
from askrelay_push.vapid import Signer

_REASON_BYTES = 4096


class WebPush(Channel):
    _signer: Signer

    def __init__(self, store: Store, settings: Settings) -> None:
        if settings.vapid_public_key and not settings.vapid_private_key:
            raise SetupError("VAPID_PUBLIC_KEY is set, so the push worker needs VAPID_PRIVATE_KEY too.")
        super().__init__(store, settings)

    async def load(self) -> None:
        contact = self.settings.vapid_subject or default_subject(self.settings.public_url)
        self._signer = Signer(await self.store.destinations.announce_vapid_key(), contact)

    async def send(self, push: Push, http: aiohttp.ClientSession) -> Verdict:
        subscription = Subscription.from_address(push.destination.address)
        try:
            # The list of allowed services may have changed since the browser subscribed.
            origin = allowed_origin(subscription.endpoint, self.settings.push_origins)
        except Invalid:
            return Verdict("refused", reason="This push service is not in ASKRELAY_PUSH_ORIGINS.")
        pusher = WebPusher({"endpoint": origin, "keys": {"p256dh": subscription.p256dh, "auth": subscription.auth}})
        headers = {
            "Authorization": self._signer.authorization(origin),
            "Content-Encoding": "aes128gcm",
            "TTL": str(max(1, push.time_left_ms // 1000)),
            "Urgency": "high",
        }

        async def post(push: Push) -> Verdict:
            body = pusher.encode(payload(push, subscription))["body"]
            try:
                url = URL(subscription.endpoint, encoded=True)
                async with http.post(url, data=body, headers=headers, allow_redirects=False) as reply:
                    verdict = verdict_for(reply.status, reply.headers.get("Retry-After"))
                    return verdict if verdict.result == "delivered" else replace(verdict, reason=await _reason(reply))
            except (aiohttp.ClientError, TimeoutError):
                return Verdict("retrying")

        verdict = await post(push)
        if verdict.status == 413 and not push.destination.hide_text:
            # The service found the payload too large, so leave the text out.
            return await post(replace(push, subject=None))
        return verdict


def payload(push: Push, subscription: Subscription) -> bytes:
    """Build a message of under 2 KB. It is Declarative Web Push, which Safari shows even if the app's worker fails."""
    shown = notification_for(push, subscription.language)
    notification = {
        "title": shown.title,
        "body": shown.body,
        "lang": subscription.language,
        "tag": shown.id or shown.kind,
        "navigate": shown.link(subscription.app_origin),
        "data": {"kind": shown.kind, "id": shown.id, "actions": shown.actions},
    }
    message = {"web_push": 8030, "mutable": True, "app_badge": push.pending_count, "notification": notification}
    return json.dumps(message, ensure_ascii=False, separators=(",", ":")).encode()


def verdict_for(status: int, retry_after: str | None) -> Verdict:
    """Say what a push service's reply means for the push and for its subscription."""
    if status >= 500 or status in (406, 408, 429):
        return Verdict("retrying", status, seconds_to_wait(retry_after))
    if 200 <= status < 300:
        return Verdict("delivered", status)
    if status in (404, 410):
        return Verdict("gone", status)
    return Verdict("unauthorized" if status in (401, 403) else "refused", status)


async def _reason(reply: aiohttp.ClientResponse) -> str | None:
    """Read the start of a refusal. The status stands even if its body never comes."""
    body = b""
    with suppress(aiohttp.ClientError, TimeoutError):
        while len(body) < _REASON_BYTES and (more := await reply.content.read(_REASON_BYTES - len(body))):
            body += more
    # Microsoft's service explains in a header.
    return reply.headers.get("X-WNS-Error-Description") or reason_in(body.decode(errors="replace"))


def reason_in(body: str) -> str | None:
    """Find the reason in a refusal's body. Apple and Mozilla send JSON, and Google plain text."""
    try:
        fields = json.loads(body)
    except (ValueError, RecursionError):
        # A page of HTML comes from a proxy, and says no more than its status.
        return None if body.lstrip().startswith("<") else body
    match fields:
        case {"reason": str(reason)} | {"message": str(reason)} | {"error": str(reason) | {"message": str(reason)}}:
            return reason
    return None
