-- A token's callback, and when its receiver may be sent the next ending.
--
-- `callback:ID` has the token's id. It outlives a revoked token until its queue is empty. Its fields:
--   name, nameKey          the token's
--   url, secret, label     the label is as much of the address as may be shown
--   last                   the last try's result, as JSON
--   failures, newFailures  how many tries in a row have failed, and how many of those were an ending's first
--   failedAt, hurriedAt    when the last of them failed, and when the retries were last brought forward
--   notBefore              from the receiver's Retry-After

local MOST_IN_FLIGHT, FAILURES_WHEN_DOWN, LONGEST_PAUSE = 8, 3, 30 * SECOND
-- A score in the queue above this is the time of a retry.
local FIRST_TIME = 1e12

-- Returns the id of the token of this name, or else of a revoked one whose callback is still at work.
local function callback_owner(name_key)
  local id = call('HGET', key('tokens'), name_key)
  if id then return id end
  for _, token in ipairs(call('ZRANGE', key('callbacks'), 0, -1)) do
    if call('HGET', key('callback', token), 'nameKey') == name_key then return token end
  end
end

-- Returns the first question of the queue, and when it may be sent. That is math.huge while too many are in flight.
-- A receiver that seems down is sent one at a time, with a pause after each. Failing retries never hold up a new
-- ending, since the receiver may be refusing only those.
local function next_callback(token)
  local id, score = unpack(call('ZRANGE', key('callback', token, 'queue'), 0, 0, 'WITHSCORES'))
  if not id then return nil, math.huge end
  local counter = tonumber(score) > FIRST_TIME and 'failures' or 'newFailures'
  local failures, failed_at, not_before = unpack(call('HMGET', key('callback', token), counter, 'failedAt', 'notBefore'))
  local excess = (failures or 0) - FAILURES_WHEN_DOWN
  if call('ZCARD', key('callback', token, 'sending')) >= (excess < 0 and MOST_IN_FLIGHT or 1) then
    return id, math.huge
  end
  local paused_until = excess < 0 and 0 or failed_at + math.min(2 ^ excess * SECOND, LONGEST_PAUSE)
  return id, math.max(tonumber(score), paused_until, tonumber(not_before or 0))
end

local function delete_callback(token)
  call('UNLINK', key('callback', token), key('callback', token, 'failed'))
  call('ZREM', key('callbacks'), token)
end

-- Sets when a worker next looks at a callback, and returns whether anything waits for it.
local function schedule_callback(token)
  local id, at = next_callback(token)
  local lapses_at = call('ZRANGE', key('callback', token, 'sending'), 0, 0, 'WITHSCORES')[2]
  -- A revoked token may still have questions that are about to be cancelled.
  if not (id or lapses_at or exists(key('token', token)) or exists(key('token', token, 'pending'))) then
    delete_callback(token)
    return false
  end
  at = math.min(at, tonumber(lapses_at or now + HOUR))
  call('ZADD', key('callbacks'), int(math.max(at, now)), token)
  return id ~= nil
end

-- Takes back the claims that lapse by the time `by`.
local function take_back_claims(token, by)
  local sending = key('callback', token, 'sending')
  for _, id in ipairs(call('ZRANGE', sending, '-inf', int(by), 'BYSCORE')) do
    call('ZREM', sending, id)
    local tries = tonumber(call('HGET', key('question', id), 'callbackTries') or 0)
    call('ZADD', key('callback', token, 'queue'), tries > 0 and int(now) or 0, id)
  end
end

-- Makes the retries due at once. Beyond the first thousand, each comes at its own time.
local function hurry_retries(token)
  local queue = key('callback', token, 'queue')
  for _, id in ipairs(call('ZRANGE', queue, '(' .. int(now), '+inf', 'BYSCORE', 'LIMIT', 0, 1000)) do
    call('ZADD', queue, int(now), id)
  end
end

-- Has everything that waits sent at once, whatever the receiver has done so far.
local function restart_callback(token)
  call('HDEL', key('callback', token), 'failures', 'newFailures', 'failedAt', 'notBefore')
  hurry_retries(token)
  call('ZADD', key('callbacks'), int(now), token)
end
