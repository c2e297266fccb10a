#!lua flags=allow-oom
-- Makes an empty store ready. In a store that is already, it changes nothing.
-- Arguments: format, installation, signing_key, epoch, must_exist?

-- Redis 7 gives a new user no channels, and INFO counts as dangerous.
if not redis.acl_check_cmd('PUBLISH', WAKE_CHANNEL, '') then return {'forbidden', '&' .. PREFIX .. ':*'} end
if not redis.acl_check_cmd('INFO', 'memory') then return {'forbidden', '+info'} end

local meta = key('meta')
local format = call('HGET', meta, 'format')
if not format then
  if args.must_exist then return {'empty'} end
  call('HSET', meta, 'format', args.format, 'installation', args.installation, 'signingKey', args.signing_key,
    'epoch', args.epoch)
  call('HSETNX', key('names'), OWNER, cjson.encode({name = OWNER, kind = 'person', admin = true}))
  -- It asks the app's sample questions. With no secret and no entry in `tokens`, nobody else can use it.
  call('HSET', key('token', SAMPLE_TOKEN), 'name', SAMPLE_TOKEN, 'to', '[]')
elseif format ~= args.format then
  return {'other_format', format}
end
return {'ok', unpack(call('HMGET', meta, 'installation', 'signingKey', 'epoch'))}
