#!lua flags=allow-oom
-- uses: audit grants revoking
-- Ends a family at its client's wish. The grant is revoked with its last family.

local token, client = unpack(call('HMGET', key('family', args.family), 'token', 'client'))
if client ~= args.client or not token_is_valid(token) then return Result{outcome = 'missing'} end
end_family(token, args.family)
trim_families(token)
if not exists(key('token', token, 'families')) then revoke_owned_token(token, BY_AGENT) end
return Result{outcome = 'ok'}
