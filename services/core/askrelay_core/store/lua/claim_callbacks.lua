#!lua flags=allow-oom
-- uses: budget callback_queue callbacks questions
-- Leases the endings that are due to be sent. If the worker does not finish in time, another takes them.

local claims, lapses_at = {}, int(now + args.lease)

local function claim(token, id)
  local status, bulk, tries, since, settled_at =
    unpack(call('HMGET', key('question', id), 'status', 'bulk', 'callbackTries', 'callbackSince', 'settledAt'))
  call('ZREM', key('callback', token, 'queue'), id)
  if not status then return spend_on_read() end
  call('ZADD', key('callback', token, 'sending'), lapses_at, id)
  local name, url, secret = unpack(call('HMGET', key('callback', token), 'name', 'url', 'secret'))
  local question = question_row(id)
  claims[#claims + 1] = ClaimedEnding{token = token, name = name, url = url, secret = secret, id = id,
    question = question, bulk = bulk, tries = tries or 0, waited = now - (since or settled_at), claimed_at = int(now),
    lapses_at = lapses_at}
  local bytes = #(bulk or '')
  for _, field in ipairs(question) do bytes = bytes + #(field or '') end
  spend(bytes)
end

for _, token in ipairs(call('ZRANGE', key('callbacks'), '-inf', int(now), 'BYSCORE', 'LIMIT', 0, 100)) do
  if not has_budget() then break end
  take_back_claims(token, now)
  while has_budget() do
    local id, at = next_callback(token)
    if at > now then break end
    claim(token, id)
  end
  schedule_callback(token)
end
return Result{claims = claims, wait = callback_wait()}
