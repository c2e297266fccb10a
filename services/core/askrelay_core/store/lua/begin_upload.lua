#!lua flags=allow-oom
-- uses: files format objects
-- Records a file before its first byte is stored, so that its room is reserved and no sweep takes its parts for orphans.

if args.token and not token_is_valid(args.token, args.secret) then
  return Result{outcome = token_refusal(args.token, args.secret)}
end
if exists(key('file', args.id)) then return Result{outcome = 'ok'} end
local held = tonumber(call('HGET', key('quota'), args.owner) or 0)
if held + counted_size(args.size) > tonumber(args.quota) then return Result{outcome = 'over_quota', held_bytes = held} end
-- A person's file is part of an answer, which even a full store takes.
local used, limit = memory()
if args.token and limit > 0 and used >= 0.8 * limit then return Result{outcome = 'full'} end

-- The first release would show a question without its files, and would never erase them.
require_format_2()
call('HSET', key('file', args.id), 'owner', args.owner, 'sender', args.sender or '', 'at', int(now), 'size', args.size)
call('ZADD', key('uploads'), int(now + args.lifetime), args.id)
add_to_quota(args.owner, counted_size(args.size))
return Result{outcome = 'ok'}
