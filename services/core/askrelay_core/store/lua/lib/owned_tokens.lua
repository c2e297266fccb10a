-- uses: audit format recipients tokens
-- Tokens that belong to a person. revoking.lua ends them.
--
-- Such a token is named `person/label`, and its hash also has `owner` (the person's key), `nameKey` and perhaps
-- `expiresAt`. Only `owner` makes it theirs: a token that an admin has named with a slash is nobody's.

-- Sets when an owned token expires. With nil it never does.
local function set_token_expiry(id, expires_at)
  if expires_at then
    call('HSET', key('token', id), 'expiresAt', int(expires_at))
    call('ZADD', key('expiring'), int(expires_at), id)
  else
    call('HDEL', key('token', id), 'expiresAt')
    call('ZREM', key('expiring'), id)
  end
end

local function owned_name_key(person, label_key) return name_key_of(person) .. '/' .. label_key end

-- Makes a token that asks only the person with this key. It has no secret yet. `label` has passed `checked_label` in
-- identity.py, and `label_key` is its name key. Returns 'ok', 'no_person', 'past', 'taken' or 'too_many', and the name.
local function new_owned_token(id, person, label, label_key, expires_at, actor)
  local owner = entry_by_key(person)
  if not (owner and owner.kind == 'person') then return 'no_person' end
  local name, name_key = owner.name .. '/' .. label, owned_name_key(person, label_key)
  local existing = call('HGET', key('tokens'), name_key)
  if existing then return existing == id and 'ok' or 'taken', name end
  if expires_at and tonumber(expires_at) <= now then return 'past', name end
  if call('SCARD', key('owned', person)) >= TOKENS_PER_PERSON then return 'too_many', name end
  -- The first release would let the token outlive both its owner and its expiry.
  require_format_2()
  new_token(id, name_key, name, json_array({person}))
  call('HSET', key('token', id), 'owner', person, 'nameKey', name_key)
  call('SADD', key('owned', person), id)
  set_token_expiry(id, expires_at)
  audit('token_created', actor, 'name', name, 'to', json_array({owner.name}), 'owner', owner.name,
    unpack(expires_at and {'until', int(expires_at)} or {}))
  return 'ok', name
end
