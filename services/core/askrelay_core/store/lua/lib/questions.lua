-- uses: audit budget callback_queue group_labels token_lists usage
-- Reading a question, and ending it.

local function question_field(id, name) return call('HGET', key('question', id), name) end

-- A packed question (packing.lua) has its text in place of its body.
local function add_packed_text(row, question)
  row[QUESTION_BODY] = row[QUESTION_BODY] or call('GET', question .. ':text')
  return row
end

local function question_row(id)
  local question = key('question', id)
  return add_packed_text(call('HMGET', question, unpack(QUESTION_FIELDS)), question)
end

-- Tells the gateways that hold calls for this question to read it again.
local function wake(id) call('PUBLISH', WAKE_CHANNEL, id) end

local function count_answer(totals, took)
  call('HINCRBY', totals, 'answered', 1)
  call('HINCRBY', totals, 'answerTime', int(took))
  for _, bound in ipairs(ANSWER_BUCKETS) do
    if took <= bound * SECOND then return call('HINCRBY', totals, 'bucket:' .. bound, 1) end
  end
end

local function count_ending(status, created_at, recipients)
  if status ~= 'answered' then return call('HINCRBY', key('totals'), status, 1) end
  local took = math.max(now - created_at, 0)
  count_answer(key('totals'), took)
  for _, recipient in ipairs(cjson.decode(recipients)) do
    local totals = totals_of(recipient)
    if totals then count_answer(totals, took) end
  end
end

-- Moves the yeses and the edit of a question with several approvers into the reply among an ending's `fields`.
-- From there they are recorded, packed and erased with it.
local function move_approvals_to_reply(question, fields)
  local approvals, edit = unpack(call('HMGET', question, 'approvals', 'edit'))
  call('HDEL', question, 'approvals', 'edit')
  if fields[1] ~= 'reply' then
    table.insert(fields, 1, '{"answer":null}')
    table.insert(fields, 1, 'reply')
  end
  fields[2] = fields[2]:sub(1, -2) .. ',"approvals":' .. approvals .. (edit and ',"edit":' .. edit or '') .. '}'
end

-- Ends a pending question. All four endings come through here.
-- `...` is more fields, in pairs, both for the question and for its audit entry. That entry also holds the trail's
-- only full copy of what was asked, so trimming the trail never separates an answer from its question.
local function end_question(id, status, actor, ...)
  local question = key('question', id)
  local recipients, token, session, routed, created_at, to, body, bulk, metadata, ask_digest, patience, version,
    count_version = unpack(call('HMGET', question, 'recipients', 'token', 'session', 'routed', 'createdAt', 'to', 'body',
      'bulk', 'metadata', 'alike', 'patience', 'version', 'countVersion'))
  local order, new_version, fields = next_order(), int(version + 1), {...}
  if count_version then move_approvals_to_reply(question, fields) end
  call('HSET', question, 'status', status, 'settledAt', int(now), 'order', order, 'version', new_version,
    'endedVersion', new_version, unpack(fields))
  for _, recipient in ipairs(cjson.decode(recipients)) do
    call('ZREM', key('pending', recipient), id)
    call('ZADD', key('settled', recipient), order, id)
  end
  count_ending(status, created_at, recipients)
  audit(status, actor, 'id', id, 'to', to, 'body', body, 'bulk', bulk or '', unpack(fields))
  if routed then call('ZREM', key('routing'), id) end
  call('ZREM', key('asked'), id)
  call('ZREM', key('deadlines'), id)
  call('ZADD', key('ended'), int(now), id)
  call('SREM', key('token', token, 'pending'), id)
  list_for_token(token, id, false, order)
  if session then call('SREM', key('session', session, 'asked'), id) end
  if ask_digest then call('SREM', key('alike', ask_digest), id) end
  if patience then call('ZREM', key('unattended'), id) end
  local has_callback = queue_callback(token, id, order)
  local bulk_length, reply_length = #(bulk or ''), #(as_table(fields).reply or '')
  count_new_entry(token, #body + bulk_length + reply_length)
  count_as(id, token, ended_bytes(#body, bulk_length, reply_length) + extra_bytes(#(metadata or ''), has_callback), 0)
  spend(#body + bulk_length)
  emit('question', id, new_version)
  wake(id)
end

-- Returns a question's status, or false if there is no such question. One that is past its deadline expires here,
-- and one of a revoked token is cancelled, so nothing depends on how soon the sweep comes.
local function status_of(id)
  local status, expires_at, token = unpack(call('HMGET', key('question', id), 'status', 'expiresAt', 'token'))
  if status ~= 'pending' then return status end
  if tonumber(expires_at) <= now then
    end_question(id, 'expired', BY_SERVER)
    return 'expired'
  end
  local revoke = call('HGET', key('cancelling'), 'token:' .. token)
  if not revoke then return status end
  end_question(id, 'cancelled', BY_SERVER, 'reason', cjson.decode(revoke).reason)
  return 'cancelled'
end

local function cancel(id, reason, actor)
  if status_of(id) == 'pending' then end_question(id, 'cancelled', actor, 'reason', reason) end
end

-- Cancels a question whose agent has gone, unless it is kept: then the agent has said that it will come back.
local function withdraw(id, reason, actor)
  if not question_field(id, 'kept') then cancel(id, reason, actor) end
end
