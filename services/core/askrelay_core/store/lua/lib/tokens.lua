-- A token's secrets.

local function add_secret(id, digest)
  call('SET', key('secret', digest), id)
  call('SADD', key('token', id, 'secrets'), digest)
end

local function new_token(id, name_key, name, to)
  call('HSET', key('tokens'), name_key, id)
  call('HSET', key('token', id), 'name', name, 'to', to, 'createdAt', int(now))
end

-- Ends all of a token's secrets, after `grace` milliseconds. A retired one is never adopted again.
local function drop_secrets(id, grace, retire)
  local secrets = key('token', id, 'secrets')
  for _, digest in ipairs(call('SMEMBERS', secrets)) do
    call('PEXPIRE', key('secret', digest), grace, 'LT')
    if not exists(key('secret', digest)) then call('SREM', secrets, digest) end
    if retire then call('SADD', key('retired'), digest) end
  end
end
