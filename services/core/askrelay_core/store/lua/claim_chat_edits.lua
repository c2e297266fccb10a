#!lua flags=allow-oom
-- uses: chats questions
-- Leases the messages whose edit is due. If the worker does not finish in time, another takes them.

local BATCH = 20
local open, edits = open_messages(args.channel), {}
local due = call('ZRANGE', open, '-inf', int(now), 'BYSCORE', 'LIMIT', 0, BATCH)
for _, id in ipairs(due) do
  local message = as_table(call('HGETALL', message_record(id)))
  local status = message.question and status_of(message.question)
  local why = message.question and why_stale(message)
  if why then
    call('HSET', message_record(id), 'closing', 1)
    call('ZADD', open, int(now + args.lease), id)
    local destination_id, reader = link_of(message.channel, message.account)
    local hide_text = destination_id and call('HGET', key('destination', destination_id), 'hideText') == '1'
    edits[#edits + 1] = EditRow{id = id, why = why, sent = message.sent, hide_text = hide_text, reader = reader and reader.name,
      failures = message.failures or 0, question = status and question_row(message.question)}
  elseif message.question then
    -- Its deadline was extended, or the question has come back to its reader.
    call('HDEL', message_record(id), 'closing')
    call('ZADD', open, question_field(message.question, 'expiresAt'), id)
  else
    call('ZREM', open, id)
  end
end
return Result{edits = edits, has_more = #due == BATCH}
