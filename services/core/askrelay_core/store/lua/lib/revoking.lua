-- uses: audit budget callback_queue cancelling recipients tokens usage
-- Removing tokens. Their pending questions are cancelled, even the kept ones, and the sweep finishes that.

-- Revokes a token. Returns its job in cancelling.lua, and how many questions that has left.
local function revoke_token(id, name_key, actor)
  local name, owner = unpack(call('HMGET', key('token', id), 'name', 'owner'))
  local has_expired = token_has_expired(id)
  local job = {reason = has_expired and TOKEN_EXPIRED or TOKEN_REVOKED, name_key = name_key, name = name,
    pending = call('SCARD', key('token', id, 'pending')), bytes = (usage_of(id))}
  audit(has_expired and 'token_expired' or 'token_revoked', actor, 'name', name)
  -- A host that is next started weeks later must still be told why it is refused.
  for _, digest in ipairs(has_expired and call('SMEMBERS', key('token', id, 'secrets')) or {}) do
    call('SET', key('secret', digest, 'expired'), 1, 'PX', int(365 * DAY))
  end
  drop_secrets(id, 0, true)
  call('HDEL', key('tokens'), name_key)
  call('DEL', key('token', id))
  call('ZREM', key('expiring'), id)
  if owner then call('SREM', key('owned', owner), id) end
  -- A worker removes the callback once it has sent all that waits.
  make_callback_due(id)
  return job, start_cancelling('token:' .. id, job)
end

local function revoke_owned_token(id, actor) return revoke_token(id, call('HGET', key('token', id), 'nameKey'), actor) end

-- Revokes every token of the person with this key.
local function revoke_tokens_of(person, actor)
  for _, id in ipairs(call('SMEMBERS', key('owned', person))) do revoke_owned_token(id, actor) end
end

-- Deals with a token that is due in `expiring`. A restore makes every owned token due, because a backup is not of one
-- instant, and may hold a token without its owner or its name.
local function review_owned_token(id)
  local owner, name_key, expires_at = unpack(call('HMGET', key('token', id), 'owner', 'nameKey', 'expiresAt'))
  call('ZREM', key('expiring'), id)
  if not owner then return end
  call('HSETNX', key('tokens'), name_key, id)
  local named = call('HGET', key('tokens'), name_key)
  if token_has_expired(id) or not entry_by_key(owner) or named ~= id then
    revoke_token(id, name_key, BY_SERVER)
    if named ~= id then call('HSET', key('tokens'), name_key, named) end
    spend()
  elseif expires_at then
    call('ZADD', key('expiring'), expires_at, id)
  end
end
