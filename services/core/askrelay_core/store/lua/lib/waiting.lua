-- uses: audit budget questions
-- Whether an agent is waiting for a question, and whether it has received the ending.

-- An agent counts as waiting for this long after its hold, so that two holds in a row show as one wait.
local GRACE = 10 * SECOND
local LEASE = GRACE + 5 * SECOND
-- A lease with more than this left is not renewed, which saves a write to disk.
local FRESH = LEASE - 3 * SECOND
-- A call's record is renewed with every third renewal of its lease, and so must last 10 s longer.
local CALL_LEASE = LEASE + 10 * SECOND

-- An agent's `key` still leads to its answered question for this long after the agent has received the answer.
local KEY_OUTLIVES_COLLECTION = 10 * MINUTE

local checked_tokens = {}

-- The waiters of a batch mostly share a token, so each is checked once in a script.
local function is_valid_once(token, secret)
  local credential = token .. (secret or '')
  if checked_tokens[credential] == nil then checked_tokens[credential] = token_is_valid(token, secret) end
  return checked_tokens[credential]
end

-- Says whether this token asked the question, and may still read it.
local function is_own_question(id, token, secret)
  local owner, status = unpack(call('HMGET', key('question', id), 'token', 'status'))
  if owner ~= token then return false end
  -- The held calls of a revoked or expired token may still learn that they were cancelled.
  if status == 'cancelled' or is_valid_once(token, secret) then return true end
  if token_has_expired(token) then cancel(id, TOKEN_EXPIRED, BY_SERVER) end
  return status_of(id) == 'cancelled'
end

-- Reads a question for one of a batch of waiters, and counts its bytes against the script's budget.
local function budgeted_row(id)
  local row, bytes = question_row(id), 0
  for _, field in ipairs(row) do bytes = bytes + #(field or '') end
  spend(bytes)
  return row
end

local function stop_waiting(id, since)
  call('ZREM', key('leases'), id)
  call('HSET', key('question', id), 'idleSince', int(since))
  emit('waiting', id)
end

local function renew_lease(id)
  local lease = call('ZSCORE', key('leases'), id)
  if lease and tonumber(lease) > now + FRESH then return end
  call('ZADD', key('leases'), int(now + LEASE), id)
  if call('HDEL', key('question', id), 'idleSince') == 1 then emit('waiting', id) end
end

-- Records that the agent has received the question's ending.
local function mark_collected(id)
  if call('HSETNX', key('question', id), 'collectedAt', int(now)) == 0 then return end
  stop_waiting(id, now)
  -- A long answer may now leave Redis (packing.lua).
  call('ZADD', key('packing'), 'XX', 'LT', int(now), 'question:' .. id)
end

-- Records which question a call is waiting for, so that a cancel of the call can find it. The record expires like a
-- lease: a host whose call died with its gateway cancels it much later, and that must not end the question.
local function record_call(id, call_id, held_until)
  local held_call = key('call', call_id)
  if call('PTTL', held_call) > CALL_LEASE - 3 * SECOND then return end
  call('HSET', held_call, 'question', id, 'heldUntil', int(held_until or now + MAX_TIMEOUT))
  call('PEXPIRE', held_call, CALL_LEASE)
end

-- Returns why the host has cancelled this call, if it has.
local function cancel_of(call_id) return call_id and call('HGET', key('call', call_id), 'cancelled') end

-- Checks whether a call should go on waiting, and renews its lease if so. Returns 'held' for that, or else 'ended',
-- 'call_cancelled', or 'released' if the call's session has ended. With no `held_until` it waits until the deadline.
local function check_hold(id, call_id, session, held_until)
  local cancel_reason = cancel_of(call_id)
  if cancel_reason then withdraw(id, cancel_reason, BY_AGENT) end
  local status = status_of(id)
  if cancel_reason then return 'call_cancelled' end
  if session and exists(key('session', session, 'ended')) then return 'released' end
  if status ~= 'pending' then return 'ended' end
  if call_id then record_call(id, call_id, held_until) end
  renew_lease(id)
  return 'held'
end
