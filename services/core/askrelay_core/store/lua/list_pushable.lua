#!lua flags=no-writes
-- One step through the ids of all pending questions or all notices, to plan their pushes after a gap.
-- Arguments: kind, cursor

local reply = call('ZSCAN', key(args.kind == 'question' and 'deadlines' or 'notices'), args.cursor, 'COUNT', 200)
local ids = {}
for i = 1, #reply[2], 2 do ids[#ids + 1] = reply[2][i] end
return {'ok', reply[1], ids}
