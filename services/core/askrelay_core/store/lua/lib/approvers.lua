-- uses: audit questions recipients routing usage
-- Questions that need a yes from several people. Only such a question has these fields:
--   approvers              how many different people
--   approvals              the yeses that count, as a list of {key, person, at, note?}
--   countVersion           the version in which those last changed
--   edit                   the latest edit of an approval's input, as JSON that Lua never opens
--   editVersion, editedAt  the version that it made, and when
--   yes:DIGEST             set for each request that has said yes, so that its retry changes nothing
-- An ending moves `approvals` and `edit` into the reply.
--
-- A rule is {needed, allowed}: the number of people, and the token's list, outside which the question never goes.

local function rule_for(token, needed)
  return {needed = tonumber(needed), allowed = cjson.decode(call('HGET', key('token', token), 'to') or '[]')}
end

-- Returns nil for a question that one person answers.
local function rule_of(id)
  local token, needed = unpack(call('HMGET', key('question', id), 'token', 'approvers'))
  return needed and rule_for(token, needed) or nil
end

local function is_allowed(rule, recipient) return #rule.allowed == 0 or position(rule.allowed, recipient) ~= nil end

local function count_people(recipients)
  local count, is_counted = 0, {}
  for _, person in ipairs(audience(json_array(recipients))) do
    if not is_counted[person] then count, is_counted[person] = count + 1, true end
  end
  return count
end

-- Counts the people who could answer, with those whom the first recipient's escalation chain would add.
local function count_within_reach(rule, recipients)
  local reached, step = {unpack(recipients)}, entry_by_key(recipients[1])
  for _ = 1, MAX_STEPS do
    step = step.next and entry_by_key(step.next)
    if not step then break end
    if is_allowed(rule, step.key) then reached[#reached + 1] = step.key end
  end
  return count_people(reached)
end

-- Returns the names on the token's list that have not been removed.
local function still_listed(rule)
  local listed = {}
  for _, recipient in ipairs(rule.allowed) do
    if entry_by_key(recipient) then listed[#listed + 1] = recipient end
  end
  return listed
end

-- Returns whom a new question goes to, and how many people could answer it. If the agent named nobody and its token's
-- default is too few, that is the token's whole list.
local function first_recipients(rule, recipient, was_named)
  local people = count_within_reach(rule, {recipient})
  if people >= rule.needed or was_named or #rule.allowed == 0 then return {recipient}, people end
  local listed = still_listed(rule)
  return listed, count_within_reach(rule, listed)
end

-- Stores the yeses of a question that stays pending, which makes a new version.
local function save_approvals(id, approvals)
  local version = call('HINCRBY', key('question', id), 'version', 1)
  call('HSET', key('question', id), 'approvals', json_array(approvals), 'countVersion', version)
  recount('question', id)
  emit('question', id, version)
end

-- Drops the yeses of people who may no longer answer a pending question, and returns the rest.
local function drop_lapsed_approvals(id)
  local stored, recipients = unpack(call('HMGET', key('question', id), 'approvals', 'recipients'))
  local approvals, standing = cjson.decode(stored or '[]'), {}
  for _, approval in ipairs(approvals) do
    if entry_by_key(approval.key) and may_answer(approval.key, recipients) then
      standing[#standing + 1] = approval
    else
      audit('approval_lapsed', BY_SERVER, 'id', id, 'name', approval.person)
    end
  end
  if #standing < #approvals then save_approvals(id, standing) end
  return standing
end
