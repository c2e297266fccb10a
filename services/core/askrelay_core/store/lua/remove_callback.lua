#!lua flags=allow-oom
-- uses: budget callback_queue callbacks changes usage
-- Drops some of the endings that a callback has yet to get. With the last of them, it removes the callback.

if already_applied() then return Result{outcome = 'ok'} end
local token = callback_owner(args.name_key)
if not token then return Result{outcome = 'missing'} end
local name, label = unpack(call('HMGET', key('callback', token), 'name', 'label'))
if not name then return Result{outcome = 'no_callback'} end

take_back_claims(token, now + DAY)
while has_budget() do
  local id = call('ZRANGE', key('callback', token, 'queue'), 0, 0)[1] or call('SPOP', key('callback', token, 'failed'))
  if not id then
    delete_callback(token)
    record_change('callback_removed', name, 'label', label)
    return Result{outcome = 'ok'}
  end
  unqueue_callback(token, id)
  recount('question', id)
  spend_on_read()
end
return Result{outcome = 'more'}
