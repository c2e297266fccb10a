#!lua flags=allow-oom
-- uses: tokens
-- Arguments: name_key, digest, grace

local id = call('HGET', key('tokens'), args.name_key)
if not id then return {'missing'} end
if not exists(key('secret', args.digest)) then
  drop_secrets(id, args.grace, true)
  add_secret(id, args.digest)
end
return {'ok'}
