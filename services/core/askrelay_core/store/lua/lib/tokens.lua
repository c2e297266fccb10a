-- uses: recipients
-- A token's secrets, and the list of whom it may ask.

-- Turns a JSON array of name keys into a token's list. Returns nil and the index of an unknown name, if there is one.
local function allowed_from(name_keys)
  local to, is_listed = {}, {}
  for position, name_key in ipairs(cjson.decode(name_keys)) do
    local entry = entry_by_name(name_key)
    if not entry then return nil, position - 1 end
    if not is_listed[entry.key] then to[#to + 1], is_listed[entry.key] = entry.key, true end
  end
  return to
end

local function add_secret(id, digest)
  call('SET', key('secret', digest), id)
  call('SADD', key('token', id, 'secrets'), digest)
end

local function new_token(id, name_key, name, to)
  call('HSET', key('tokens'), name_key, id)
  call('HSET', key('token', id), 'name', name, 'to', to, 'createdAt', int(now), 'inherited', 0)
end

-- Makes all of a token's secrets expire after `grace` milliseconds. With `retire`, they can never be adopted again.
-- A grant's refresh tokens end at once.
local function drop_secrets(id, grace, retire)
  for _, family in ipairs(call('ZRANGE', key('token', id, 'families'), 0, -1)) do call('DEL', key('family', family)) end
  call('DEL', key('token', id, 'families'))
  local secrets = key('token', id, 'secrets')
  for _, digest in ipairs(call('SMEMBERS', secrets)) do
    call('PEXPIRE', key('secret', digest), grace, 'LT')
    if not exists(key('secret', digest)) then call('SREM', secrets, digest) end
    if retire then call('SADD', key('retired'), digest) end
  end
end
