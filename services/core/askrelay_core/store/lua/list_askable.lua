#!lua flags=no-writes
-- uses: names recipients
-- Lists whom a token may ask. It lists nobody if there is only one person, or if the token is not valid.

if not (token_is_valid(args.token, args.secret) and is_team()) then return Result{} end
local allowed = cjson.decode(call('HGET', key('token', args.token), 'to'))
local default = default_recipient(args.token, allowed)
return Result{default = default and has_people(default) and default.name, valid = valid_names(allowed)}
