-- uses: holders questions waiting
-- Whether people's messages wait for an agent, which the scripts of its calls report at no further trip.
--
-- A mailbox has the ids of the messages that have not been collected. An agent has one, and so has a question, for
-- the replies on its card. `reader` has the fields of Reader in messages.py, or none if the call takes no messages.

local function given_reader()
  return {mailbox = args.mailbox, receipt = args.receipt, repeats = args.repeats, only_looks = args.only_looks}
end

-- Says whether a message has been put in a response that may still be on its way.
local function is_handed_out(id) return tonumber(call('ZSCORE', key('messages', 'handed'), id) or 0) > now end

-- Says whether the call is being made again, after a response with messages in it.
local function has_missed_some(reader)
  return reader.repeats and reader.receipt and exists(key('receipt', reader.receipt)) or false
end

-- Says whether a hold's outcome gives a result that could carry messages. A host drops that of a cancelled call.
local function has_result(outcome) return outcome == 'ended' or outcome == 'released' end

local function has_mail(reader, question_id)
  if not reader.mailbox then return false end
  return call('EXISTS', key('mailbox', reader.mailbox), key('mailbox', question_id or reader.mailbox)) > 0
    or has_missed_some(reader)
end

local function has_new_reply(reader, question_id)
  -- /v1 shows replies only if the question says that it has some, which one from a backup may not.
  if not (reader.mailbox or (reader.only_looks and question_field(question_id, 'threadVersion'))) then return false end
  for _, id in ipairs(call('ZRANGE', key('mailbox', question_id), 0, -1)) do
    if not (is_handed_out(id) or (reader.only_looks and call('HGET', key('message', id), 'shown'))) then return true end
  end
  return has_missed_some(reader)
end

-- Ends a hold whose question is still pending, so the agent is about to be given the id. From now on, a cancel of
-- the call leaves the question alone.
local function release_hold(id, call_id)
  mark_id_delivered(id)
  call('ZADD', key('leases'), 'XX', int(now + GRACE), id)
  if call_id and call('PEXPIRE', key('call', call_id), MINUTE) == 1 then
    call('HSET', key('call', call_id), 'heldUntil', 0)
  end
end

-- Works like check_hold, and also releases a call for which there is a reply on the card.
local function check_hold_and_replies(id, call_id, session, held_until, reader)
  local outcome = check_hold(id, call_id, session, held_until)
  if outcome ~= 'held' or not has_new_reply(reader, id) then return outcome end
  release_hold(id, call_id)
  return 'released'
end

-- An agent that comes back for a question, perhaps in a new session, gets what is written on its card from now on.
local function adopt_question(id, mailbox)
  if mailbox and question_field(id, 'mailbox') ~= mailbox then call('HSET', key('question', id), 'mailbox', mailbox) end
end
