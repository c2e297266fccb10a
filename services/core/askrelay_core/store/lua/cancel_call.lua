#!lua flags=allow-oom
-- uses: audit questions
-- Withdraws the question of a call that its host has cancelled. The cancel may arrive before the call has been
-- recorded, so it is stored for the call's next check.

local held_call = key('call', args.call)
local id, held_until = unpack(call('HMGET', held_call, 'question', 'heldUntil'))
if id and tonumber(args.at) > tonumber(held_until) then return end

call('HSET', held_call, 'cancelled', args.reason)
call('PEXPIRE', held_call, MINUTE)
if id then
  -- The record outlives the lease. With no lease the call has died, or else its next check finds the cancel.
  if tonumber(call('ZSCORE', key('leases'), id) or 0) > now then withdraw(id, args.reason, BY_AGENT) end
  wake(id)
end
