#!lua flags=allow-oom
-- uses: audit changes devices format identities names people recipients
-- Signs a browser in as the person whom the provider has admitted, and makes that person if they are new. With
-- `linking`, it gives the account to the person who is signed in there instead.

-- Returns the wanted name, or that name with a number, whichever nobody has or has had.
local function unused_name()
  local groups = cjson.decode(args.standing)
  local name_key, name, number = args.name_key, args.name, 1
  while name_key == OWNER or groups.join[name_key] or groups.leave[name_key] or entry_by_name(name_key)
    or removed_entry(name_key) do
    number = number + 1
    name_key, name = args.name_key .. '-' .. number, args.name .. '-' .. number
  end
  return name_key, name
end

if exists(key('device', args.device)) then return Result{outcome = 'ok'} end
local old_secret, old_person, old_name = unpack(call('HMGET', key('device', args.old_id), 'secret', 'person', 'name'))
local signed_in = old_secret == args.old_secret and entry_by_key(old_person)
local entry = entry_of_identity(args.id)

if args.linking and not signed_in then return Result{outcome = 'signed_out'} end
if signed_in and not (entry and entry.key == signed_in.key) then
  if not args.linking then return Result{outcome = 'another_person', name = signed_in.name} end
  if entry then return Result{outcome = 'account_taken', name = entry.name} end
  if signed_in.signOn then return Result{outcome = 'already_linked', name = signed_in.name} end
  entry = signed_in
end

-- The first release would never ask the provider again, and would leave the person in for good.
require_format_2()
local was_linked, is_new = entry and entry.signOn, not entry
if is_new then
  if not is_team() then emit('resync', '') end
  local name_key, name = unused_name()
  entry = new_entry(name_key, name, 'person')
  entry.admin = false
end
local actor = {kind = 'device', id = signed_in and args.old_id or args.device,
  name = signed_in and old_name or args.device_name, person = entry.name}
entry.signOn = {id = args.id, label = args.label, list = args.list, state = 'admitted'}
if is_new then
  apply_standing(entry, args.standing)
  record_change('person_added', entry.name, 'admin', tostring(entry.admin), 'groups', json_array(group_names(entry.key)))
end
if not was_linked then audit('account_linked', actor, 'name', entry.name, 'label', args.label) end
if not is_new then follow_provider(entry, args.standing) end

local record = key('identity', args.id)
call('HSET', key('identities'), args.id, entry.key)
call('HSET', record, 'confirmedAt', int(now))
-- Some providers give a refresh token only at the first sign-in, so the old one stays unless there is a new one.
if args.grant then call('HSET', record, 'grant', args.grant) end
if args.grant or call('HEXISTS', record, 'grant') == 0 then call('HDEL', record, 'claim', 'inDoubt', 'fault') end
call('ZADD', key('rechecks'), int(now + args.recheck_after), args.id)

if signed_in then return Result{outcome = 'unchanged'} end
add_device(args.device, args.secret, entry.key, args.device_name, args.lifetime)
actor.kind = 'provider'
audit('device_added', actor, 'name', entry.name)
return Result{outcome = 'ok'}
