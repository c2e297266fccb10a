#!lua flags=allow-oom
-- uses: recipients
-- Spends a code on a new device. A browser that is signed in as that person stays the device that it is.
-- Arguments: code (a digest), max_guesses? (for a short code), id, secret, name, lifetime, old_id, old_secret

local device = key('device', args.id)
if exists(device) then return {'ok'} end

if args.max_guesses and tonumber(call('GET', key('guesses')) or 0) >= tonumber(args.max_guesses) then
  return {'too_many_guesses'}
end
local person, twin = unpack(call('HMGET', key('code', args.code), 'person', 'twin'))
if not (person and named(person)) then
  if args.max_guesses then count_this_minute(key('guesses')) end
  return {'bad_code'}
end

call('DEL', key('code', args.code), key('code', twin))
local old_secret, old_person = unpack(call('HMGET', key('device', args.old_id), 'secret', 'person'))
if old_secret == args.old_secret and old_person == person then return {'unchanged'} end

call('HSET', device, 'id', args.id, 'secret', args.secret, 'person', person, 'name', args.name,
  'createdAt', int(now), 'seenAt', int(now))
call('PEXPIRE', device, args.lifetime)
for _, id in ipairs(call('SMEMBERS', key('devices', person))) do
  if not exists(key('device', id)) then call('SREM', key('devices', person), id) end
end
call('SADD', key('devices', person), args.id)
call('PEXPIRE', key('devices', person), args.lifetime)
return {'ok'}
