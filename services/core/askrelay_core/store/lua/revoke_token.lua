#!lua flags=allow-oom
-- uses: audit cancelling changes revoking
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
  for name, text in pairs(args.owner and {} or as_table(call('HGETALL', key('cancelling')))) do
    local job = cjson.decode(text)
    if job.name_key == args.name_key then return result_for(name:match(':(.*)'), job, continue_cancelling(name)) end
  end
  return Result{outcome = 'missing'}
end
if args.owner and call('HGET', key('token', id), 'owner') ~= args.owner then return Result{outcome = 'missing'} end

return result_for(id, revoke_token(id, args.name_key, given_actor()))
