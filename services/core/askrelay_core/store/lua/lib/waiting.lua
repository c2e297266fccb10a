-- Who is waiting for a question, and whether its ending has been received.

-- An agent counts as waiting for this long after its hold, so that two holds read as one wait.
local GRACE = 10 * SECOND
local LEASE = GRACE + 5 * SECOND

local function belongs(id, token)
  local owner, status = unpack(call('HMGET', key('question', id), 'token', 'status'))
  -- A revoked token's held calls may still learn that they were cancelled.
  return owner == token and (status == 'cancelled' or exists(key('token', token)))
end

local function stop_waiting(id, since)
  call('ZREM', key('leases'), id)
  call('HSET', key('question', id), 'idleSince', int(since))
  emit('waiting', id)
end

local function renew_lease(id)
  local lease = call('ZSCORE', key('leases'), id)
  -- A fresh lease is left alone, which saves a write to disk.
  if lease and tonumber(lease) > now + LEASE - 3 * SECOND then return end
  call('ZADD', key('leases'), int(now + LEASE), id)
  if call('HDEL', key('question', id), 'idleSince') == 1 then emit('waiting', id) end
end

local function collect(id)
  if call('HSETNX', key('question', id), 'collectedAt', int(now)) == 1 then stop_waiting(id, now) end
end

-- One look by a waiter: 'released' if its call was called off, 'ended', or 'held'.
local function look(id, call_ref, session)
  local status = status_of(id)
  if (call_ref and call('HGET', key('call', call_ref), 'cancelled'))
      or (session and exists(key('session', session, 'ended'))) then
    return 'released'
  end
  if status ~= 'pending' then
    collect(id)
    if call_ref then call('PEXPIRE', key('call', call_ref), MINUTE) end
    return 'ended'
  end
  renew_lease(id)
  return 'held'
end

-- Ties a call to its question, for a cancel to find. Arguments: call?, held_until? (none: the deadline)
local function record_call(id)
  if not args.call then return end
  local held_call = key('call', args.call)
  local overtaken_by = call('HGET', held_call, 'cancelled')
  if overtaken_by then return withdraw(id, overtaken_by) end
  -- Not the deadline as it stands, which a person may extend.
  local latest = field(id, 'createdAt') + MAX_TIMEOUT
  local held_until = math.min(args.held_until or latest, latest)
  call('HSET', held_call, 'question', id, 'heldUntil', int(held_until))
  call('PEXPIREAT', held_call, int(math.max(held_until, now) + MINUTE))
end
