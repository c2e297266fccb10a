#!lua flags=no-writes
-- uses: recipients
-- Returns {id, name, to, createdAt, lastUsedAt, pending} for each token.

local rows = {}
for i, id in ipairs(call('HVALS', key('tokens'))) do
  local name, to, created_at, used_at = unpack(call('HMGET', key('token', id), 'name', 'to', 'createdAt', 'lastUsedAt'))
  rows[i] = {id, name, names_of(cjson.decode(to)), created_at, used_at, call('SCARD', key('token', id, 'pending'))}
end
return {'ok', rows}
