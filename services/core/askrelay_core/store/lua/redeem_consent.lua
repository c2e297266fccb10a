#!lua flags=allow-oom
-- uses: audit grants
-- Spends an authorization code on a new family. If it is used again one of its users stole it, so that family ends.

local token, family = unpack(call('HMGET', key('consent', args.code), 'token', 'family'))
if not (token and token_is_valid(token)) then return Result{outcome = 'missing'} end
if family == args.family then return Result{outcome = 'ok'} end
-- The host has been told to try again, so the code must still work.
if now > tonumber(args.not_after) then return Result{outcome = 'late'} end
if family then
  if exists(key('family', family)) then
    audit('token_reused', BY_SERVER, 'name', call('HGET', key('token', token), 'name'))
    end_family(token, family)
  end
  return Result{outcome = 'reused'}
end
call('HSET', key('consent', args.code), 'family', args.family)
call('HSET', key('family', args.family), 'client', args.client)
issue_access_token(token, args.family, 1, args.access, args.lifetime)
return Result{outcome = 'ok'}
