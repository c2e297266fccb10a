#!lua flags=no-writes
-- uses: recipients
-- Arguments: person, cursor?, limit

local ids, cursor = page('notices', args.person, args.cursor, tonumber(args.limit))
local rows = {}
for i, id in ipairs(ids) do rows[i] = call('HMGET', key('notice', id), unpack(NOTICE_FIELDS)) end
return {'ok', rows, cursor}
