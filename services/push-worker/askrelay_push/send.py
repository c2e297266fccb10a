"""One push, encrypted by pywebpush and sent on a pooled connection.

`pywebpush.webpush()` itself reuses one origin's claims for the next, has no timeout, and puts the
secret endpoint in its errors.
"""

from collections.abc import Sequence

import aiohttp
from pywebpush import WebPusher
from yarl import URL

from askrelay_core.errors import Invalid
from askrelay_core.push.subscription import allowed_origin
from askrelay_core.store.pushes import OwedPush
from askrelay_push.payload import payload
from askrelay_push.replies import Verdict, judge
from askrelay_push.vapid import Signer

# Two of these fit in a claim (CLAIM_SECONDS), so no second worker starts while the first still sends.
_TIMEOUT_SECONDS = 8
_CONNECTIONS_PER_SERVICE = 100


def new_http_session() -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        # With a limit for each host and none overall, a slow service takes nothing from the others.
        connector=aiohttp.TCPConnector(limit=0, limit_per_host=_CONNECTIONS_PER_SERVICE),
        timeout=aiohttp.ClientTimeout(total=_TIMEOUT_SECONDS),
        cookie_jar=aiohttp.DummyCookieJar(),
        trust_env=True,
    )


async def send(http: aiohttp.ClientSession, signer: Signer, push: OwedPush, more_services: Sequence[str]) -> Verdict:
    subscription = push.subscription
    try:
        # Again, since the list may have changed since the device subscribed.
        origin = allowed_origin(subscription.endpoint, more_services)
    except Invalid:
        return Verdict("refused", None)
    pusher = WebPusher({"endpoint": origin, "keys": {"p256dh": subscription.p256dh, "auth": subscription.auth}})
    headers = {
        "Authorization": signer.authorization(origin),
        "Content-Encoding": "aes128gcm",
        "TTL": str(max(1, push.time_left_ms // 1000)),
        "Urgency": "high",
    }

    async def post(*, hide_text: bool) -> Verdict:
        body = pusher.encode(payload(push, hide_text=hide_text))["body"]
        try:
            url = URL(subscription.endpoint, encoded=True)
            async with http.post(url, data=body, headers=headers, allow_redirects=False) as reply:
                return judge(reply.status, reply.headers.get("Retry-After"), push.failures)
        except (aiohttp.ClientError, TimeoutError):
            return judge(None, None, push.failures)

    verdict = await post(hide_text=push.hide_text)
    return await post(hide_text=True) if verdict.status == 413 and not push.hide_text else verdict
