#!lua flags=allow-oom
-- uses: callback_queue callbacks usage waiting
-- Records how a try went, and ends its claim.

local token, id = args.token, args.id
local callback, sending, question = key('callback', token), key('callback', token, 'sending'), key('question', id)
-- The claim may have lapsed, the address may have changed, or the question may have been erased.
if tonumber(call('ZSCORE', sending, id)) ~= tonumber(args.lapses_at) then return Result{has_more = true} end
call('ZREM', sending, id)
count_callback(args.result)
call('HSET', callback, 'last', cjson.encode({at = int(now), result = args.result, status = args.status,
  reason = args.reason}))

local failures, failed_at, hurried_at = unpack(call('HMGET', callback, 'failures', 'failedAt', 'hurriedAt'))
if args.result == 'delivered' then
  unqueue_callback(token, id)
  mark_collected(id)
  recount('question', id)
  call('HDEL', callback, 'failures', 'newFailures', 'failedAt')
  -- The receiver is back. If it refuses only some endings, each success must not bring all of those forward again.
  if tonumber(failures or 0) >= FAILURES_WHEN_DOWN and now - (hurried_at or 0) > MINUTE then
    hurry_retries(token)
    call('HSET', callback, 'hurriedAt', int(now))
  end
  return Result{has_more = schedule_callback(token)}
end

local tries = call('HINCRBY', question, 'callbackTries', 1)
-- Tries that were in flight together count as one failure.
if args.was_sent and tonumber(args.claimed_at) > tonumber(failed_at or 0) then
  call('HINCRBY', callback, 'failures', 1)
  if tries == 1 then call('HINCRBY', callback, 'newFailures', 1) end
  call('HSET', callback, 'failedAt', int(now))
end
if args.pause then call('HSET', callback, 'notBefore', int(now + args.pause)) end
if args.result == 'failed' then
  call('HSET', question, 'callback', 'failed')
  call('SADD', key('callback', token, 'failed'), id)
else
  call('ZADD', key('callback', token, 'queue'), int(now + args.retry_in), id)
end
return Result{has_more = schedule_callback(token)}
