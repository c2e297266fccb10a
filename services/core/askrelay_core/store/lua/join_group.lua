#!lua flags=allow-oom
-- Creates a consumer group at the stream's end, unless it is there. What came before is lost to it,
-- so its first entry is a `gap`, which one member handles like any other.
-- Arguments: group

local reply = redis.pcall('XGROUP', 'CREATE', key('events'), args.group, '$', 'MKSTREAM')
if not reply.err then
  emit('gap', args.group)
elseif not reply.err:find('BUSYGROUP') then
  return reply
end
return {'ok'}
