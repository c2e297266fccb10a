-- The questions whose ending a token's callback has yet to get.
--
-- Such a question's hash has these fields, from which a restore makes the indexes again:
--   callback       'waiting', or 'failed' once its tries have run out
--   callbackTries  how many tries have failed
--   callbackSince  when an admin last had it sent again
-- In the queue, one that has not been tried has its `order` for a score, and so comes before every retry.

local function make_callback_due(token) call('ZADD', key('callbacks'), 'XX', 'LT', int(now), token) end

-- Queues an ending, if its token has a callback. Says whether it has.
local function queue_callback(token, id, order)
  if not exists(key('callback', token)) then return false end
  call('HSET', key('question', id), 'callback', 'waiting')
  call('ZADD', key('callback', token, 'queue'), order, id)
  make_callback_due(token)
  return true
end

local function unqueue_callback(token, id)
  call('ZREM', key('callback', token, 'queue'), id)
  call('ZREM', key('callback', token, 'sending'), id)
  call('SREM', key('callback', token, 'failed'), id)
  call('HDEL', key('question', id), 'callback', 'callbackTries', 'callbackSince')
end

local function count_callback(result) call('HINCRBY', key('totals'), 'callback:' .. result, 1) end

-- Retention and a purge promise that a question is gone, so its callback goes with it.
local function drop_callback_of(id)
  local token, state = unpack(call('HMGET', key('question', id), 'token', 'callback'))
  if state then unqueue_callback(token, id) end
  if state == 'waiting' then count_callback('erased') end
end

-- Returns the time until a worker must look at a callback, or nil if no token has one.
local function callback_wait()
  local at = call('ZRANGE', key('callbacks'), 0, 0, 'WITHSCORES')[2]
  return at and math.max(at - now, 0)
end
