-- Each token's two lists of its own questions, pending and ended, scored by `order`.
-- The first release does not keep them, so recounting.lua mends them after it has written.

local function token_list(token, is_pending)
  return is_pending and key('token', token, 'asked') or key('token', token, 'ended')
end

local function list_for_token(token, id, is_pending, order)
  if not is_pending then call('ZREM', token_list(token, true), id) end
  call('ZADD', token_list(token, is_pending), order, id)
end

local function unlist_for_token(token, id)
  call('ZREM', token_list(token, true), id)
  call('ZREM', token_list(token, false), id)
end
