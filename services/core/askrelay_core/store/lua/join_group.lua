#!lua flags=allow-oom
-- Creates a consumer group at the stream's end.
-- Arguments: group

local reply = redis.pcall('XGROUP', 'CREATE', key('events'), args.group, '$', 'MKSTREAM')
if reply.err and not reply.err:find('BUSYGROUP') then return reply end
return {'ok'}
