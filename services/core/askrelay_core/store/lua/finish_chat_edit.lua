#!lua flags=allow-oom
-- uses: chats
-- Closes a message that has been edited, or sets when the edit is tried again. One that was only given a newer count
-- of yeses stays open.

local record = message_record(args.id)
local channel, question = unpack(call('HMGET', record, 'channel', 'question'))
if not channel then return end
if args.retry_in then
  call('HSET', record, 'failures', args.failures)
  call('ZADD', open_messages(channel), 'XX', int(now + args.retry_in), args.id)
elseif args.shown_version then
  call('HSET', record, 'version', args.shown_version)
  call('HDEL', record, 'closing', 'failures')
  call('ZADD', open_messages(channel), 'XX', call('HGET', key('question', question), 'expiresAt') or 0, args.id)
  -- The question may have changed again while this edit was on its way.
  review_message(args.id)
else
  call('ZREM', open_messages(channel), args.id)
  call('SREM', key('chat', question, 'messages'), args.id)
  -- The record stays a while, so that a late reply can be told what became of the question.
  call('PEXPIRE', record, DAY)
end
