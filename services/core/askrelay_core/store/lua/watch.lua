#!lua flags=allow-oom
-- uses: budget holders mailboxes questions waiting
-- Checks many held calls. It renews the lease of each that should go on waiting, and returns the others.
-- It may check only the first ones.

local finished, checked = {}, 0
for i, waiter in ipairs(cjson.decode(args.waiters)) do
  local id, outcome = waiter.id, 'missing'
  if is_own_question(id, waiter.token, waiter.secret) then
    replace_holder(id, waiter.holder)
    outcome = check_hold_and_replies(id, waiter.call, waiter.session, waiter.held_until, waiter)
  end
  -- A write would make the result wait for the disk, so the caller marks an ending as collected afterwards. A `key`
  -- cannot risk that being lost, since it would then lead to this answer for ever.
  if outcome == 'ended' and question_field(id, 'key') then mark_collected(id) end
  if outcome ~= 'held' then
    local question = (outcome == 'ended' or outcome == 'released') and budgeted_row(id)
    finished[#finished + 1] = FinishedWait{waiter_index = i - 1, outcome = outcome, question = question,
      has_mail = has_mail(waiter, id)}
  end
  checked = i
  if not has_budget() then break end
end
return Result{finished = finished, checked = checked}
