#!lua flags=allow-oom
-- uses: budget callback_queue recipients questions destinations push_due
-- Leases the destinations that are due, and returns the facts that push/policy.py decides on. If the worker does not
-- finish in time, the lease runs out and another worker takes the destination.

-- The worker's VAPID key came from this store, so it must read it again if the store has been replaced or has lost it.
local epoch, announced = unpack(call('HMGET', key('meta'), 'epoch', 'vapidInUse'))
if epoch ~= args.epoch or not announced then return Result{must_reload = true, epoch = epoch} end

local BATCH, MOST_ITEMS = 50, 1000

-- Returns the facts about a queued item, or false if it has ended, has moved to somebody else or has been seen there.
local function read_item(destination, owner, item, due_at)
  local kind, id = item:match('(%a+):(.*)')
  local was_held = tonumber(due_at) == destination.held_until
  if kind == 'test' then
    return ItemRow{kind = kind, id = id, created_at = 0, expires_at = 0, priority = 'normal', received_at = 0, due_at = 0}
  end
  local since, is_reminder = push_due_since(key(item), owner.key, destination.id, owner.kind == 'group')
  if not since then return false end
  local status, expires_at, created_at, priority, reached_at =
    unpack(call('HMGET', key(item), 'status', 'expiresAt', 'createdAt', 'priority', reached(destination.id)))
  if kind == 'question' and (status ~= 'pending' or tonumber(expires_at) <= now) then return false end
  -- A push that waited until after the reminder is still the first that this destination hears of the question.
  local is_first = not reached_at and (was_held or destination.after > 0)
  return ItemRow{
    kind = kind, id = id, created_at = created_at, expires_at = expires_at or 0, priority = priority or 'normal',
    is_reminder = is_reminder and not is_first, received_at = is_reminder and received_at(key(item), owner.key) or since,
    due_at = due_at, was_held = was_held,
  }
end

local function pending_count(person)
  local lists, count = {key('pending', person)}, 0
  for _, group in ipairs(call('SMEMBERS', key('groups', person))) do lists[#lists + 1] = key('pending', group) end
  for _, list in ipairs(lists) do count = count + call('ZCARD', list) end
  -- An escalated question can be in two lists. A large number may count it twice, since no badge would show that.
  return (#lists == 1 or count > MOST_ITEMS) and count or #call('ZUNION', #lists, unpack(lists))
end

local function subject_row(item)
  local kind, id = item:match('(%a+):(.*)')
  if kind == 'question' then return question_row(id) end
  return kind == 'notice' and call('HMGET', key('notice', id), unpack(NOTICE_FIELDS))
end

local function claim(destination)
  local person, address, hide_text, failures, after, held_until =
    unpack(call('HMGET', destination.record, 'person', 'subscription', 'hideText', 'failures', 'after', 'heldUntil'))
  local entry = address and entry_by_key(person)
  if not entry then return remove_destination(destination) end

  destination.after, destination.held_until = tonumber(after) or 0, tonumber(held_until)

  -- What has been postponed is not read, so a claim's cost does not grow through the night.
  local queued = call('ZRANGE', destination.queue, '-inf', int(now + args.look_ahead), 'BYSCORE', 'LIMIT', 0, MOST_ITEMS,
    'WITHSCORES')
  local items, first_item = {}, nil
  for i = 1, #queued, 2 do
    local item = queued[i]
    local facts = read_item(destination, entry, item, queued[i + 1])
    spend_on_read()
    if facts then
      items[#items + 1] = facts
      first_item = first_item or item
    else
      call('ZREM', destination.queue, item)
    end
  end
  if not first_item or next_due_at(destination) > now then
    reschedule(destination)
    return nil
  end

  call('ZADD', destination.due, int(now + args.lease), destination.id)
  call('HSET', destination.record, 'claim', args.claim)
  -- A summary shows no text, and neither does a destination that hides it, so they need no subject.
  -- A group's limit is higher, and with quiet hours only some of the items may be sent.
  local is_summary = #items > tonumber(args.summary_above) and entry.kind ~= 'group' and not entry.quiet
  local may_show_text = hide_text ~= '1' and not is_summary
  return ClaimRow{
    id = destination.id, channel = destination.channel, address = address, hide_text = hide_text == '1',
    failures = failures or 0, items = items, person_is_away = away_until(entry) ~= false,
    sent_this_minute = call('GET', key('push', destination.id, 'rate')) or 0, pending_count = pending_count(person),
    first_subject = may_show_text and subject_row(first_item), is_group = entry.kind == 'group',
    after = destination.after, quiet_hours = entry.quiet and entry.quiet.hours,
    notices_read_until = entry.noticesReadUntil or 0,
  }
end

local claims, wait = {}, DAY
for _, channel in ipairs(cjson.decode(args.channels)) do
  for _, id in ipairs(call('ZRANGE', due_index(channel), '-inf', int(now), 'BYSCORE', 'LIMIT', 0, BATCH)) do
    claims[#claims + 1] = claim(destination_of(channel, id))
    -- Checked afterwards, so that a flood on one channel leaves each of the others a claim. The rest stay due.
    if not has_budget() then break end
  end
  local next_at = call('ZRANGE', due_index(channel), 0, 0, 'WITHSCORES')[2]
  if next_at then wait = math.min(wait, math.max(next_at - now, 0)) end
end
return Result{claims = claims, now = int(now), wait = wait, callback_wait = callback_wait()}
