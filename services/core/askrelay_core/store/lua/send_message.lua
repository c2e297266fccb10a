#!lua flags=allow-oom
-- uses: addressees audit files messages threads usage
-- Stores a person's message to an agent. It ends nothing.

local id, kind, subject = args.id, args.kind, args.subject
if exists(key('message', id)) then return Result{outcome = 'ok', message = message_row(id)} end
local access = access_to(kind, subject, args.person)
if access ~= 'ok' then return Result{outcome = access == 'forbidden' and 'forbidden' or 'missing'} end
local actor = given_actor()
if actor.kind == 'device' and not exists(key('device', actor.id)) then return Result{outcome = 'signed_out'} end

local token, mailbox, session, created_at =
  unpack(call('HMGET', key(kind, subject), 'token', 'mailbox', 'session', 'createdAt'))
if kind == 'notice' then token = sender_of(call('HGET', key(kind, subject), 'body'), created_at) end
if not (token and exists(key('token', token))) then return Result{outcome = 'revoked'} end
mailbox = kind == 'agent' and mailbox_of_agent(subject) or mailbox or session or mailbox_of_name(token, args.name_digest)
local thread = kind == 'agent' and mailbox or subject

if not files_exist(args.files) then return Result{outcome = 'file_gone'} end
local used, limit = memory()
if limit > 0 and used + 2 * #args.body >= 0.8 * limit then return Result{outcome = 'full'} end
-- A script that nobody reads for, such as a nightly job, must not use up the room for replies on its later cards.
local waiting = key('mailbox', kind == 'question' and subject or mailbox)
if call('ZCARD', waiting) >= tonumber(args.max_uncollected) then return Result{outcome = 'too_many_waiting'} end
if call('ZCARD', key('thread', thread)) >= tonumber(args.max_in_thread) then
  local oldest = call('ZRANGE', key('thread', thread), 0, 0)[1]
  if kind ~= 'agent' or not call('HGET', key('message', oldest), 'collectedAt') then
    return Result{outcome = 'thread_full'}
  end
  erase_message(oldest)
end

local order = next_order()
call('HSET', key('message', id), 'id', id, 'body', args.body, 'kind', kind, 'thread', thread, 'mailbox', mailbox,
  'token', token, 'createdAt', int(now), 'order', order)
if kind == 'question' then
  attach_files('question', subject, args.files)
elseif args.files then
  local readers = kind == 'notice' and call('HGET', key(kind, subject), 'recipients') or first_writers(token)
  call('HSET', key('message', id), 'recipients', readers)
  attach_files('message', id, args.files)
end
call('ZADD', key('messages'), int(now), id)
call('ZADD', key('thread', thread), order, id)
call('ZADD', key('mailbox', mailbox), order, id)
call('ZADD', waiting, order, id)
audit('message', actor, 'id', kind == 'agent' and id or subject, 'messageId', id, 'writtenOn', kind,
  'body', args.gist, 'reply', args.said)
count_new_entry(token, #args.gist + #args.said)
touch_thread(kind, thread)
announce_message(id)
return Result{outcome = 'ok', message = message_row(id)}
