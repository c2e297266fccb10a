#!lua flags=allow-oom
-- uses: waiting
-- Renews many waiters' leases, and their calls' records if those are given, without reading their questions. Returns
-- the indexes of the waiters for whom either had already expired, since those need the full check of watch.lua.

local ids, calls, lapsed = cjson.decode(args.ids), cjson.decode(args.calls or '[]'), {}
if #ids == 0 then return Result{lapsed = lapsed} end

local leases, expires_at, renewals = key('leases'), int(now + LEASE), {}
for i, id in ipairs(ids) do renewals[2 * i - 1], renewals[2 * i] = expires_at, id end
-- The leases are read only if some were not renewed.
local scores = call('ZADD', leases, 'XX', 'CH', unpack(renewals)) < #ids and call('ZMSCORE', leases, unpack(ids))

local call_prefix, call_lease = key('call', ''), int(CALL_LEASE)
for i = 1, #ids do
  local call_id = calls[i] or cjson.null
  local call_expired = call_id ~= cjson.null and call('PEXPIRE', call_prefix .. call_id, call_lease) == 0
  if call_expired or (scores and not scores[i]) then lapsed[#lapsed + 1] = i - 1 end
end
return Result{lapsed = lapsed}
