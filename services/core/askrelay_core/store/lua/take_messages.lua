#!lua flags=allow-oom
-- uses: mailboxes messages questions
-- Hands an agent the oldest messages that wait for it. They are offered again unless confirm_messages.lua follows.

-- A client that sends one Idempotency-Key with everything must not be given the same messages for ever.
local MAX_REPEATS = 5
-- Claude Code takes 25,000 tokens in a result, and a result has each text twice.
local MAX_BYTES = 30000
local MAX_LOOKED_AT = 200

if not token_is_valid(args.token, args.secret) then
  return Result{outcome = token_refusal(args.token, args.secret)}
end
if args.question and question_field(args.question, 'token') ~= args.token then return Result{outcome = 'missing'} end

local reader = given_reader()
local rows, ids, is_taken, bytes, more = {}, {}, {}, 0, false

local function take(id)
  local token, collected = unpack(call('HMGET', key('message', id), 'token', 'collectedAt'))
  if token ~= args.token or is_taken[id] then return end
  local size = call('HSTRLEN', key('message', id), 'body')
  more = more or (bytes > 0 and bytes + size > MAX_BYTES)
  if more then return end
  rows[#rows + 1], ids[#ids + 1], is_taken[id], bytes = message_row(id), id, true, bytes + size
  if not collected then call('ZADD', key('messages', 'handed'), int(now + args.lease), id) end
end

-- A reply on a card is for that question's waiter. Its asker gets it by other means only when nobody can wait any
-- longer, or when the very session that has the question asks for its messages.
local function is_for_the_mailbox(id)
  local kind, thread = unpack(call('HMGET', key('message', id), 'kind', 'thread'))
  if kind ~= 'question' then return true end
  local status, mailbox = unpack(call('HMGET', key('question', thread), 'status', 'mailbox'))
  if args.is_explicit and mailbox == args.mailbox and is_session(mailbox) then return true end
  return status ~= 'pending' and not call('ZSCORE', key('leases'), thread)
end

local receipt, repeats = args.receipt and key('receipt', args.receipt), 0
if has_missed_some(reader) then
  repeats = call('HINCRBY', receipt, 'repeats', 1)
  for _, id in ipairs(cjson.decode(call('HGET', receipt, 'ids'))) do take(id) end
end
for _, id in ipairs(args.question and call('ZRANGE', key('mailbox', args.question), 0, -1) or {}) do
  if not is_handed_out(id) then take(id) end
end
-- A host's hooks also collect for its MCP session.
for _, mailbox in ipairs({args.mailbox, call('GET', key('session', args.mailbox, 'mcp')) or nil}) do
  for _, id in ipairs(call('ZRANGE', key('mailbox', mailbox), 0, MAX_LOOKED_AT - 1)) do
    if not is_handed_out(id) and is_for_the_mailbox(id) then take(id) end
  end
end

if receipt and #ids > 0 and repeats < MAX_REPEATS then
  call('HSET', receipt, 'ids', cjson.encode(ids), 'repeats', repeats)
  call('PEXPIRE', receipt, 10 * MINUTE)
elseif repeats > 0 then
  call('DEL', receipt)
end
return Result{outcome = 'ok', messages = rows, more = more}
