#!lua flags=allow-oom
-- Arguments: id, person

if call('SREM', key('devices', args.person), args.id) == 1 then
  call('DEL', key('device', args.id))
  call('PUBLISH', ACCESS_CHANNEL, args.person)
end
return {'ok'}
