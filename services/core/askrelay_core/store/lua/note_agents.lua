#!lua flags=allow-oom
-- Records that agents were heard from. Each counts as connected for an hour, or until its session ends.

local agents, seen_at = key('agents'), int(now)
for _, agent in ipairs(cjson.decode(args.agents)) do
  if not exists(key('session', agent.id, 'ended')) then
    call('HSET', key('agent', agent.id), 'token', agent.token, 'card', agent.card, 'mailbox', agent.mailbox)
    call('PEXPIRE', key('agent', agent.id), HOUR)
    call('ZADD', agents, seen_at, agent.id)
    if agent.hook_session ~= cjson.null then
      call('SET', key('session', agent.hook_session, 'mcp'), agent.id, 'PX', 7 * DAY)
    end
  end
end
-- A crowd that arrived together lapses together, so each run forgets only the oldest of them.
local lapsed = math.min(call('ZCOUNT', agents, '-inf', int(now - HOUR)), 1000)
if lapsed > 0 then call('ZREMRANGEBYRANK', agents, 0, lapsed - 1) end
call('PEXPIRE', agents, HOUR)
