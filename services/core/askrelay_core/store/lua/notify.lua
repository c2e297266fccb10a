#!lua flags=allow-oom
-- uses: admission files mailboxes threads usage
-- Stores a notice. One that is `about` a question also joins that question's thread.

local NOTICES_IN_THREAD = 100

local asker, its_recipients = unpack(args.about and call('HMGET', key('question', args.about), 'token', 'recipients') or {})
-- The first release took any `about`, so an id that is not of this token's questions must not cost the notice.
local about = asker == args.token and args.about or nil

local function stored(id) return Result{id = id, has_mail = has_mail(given_reader(), about), about = about} end

if not token_is_valid(args.token, args.secret) then
  return Result{refusal = Refusal{outcome = token_refusal(args.token, args.secret)}}
end
local notice = key('notice', args.id)
if exists(notice) then return stored(args.id) end
local retried_id, is_same = earlier_request()
if retried_id and is_same then return stored(retried_id) end
if retried_id then return Result{refusal = Refusal{outcome = 'retry_conflict', earlier_id = retried_id}} end

local bytes = notice_bytes(#args.body)
local recipient, refusal = admit(bytes)
if not recipient then return Result{refusal = refusal} end

local order, recipients = next_order(), about and not args.to and its_recipients or cjson.encode({recipient.key})
call('HSET', notice, 'id', args.id, 'body', args.body, 'recipients', recipients, 'createdAt', int(now), 'order', order)
if args.priority then call('HSET', notice, 'priority', args.priority) end
attach_files('notice', args.id, args.files)
if args.session then call('HSET', notice, 'mailbox', args.session) end
for _, each in ipairs(cjson.decode(recipients)) do call('ZADD', key('notices', each), order, args.id) end
if about then
  call('HSET', notice, 'about', about)
  call('ZADD', key('thread', about, 'notices'), order, args.id)
  call('ZREMRANGEBYRANK', key('thread', about, 'notices'), 0, -NOTICES_IN_THREAD - 1)
  touch_thread('question', about)
  -- A program on /v1 that replies on the card has evidently read what its wait showed it.
  for _, id in ipairs(call('ZRANGE', key('mailbox', about), 0, -1)) do
    if call('HGET', key('message', id), 'shown') then collect_message(id) end
  end
end
call('ZADD', key('notices'), int(now), args.id)
record_admission(args.id, HOUR)
count_new(args.id, args.token, bytes, 0)
emit('notice', args.id)
return stored(args.id)
