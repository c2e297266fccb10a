#!lua flags=no-writes
-- Returns the figures that are the same for every replica.
-- Arguments: push_group

local oldest = call('ZRANGE', key('asked'), 0, 0, 'WITHSCORES')[2]

-- Devices that are owed a push, and entries that no worker has turned into pushes yet.
local backlog = call('ZCARD', key('push'))
for _, info in ipairs(exists(key('events')) and call('XINFO', 'GROUPS', key('events')) or {}) do
  local group = as_table(info)
  if group.name == args.push_group then backlog = backlog + group.pending + (group.lag or 0) end
end

local used, limit = memory()
return {'ok', call('ZCARD', key('asked')), oldest and now - oldest or 0, backlog, used, limit,
  call('HGETALL', key('totals'))}
