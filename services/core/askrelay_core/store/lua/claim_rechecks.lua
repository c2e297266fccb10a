#!lua flags=allow-oom
-- Claims some accounts that are due to be checked with the provider. If the replica dies, the claim lapses, and the
-- refresh token is left in doubt.

local claimed = {}
for _, id in ipairs(call('ZRANGE', key('rechecks'), '-inf', int(now), 'BYSCORE', 'LIMIT', 0, args.limit)) do
  local record = key('identity', id)
  -- After a restore there is no record, and the time counts from now.
  call('HSETNX', record, 'confirmedAt', int(now))
  local grant, confirmed_at, in_doubt = unpack(call('HMGET', record, 'grant', 'confirmedAt', 'inDoubt'))
  call('HSET', record, 'claim', args.claim, 'inDoubt', 1)
  call('ZADD', key('rechecks'), int(now + args.lease), id)
  claimed[#claimed + 1] = RecheckRow{id = id, grant = grant, unconfirmed_ms = now - confirmed_at,
    in_doubt = in_doubt == '1'}
end
return Result{rechecks = claimed}
