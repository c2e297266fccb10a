#!lua flags=allow-oom
-- uses: devices
-- Arguments: id, person

if is_theirs(args.id, args.person) then
  unsubscribe(args.id)
  call('SREM', key('devices', args.person), args.id)
  call('DEL', key('device', args.id))
  call('PUBLISH', ACCESS_CHANNEL, args.person)
end
return {'ok'}
