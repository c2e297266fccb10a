#!lua flags=allow-oom
-- uses: budget callback_queue callbacks changes
-- Queues some of a callback's failed endings again, and has all that waits sent at once.

local token = callback_owner(args.name_key)
if not token then return Result{outcome = 'missing'} end
local name, label = unpack(call('HMGET', key('callback', token), 'name', 'label'))
if not name then return Result{outcome = 'no_callback'} end

if not already_applied() then
  restart_callback(token)
  record_change('callback_resent', name, 'label', label)
end
while has_budget() do
  local id = call('SPOP', key('callback', token, 'failed'))
  if not id then break end
  local question = key('question', id)
  call('HSET', question, 'callback', 'waiting', 'callbackTries', 0, 'callbackSince', int(now))
  call('ZADD', key('callback', token, 'queue'), call('HGET', question, 'order'), id)
  spend_on_read()
end
make_callback_due(token)
return Result{outcome = exists(key('callback', token, 'failed')) and 'more' or 'ok'}
