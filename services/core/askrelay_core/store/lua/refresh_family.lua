#!lua flags=allow-oom
-- uses: audit grants
-- Spends a refresh token, which Python has checked the signature of.

local RACE = MINUTE

local token, generation, issued_at, access =
  unpack(call('HMGET', key('family', args.family), 'token', 'generation', 'issuedAt', 'access'))
if not (token and token_is_valid(token)) then return Result{outcome = 'missing'} end
if access == args.access then return Result{outcome = 'ok'} end
-- The host has been told to keep its token and try again, so that token must still work.
if now > tonumber(args.not_after) then return Result{outcome = 'late'} end

local behind = generation - args.generation
-- Two processes of one host may refresh at once. The loser is refused, and can go on with what the winner stored.
if behind == 1 and now - issued_at < RACE then return Result{outcome = 'raced'} end
if behind > 0 then
  audit('token_reused', BY_SERVER, 'name', call('HGET', key('token', token), 'name'))
  end_family(token, args.family)
  return Result{outcome = 'reused'}
end
-- A refresh token is ahead of the store if it was issued after the backup that has been restored.
issue_access_token(token, args.family, args.generation + 1, args.access, args.lifetime)
return Result{outcome = 'ok'}
