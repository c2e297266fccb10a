#!lua flags=allow-oom
-- uses: packing
-- Finds ended questions and large notices that have yet to be packed, and leases some of them. If the archiver does
-- not finish in time, the lease runs out and another takes them.

local BATCH = 100
local queue, seen = key('packing'), key('packing', 'seen')

local function needs_packing(kind, id, stage)
  if kind == 'notice' then return stage == 'whole' and call('HSTRLEN', key(kind, id), 'body') > LISTED_BYTES end
  return stage == 'whole' or stage == 'unfinished'
end

-- Walks on through an index, from the oldest, and queues what it finds. So an ending costs nothing more, and what an
-- older askrelay ended or a restore brought is found in the same way. Returns whether there is more to look at.
local function look_further(kind, index)
  local from = walked_so_far(kind, index)
  local count = math.min(call('ZCOUNT', index, '-inf', int(now - args.delay)) - from, BATCH)
  if count <= 0 then return false end
  local found = call('ZRANGE', index, from, from + count - 1, 'WITHSCORES')
  for i = 1, #found, 2 do
    local id = found[i]
    if needs_packing(kind, id, stage_of(kind, id)) then call('ZADD', queue, 'NX', int(now), kind .. ':' .. id) end
  end
  call('HSET', seen, kind, found[#found - 1], kind .. 'At', found[#found])
  -- The walk starts again each day, in case the store's clock has been set back.
  call('PEXPIRE', seen, DAY, 'NX')
  return count == BATCH
end

local more = call('ZCOUNT', queue, '-inf', int(now)) >= BATCH
if not more then
  more = look_further('question', key('ended'))
  more = look_further('notice', key('notices')) or more
end

local records, room = {}, PAGE_BYTES
for _, item in ipairs(call('ZRANGE', queue, '-inf', int(now), 'BYSCORE', 'LIMIT', 0, BATCH)) do
  if room <= 0 then break end
  local kind, id = item:match('(%a+):(.*)')
  local stage, needed = stage_of(kind, id), kind == 'question' and needed_until(id) or 0
  local is_needed = needed > now - args.delay
  if not needs_packing(kind, id, stage) then
    call('ZREM', queue, item)
  elseif stage == 'unfinished' and is_needed then
    pack_again_at(id, needed + args.delay)
  else
    local body, reply, route, bulk = unpack(call('HMGET', key(kind, id), 'body', 'reply', 'route', 'bulk'))
    body = body or call('GET', key('question', id, 'text'))
    room = room - #body - #(reply or '') - #(route or '') - #(bulk or '')
    call('ZADD', queue, int(now + PACKING_LEASE), item)
    records[#records + 1] = Unpacked{kind = kind, id = id, stage = stage, keep_answer = is_needed,
      body = body, reply = reply, route = route, bulk = bulk}
  end
end
return Result{records = records, more = more or call('ZCOUNT', queue, '-inf', int(now)) > 0}
