#!lua flags=allow-oom
-- uses: audit devices identities invitations recipients
-- Spends a pairing code on a new device. A browser that is already signed in as that person keeps its device.
-- One that is signed in as somebody else loses that cookie, so that device is removed, with its sockets and pushes.

local device = key('device', args.id)
if exists(device) then return Result{outcome = 'ok'} end

local limits = {}
if args.guesser then limits = {[key('guesses', args.guesser)] = args.max_each, [key('guesses')] = args.max_all} end
for counter, limit in pairs(limits) do
  if tonumber(call('GET', counter) or 0) >= tonumber(limit) then return Result{outcome = 'too_many_guesses'} end
end
local code = as_table(call('HGETALL', key('code', args.code)))
local person = code.person
local entry = person and entry_by_key(person)
if not entry or (code.madeOn and not may_invite(code.madeOn, person))
  or code_refusal(args.sign_on, code.madeOn, entry) then
  for counter in pairs(limits) do count_this_minute(counter) end
  return Result{outcome = 'bad_code'}
end

local function spend(device_name)
  call('DEL', key('code', args.code), key('code', code.twin))
  if not code.madeOn then return end
  call('HSET', key('code', code.id, 'spent'), 'madeOn', code.madeOn, 'usedBy', device_name)
  call('PEXPIRE', key('code', code.id, 'spent'), int(10 * MINUTE))
end

local old_secret, old_person, old_name = unpack(call('HMGET', key('device', args.old_id), 'secret', 'person', 'name'))
local is_signed_in = old_secret == args.old_secret and entry_by_key(old_person)
if is_signed_in and old_person == person then
  -- Someone who opens the link that they have just made is checking it, and still means to pass it on.
  if code.madeOn ~= args.old_id then spend(old_name) end
  return Result{outcome = 'unchanged'}
end
if is_signed_in and args.keep_person then return Result{outcome = 'another_person', person_name = entry.name} end

spend(args.name)
local actor = {kind = 'device', id = args.id, name = args.name, person = entry.name}
if is_signed_in then
  audit('device_removed', actor, 'name', entry_by_key(old_person).name, 'removedDevice', args.old_id)
  forget_device(args.old_id, old_person)
  call('PUBLISH', ACCESS_CHANNEL, old_person)
end

add_device(args.id, args.secret, person, args.name, args.lifetime)
-- A code that no device made comes from `askrelay pair`, so the trail says that a command added the device.
if not code.invitedBy then actor.kind = 'command' end
audit('device_added', actor, 'name', entry.name, unpack(code.invitedBy and {'invitedBy', code.invitedBy} or {}))
return Result{outcome = 'ok'}
