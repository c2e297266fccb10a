#!lua flags=allow-oom
-- uses: callback_queue cancelling changes tokens usage
-- Removes a token, and starts to cancel its pending questions, even the kept ones. If a revoke of this name was
-- interrupted, it takes that one further.

local function result_for(id, job, left)
  local result = Result{outcome = 'ok', id = id, name = job.name, pending = job.pending, bytes = job.bytes, left = left}
  call('SET', key('retry', args.change_id), cjson.encode(result), 'PX', MINUTE)
  return result
end

if already_applied() then return cjson.decode(call('GET', key('retry', args.change_id))) end

local id = call('HGET', key('tokens'), args.name_key)
if not id then
  for name, text in pairs(as_table(call('HGETALL', key('cancelling')))) do
    local job = cjson.decode(text)
    if job.name_key == args.name_key then return result_for(name:match(':(.*)'), job, continue_cancelling(name)) end
  end
  return Result{outcome = 'missing'}
end

local job = {reason = args.reason, name_key = args.name_key, name = call('HGET', key('token', id), 'name'),
  pending = call('SCARD', key('token', id, 'pending')), bytes = (usage_of(id))}
record_change('token_revoked', job.name)
drop_secrets(id, 0, true)
call('HDEL', key('tokens'), args.name_key)
call('DEL', key('token', id))
-- A worker removes the callback once it has sent all that waits.
make_callback_due(id)
return result_for(id, job, start_cancelling('token:' .. id, job))
