"""The longest that Redis is kept from everyone else, during the work that touches most of a large store."""

import io
import tempfile
import time
import uuid
from contextlib import asynccontextmanager
from pathlib import Path

from askrelay_core.backup import read_backup, write_backup
from harness.processes import RedisServer
from harness.tenants import DAY, Tenants
from servers import RAISED_LIMITS
from slow_log import longest, slow_scripts
from texts import answer_to, words

_LIMIT_MS = 100
_COPIES_AT_ONCE = 1000

# Copies a question, with its entries in the audit trail and in the indexes, as the first release would have stored it.
_COPY = """
local original, pending = ARGV[1], ARGV[2] == 'pending'
local function key(...) return 'askrelay:' .. table.concat({...}, ':') end
local fields = redis.call('HGETALL', key('question', original))
local token, recipients, created_at, expires_at, settled_at =
  unpack(redis.call('HMGET', key('question', original), 'token', 'recipients', 'createdAt', 'expiresAt', 'settledAt'))
local entries = redis.call('XREVRANGE', key('audit'), '+', '-', 'COUNT', pending and 1 or 2)
for i = 3, #ARGV do
  local id, order = ARGV[i], redis.call('HINCRBY', key('meta'), 'order', 1)
  redis.call('HSET', key('question', id), unpack(fields))
  redis.call('HSET', key('question', id), 'id', id, 'order', order)
  redis.call('ZADD', key(pending and 'pending' or 'settled', cjson.decode(recipients)[1]), order, id)
  redis.call('ZADD', key(pending and 'asked' or 'ended'), settled_at or created_at, id)
  if pending then
    redis.call('ZADD', key('deadlines'), expires_at, id)
    redis.call('SADD', key('token', token, 'pending'), id)
  end
  for e = #entries, 1, -1 do
    local entry = entries[e][2]
    for f = 1, #entry, 2 do if entry[f] == 'id' then entry[f + 1] = id end end
    redis.call('XADD', key('audit'), '*', unpack(entry))
  end
end
"""


async def long_scripts(run):
    """The longest script, by Redis's SLOWLOG, with 100,000 ended and 10,000 pending questions. It runs once.

    All are one token's, and the pending ones are one person's. There is no object store, so the audit trail is in Redis
    too. The store is filled by copying one question of each sort, and has no count of tokens' bytes at first, as after
    an upgrade. Each step includes the sweeps that follow it. Last, 200 questions of 600 KB expire at once, and are
    backed up and restored, and as many are cancelled by a revoke. SLOWLOG reads the wall clock, so a busy machine adds
    to these times. A median is of the scripts that took over 0.2 ms.
    """
    ended, pending, large = run.scaled(100_000), run.scaled(10_000), run.scaled(200)
    with tempfile.TemporaryDirectory() as folder:
        server = await RedisServer(Path(folder), "--slowlog-log-slower-than", 200, "--slowlog-max-len", 10**6).start()
        try:
            async with Tenants(server.url, **RAISED_LIMITS) as tenants:
                await _fill(tenants, ended, pending)
                await _administer(run, tenants, ended, pending)
                await _end_large_questions(run, tenants, large)
        finally:
            server.kill()


async def _fill(tenants, ended, pending):
    def copy(original, status, count):
        for done in range(1, count, _COPIES_AT_ONCE):
            ids = [str(uuid.uuid4()) for _ in range(min(_COPIES_AT_ONCE, count - done))]
            tenants.redis.eval(_COPY, 0, original, status, *ids)

    agent, question = await tenants.agent("noisy"), words(0)
    await tenants.store.people.add("Ana")
    await tenants.answer(answered := await tenants.ask(agent, question=question), answer_to(question))
    copy(answered, "answered", ended)
    copy(await tenants.ask(agent, question=question, to="Ana"), "pending", pending)


async def _administer(run, tenants, ended, pending):
    store, backup = tenants.store, io.BytesIO()
    async with _step(run, tenants, "the first count of tokens' bytes"):
        await store.tokens.count_usage()
    async with _step(run, tenants, "a backup"):
        await write_backup(store.snapshots.records(), 1, backup)
    async with _step(run, tenants, "the removal of a person"):
        await store.people.remove("Ana")
    assert tenants.redis.zcard(tenants.key("pending", "owner")) == pending
    async with _step(run, tenants, "a revoke"):
        assert (await store.tokens.revoke("noisy")).pending == pending
    async with _step(run, tenants, "a restore"):
        backup.seek(0)
        await store.restoring.restore(read_backup(backup), replace=True)
    assert tenants.pending() == pending
    async with _step(run, tenants, "a purge"):
        assert await store.purging.run(await store.purging.plan("noisy")) == ended
    assert not tenants.redis.exists(tenants.key("ended"))


async def _end_large_questions(run, tenants, count):
    agent, pending_before = await tenants.agent("large"), tenants.pending()

    async def ask_all():
        return [await tenants.ask(agent, "漢" * 200_000) for _ in range(count)]

    for question_id in await ask_all():
        tenants.raw_store.age(question_id, 2 * DAY)
    async with _step(run, tenants, "the expiry of large questions"):
        await tenants.sweep_all()
    assert tenants.pending() == pending_before
    backup = io.BytesIO()
    async with _step(run, tenants, "a backup of large questions"):
        await write_backup(tenants.store.snapshots.records(), 1, backup)
    async with _step(run, tenants, "a restore of large questions"):
        backup.seek(0)
        await tenants.store.restoring.restore(read_backup(backup), replace=True)
    await ask_all()
    async with _step(run, tenants, "a revoke of large questions"):
        assert (await tenants.store.tokens.revoke("large")).pending == count


@asynccontextmanager
async def _step(run, tenants, name):
    tenants.redis.slowlog_reset()
    began = time.perf_counter()
    yield
    await tenants.sweep_all()
    run.figure(f"time for {name}", time.perf_counter() - began, "s")
    scripts = slow_scripts(tenants.store, tenants.raw_store.url) or [(0.0, "none")]
    run.notes.append(f"the longest in {name}: {longest(scripts)}")
    run.figure(f"median script in {name}", scripts[len(scripts) // 2][0], "ms")
    run.target(f"longest script in {name}", scripts[-1][0], _LIMIT_MS, "ms")
