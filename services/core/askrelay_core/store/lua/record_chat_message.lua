#!lua flags=allow-oom
-- uses: chats
-- Records that a message shows a question, so that it can be replied to, and is edited when the question ends.

-- The account may have been unlinked while the message was on its way. The message is then nobody's, and is closed.
local destination_id, entry = link_of(args.channel, args.account)
local record = message_record(args.id)
if not exists(record) then
  call('HSET', record, 'channel', args.channel, 'account', args.account, 'person', entry and entry.key or '',
    'question', args.question, 'sent', args.sent)
  if args.notes then call('HSET', record, 'notes', args.notes) end
  if args.version then call('HSET', record, 'version', args.version) end
  call('SADD', key('chat', args.question, 'messages'), args.id)
  -- A change to the question brings this time forward. If that event is missed, the edit comes at the deadline.
  call('ZADD', open_messages(args.channel), call('HGET', key('question', args.question), 'expiresAt') or 0, args.id)
  for _, name in ipairs({record, key('chat', args.question, 'messages'), open_messages(args.channel)}) do
    call('PEXPIRE', name, int(OPEN_MESSAGE_LIFETIME))
  end
end
-- The question may have changed while the message was on its way.
review_message(args.id)
-- Someone who answers in the chat is reading it, so what they have been sent so far was no flood.
if args.was_answered and destination_id then call('DEL', key('push', destination_id, 'rate')) end
