-- The checks that a new question and a new notice share. They write nothing.
-- Arguments: token, secret?, to?, not_after, max_per_minute, retry?, fingerprint

-- For a token that is in force: returns the recipient's name key, or nil and the refusal.
local function admit()
  if now > tonumber(args.not_after) then return nil, {'late'} end
  local allowed = cjson.decode(call('HGET', key('token', args.token), 'to'))

  local recipient = args.to or allowed[1] or OWNER
  local permitted = #allowed == 0
  for _, name_key in ipairs(allowed) do permitted = permitted or name_key == recipient end
  if not (permitted and named(recipient)) then
    return nil, {'bad_recipient', names_of(#allowed > 0 and allowed or call('HKEYS', key('names')))}
  end

  local rate = key('token', args.token, 'rate')
  if tonumber(call('GET', rate) or 0) >= tonumber(args.max_per_minute) then
    return nil, {'too_fast', call('PTTL', rate)}
  end
  local used, limit = memory()
  if limit > 0 and used >= 0.8 * limit then return nil, {'full'} end
  return recipient
end

-- The id that this request's Idempotency-Key already made, and whether for the same arguments.
local function retried()
  if not args.retry then return nil end
  local earlier = call('HMGET', key('retry', args.retry), 'id', 'fingerprint')
  return earlier[1], earlier[2] == args.fingerprint
end

local function record_admission(lifetime)
  count_this_minute(key('token', args.token, 'rate'))
  if args.retry then
    call('HSET', key('retry', args.retry), 'id', args.id, 'fingerprint', args.fingerprint)
    call('PEXPIRE', key('retry', args.retry), int(lifetime + 10 * MINUTE))
  end
end
