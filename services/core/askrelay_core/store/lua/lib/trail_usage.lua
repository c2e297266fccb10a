-- uses: budget usage
-- Counts each token's part of the audit trail that is in Redis. It reads the stream itself, so the count is right
-- whoever has added to the stream or trimmed it.
--
-- The count is kept in slices of consecutive entries: {number, first, last, entries, size, tokens}. A trim then costs
-- no more than reading the oldest slice again.

local SLICE_ENTRIES, SLICE_BYTES = 100, 500000

local function new_slice(number) return {number = number, entries = 0, size = 0, tokens = {}} end

-- Takes the oldest (0) or the newest (-1) slice out of the count, and returns it.
local function take_slice(rank)
  local text = call('ZRANGE', key('usage', 'slices'), rank, rank)[1]
  if not text then return nil end
  local slice = cjson.decode(text)
  call('ZREM', key('usage', 'slices'), text)
  call('HINCRBY', key('usage', 'progress'), 'entries', 0 - slice.entries)
  for token, bytes in pairs(slice.tokens) do add_to_total(token .. ':trail', -bytes) end
  return slice
end

local function put_slice(slice)
  if slice.entries == 0 then return end
  call('ZADD', key('usage', 'slices'), slice.number, cjson.encode(slice))
  call('HINCRBY', key('usage', 'progress'), 'entries', slice.entries)
  for token, bytes in pairs(slice.tokens) do add_to_total(token .. ':trail', bytes) end
end

-- Entries are read one at a time, since one can hold megabytes.
local function entry_in(from, to) return call('XRANGE', key('audit'), from, to, 'COUNT', 1)[1] end

local function add_to_slice(slice, entry)
  local fields = as_table(entry[2])
  local length = #(fields.body or '') + #(fields.bulk or '') + #(fields.reply or '')
  -- What a purge leaves counts for nobody, or nothing could bring a token back under its share.
  local token = fields.body and not fields.purged and sender_of(fields.body, entry[1]:match('%d+'))
  if token then slice.tokens[token] = (slice.tokens[token] or 0) + entry_bytes(length) end
  slice.first, slice.last = slice.first or entry[1], entry[1]
  slice.entries, slice.size = slice.entries + 1, slice.size + length
  spend_on_read(length)
end

-- Returns the bytes of text that have been counted from the entry `oldest` on. The count lags a second behind a trim.
local function counted_text_bytes(oldest)
  local size, from = 0, tonumber(oldest:match('%d+'))
  for _, text in ipairs(call('ZRANGE', key('usage', 'slices'), 0, -1)) do
    local slice = cjson.decode(text)
    if tonumber(slice.first:match('%d+')) >= from then size = size + slice.size end
  end
  return size
end

-- Has the whole trail counted again, as it must be after entries in its middle have changed.
local function forget_trail_usage()
  for _, name in ipairs(call('HKEYS', key('usage'))) do
    if name:find(':trail$') then call('HDEL', key('usage'), name) end
  end
  call('DEL', key('usage', 'slices'))
  call('HDEL', key('usage', 'progress'), 'entries', 'readUpTo', 'counted')
end

-- Returns whether it has reached the end of the stream.
local function count_added_entries()
  local entry = entry_in('(' .. (call('HGET', key('usage', 'progress'), 'readUpTo') or '0-0'), '+')
  if entry and has_budget() then
    local slice = take_slice(-1) or new_slice(0)
    repeat
      if slice.entries >= SLICE_ENTRIES or slice.size >= SLICE_BYTES then
        put_slice(slice)
        slice = new_slice(slice.number + 1)
      end
      add_to_slice(slice, entry)
      entry = entry_in('(' .. slice.last, '+')
    until not (entry and has_budget())
    put_slice(slice)
    call('HSET', key('usage', 'progress'), 'readUpTo', slice.last)
  end
  if not entry then call('DEL', key('usage', 'unread')) end
  return not entry
end

local function counts_every_entry()
  return call('XLEN', key('audit')) == tonumber(call('HGET', key('usage', 'progress'), 'entries') or 0)
end

-- Brings the count closer to the stream. Returns whether the two now agree.
local function count_trail()
  if not count_added_entries() then return false end
  while not counts_every_entry() do
    if not has_budget() then return false end
    spend()
    local oldest = take_slice(0)
    local slice = new_slice(oldest and oldest.number)
    local entry = oldest and entry_in(oldest.first, oldest.last)
    while entry do
      add_to_slice(slice, entry)
      entry = entry_in('(' .. slice.last, oldest.last)
    end
    put_slice(slice)
    -- A trim removes only the oldest entries, so something else has changed the stream.
    if (not oldest or slice.entries > 0) and not counts_every_entry() then
      forget_trail_usage()
      return false
    end
  end
  return true
end
