-- uses: files names recipients usage
-- The checks that a new question and a new notice share. They read the arguments of AdmissionArguments.

local function is_late() return now > tonumber(args.not_after) end

-- Returns the recipient's entry, or nil and a Refusal. The token must be valid.
-- `bytes` is the room that the request would take.
local function admit(bytes)
  if is_late() then return nil, Refusal{outcome = 'late'} end
  if not files_exist(args.files) then return nil, Refusal{outcome = 'file_gone'} end
  local to, owner = unpack(call('HMGET', key('token', args.token), 'to', 'owner'))
  local allowed = cjson.decode(to)

  local recipient
  if args.to then recipient = entry_by_name(args.to) else recipient = default_recipient(args.token, allowed) end
  local permitted = recipient and #allowed == 0
  for _, entry_key in ipairs(recipient and allowed or {}) do permitted = permitted or entry_key == recipient.key end
  if not (permitted and has_people(recipient)) then
    local empty_group = permitted and recipient.name
    return nil, Refusal{outcome = 'bad_recipient', empty_group = empty_group, valid = valid_names(allowed)}
  end

  local rate = key('token', args.token, 'rate')
  if tonumber(call('GET', rate) or 0) >= tonumber(args.max_per_minute) then
    return nil, Refusal{outcome = 'too_fast', wait_ms = call('PTTL', rate)}
  end
  local used, limit = memory()
  local held, reserved = usage_of(args.token)
  local inherited, has_changed = inherited_by(args.token, held)
  if has_changed then call('HSET', key('token', args.token), 'inherited', int(inherited)) end
  local share = share_of(args.max_bytes, limit, inherited)
  held = held + usage_of_siblings(args.token, owner)
  if share and held + bytes > share then
    return nil, Refusal{outcome = 'over_share', held_bytes = held, needed_bytes = bytes, max_bytes = share}
  end
  if limit > 0 and used + reserved + bytes >= 0.8 * limit then return nil, Refusal{outcome = 'full'} end
  return recipient
end

-- Returns the id that this request's Idempotency-Key has already created, and whether the arguments were the same.
local function earlier_request()
  if not args.retry then return nil end
  local earlier = call('HMGET', key('retry', args.retry), 'id', 'fingerprint')
  return earlier[1], earlier[2] == args.fingerprint
end

-- Counts the request against the token's rate limit, and remembers its Idempotency-Key.
local function record_admission(id, lifetime)
  count_this_minute(key('token', args.token, 'rate'))
  if args.retry then
    call('HSET', key('retry', args.retry), 'id', id, 'fingerprint', args.fingerprint)
    call('PEXPIRE', key('retry', args.retry), int(lifetime + 10 * MINUTE))
  end
end
