#!lua flags=allow-oom
-- Notes that a sign-in has come back from the provider, so that its code is sent there only once. A provider that
-- sees a code twice may revoke what it gave the first time. Any visitor can add to this set, so it keeps only the newest.

local MAX_MEMBERS = 10000
local spent, ours = key('states'), args.state .. ' ' .. args.claim
if call('ZADD', spent, 'NX', int(now), args.state) == 1 then call('ZADD', spent, int(now), ours) end
call('ZREMRANGEBYRANK', spent, 0, -MAX_MEMBERS - 1)
call('PEXPIRE', spent, args.lifetime)
return Result{is_first = call('ZSCORE', spent, ours) ~= false}
