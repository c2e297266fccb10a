#!lua flags=allow-oom
-- uses: questions
-- The host cancelled a call. A cancel that finds no call leaves a mark, for a waiter's next look.
-- Arguments: call, at (when the cancel reached the gateway), reason

local held_call = key('call', args.call)
local id, held_until = unpack(call('HMGET', held_call, 'question', 'heldUntil'))
if id and tonumber(args.at) > tonumber(held_until) then return {'ok'} end

call('HSET', held_call, 'cancelled', args.reason)
call('PEXPIRE', held_call, MINUTE)
if id then
  withdraw(id, args.reason)
  wake(id)
end
return {'ok'}
