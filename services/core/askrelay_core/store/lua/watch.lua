#!lua flags=allow-oom
-- uses: questions waiting
-- Looks at many waiters' questions: renews the lease of each that is still held, and returns
-- {position, row} for the others. The row is false for a question that is not there.
-- Arguments: waiters (JSON: an array of [id, token, call or false, session or false])

local over = {}
for position, waiter in ipairs(cjson.decode(args.waiters)) do
  local id, token, call_ref, session = unpack(waiter)
  if not belongs(id, token) then
    over[#over + 1] = {position - 1, false}
  elseif look(id, call_ref, session) ~= 'held' then
    over[#over + 1] = {position - 1, row(id)}
  end
end
return {'ok', over}
