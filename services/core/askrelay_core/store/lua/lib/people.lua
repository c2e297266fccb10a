-- uses: changes invitations recipients
-- Making people and groups, and moving people between groups.

local function new_entry(name_key, name, kind)
  local was_used = call('HEXISTS', key('removed'), name_key) == 1
  return {key = was_used and name_key .. '\n' .. args.change_id or name_key, name = name, kind = kind}
end

-- `groups` maps name keys to names. Returns one of those names that belongs to a person, if there is one.
local function person_among(groups)
  for name_key, name in pairs(groups) do
    local entry = entry_by_name(name_key)
    if entry and entry.kind ~= 'group' then return name end
  end
end

-- Adds a person to groups, and creates those that do not exist yet.
local function join(person, groups)
  for name_key, name in pairs(groups) do
    local group = entry_by_name(name_key) or save_entry(new_entry(name_key, name, 'group'))
    call('SADD', key('groups', person), group.key)
    if call('SADD', key('members', group.key), person) == 1 then queue_rerouting(group.key) end
  end
end

local function leave(person, group)
  call('SREM', key('groups', person), group)
  if call('SREM', key('members', group), person) == 1 then queue_rerouting(group) end
end

local function group_names(person)
  local names = names_of(call('SMEMBERS', key('groups', person)))
  table.sort(names)
  return names
end

local function person_row(entry)
  return PersonRow{key = entry.key, name = entry.name, admin = entry.admin, away_until = away_until(entry)}
end

local function person_details(entry)
  local devices = 0
  for _, id in ipairs(call('SMEMBERS', key('devices', entry.key))) do
    devices = devices + call('EXISTS', key('device', id))
  end
  return PersonDetails{person = person_row(entry), group_names = group_names(entry.key), device_count = devices,
    invited_until = invited_until(entry.key), account = entry.signOn and entry.signOn.label,
    account_state = entry.signOn and entry.signOn.state}
end
