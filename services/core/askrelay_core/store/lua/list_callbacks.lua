#!lua flags=no-writes
-- Lists every callback, without its address and its secret.

local rows, tokens = {}, call('ZRANGE', key('callbacks'), 0, -1, 'WITHSCORES')
for i = 1, #tokens, 2 do
  local token = tokens[i]
  local name, label, last = unpack(call('HMGET', key('callback', token), 'name', 'label', 'last'))
  rows[#rows + 1] = CallbackRow{
    token = token, name = name, label = label, last = last, is_revoked = not exists(key('token', token)),
    waiting = call('ZCARD', key('callback', token, 'queue')) + call('ZCARD', key('callback', token, 'sending')),
    failed = call('SCARD', key('callback', token, 'failed')), overdue = math.max(now - tokens[i + 1], 0),
  }
end
return Result{callbacks = rows}
