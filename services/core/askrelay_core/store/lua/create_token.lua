#!lua flags=allow-oom
-- uses: recipients tokens
-- Arguments: id, name_key, name, digest, to (JSON: name keys)

local existing = call('HGET', key('tokens'), args.name_key)
if existing then return {existing == args.id and 'ok' or 'taken'} end
for position, recipient in ipairs(cjson.decode(args.to)) do
  if not named(recipient) then return {'bad_recipient', position - 1, names_of(call('HKEYS', key('names')))} end
end
new_token(args.id, args.name_key, args.name, args.to)
add_secret(args.id, args.digest)
return {'ok'}
