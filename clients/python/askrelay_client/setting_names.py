"""The name of every setting, so that a client can point out a misspelt one without the server's libraries.

`askrelay_core.settings` defines the settings, and a test holds this list to it.
"""

_PREFIX = "ASKRELAY_"
_WITH_PREFIX = """
    DATA_DIR REDIS_URL REDIS_PREFIX REDIS_MIN_REPLICAS FILES_URL STORE_MAX_MEMORY RETENTION_DAYS AUDIT_RETENTION_DAYS
    PUBLIC_URL TRUSTED_PROXIES METRICS_PORT PUSH_ORIGINS
    TELEGRAM_TOKEN TELEGRAM_API_URL SLACK_BOT_TOKEN SLACK_APP_TOKEN SLACK_API_URL
    HOLD_SECONDS DEFAULT_TIMEOUT MIN_TIMEOUT REMIND_BEFORE BOOTSTRAP_TOKEN
    MAX_PENDING_PER_TOKEN MAX_ASKS_PER_MINUTE MAX_BYTES_PER_TOKEN MAX_FILE_BYTES_PER_TOKEN MAX_WAITERS
    OIDC_ISSUER OIDC_CLIENT_ID OIDC_CLIENT_SECRET OIDC_ALLOW OIDC_GROUPS_CLAIM OIDC_GROUPS OIDC_ADMIN_GROUP OIDC_ONLY
    PERSONAL_TOKENS OAUTH
    URL TOKEN
"""
NAMES = (
    *(_PREFIX + name for name in _WITH_PREFIX.split()),
    *("PORT", "VAPID_PRIVATE_KEY", "VAPID_PUBLIC_KEY", "VAPID_SUBJECT"),
)


def warning_about(name: str) -> str | None:
    """Returns what to say about a name in the settings file, or None if it is a setting's."""
    if name.upper() in NAMES:
        return None
    from difflib import get_close_matches

    bare = {known.removeprefix(_PREFIX): known for known in NAMES}
    [nearest] = get_close_matches(name.upper().removeprefix(_PREFIX), bare, n=1, cutoff=0)
    return f"{name} is no setting, and is ignored. The nearest is {bare[nearest]}."
