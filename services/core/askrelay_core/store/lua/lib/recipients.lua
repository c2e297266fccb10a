-- People, groups, and whose question is whose.

local function named(name_key)
  local entry = call('HGET', key('names'), name_key)
  return entry and cjson.decode(entry)
end

local function names_of(name_keys)
  local names = {}
  for _, name_key in ipairs(name_keys) do
    local entry = named(name_key)
    if entry then names[#names + 1] = entry.name end
  end
  return names
end

local function may_answer(person, recipients)
  for _, recipient in ipairs(cjson.decode(recipients)) do
    if recipient == person or call('SISMEMBER', key('members', recipient), person) == 1 then return true end
  end
  return false
end

-- The people behind a list of recipients. One may appear twice.
local function audience(recipients)
  local people = {}
  for _, recipient in ipairs(cjson.decode(recipients)) do
    local entry = named(recipient)
    if entry and entry.kind == 'person' then people[#people + 1] = recipient end
    for _, member in ipairs(call('SMEMBERS', key('members', recipient))) do people[#people + 1] = member end
  end
  return people
end

-- One page of a person's list, newest first, merged from their own index and their groups'.
local function page(index, person, before, limit)
  local recipients = call('SMEMBERS', key('groups', person))
  recipients[#recipients + 1] = person
  local ids, order = {}, {}
  for _, recipient in ipairs(recipients) do
    local found = call('ZRANGE', key(index, recipient), before and '(' .. before or '+inf', '-inf',
      'BYSCORE', 'REV', 'LIMIT', 0, limit + 1, 'WITHSCORES')
    for i = 1, #found, 2 do
      if not order[found[i]] then ids[#ids + 1] = found[i] end
      order[found[i]] = tonumber(found[i + 1])
    end
  end
  table.sort(ids, function(a, b) return order[a] > order[b] end)
  return {unpack(ids, 1, math.min(#ids, limit))}, #ids > limit and int(order[ids[limit]])
end
