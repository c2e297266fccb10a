#!lua flags=no-writes
-- uses: pages token_lists

if not token_is_valid(args.token, args.secret) then
  return Result{outcome = token_refusal(args.token, args.secret)}
end

local limit, is_pending = tonumber(args.limit), args.index == 'pending'
local found = call('ZRANGE', token_list(args.token, is_pending), args.cursor and '(' .. args.cursor or '+inf', '-inf',
  'BYSCORE', 'REV', 'LIMIT', 0, limit + 1, 'WITHSCORES')
local rows = {}
for i = 1, #found, 2 do
  if i > 2 * limit or page_is_full() then return Result{outcome = 'ok', rows = rows, next_cursor = found[i - 1]} end
  -- An older replica may have ended or erased the question, which the sweep has yet to notice.
  local status = question_field(found[i], 'status')
  if status and (status == 'pending') == is_pending then rows[#rows + 1] = take_row('question', found[i]) end
end
return Result{outcome = 'ok', rows = rows}
