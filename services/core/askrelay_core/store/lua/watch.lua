#!lua flags=allow-oom
-- uses: questions waiting
-- Looks at many waiters' questions: renews the lease of each that is still held, and returns
-- {position, row} for the others. The row is false for a question that is not there.
-- Arguments: waiters (JSON: an array of the arguments of hold.lua)

local over = {}
for position, waiter in ipairs(cjson.decode(args.waiters)) do
  if not belongs(waiter.id, waiter) then
    over[#over + 1] = {position - 1, false}
  elseif look(waiter.id, waiter) ~= 'held' then
    over[#over + 1] = {position - 1, row(waiter.id)}
  end
end
return {'ok', over}
