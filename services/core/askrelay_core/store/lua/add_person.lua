#!lua flags=allow-oom
-- uses: recipients
-- Arguments: id, person, name, admin?, groups (JSON: name key -> name)

local existing = named(args.person)
if existing then return existing.id == args.id and {'ok'} or {'taken', existing.name} end
local groups = cjson.decode(args.groups)
for group, name in pairs(groups) do
  local entry = named(group)
  if group == args.person or (entry and entry.kind ~= 'group') then return {'taken', name} end
end

call('HSET', key('names'), args.person,
  cjson.encode({id = args.id, name = args.name, kind = 'person', admin = args.admin ~= nil}))
for group, name in pairs(groups) do
  call('HSETNX', key('names'), group, cjson.encode({name = name, kind = 'group'}))
  call('SADD', key('members', group), args.person)
  call('SADD', key('groups', args.person), group)
end
return {'ok'}
