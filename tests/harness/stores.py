"""Direct access to the store's keys, to move time on and to find keys that are unregistered or leaked."""

from contextlib import suppress
from functools import cache
from pathlib import Path

import redis

from askrelay_core.errors import NotFound
from askrelay_core.identity import LOCAL_TOKEN, Device
from askrelay_core.settings import Settings
from askrelay_core.store import Store
from askrelay_core.store.keys import KEYS
from askrelay_core.store.scripts.archive import void_stamps

_TIMES = ("createdAt", "expiresAt", "settledAt", "collectedAt", "idleSince", "stepAt")


# Most tests open a store twice. Reading the settings and assembling the scripts each time would outweigh a short test.
_read_settings = cache(Settings)
_scripts_by_names = {}


def open_store(url, **settings):
    store = Store(url, _read_settings(data_dir=Path(), **settings))
    store._connection._scripts = _scripts_by_names.setdefault(store._connection.names, {})
    return store


def check_keys_if_reachable(url):
    """Checks the keys of a store that a test owns, unless the test has left it stopped, frozen or locked."""
    with suppress(redis.RedisError):
        RawStore(url, socket_timeout=1, retry=None).check_keys()


class RawStore:
    def __init__(self, url, prefix="askrelay", files_url="", **options):
        self.url, self.prefix, self.files_url = url, prefix, files_url
        self.redis = redis.Redis.from_url(url, decode_responses=True, **options)

    def store(self, **settings):
        return open_store(self.url, redis_prefix=self.prefix, **{"files_url": self.files_url} | settings)

    def key(self, *parts):
        return ":".join([self.prefix, *parts])

    def age(self, question_id, seconds):
        """Moves all of a question's times this far into the past."""
        key, ms = self.key("question", question_id), round(seconds * 1000)
        with self.redis.pipeline() as changes:
            for field, value in zip(_TIMES, self.redis.hmget(key, _TIMES), strict=True):
                if value:
                    changes.hincrby(key, field, -ms)
            for index in ("asked", "deadlines", "ended", "leases", "routing", "unattended"):
                changes.zadd(self.key(index), {question_id: -ms}, xx=True, incr=True)
            changes.execute()

    async def sweep(self):
        async with self.store() as store:
            await store.prepare()
            await store.sweep()

    async def sweep_past_observation(self):
        """Sweeps as if sweeps had run for a minute with no break, so that unattended questions may end."""
        self.redis.set(self.key("vigil"), (self.redis.time()[0] - 60) * 1000, px=4000)
        await self.sweep()
        self.redis.delete(self.key("vigil"))

    async def _remove_all_but_the_owner(self, store):
        roster = await store.people.roster()
        for name in [*(record.person.name for record in roster.people), *roster.groups]:
            if name != "owner":
                await store.people.remove(name)
        for record in await store.people.all():
            await store.people.set_away(Device("tests", "Tests", record.person), None)
            await store.quiet_hours.set(Device("tests", "Tests", record.person), None)

    async def _revoke_all_but_the_local_token(self, store):
        # A revoked token's callback stays for as long as it has endings to send.
        for record in await store.callbacks.all():
            with suppress(NotFound):
                await store.callbacks.remove(record.token.name)
        for record in await store.tokens.all():
            if record.token.name != LOCAL_TOKEN:
                with suppress(NotFound):
                    await store.tokens.revoke(record.token.name)

    def check_keys(self):
        """Fails if a key is not in store/keys.py with its type. Returns each key with its entry there."""
        names = [key.removeprefix(self.key("")) for key in self.redis.scan_iter(self.key("*"), count=1000)]
        with self.redis.pipeline(transaction=False) as reading:
            for name in names:
                reading.type(self.key(name))
            types = {name: kind for name, kind in zip(names, reading.execute(), strict=True) if kind != "none"}
        entries = {
            name: next((entry for entry in KEYS if entry.type == kind and entry.matches(name)), None)
            for name, kind in types.items()
        }
        unregistered = {name: types[name] for name, entry in entries.items() if entry is None}
        assert not unregistered, f"Add these to store/keys.py: {unregistered}"
        return entries

    async def clear(self):
        """Leaves only the owner and the token `local`, lets all else expire, and fails if a key never will."""
        self.check_keys()
        for question_id in self.redis.zrange(self.key("deadlines"), 0, -1):
            self.age(question_id, 8 * 86_400)
        for file_id in self.redis.zrange(self.key("uploads"), 0, -1):
            self.redis.zadd(self.key("uploads"), {file_id: 0})
        for counter in self.redis.keys(self.key("guesses*")):
            self.redis.delete(counter)
        async with self.store(retention_days=1e-12, audit_retention_days=1e-12) as store:
            await store.prepare()
            await self._remove_all_but_the_owner(store)
            await self._revoke_all_but_the_local_token(store)
            while await store.sweep() == 0 or self.redis.exists(*map(self.key, ("ended", "notices", "messages"))):
                pass
            # The server's archiver may be half-way through this test's trail, which must not reach the next test.
            await void_stamps(store._connection)
            await store.sweep()
        # Those sweeps recorded their retention, by which the next test's export would skip its whole trail.
        self.redis.hdel(self.key("archive"), "retention")
        lasting = [name for name, entry in self.check_keys().items() if not entry.permanent]
        leaked = [name for name in lasting if self.redis.ttl(self.key(name)) == -1]
        assert not leaked, f"These keys would never expire: {leaked}"
        # Devices and agents would pile up until they expire, and make each later test's checks slower.
        if lasting:
            self.redis.delete(*map(self.key, lasting))
