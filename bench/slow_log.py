"""The scripts in Redis's SLOWLOG, by name."""

import redis

from askrelay_core.store.scripts.assembly import assemble
from askrelay_core.store.scripts.declare import SIGNATURES


def slow_scripts(store, url):
    """Empties the log. Returns the milliseconds and the name of each script that it had, the longest last."""
    # The log cuts arguments short, so they cannot be decoded.
    with redis.Redis.from_url(url) as client:
        logged = [entry for entry in client.slowlog_get(-1) if entry["command"].startswith(b"EVALSHA")]
        client.slowlog_reset()
    keys = store._connection.names
    names = {assemble(each, keys).sha.encode(): name for name, each in SIGNATURES.items()} if logged else {}
    return sorted((entry["duration"] / 1000, names.get(entry["command"].split()[1], "a script")) for entry in logged)


def longest(scripts):
    return ", ".join(f"{name} {ms:.0f} ms" for ms, name in scripts[:-4:-1])
