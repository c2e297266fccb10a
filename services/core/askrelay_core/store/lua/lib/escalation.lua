-- uses: approvers audit names questions recipients routing
-- What the sweep does to a pending question: drop removed recipients, take the next escalation step, and remind.
-- `rule` is nil unless the question needs several approvers (approvers.lua).

-- These are cached, because one sweep handles many questions of the same people.
local cached_admins, cached_available = nil, {[true] = {}, [false] = {}}

-- Says whether a person would be alerted to a question now. A window that has passed, as after a laptop's sleep, counts
-- as no quiet. If its renewal finds that it is night again, their questions are rerouted.
local function is_available(person, is_urgent)
  local quiet = person.quiet
  local is_quiet = quiet and quiet.endsAt and tonumber(quiet.startsAt) <= now and now < tonumber(quiet.endsAt)
  return not away_until(person) and (not is_quiet or (is_urgent and quiet.allowUrgent))
end

local function has_available_member(group, is_urgent)
  for _, member in ipairs(call('SMEMBERS', key('members', group))) do
    local person = entry_by_key(member)
    if person and is_available(person, is_urgent) then return true end
  end
  return false
end

local function is_anyone_available(entry, is_urgent)
  if entry.kind == 'person' then return is_available(entry, is_urgent) end
  local cached = cached_available[is_urgent]
  if cached[entry.key] == nil then cached[entry.key] = has_available_member(entry.key, is_urgent) end
  return cached[entry.key]
end

-- Adds the admins to `recipients`, or the token's list if the question must stay within that. Says whether any is new.
local function orphan(id, recipients, rule)
  cached_admins = cached_admins or admins()
  local added = {}
  for _, stand_in in ipairs(rule and #rule.allowed > 0 and still_listed(rule) or cached_admins) do
    if not position(recipients, stand_in) then added[#added + 1], recipients[#recipients + 1] = stand_in, stand_in end
  end
  if #added == 0 then return false end
  extend_route(id, 'orphaned', added)
  audit_move('orphaned', BY_SERVER, id, added)
  set_recipients(id, recipients, added)
  return true
end

-- Drops the recipients that were removed, and returns the rest. If nobody is left, the question is orphaned.
-- An empty group stays a recipient, so that its next member finds the question.
local function drop_removed(id, recipients, rule)
  local remaining, has_someone = {}, false
  for _, recipient in ipairs(recipients) do
    local entry = entry_by_key(recipient)
    if entry then remaining[#remaining + 1], has_someone = recipient, has_someone or has_people(entry) end
  end
  if not has_someone and orphan(id, remaining, rule) then return remaining end
  -- With nowhere to go, it keeps its removed recipients until an admin hands it over.
  if #remaining > 0 and #remaining < #recipients then set_recipients(id, remaining, {}) end
  return remaining
end

-- Returns the latest recipient whose escalation step leads to somebody new, and when that recipient got the question.
local function last_with_a_step(id, recipients)
  for i = #recipients, 1, -1 do
    local entry = entry_by_key(recipients[i])
    if entry.next and not position(recipients, entry.next) then
      return entry, question_field(id, 'since:' .. entry.key) or question_field(id, 'createdAt')
    end
  end
end

-- Takes the escalation steps that are due. Returns when the next one is due, if there is one.
local function escalate(id, recipients, step, step_at, is_urgent, rule)
  for _ = 1, MAX_STEPS do
    local present = entry_by_key(step)
    local from = present or removed_entry(step)
    -- If the chain ends at a removed name or an empty group, it goes on from the recipients who remain.
    if not (from and from.next) and not (present and has_people(present)) then
      from, step_at = last_with_a_step(id, recipients)
      present = from
    end
    if not (from and from.next) then return nil end
    local skips_wait = not present or not is_anyone_available(from, is_urgent)
      or (rule and count_people(recipients) < rule.needed)
    if not skips_wait and now < step_at + from.after then return step_at + from.after end

    if entry_by_key(from.next) and not position(recipients, from.next) and (not rule or is_allowed(rule, from.next)) then
      recipients[#recipients + 1] = from.next
      extend_route(id, 'escalation', {from.next})
      audit_move('escalated', BY_SERVER, id, {from.next}, 'name', from.name,
        'skipped', tostring(now < step_at + from.after))
      set_recipients(id, recipients, {from.next})
    end
    step, step_at = from.next, now
    call('HSET', key('question', id), 'step', step, 'stepAt', int(now))
  end
  return now
end

-- Sends the reminder if it is due. Returns when it will be, if that is still to come.
local function remind(id)
  local before, expires_at = unpack(call('HMGET', key('question', id), 'remindBefore', 'expiresAt'))
  if not before then return nil end
  if now < expires_at - before then return expires_at - before end
  call('HDEL', key('question', id), 'remindBefore')
  call('HSET', key('question', id), 'remindedAt', int(now))
  emit('push', id)
end

local function reroute(id)
  call('ZREM', key('routing'), id)
  if status_of(id) ~= 'pending' then return end
  local recipients, step, step_at, created_at, priority =
    unpack(call('HMGET', key('question', id), 'recipients', 'step', 'stepAt', 'createdAt', 'priority'))
  recipients = cjson.decode(recipients)
  if is_follow_up(id) then
    if not entry_by_key(recipients[1]) then cancel(id, 'The agent withdrew the question.', BY_SERVER) end
    return
  end
  step = step or recipients[1]
  local rule = rule_of(id)
  local remaining = drop_removed(id, recipients, rule)
  if remaining[1] ~= recipients[1] then call('HSETNX', key('question', id), 'step', step) end
  local next_step_at = escalate(id, remaining, step, step_at or created_at, priority == 'urgent', rule)
  if rule then
    if count_people(remaining) < rule.needed then orphan(id, remaining, rule) end
    drop_lapsed_approvals(id)
  end
  local next_at = math.min(next_step_at or math.huge, remind(id) or math.huge)
  if next_at < math.huge then schedule_routing(id, next_at) end
end
