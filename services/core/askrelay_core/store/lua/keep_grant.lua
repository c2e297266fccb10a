#!lua flags=allow-oom
-- Stores the refresh token that a recheck is left with, or deletes the old one if there is none.

local record = key('identity', args.id)
if call('HGET', record, 'claim') == args.claim then
  if args.grant then call('HSET', record, 'grant', args.grant) else call('HDEL', record, 'grant') end
  call('HDEL', record, 'inDoubt')
end
