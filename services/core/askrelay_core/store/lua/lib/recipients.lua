-- People and groups, and which questions are theirs.
--
-- Each person and group has an entry: {key, name, kind, admin?, awayUntil?, next?, after?, quiet?, noticesReadUntil?}.
-- `next` and `after` are its escalation step: whom its questions also go to, and after how many milliseconds. `quiet`
-- is {hours, allowUrgent, startsAt?, endsAt?}: a person's quiet hours, and the window that they are in or is next.
-- A person may also have `signOn`, which identities.lua describes.
--
-- Other records refer to an entry by its `key`, which is usually its name key (see identity.py). If a removed name is
-- used again, the new key gets a line break and a random part, so the new person inherits nothing from the old one.

local function name_key_of(entry_key) return entry_key:match('^[^\n]*') end

local function entry_from(name_key, text)
  local entry = cjson.decode(text)
  entry.key = entry.key or name_key
  return entry
end

-- Returns the entry of the person or group that has this name now.
local function entry_by_name(name_key)
  local text = call('HGET', key('names'), name_key)
  return text and entry_from(name_key, text) or nil
end

-- Returns nil if that entry has been removed, even if somebody else has its name now.
local function entry_by_key(entry_key)
  local entry = entry_by_name(name_key_of(entry_key))
  return entry and entry.key == entry_key and entry or nil
end

local function removed_entry(entry_key)
  local text = call('HGET', key('removed'), entry_key)
  return text and cjson.decode(text) or nil
end

local function save_entry(entry)
  call('HSET', key('names'), name_key_of(entry.key), cjson.encode(entry))
  return entry
end

local function names_of(entry_keys)
  local names = {}
  for _, entry_key in ipairs(entry_keys) do
    local entry = entry_by_key(entry_key)
    if entry then names[#names + 1] = entry.name end
  end
  return names
end

local function has_people(entry) return entry.kind == 'person' or exists(key('members', entry.key)) end

local function away_until(entry)
  return entry.awayUntil and tonumber(entry.awayUntil) > now and entry.awayUntil or false
end

-- Returns the owner, or the admin who took the owner's place when the owner was removed.
local function default_person()
  local owner = entry_by_name(OWNER)
  if owner and owner.kind == 'person' then return owner end
  return entry_by_key(call('HGET', key('meta'), 'heir') or '')
end

-- Returns whom a token asks when it names nobody. `allowed` is its list, and an empty list means anyone.
local function default_recipient(token, allowed)
  if #allowed == 0 then
    local owner = call('HGET', key('token', token), 'owner')
    if owner then return entry_by_key(owner) end
    return default_person()
  end
  for _, recipient in ipairs(allowed) do
    local entry = entry_by_key(recipient)
    if entry then return entry end
  end
end

-- Says whether a person is this recipient, or a member of it.
local function counts_as(person, recipient)
  return recipient == person or call('SISMEMBER', key('members', recipient), person) == 1
end

local function may_answer(person, recipients)
  for _, recipient in ipairs(cjson.decode(recipients)) do
    if counts_as(person, recipient) then return true end
  end
  return false
end

-- Returns the people in a JSON list of recipients, with each group replaced by its members. One may appear twice.
local function audience(recipients)
  local people = {}
  for _, recipient in ipairs(cjson.decode(recipients)) do
    local entry = entry_by_key(recipient)
    if entry and entry.kind == 'person' then people[#people + 1] = recipient end
    for _, member in ipairs(call('SMEMBERS', key('members', recipient))) do people[#people + 1] = member end
  end
  return people
end

-- Returns one page of ids, newest first, merged from a person's own index and their groups', and the next cursor.
local function merged_page(index, person, before, limit)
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
