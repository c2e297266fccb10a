#!lua flags=allow-oom
-- uses: callbacks changes format
-- Gives a token a callback, or a new address and secret for the one that it has. What waits goes to the new address.

local id = call('HGET', key('tokens'), args.name_key)
if not id then return Result{outcome = 'missing'} end
if already_applied() then return Result{outcome = 'ok'} end
-- The first release would end this token's questions and queue nothing.
require_format_2()
local name = call('HGET', key('token', id), 'name')
call('HSET', key('callback', id), 'name', name, 'nameKey', args.name_key, 'url', args.url, 'secret', args.secret,
  'label', args.label)
call('HDEL', key('callback', id), 'last')
take_back_claims(id, now + DAY)
restart_callback(id)
record_change('callback_set', name, 'label', args.label)
return Result{outcome = 'ok'}
