#!lua flags=allow-oom
-- uses: erasing format objects packing usage
-- Replaces a record's texts with the short one that stays in Redis. Its object, if it has one, is already stored.

local kind, id = args.kind, args.id
local record, item = key(kind, id), kind .. ':' .. id

-- The record may have been erased, packed or restored since it was claimed.
local object = call('HGET', record, 'object') or nil
local is_as_claimed = stage_of(kind, id) == args.stage and object == (not args.stamp and args.object or nil)
if not is_as_claimed or (args.stamp and not may_refer(args.stamp)) then
  if args.stamp and object ~= args.object then discard_unused(args.object, args.stamp) end
  return
end

require_format_2()
if args.stamp then call('HSET', record, 'object', args.object, 'leftOut', args.left_out) end
call('ZREM', key('packing'), item)
if kind == 'notice' then
  call('HSET', record, 'body', args.text)
  recount(kind, id)
  return
end

local DROPPED = {'body', 'bulk', 'reply', 'route', 'handOvers', 'unfinished', 'usualTimeout', 'holder', 'patience',
  'alike', 'session', 'kept', 'mark', 'routed', 'step', 'stepAt', 'remindBefore', 'remindedAt', 'editedAt'}

forget_hand_overs(id)
call('HDEL', record, unpack(DROPPED))
local needed, agent_key, attempt = needed_until(id), unpack(call('HMGET', record, 'key', 'attempt'))
if args.holds_answer or (agent_key and needed > now) then
  call('HSET', record, 'unfinished', 1)
  pack_again_at(id, math.max(needed, now))
elseif agent_key then
  -- The key no longer leads here, so ask.lua would make a new question for it.
  if call('GET', key('key', agent_key)) == id then call('DEL', key('key', agent_key)) end
  call('HDEL', record, 'key', 'fingerprint')
end
if attempt and #attempt > 64 then call('HSET', record, 'attempt', redis.sha1hex(attempt)) end

-- Redis never makes a hash compact again, so it is written anew.
local fields = {}
for name, value in pairs(as_table(call('HGETALL', record))) do
  if not (name:find('^reached:') or name:find('^since:')) then fields[#fields + 1], fields[#fields + 2] = name, value end
end
call('DEL', record)
call('HSET', record, unpack(fields))
call('SET', key('question', id, 'text'), args.text)
recount(kind, id)
