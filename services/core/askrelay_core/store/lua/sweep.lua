#!lua flags=allow-oom
-- uses: audit budget cancelling changes erasing escalation files holders objects questions recounting revoking snapshot threads trail waiting
-- passes: gate
-- Does the work that has come due: deadlines, escalations, expired leases, questions that nobody can collect,
-- retention, and trimming the streams. Any replica may run it at any time.

if exists(key('restoring')) or call('HGET', key('meta'), 'epoch') ~= args.epoch then return Result{outcome = 'unprepared'} end

local BATCH, more = 200, false

local fault

-- Runs `work(id)`, and says whether it succeeded. One damaged record must not hold up the others, so the first failure
-- is only reported.
local function attempt(index, id, work)
  local has_worked, failure = pcall(work, id)
  if not has_worked then
    local cause = type(failure) == 'table' and failure.err or failure
    fault = fault or string.format('%s, at %s in %s', cause, id, key(index))
  end
  return has_worked
end

-- Works on one batch of the ids in an index whose time is `by` or earlier, while the budget lasts.
local function for_each_due(index, by, work)
  local ids = call('ZRANGE', key(index), '-inf', int(by), 'BYSCORE', 'LIMIT', 0, BATCH)
  for _, id in ipairs(ids) do
    if not has_budget() then break end
    spend_on_read()
    if attempt(index, id, work) and #ids == BATCH then more = true end
  end
end

for_each_due('deadlines', now, function(id)
  -- This expires the question. One that is gone, or whose ending failed half-way, is still in the indexes.
  if status_of(id) ~= 'pending' then
    call('ZREM', key('deadlines'), id)
    call('ZREM', key('asked'), id)
  end
end)

for_each_due('expiring', now, review_owned_token)

for _, job in ipairs(call('HRANDFIELD', key('cancelling'), 10)) do
  attempt('cancelling', job, continue_cancelling)
  spend()
end

for_each_due('away', now, function(person)
  call('ZREM', key('away'), person)
  queue_rerouting_with_groups(person)
  emit('resync', person)
end)

-- Only the caller knows time zones, so it works out these people's next window of quiet.
local due_windows = {}
for_each_due('quiet', now, function(person)
  local entry = entry_by_key(person)
  if entry and entry.quiet then
    due_windows[#due_windows + 1] = DueWindow{person = person, hours = entry.quiet.hours, now = int(now)}
    more = true
  else
    call('ZREM', key('quiet'), person)
  end
end)

-- Reroutes the pending questions of the recipients in `review`.
while has_budget() do
  local recipient, cursor = unpack(call('ZRANGE', key('review'), 0, 0, 'WITHSCORES'))
  if not recipient then break end
  local id, order = unpack(call('ZRANGE', key('pending', recipient), '(' .. cursor, '+inf', 'BYSCORE', 'LIMIT', 0, 1,
    'WITHSCORES'))
  if id then
    if attempt('review', id, reroute) then emit('push', id) end
    call('ZADD', key('review'), order, recipient)
  else
    call('ZREM', key('review'), recipient)
  end
  spend()
end

for_each_due('routing', now, function(id)
  reroute(id)
  spend()
end)

for_each_due('leases', now, function(id)
  local since = call('ZSCORE', key('leases'), id) - GRACE
  stop_waiting(id, since)
  schedule_unattended_cancel(id, since)
end)

-- A lapsed lease alone never ends a question: an outage or a laptop's sleep lapses them all. So sweeps must first
-- run for this long with no break, in which time every waiter that is still there takes a new lease.
local OBSERVATION, MAX_BREAK = 10 * SECOND, 4 * SECOND

local function has_observed_long_enough()
  local since = call('GET', key('vigil')) or int(now)
  call('SET', key('vigil'), since, 'PX', MAX_BREAK)
  return now - since >= OBSERVATION
end

if call('ZCOUNT', key('unattended'), '-inf', int(now)) > 0 and has_observed_long_enough() then
  for_each_due('unattended', now, function(id)
    call('ZREM', key('unattended'), id)
    local holder, patience = unpack(call('HMGET', key('question', id), 'holder', 'patience'))
    if patience and not call('ZSCORE', key('leases'), id) then
      if not holder or holder == BROKEN then
        cancel(id, args.agent_gone, BY_AGENT)
      elseif not is_connected(gateway_of(holder)) then
        cancel(id, args.gateway_gone, BY_SERVER)
      elseif status_of(id) == 'pending' then
        call('ZADD', key('unattended'), int(now + OBSERVATION), id)
      end
    end
  end)
end

for_each_due('ended', now - args.retention, function(id) erase('question', id) end)
for_each_due('notices', now - args.retention, function(id) erase('notice', id) end)
for_each_due('uploads', now, erase_file)
for_each_due('messages', now - args.retention, retire_message)
for_each_due('messages:handed', now, offer_again)

-- Only the approximate trim takes a limit, so it does most of the work. The exact trim removes the few that it leaves.
local audit_from = int(math.max(now - args.audit_retention, 0))
if call('XTRIM', key('audit'), 'MINID', '~', audit_from, 'LIMIT', 20000) < 10000 then
  call('XTRIM', key('audit'), 'MINID', audit_from)
else
  more = true
end

if exists(key('segments')) then
  if call('HGET', key('archive'), 'retention') ~= args.audit_retention then
    call('HSET', key('archive'), 'retention', args.audit_retention)
  end
  for _, name in ipairs(call('ZRANGE', key('segments'), '-', segment_bound(audit_from), 'BYLEX', 'LIMIT', 0, 200)) do
    call('ZREM', key('segments'), name)
    discard_object(name)
  end
end

more = clear_abandoned_stage() or more

-- XTRIM ignores consumer groups, so stop at the oldest entry that one of them still needs.
local events = key('events')
if exists(events) then
  local keep_from = now - 10 * MINUTE
  for _, info in ipairs(call('XINFO', 'GROUPS', events)) do
    local group = as_table(info)
    local unacknowledged = call('XPENDING', events, group.name)[2]
    local unread = call('XRANGE', events, '(' .. group['last-delivered-id'], '+', 'COUNT', 1)[1]
    local needed = unacknowledged or (unread and unread[1])
    local needed_at = needed and tonumber(needed:match('%d+')) or now
    if needed_at < now - DAY then
      -- The group's members will create it again, and so learn that they have missed entries.
      call('XGROUP', 'DESTROY', events, group.name)
    else
      keep_from = math.min(keep_from, needed_at)
    end
  end
  call('XTRIM', events, 'MINID', int(keep_from))
end

attempt('usage', 'the count', function() more = not count_usage() or more end)
more = more or not has_budget()

local next_deadline = call('ZRANGE', key('deadlines'), '(' .. int(now), '+inf', 'BYSCORE', 'LIMIT', 0, 1,
  'WITHSCORES')[2]
return Result{outcome = 'ok', due_windows = due_windows, fault = fault,
  wait_ms = more and 0 or (next_deadline and next_deadline - now or DAY)}
