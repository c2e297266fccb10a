-- Opens every script, after the constants that scripts/assembly.py supplies. keys.py lists every key.

local args = {}
for i = 1, #ARGV, 2 do args[ARGV[i]] = ARGV[i + 1] end

local call = redis.call
local SECOND, MINUTE, HOUR, DAY = 1000, 60000, 3600000, 86400000
local time = call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

local function key(family, id, part)
  if part then return PREFIX .. ':' .. family .. ':' .. id .. ':' .. part end
  return id and PREFIX .. ':' .. family .. ':' .. id or PREFIX .. ':' .. family
end

-- Formats a whole number for Redis. Lua would print a large one with an exponent.
local function int(number) return string.format('%.0f', number) end

local function exists(name) return call('EXISTS', name) == 1 end

-- Returns the next value of the counter that orders the lists. No two are equal, so a page's cursor is exact.
local function next_order()
  -- By this count, recounting.lua tells whether an older askrelay has taken any.
  call('HINCRBY', key('usage'), 'ownOrders', 1)
  return int(call('HINCRBY', key('meta'), 'order', 1))
end

-- Appends an entry to the event stream. `...` is more fields, in pairs.
local function emit(kind, id, version, ...)
  call('XADD', key('events'), '*', 'kind', kind, 'id', id, 'version', version or 0, ...)
end

-- Encodes a list. cjson alone would write an empty one as an object.
local function json_array(list) return #list > 0 and cjson.encode(list) or '[]' end

local function count_this_minute(counter)
  if call('INCR', counter) == 1 then call('PEXPIRE', counter, MINUTE) end
end

-- Says whether a token is past its expiry, and so waits for the sweep to revoke it.
local function token_has_expired(token)
  local expires_at = call('HGET', key('token', token), 'expiresAt')
  return expires_at and tonumber(expires_at) <= now
end

-- Says whether a token is still valid. `secret` is a digest, and is given only if the gateway could not check it.
local function token_is_valid(token, secret)
  if secret and call('GET', key('secret', secret)) ~= token then return false end
  local name, expires_at = unpack(call('HMGET', key('token', token), 'name', 'expiresAt'))
  return name and not (expires_at and tonumber(expires_at) <= now)
end

-- Returns the outcome for a token that is not valid.
local function token_refusal(token, secret)
  local has_expired = token_has_expired(token) or (secret and exists(key('secret', secret, 'expired')))
  return has_expired and 'token_expired' or 'unauthorized'
end

-- Returns Redis's used memory and its limit, which is 0 if there is none. Where a script may not run INFO, the
-- connection adds both to the arguments (see memory.py).
local function memory()
  if args.memory_used then return tonumber(args.memory_used), tonumber(args.memory_limit) end
  local info = call('INFO', 'memory')
  return tonumber(info:match('\nused_memory:(%d+)')), tonumber(info:match('\nmaxmemory:(%d+)'))
end

-- Turns a flat reply of names and values into a table.
local function as_table(flat)
  local result = {}
  for i = 1, #flat, 2 do result[flat[i]] = flat[i + 1] end
  return result
end
