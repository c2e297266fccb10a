#!lua flags=allow-oom
-- uses: recipients questions devices
-- Claims the devices that are owed a push now, each with what its one next push covers. A claim that is
-- not finished lapses, and another worker takes the device. Also returns the milliseconds until more is due.
-- Arguments: claim (random), lease

local BATCH, MOST_ITEMS = 50, 1000
-- More than this at once, or in a minute, is a flood. It gets one push, and then a pause.
local AT_ONCE, PER_MINUTE, FLOOD_PAUSE = 5, 10, 30 * SECOND

-- The time until which an item is worth pushing, or false if it no longer is.
local function owed_until(device, person, item)
  local kind, id = item:match('(%a+):(.*)')
  if kind == 'test' then return now + 5 * MINUTE end
  local recipients, status, expires_at, created_at, has_it =
    unpack(call('HMGET', key(kind, id), 'recipients', 'status', 'expiresAt', 'createdAt', reached(device)))
  if has_it or not (recipients and may_answer(person, recipients)) then return false end
  local ends_at = kind == 'notice' and created_at + DAY or (status == 'pending' and tonumber(expires_at))
  return ends_at and ends_at > now and ends_at
end

local function pending_count(person)
  local count = call('ZCARD', key('pending', person))
  for _, group in ipairs(call('SMEMBERS', key('groups', person))) do
    count = count + call('ZCARD', key('pending', group))
  end
  return count
end

local function subject_row(item)
  local kind, id = item:match('(%a+):(.*)')
  if kind == 'question' then return row(id) end
  return kind == 'notice' and call('HMGET', key('notice', id), unpack(NOTICE_FIELDS))
end

local function claim(id)
  local device, queue = key('device', id), key('push', id)
  local person, subscription, hide_text, failures, paused_until =
    unpack(call('HMGET', device, 'person', 'subscription', 'hideText', 'failures', 'pausedUntil'))
  if not subscription then return unsubscribe(id) end

  local items, ends_at = {}, {}
  for _, item in ipairs(call('ZRANGE', queue, 0, MOST_ITEMS - 1)) do
    ends_at[item] = owed_until(id, person, item)
    if ends_at[item] then items[#items + 1] = item else call('ZREM', queue, item) end
  end
  local first_at = call('ZRANGE', queue, 0, 0, 'WITHSCORES')[2]
  if not first_at then
    call('ZREM', key('push'), id)
    -- Or this outage would set the back-off for the next one.
    call('HDEL', device, 'failures')
    return nil
  end
  local due_at = math.max(first_at, paused_until or 0)
  if #items == 0 or due_at > now then
    call('ZADD', key('push'), int(due_at), id)
    return nil
  end

  local flood = #items > AT_ONCE or tonumber(call('GET', key('push', id, 'rate')) or 0) >= PER_MINUTE
  if not flood then items = {items[1]} end
  local time_left = 0
  for _, item in ipairs(items) do time_left = math.max(time_left, ends_at[item] - now) end
  call('ZADD', key('push'), int(now + args.lease), id)
  call('HSET', device, 'claim', args.claim)
  return {id, subscription, hide_text, failures, items, #items == 1 and subject_row(items[1]),
    pending_count(person), flood and FLOOD_PAUSE or 0, time_left}
end

local claimed = {}
for _, id in ipairs(call('ZRANGE', key('push'), '-inf', int(now), 'BYSCORE', 'LIMIT', 0, BATCH)) do
  claimed[#claimed + 1] = claim(id)
end
local next_at = call('ZRANGE', key('push'), 0, 0, 'WITHSCORES')[2]
return {'ok', claimed, next_at and math.max(next_at - now, 0) or DAY}
