-- uses: recipients devices
-- Finds out whether a destination still lacks a push for a question or a notice. `record` is that one's key.

-- Returns when the record became this person's (false if it is not theirs), and whether that was after it was created,
-- as it is after a hand-over or an escalation.
local function received_at(record, person)
  local recipients, created_at = unpack(call('HMGET', record, 'recipients', 'createdAt'))
  local earliest = false
  for _, recipient in ipairs(cjson.decode(recipients or '[]')) do
    if counts_as(person, recipient) then
      local since = call('HGET', record, 'since:' .. recipient)
      if not since then return tonumber(created_at), false end
      earliest = math.min(earliest or since, since)
    end
  end
  return earliest, true
end

local function has_said_yes(approvals, person)
  for _, approval in ipairs(cjson.decode(approvals)) do
    if approval.key == person then return true end
  end
  return false
end

-- Returns the time of the ask, move, edit or reminder that the destination has not been told of (false if there is none),
-- and whether it is the reminder. A group's destination is told of each only once.
local function push_due_since(record, person, destination_id, is_group)
  local at, was_moved = received_at(record, person)
  if not at then return false end
  local reached_at, reminded_at, approvals, edited_at =
    unpack(call('HMGET', record, reached(destination_id), 'remindedAt', 'approvals', 'editedAt'))
  if is_group then return not reached_at and at, false end
  if approvals and has_said_yes(approvals, person) then return false end
  if edited_at and tonumber(edited_at) >= at then at, was_moved = tonumber(edited_at), true end
  local is_reminder = reminded_at and tonumber(reminded_at) > at
  if is_reminder then at = tonumber(reminded_at) end
  -- An earlier askrelay stored 1 in place of the time, so any value counts for the ask itself.
  if reached_at and (tonumber(reached_at) >= at or not (was_moved or is_reminder)) then return false end
  return at, is_reminder
end
