#!lua flags=allow-oom
-- Finds a token by its secret's digest or by its name, and checks that the MCP session, if any, has not ended.

local id
if args.digest then id = call('GET', key('secret', args.digest)) else id = call('HGET', key('tokens'), args.name) end
if not id then
  if args.digest and exists(key('secret', args.digest, 'expired')) then return Result{outcome = 'token_expired'} end
  local is_retired = args.digest and call('SISMEMBER', key('retired'), args.digest) == 1
  return Result{outcome = is_retired and 'retired' or 'unauthorized'}
end

local name, used_at, expires_at = unpack(call('HMGET', key('token', id), 'name', 'lastUsedAt', 'expiresAt'))
if expires_at and tonumber(expires_at) <= now then return Result{outcome = 'token_expired'} end
-- The time is updated once a minute, so that most requests write nothing.
if now - (used_at or 0) > MINUTE then call('HSET', key('token', id), 'lastUsedAt', int(now)) end
if args.session and exists(key('session', args.session, 'ended')) then return Result{outcome = 'session_ended'} end
return Result{outcome = 'ok', id = id, name = name, expires_at = expires_at}
