#!lua flags=allow-oom
-- uses: devices
-- Arguments: id, person, name?, hide_text? (0 or 1)

if not is_theirs(args.id, args.person) then return {'missing'} end
if args.name then call('HSET', key('device', args.id), 'name', args.name) end
if args.hide_text then call('HSET', key('device', args.id), 'hideText', args.hide_text) end
return {'ok', device_row(args.id)}
