#!lua flags=no-writes
-- uses: recipients usage

-- A removed name stays in the list, because an empty list would mean that the token may ask anyone.
local function allowed_names(to)
  local names = {}
  for i, recipient in ipairs(cjson.decode(to)) do
    local entry = entry_by_key(recipient)
    names[i] = entry and entry.name
      or (removed_entry(recipient) or {name = name_key_of(recipient)}).name .. ' (removed)'
  end
  return names
end

local _, max_memory = memory()
local rows = {}
for i, id in ipairs(args.owner and call('SMEMBERS', key('owned', args.owner)) or call('HVALS', key('tokens'))) do
  local name, to, created_at, used_at = unpack(call('HMGET', key('token', id), 'name', 'to', 'createdAt', 'lastUsedAt'))
  local owner, expires_at = unpack(call('HMGET', key('token', id), 'owner', 'expiresAt'))
  local held = usage_of(id)
  rows[i] = TokenRow{id = id, name = name, to = allowed_names(to), created_at = created_at, last_used_at = used_at,
    pending = call('SCARD', key('token', id, 'pending')), bytes = held,
    owner = owner and names_of({owner})[1], expires_at = expires_at,
    client_site = call('HGET', key('token', id), 'clientSite'),
    approvers = call('HGET', key('token', id), 'approvers') or 1,
    max_bytes = share_of(args.max_bytes, max_memory, (inherited_by(id, held)))}
end
return Result{tokens = rows}
