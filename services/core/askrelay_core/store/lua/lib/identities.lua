-- uses: changes names people recipients
-- People's accounts at the identity provider.
--
-- A linked person's entry has signOn = {id, label, list, state}. `id` is a digest of the issuer and the subject, and
-- `list` a digest of the settings that last admitted them. `state` is one of:
--   admitted
--   lapsed     the provider could not be asked for too long, so their browsers were signed out
--   suspended  an edited list left them out at `suspendedAt`. Of their access, only their tokens are left
--   refused
--
-- The hash identity:ID has `confirmedAt`, and `grant` if there is a refresh token. During a recheck it has `claim`, and
-- `inDoubt` for as long as the provider may have replaced that token with one that never arrived. No backup holds this
-- hash: a provider that rotates refresh tokens would take a restored one for a stolen one.

local function entry_of_identity(id)
  local person = call('HGET', key('identities'), id)
  return person and entry_by_key(person) or nil
end

-- Returns why a code that the device `maker` makes for this entry would be a way round the provider, if it would.
-- `sign_on` is nil with no provider, and else 'offered' or 'only'.
local function code_refusal(sign_on, maker, entry)
  if not (sign_on and maker) then return nil end
  if sign_on == 'only' and call('HGET', key('device', maker), 'person') ~= entry.key then return 'no_invitations' end
  if entry.signOn then return entry.signOn.state ~= 'admitted' and 'not_admitted' or nil end
  return sign_on == 'only' and 'not_linked' or nil
end

local function drop_grant(id)
  call('DEL', key('identity', id))
  call('ZREM', key('rechecks'), id)
end

-- Takes a person's account off their entry, which the caller then saves.
local function forget_identity(entry)
  if not entry.signOn then return end
  call('HDEL', key('identities'), entry.signOn.id)
  drop_grant(entry.signOn.id)
  entry.signOn = nil
end

-- Gives a person their place in the mapped groups, and their role. `standing` is Standing of identities.py, as JSON.
local function apply_standing(entry, standing)
  local wanted = cjson.decode(standing)
  for _, group in ipairs(call('SMEMBERS', key('groups', entry.key))) do
    if wanted.leave[name_key_of(group)] then leave(entry.key, group) end
  end
  for name_key, name in pairs(wanted.join) do
    if not person_among({[name_key] = name}) then join(entry.key, {[name_key] = name}) end
  end
  if wanted.admin == true or (wanted.admin == false and entry.admin and #admins() > 1) then entry.admin = wanted.admin end
  save_entry(entry)
end

-- Does the same for a person who exists already, and records any change.
local function follow_provider(entry, standing)
  local was_admin, groups_before = entry.admin, json_array(group_names(entry.key))
  apply_standing(entry, standing)
  local groups = json_array(group_names(entry.key))
  if entry.admin == was_admin and groups == groups_before then return end
  record_change('person_changed', entry.name, 'admin', tostring(entry.admin or false), 'groups', groups)
  emit('resync', entry.key)
end
