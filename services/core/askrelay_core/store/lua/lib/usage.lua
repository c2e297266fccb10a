-- How many bytes each token holds in Redis, which admission.lua checks against the token's share.
--
-- The ledger says what each question and notice counts for, and the totals are always the ledger's sums. So counting
-- a record again is always safe, and mends its entry. recounting.lua does that for what an older askrelay has written.
-- The audit trail is counted in trail_usage.lua.

-- What Redis spends beside the text, on a record's other fields and its indexes.
local RECORD_BYTES = {question = 1600, packed = 900, notice = 700}
local ENTRY_BYTES, ENDING_BYTES, CALLBACK_BYTES = 200, 512, 200

-- Redis's allocator has four sizes for each doubling, so a text takes up to a quarter more than its length.
local function allocated(length)
  if length <= 128 then return length end
  local _, exponent = math.frexp(length + 16)
  local step = 2 ^ (exponent - 3)
  return math.ceil((length + 16) / step) * step
end

local function entry_bytes(text_length) return allocated(text_length + ENTRY_BYTES) end

local function notice_bytes(body_length) return RECORD_BYTES.notice + allocated(body_length) end

-- Returns what a pending question counts for, and how much of that is reserved for its ending, which copies the
-- question into the audit trail.
local function pending_bytes(body_length, bulk_length)
  local reserved = entry_bytes(body_length + bulk_length) + ENDING_BYTES
  return RECORD_BYTES.question + allocated(body_length) + allocated(bulk_length) + reserved, reserved
end

-- Returns what an ended question counts for until it is packed.
local function ended_bytes(body_length, bulk_length, reply_length)
  return RECORD_BYTES.question + allocated(body_length) + allocated(bulk_length) + allocated(reply_length)
end

-- Returns what an ended question counts for beside its texts, packed or not.
local function extra_bytes(metadata_length, has_callback)
  return allocated(metadata_length) + (has_callback and CALLBACK_BYTES or 0)
end

local function add_to_total(name, bytes)
  if bytes ~= 0 and call('HINCRBY', key('usage'), name, int(bytes)) == 0 then call('HDEL', key('usage'), name) end
end

-- Returns a record's token, bytes and reserved bytes, as the ledger has them.
local function ledger_entry(id)
  local token, bytes, reserved = (call('HGET', key('usage', 'ledger'), id) or ''):match('^(.*) (%d+) (%d+)$')
  return token, tonumber(bytes or 0), tonumber(reserved or 0)
end

-- Enters a record that the ledger does not have.
local function count_new(id, token, bytes, reserved)
  call('HSET', key('usage', 'ledger'), id, string.format('%s %d %d', token, bytes, reserved))
  add_to_total(token, bytes)
  add_to_total('reserved', reserved)
end

-- Takes a record out of the ledger. Returns what it counted for.
local function uncount(id)
  local token, bytes, reserved = ledger_entry(id)
  if not token then return 0 end
  call('HDEL', key('usage', 'ledger'), id)
  add_to_total(token, -bytes)
  add_to_total('reserved', -reserved)
  return bytes
end

-- Returns the name of the token in a stored body, without decoding the users' text around it. That text cannot hold
-- a bare quote, and the agent comes before any object whose keys an agent chooses.
local function token_name_in(body)
  local _, quote = body:find(',"tokenName":"', 1, true)
  if not quote then return nil end
  local at = quote + 1
  while at < #body and body:byte(at) ~= 34 do at = at + (body:byte(at) == 92 and 2 or 1) end
  return cjson.decode(body:sub(quote, at))
end

local tokens_by_name

local function token_by_name(name)
  if not name:find('[\128-\255]') then return call('HGET', key('tokens'), name:lower()) end
  -- Only Python can work out the name key of any other name.
  if not tokens_by_name then
    tokens_by_name = {}
    for _, id in ipairs(call('HVALS', key('tokens'))) do tokens_by_name[call('HGET', key('token', id), 'name')] = id end
  end
  return tokens_by_name[name]
end

local senders = {}

-- Returns the id of the token that sent a body at the time `at`, or nil if that token has been revoked.
local function sender_of(body, at)
  local name = token_name_in(body)
  if not name then return nil end
  if not senders[name] then
    local id = token_by_name(name)
    senders[name] = {id = id, since = id and tonumber(call('HGET', key('token', id), 'createdAt')) or math.huge}
  end
  return senders[name].since <= tonumber(at) and senders[name].id or nil
end

-- Returns a stored question's token, bytes and reserved bytes, or nil if it is gone.
local function measure_question(id)
  local question = key('question', id)
  local token, status, callback = unpack(call('HMGET', question, 'token', 'status', 'callback'))
  if not token then return nil end
  local body, bulk = call('HSTRLEN', question, 'body'), call('HSTRLEN', question, 'bulk')
  local metadata = call('HSTRLEN', question, 'metadata')
  if status == 'pending' then
    local approvals = call('HSTRLEN', question, 'approvals') + call('HSTRLEN', question, 'edit')
    local bytes, reserved = pending_bytes(body, bulk + approvals)
    return token, bytes + allocated(metadata), reserved
  end
  local extra = extra_bytes(metadata, callback)
  if body == 0 then
    -- Metadata stays in the hash, which is compact only while every value is short.
    local record = metadata > 64 and RECORD_BYTES.question or RECORD_BYTES.packed
    return token, record + extra + allocated(call('STRLEN', key('question', id, 'text'))), 0
  end
  return token, ended_bytes(body, bulk, call('HSTRLEN', question, 'reply')) + extra, 0
end

local function measure_notice(id)
  local body, created_at = unpack(call('HMGET', key('notice', id), 'body', 'createdAt'))
  if body then return ledger_entry(id) or sender_of(body, created_at) or 'revoked', notice_bytes(#body), 0 end
end

-- Changes what a record counts for.
local function count_as(id, token, bytes, reserved)
  local _, counted_bytes, counted_reserved = ledger_entry(id)
  if bytes == counted_bytes and reserved == counted_reserved then return end
  call('HSET', key('usage', 'ledger'), id, string.format('%s %d %d', token, bytes, reserved))
  add_to_total(token, bytes - counted_bytes)
  add_to_total('reserved', reserved - counted_reserved)
end

-- Measures a record and counts it, after its size has changed. `kind` is 'question' or 'notice'. Returns its bytes.
local function recount(kind, id)
  local token, bytes, reserved = (kind == 'question' and measure_question or measure_notice)(id)
  if not token then return uncount(id) end
  count_as(id, token, bytes, reserved)
  return bytes
end

-- Counts a new entry of the audit trail until trail_usage.lua has read it.
local function count_new_entry(token, text_length)
  call('HINCRBY', key('usage', 'unread'), token, int(entry_bytes(text_length)))
end

-- Returns all that a token holds, and what is reserved for the endings of all tokens' questions.
local function usage_of(token)
  local records, trail, reserved = unpack(call('HMGET', key('usage'), token, token .. ':trail', 'reserved'))
  return (records or 0) + (trail or 0) + (call('HGET', key('usage', 'unread'), token) or 0), tonumber(reserved or 0)
end

-- A person's tokens have one share between them, or making more would multiply it. Returns what the others hold.
local function usage_of_siblings(token, owner)
  local held = 0
  for _, id in ipairs(owner and call('SMEMBERS', key('owned', owner)) or {}) do
    if id ~= token then held = held + usage_of(id) end
  end
  return held
end

-- The first release had no shares, and an upgrade must not stop a token that it let grow. So the default share comes on
-- top of what a token has `inherited`: the least that it has held since the upgrade. A new token has 0 there, and one
-- of that release has nothing until it first asks. Returns those bytes, and whether the token's field is out of date.
local function inherited_by(token, held)
  local recorded = tonumber(call('HGET', key('token', token), 'inherited'))
  if recorded and recorded <= held then return recorded, false end
  -- While the count is under way, `held` is too low.
  if call('HEXISTS', key('usage', 'progress'), 'counted') == 0 then return recorded or held, false end
  return held, true
end

-- Returns the bytes that a token may hold, or nil if there is no limit. `setting` is ASKRELAY_MAX_BYTES_PER_TOKEN.
local function share_of(setting, max_memory, inherited)
  return setting and tonumber(setting) or max_memory > 0 and math.floor(max_memory / 4) + inherited or nil
end
