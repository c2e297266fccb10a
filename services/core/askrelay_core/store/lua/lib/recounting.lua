-- uses: budget token_lists trail_usage usage
-- Keeps the count of tokens' bytes true when a restore, or an askrelay that keeps no count, has changed the store.
-- It mends the tokens' lists of questions on the way.
--
-- A recount visits every record and then every entry of the ledger, over many runs. `usage:progress` has its place:
--   step, cursor    which of RECOUNT_STEPS it is scanning, and how far it has got. Absent between recounts
--   epoch, foreign  the store's epoch, and the number of changes by an older askrelay, when it last started
--   startedAt, notBefore
--   counted         set once the count has been up to date, and removed when the trail is counted from its start again

local RECOUNT_STEPS = {{'asked', 'question'}, {'ended', 'question'}, {'notices', 'notice'}, {'ledger'}}

local function relist(id)
  local token, status, order = unpack(call('HMGET', key('question', id), 'token', 'status', 'order'))
  if token and order then list_for_token(token, id, status == 'pending', order) end
end

local function forget(id)
  local token = ledger_entry(id)
  if token then unlist_for_token(token, id) end
  uncount(id)
end

-- Returns the next cursor.
local function recount_some(index, kind, cursor)
  local reply = kind and call('ZSCAN', key(index), cursor, 'COUNT', 50)
    or call('HSCAN', key('usage', 'ledger'), cursor, 'COUNT', 50)
  for i = 1, #reply[2], 2 do
    local id = reply[2][i]
    if kind then
      local bytes = recount(kind, id)
      if kind == 'question' then relist(id) end
      spend(kind == 'notice' and bytes)
    else
      if call('EXISTS', key('question', id), key('notice', id)) == 0 then forget(id) end
      spend_on_read()
    end
  end
  return reply[1]
end

local function ledger_has_every_record()
  local records = call('ZCARD', key('asked')) + call('ZCARD', key('ended')) + call('ZCARD', key('notices'))
  return call('HLEN', key('usage', 'ledger')) == records
end

-- Starts a recount if one is needed, and takes it further. Returns whether none is under way.
local function count_records(at_once)
  local progress = key('usage', 'progress')
  local state = as_table(call('HGETALL', progress))
  local epoch, order = unpack(call('HMGET', key('meta'), 'epoch', 'order'))
  -- Each ask, ending and notice takes the next `order`, and an older askrelay does not also count it in `ownOrders`.
  local foreign = int((order or 0) - (call('HGET', key('usage'), 'ownOrders') or 0))
  local is_restored = epoch ~= state.epoch
  if is_restored then forget_trail_usage() end
  if is_restored or (not state.step and (at_once or now >= tonumber(state.notBefore))
    and (foreign ~= state.foreign or not ledger_has_every_record())) then
    state.step, state.cursor, state.startedAt = 1, '0', now
    call('HSET', progress, 'epoch', epoch, 'foreign', foreign, 'startedAt', int(now))
  end
  if not state.step then return true end

  local step, cursor = tonumber(state.step), state.cursor
  while RECOUNT_STEPS[step] and has_budget() do
    cursor = recount_some(RECOUNT_STEPS[step][1], RECOUNT_STEPS[step][2], cursor)
    if cursor == '0' then step = step + 1 end
  end
  if RECOUNT_STEPS[step] then
    call('HSET', progress, 'step', step, 'cursor', cursor)
    return false
  end
  call('HDEL', progress, 'step', 'cursor')
  -- While an older replica is at work there is always a reason to recount. That may take a tenth of the time.
  call('HSET', progress, 'notBefore', int(now + math.min(9 * (now - state.startedAt), 10 * MINUTE)))
  return true
end

-- Returns whether the count is up to date. If it is not, the budget is spent, and another run takes it further.
local function count_usage(at_once)
  local has_records = count_records(at_once)
  local is_done = count_trail() and has_records
  if is_done then call('HSETNX', key('usage', 'progress'), 'counted', 1) end
  return is_done
end
