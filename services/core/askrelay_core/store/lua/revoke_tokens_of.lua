#!lua flags=allow-oom
-- uses: audit changes revoking
-- Revokes every token that a person owns.

if already_applied() then return Result{revoked = tonumber(call('GET', key('retry', args.change_id)))} end
local count = revoke_tokens_of(args.person, given_actor())
call('SET', key('retry', args.change_id), count, 'PX', MINUTE)
return Result{revoked = count}
