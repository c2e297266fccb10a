#!lua flags=no-writes
-- uses: addressees
-- Looks at the 200 agents that were heard from most recently, and returns those that may ask this person or are theirs.

local rows, found = {}, call('ZRANGE', key('agents'), 0, 199, 'REV', 'WITHSCORES')
for i = 1, #found, 2 do
  local token, card = unpack(call('HMGET', key('agent', found[i]), 'token', 'card'))
  local may_see, may_write = access_to_agents(token or '', args.person)
  if may_see then
    rows[#rows + 1] = AgentRow{id = found[i], card = card, seen_at = int(found[i + 1]), may_write = may_write}
  end
end
return Result{agents = rows}
