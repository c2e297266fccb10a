#!lua flags=allow-oom
-- uses: changes format names recipients tokens
-- Creates a token with its first secret.

local existing = call('HGET', key('tokens'), args.name_key)
if existing then return Result{outcome = existing == args.id and 'ok' or 'taken'} end
if already_applied() then return Result{outcome = 'ok'} end
local to, unknown = allowed_from(args.to)
if not to then return Result{outcome = 'bad_recipient', unknown_index = unknown, valid = valid_names({})} end
new_token(args.id, args.name_key, args.name, json_array(to))
if args.approvers then
  -- The first release would take one person's yes for this token.
  require_format_2()
  call('HSET', key('token', args.id), 'approvers', args.approvers)
end
record_change('token_created', args.name, 'to', json_array(names_of(to)),
  unpack(args.approvers and {'approvers', args.approvers} or {}))
add_secret(args.id, args.digest)
return Result{outcome = 'ok'}
