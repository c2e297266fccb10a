#!lua flags=allow-oom
-- uses: budget holders mailboxes questions waiting
-- Starts holds on questions that were asked earlier. It may start only the first ones.

local function start_hold(waiter)
  local id = waiter.id
  if not is_own_question(id, waiter.token, waiter.secret) then return HoldReply{outcome = 'missing'} end
  -- Only a resumed call has a holder. Any other call has named the question, so its agent knows the id.
  if waiter.holder then replace_holder(id, waiter.holder) else mark_id_delivered(id) end
  adopt_question(id, waiter.session or waiter.mailbox)
  local outcome = check_hold_and_replies(id, waiter.call, waiter.session, waiter.held_until, waiter)
  if outcome == 'held' then return HoldReply{outcome = outcome, expires_at = question_field(id, 'expiresAt')} end
  if outcome == 'ended' then mark_collected(id) end
  return HoldReply{outcome = outcome, question = budgeted_row(id),
    has_mail = has_result(outcome) and has_mail(waiter, id)}
end

local replies = {}
for i, waiter in ipairs(cjson.decode(args.waiters)) do
  replies[i] = start_hold(waiter)
  if not has_budget() then break end
end
return Result{replies = replies}
